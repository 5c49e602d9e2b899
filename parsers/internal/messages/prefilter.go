package messages

import (
	"encoding/binary"
	"slices"
)

// The prefilter looks at every third position of a line, so any fixed text of minLiteral bytes holds a
// whole gram at one of them. That is several times as fast as an automaton, which reads every byte.
const (
	gramSize   = 5
	stride     = 3
	minLiteral = gramSize + stride - 1
	hashBits   = 15
	caseBit    = 0x20
)

// prefilter finds the patterns whose fixed text a line holds, letter case aside.
type prefilter struct {
	first  [1 << hashBits]uint16 // by a gram's hash: 1 + an index into probes
	probes []probe
	always []int // patterns with too little fixed text
}

type probe struct {
	literal string
	offset  int // of the gram within the literal
	pattern int
	next    uint16
}

func hashGram(word uint64) uint64 {
	const fold, multiplier = 0x2020202020202020, 0x9e3779b97f4a7c15
	return ((word | fold) << (64 - 8*gramSize)) >> 24 * multiplier >> (64 - hashBits)
}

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
		start := f.quietWindow(literal)
		for offset := start; offset < start+stride; offset++ {
			slot := &f.first[hashGram(loadPadded([]byte(literal[offset:])))]
			f.probes = append(f.probes, probe{literal, offset, pattern, *slot})
			*slot = uint16(len(f.probes))
		}
	}
}

// quietWindow picks the stretch of a literal that is least likely to stand in other lines: one that spans
// words, and that other literals do not use.
func (f *prefilter) quietWindow(literal string) int {
	best, bestCost := 0, 1<<30
	for start := 0; start+minLiteral <= len(literal); start++ {
		cost := 0
		for offset := start; offset < start+stride; offset++ {
			if f.first[hashGram(loadPadded([]byte(literal[offset:])))] != 0 {
				cost += 2
			}
			if !slices.ContainsFunc([]byte(literal[offset+1:offset+gramSize-1]), func(c byte) bool { return c < 'a' }) {
				cost++
			}
		}
		if cost < bestCost {
			best, bestCost = start, cost
		}
	}
	return best
}

// find appends the candidates for text to found, and leaves all in order without repeats.
func (f *prefilter) find(text []byte, found []int) []int {
	at := 0
	for ; at+8 <= len(text); at += stride {
		if next := f.first[hashGram(binary.LittleEndian.Uint64(text[at:]))]; next != 0 {
			found = f.verify(text, at, next, found)
		}
	}
	if at+gramSize <= len(text) {
		found = f.verify(text, at, f.first[hashGram(loadPadded(text[at:]))], found)
	}
	found = append(found, f.always...)
	if len(found) > 1 {
		slices.Sort(found)
		found = slices.Compact(found)
	}
	return found
}

func (f *prefilter) verify(text []byte, at int, next uint16, found []int) []int {
	for next != 0 {
		p := &f.probes[next-1]
		if start := at - p.offset; start >= 0 && hasFoldedPrefix(text[start:], p.literal) && !slices.Contains(found, p.pattern) {
			found = append(found, p.pattern)
		}
		next = p.next
	}
	return found
}

func hasFoldedPrefix(text []byte, literal string) bool {
	if len(text) < len(literal) {
		return false
	}
	for i := range len(literal) {
		if text[i]|caseBit != literal[i]|caseBit {
			return false
		}
	}
	return true
}
