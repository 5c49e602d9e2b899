package messages

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
)

// The prefilter looks at every third position of a line, so any fixed text of minLiteral bytes holds a
// whole gram at one of them. That is several times as fast as an automaton, which reads every byte.
const (
	gramSize   = 5
	stride     = 3
	minLiteral = gramSize + stride - 1
	hashBits   = 17
	slotBits   = 12
	caseBit    = 0x20
	caseBits   = 0x2020202020202020
)

// prefilter finds the patterns whose fixed text a line holds, letter case aside.
type prefilter struct {
	// Nearly every look ends at marked, which is sparse, and still small enough for the processor's first cache.
	marked [1 << hashBits / 64]uint64 // a bit for the hash of each probe's gram
	first  [1 << slotBits]uint16      // by the start of that hash: 1 + an index into probes
	probes []probe
	always []int // patterns with too little fixed text
}

type probe struct {
	literal []byte
	hash    uint64
	offset  int // of the gram within the literal
	pattern int
	next    uint16
}

func hashGram(word uint64) uint64 {
	const multiplier = 0x9e3779b97f << (64 - 8*gramSize) // its low bits leave out the bytes after the gram
	return (word | caseBits) * multiplier >> (64 - hashBits)
}

func (f *prefilter) isMarked(hash uint64) bool { return f.marked[hash/64]&(1<<(hash%64)) != 0 }

func loadPadded(text []byte) uint64 {
	var padded [8]byte
	copy(padded[:], text)
	return binary.LittleEndian.Uint64(padded[:])
}

// add makes the pattern a candidate for lines that hold any of the literals, or for all if there is none.
func (f *prefilter) add(pattern int, literals []string) {
	if len(literals) == 0 || len(f.probes)+stride*len(literals) >= 1<<16 {
		f.always = append(f.always, pattern)
		return
	}
	for _, literal := range literals {
		start := quietWindow(literal)
		for offset := start; offset < start+stride; offset++ {
			hash := hashGram(loadPadded([]byte(literal[offset:])))
			slot := &f.first[hash>>(hashBits-slotBits)]
			f.marked[hash/64] |= 1 << (hash % 64)
			f.probes = append(f.probes, probe{[]byte(literal), hash, offset, pattern, *slot})
			*slot = uint16(len(f.probes))
		}
	}
}

// gramCounts says by its hash how often a gram stands in the pattern files. Their samples are real lines, so
// that is a fair guess at how common it is in logs.
var gramCounts = sync.OnceValue(func() *[1 << hashBits]uint8 {
	counts := new([1 << hashBits]uint8)
	for _, name := range patternNames() {
		text, _ := patternFiles.ReadFile(name)
		for ; len(text) >= 8; text = text[1:] {
			count := &counts[hashGram(binary.LittleEndian.Uint64(text))]
			*count = max(*count+1, *count)
		}
	}
	return counts
})

// quietWindow picks the stretch of a literal that is least likely to stand in other lines.
func quietWindow(literal string) int {
	counts := gramCounts()
	best, bestCost := 0, math.MaxInt
	for start := 0; start+minLiteral <= len(literal); start++ {
		cost := 0
		for offset := start; offset < start+stride; offset++ {
			cost += int(counts[hashGram(loadPadded([]byte(literal[offset:])))])
		}
		if cost < bestCost {
			best, bestCost = start, cost
		}
	}
	return best
}

// find appends the candidates for text to found, and leaves all in order without repeats.
func (f *prefilter) find(text []byte, found []int) []int {
	at := f.nextMarked(text, 0)
	for ; at+8 <= len(text); at = f.nextMarked(text, at+stride) {
		found = f.verify(text, at, hashGram(binary.LittleEndian.Uint64(text[at:])), found)
	}
	if at+gramSize <= len(text) {
		if hash := hashGram(loadPadded(text[at:])); f.isMarked(hash) {
			found = f.verify(text, at, hash, found)
		}
	}
	found = append(found, f.always...)
	if len(found) > 1 {
		slices.Sort(found)
		found = slices.Compact(found)
	}
	return found
}

// nextMarked stops short of the last few bytes. It calls nothing, so that its loop stays in registers.
func (f *prefilter) nextMarked(text []byte, at int) int {
	for at >= 0 && at <= len(text)-8 && !f.isMarked(hashGram(binary.LittleEndian.Uint64(text[at:at+8]))) {
		at += stride
	}
	return at
}

func (f *prefilter) verify(text []byte, at int, hash uint64, found []int) []int {
	for next := f.first[hash>>(hashBits-slotBits)]; next != 0; {
		p := &f.probes[next-1]
		if start := at - p.offset; p.hash == hash && start >= 0 && hasFoldedPrefix(text[start:], p.literal) && !slices.Contains(found, p.pattern) {
			found = append(found, p.pattern)
		}
		next = p.next
	}
	return found
}

func hasFoldedPrefix(text, literal []byte) bool {
	if len(text) < len(literal) {
		return false
	}
	for ; len(literal) >= 8; text, literal = text[8:], literal[8:] {
		if (binary.LittleEndian.Uint64(text)^binary.LittleEndian.Uint64(literal))&^caseBits != 0 {
			return false
		}
	}
	for i := range literal {
		if (text[i]^literal[i])&^caseBit != 0 {
			return false
		}
	}
	return true
}
