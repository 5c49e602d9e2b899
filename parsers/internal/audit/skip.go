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

// equalBytes sets the high bit of each byte of word that equals c.
func equalBytes(word uint64, c byte) uint64 {
	x := word ^ lowBits*uint64(c)
	return ^((x&^highBits + ^uint64(highBits)) | x) & highBits
}

func skipSpace(text []byte, i int) int {
	for i < len(text) && text[i] <= ' ' {
		i++
	}
	return i
}

// skipString returns the offset after the string that opens at i, and whether it is ASCII without escapes.
func skipString(text []byte, i int) (end int, plain bool) {
	plain = true
	for i++; i < len(text); i++ {
		for i+8 <= len(text) {
			word := binary.LittleEndian.Uint64(text[i:])
			// A borrow can mark bytes wrongly, but only after the first true mark.
			marks := (((word ^ lowBits*'"') - lowBits) | ((word ^ lowBits*'\\') - lowBits) | word) & highBits
			if marks != 0 {
				i += bits.TrailingZeros64(marks) >> 3
				break
			}
			i += 8
		}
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
	depth := 0
	var quoted uint64 // 1 inside a string
	for i < len(text) {
		for i+8 <= len(text) {
			word := binary.LittleEndian.Uint64(text[i:])
			if equalBytes(word, '\\') != 0 {
				break
			}
			// The product holds in each byte the number of quotes up to it, which is odd inside a string.
			quotes := (equalBytes(word, '"')>>7 + quoted) * lowBits
			outside := ^(quotes << 7)
			word |= lowBits * 0x20 // turns square brackets into curly ones
			closed := bits.OnesCount64(equalBytes(word, '}') & outside)
			if closed > 0 && closed >= depth {
				break
			}
			depth += bits.OnesCount64(equalBytes(word, '{')&outside) - closed
			quoted = quotes >> 56 & 1
			i += 8
		}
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
