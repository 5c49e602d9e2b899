package store

import "encoding/binary"

// grams has a bit for the hash of every four bytes in a block, letter case aside. It shows without the block
// being read that a text is not in it. It is a string, which an index holds without a copy.
type grams string

const (
	gramSize = 4
	gramBits = 13 // a block of a log sets about a fifth of the bits
)

func gramAt(text []byte) uint32 {
	const caseBits, multiplier = 0x20202020, 0x9e3779b1
	return (binary.LittleEndian.Uint32(text) | caseBits) * multiplier >> (32 - gramBits)
}

func gramsOf(text []byte) grams {
	var bits [1 << gramBits / 8]byte
	for ; len(text) >= gramSize; text = text[1:] {
		gram := gramAt(text)
		bits[gram/8] |= 1 << (gram % 8)
	}
	return grams(bits[:])
}

func (g grams) mayHold(text []byte) bool {
	for ; len(text) >= gramSize; text = text[1:] {
		if gram := gramAt(text); g[gram/8]&(1<<(gram%8)) == 0 {
			return false
		}
	}
	return true
}
