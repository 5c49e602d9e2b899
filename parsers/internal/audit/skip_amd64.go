package audit

import "golang.org/x/sys/cpu"

const blockSize = 64

var canSkipBlocks = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPCLMULQDQ && cpu.X86.HasPOPCNT

// nesting is what one block of JSON hands on to the next.
type nesting struct {
	depth   int
	quoted  uint64 // all ones within a string
	escaped uint64 // 1 after a backslash
}

// skipBlocks returns the offset after the bracket that ends the nesting. The text must be whole blocks.
//
//go:noescape
func skipBlocks(text []byte, state *nesting) int

// skipNested returns the offset after the object or array that opens at i.
func skipNested(text []byte, i int) int {
	if !canSkipBlocks {
		return skipNestedByWords(text, i)
	}
	state := nesting{depth: 0, quoted: 0, escaped: 0} // only the assembly uses its fields
	rest := len(text) - (len(text)-i)%blockSize
	if end := skipBlocks(text[i:rest], &state); end >= 0 {
		return i + end
	}
	var padded [blockSize]byte
	copy(padded[:], text[rest:])
	if end := skipBlocks(padded[:], &state); end >= 0 {
		return rest + end
	}
	return incomplete
}
