package audit

import (
	"encoding/binary"
	"math/bits"
)

// The functions here find where a piece of JSON ends. Most of the time spent on an audit log is spent
// in them, so they test eight bytes at once. They check only what they need to find the end.

// In place of an offset, they return one of these.
const (
	incomplete = -1 // the text ends too soon
	malformed  = -2
)

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// differs sets the high bit of each byte of word that is not c. The word must be ASCII.
func differs(word uint64, c byte) uint64 { return (word ^ lowBits*uint64(c)) + ^uint64(highBits) }

func skipSpace(text []byte, i int) int {
	for i < len(text) && text[i] <= ' ' {
		i++
	}
	return i
}

// findSpecial returns the offset of the next quote, backslash or byte that is not ASCII. It stops short
// of the last few bytes of the text.
func findSpecial(text []byte, i int) int {
	for ; i <= len(text)-8; i += 8 {
		word := binary.LittleEndian.Uint64(text[i : i+8])
		// A borrow can mark bytes wrongly, but only after the first true mark.
		if marks := (((word ^ lowBits*'"') - lowBits) | ((word ^ lowBits*'\\') - lowBits) | word) & highBits; marks != 0 {
			return i + bits.TrailingZeros64(marks)>>3
		}
	}
	return i
}

// skipString returns the offset after the string that opens at i, and whether it is ASCII without escapes.
func skipString(text []byte, i int) (end int, plain bool) {
	plain = true
	for i++; i < len(text); i++ {
		i = findSpecial(text, i)
		switch {
		case i == len(text):
		case text[i] == '"':
			return i + 1, plain
		case text[i] == '\\':
			plain = false
			i++
		case text[i] >= 0x80:
			plain = false
		}
	}
	return incomplete, false
}

// skipValue returns the offset after the value that starts at i.
func skipValue(text []byte, i int) int {
	if i >= len(text) {
		return incomplete
	}
	switch text[i] {
	case '"':
		end, _ := skipString(text, i)
		return end
	case '{', '[':
		return skipNested(text, i)
	}
	for end := i; end < len(text); end++ {
		if c := text[end]; c == ',' || c == '}' || c == ']' || c <= ' ' {
			if end == i {
				return malformed
			}
			return end
		}
	}
	return incomplete
}

// skipNested returns the offset after the object or array that opens at i.
func skipNested(text []byte, i int) int {
	var depth, quoted uint64 // quoted is 1 inside a string
	for i < len(text) {
		i, depth, quoted = skipWords(text, i, depth, quoted)
		for stop := min(i+8, len(text)); i < stop; i++ {
			switch c := text[i]; {
			case c == '"':
				quoted ^= 1
			case c == '\\':
				i++
			case quoted == 1:
			case c|0x20 == '{':
				depth++
			case c|0x20 == '}':
				if depth--; depth == 0 {
					return i + 1
				}
			}
		}
	}
	return incomplete
}

// skipWords is skipNested eight bytes at a time, up to a word that has an escape, is not ASCII, or may
// hold the end. Multiplying by lowBits puts into each byte the sum of the bytes up to it.
func skipWords(text []byte, i int, depth, quoted uint64) (int, uint64, uint64) {
	for ; i <= len(text)-8; i += 8 {
		word := binary.LittleEndian.Uint64(text[i : i+8])
		if (word|^differs(word, '\\'))&highBits != 0 {
			break
		}
		quotes := (^differs(word, '"')>>7&lowBits + quoted) * lowBits // odd inside a string
		outside := lowBits &^ quotes
		word |= lowBits * 0x20 // makes square brackets curly
		closed := (outside &^ (differs(word, '}') >> 7)) * lowBits >> 56
		if closed >= max(depth, 1) {
			break
		}
		depth += (outside&^(differs(word, '{')>>7))*lowBits>>56 - closed
		quoted = quotes >> 56 & 1
	}
	return i, depth, quoted
}
