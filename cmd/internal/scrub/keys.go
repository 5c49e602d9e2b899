package scrub

import (
	"slices"
	"strings"
)

// The lengths of the lines of a key in PEM or MIME form. A last line that is shorter yet passes for a word, and
// takes [lastKeyLines] to find.
const (
	minLastKeyLine = 16
	minKeyLine     = 64
	maxKeyLine     = 76
)

// keyLines finds the lines of a key that was logged over many lines, and so stand without its header,
// each after whatever prefix its log gives it.
func keyLines(text string) (found []stretch) {
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && isBase64[text[end]] {
			end++
		}
		if end-start >= minLastKeyLine {
			end += len(text[end:]) - len(strings.TrimLeft(text[end:], "="))
			if isKeyLine(text[:start], text[start:end], text[end:]) {
				found = append(found, stretch{start, end})
			}
		}
		start = end
	}
	return found
}

var isBase64 = func() (table [256]bool) {
	for _, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/" {
		table[c] = true
	}
	return table
}()

func isKeyLine(before, word, after string) bool {
	if len(word) > maxKeyLine || before != "" && !strings.ContainsAny(before[len(before)-1:], " \t\n\"'") {
		return false
	}
	endsLine := after == "" || slices.ContainsFunc([]string{"\n", "\r", "\"}\n"}, func(end string) bool { return strings.HasPrefix(after, end) }) || after == `"}`
	if len(word) < minKeyLine {
		return endsLine && len(word)%4 == 0 && strings.ContainsAny(word, "0123456789+=") && looksRandom(word)
	}
	return (endsLine || strings.ContainsAny(after[:1], " \"'\\")) && looksRandom(word)
}

// looksRandom tells base64 from a hexadecimal ID, a path and a name in camel case, which have few capitals.
func looksRandom(word string) bool {
	var upper, lower int
	for _, c := range word {
		if 'A' <= c && c <= 'Z' {
			upper++
		} else if 'a' <= c && c <= 'z' {
			lower++
		}
	}
	return min(upper, lower)*5 > len(word)
}
