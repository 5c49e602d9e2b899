package audit

import (
	"bytes"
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
		if found := (((word ^ lowBits*'"') - lowBits) | ((word ^ lowBits*'\\') - lowBits) | word) & highBits; found != 0 {
			return i + bits.TrailingZeros64(found)>>3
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
		// The first quote ends most strings, and is quicker to find than any of several bytes.
		if end := i + 1 + bytes.IndexByte(text[i+1:], '"'); end > i && text[end-1] != '\\' {
			return end + 1
		}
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

// skipNestedByWords is [skipNested] for any processor. It stops only at brackets and escapes. Of the quotes
// between them it needs no more than whether they are odd in number.
func skipNestedByWords(text []byte, i int) int {
	var quotes uint64 // has an odd number of high bits within a string
	for depth := 0; i < len(text); i++ {
		for ; i < len(text)-8; i += 8 {
			word := binary.LittleEndian.Uint64(text[i : i+8])
			// The high bit is set for a quote, in all bytes before the first that is not ASCII.
			isQuote := highBits - (word ^ lowBits*'"')
			// With the bit of letter case set, brackets and backslashes lie above z.
			if stops := (((word | lowBits*0x20) + lowBits*(0x7f-'z')) | word) & highBits; stops != 0 {
				quotes ^= isQuote & ((stops ^ (stops - 1)) >> 1)
				i += bits.TrailingZeros64(stops) >> 3
				break
			}
			quotes ^= isQuote
		}
		switch c := text[i]; {
		case c == '"':
			quotes ^= 0x80
		case c == '\\':
			i++
		case bits.OnesCount64(quotes&highBits)&1 == 1:
		case c|0x20 == '{':
			depth++
		case c|0x20 == '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return incomplete
}
