package templates

import "bytes"

// Wildcard stands for what varies.
const Wildcard = "<*>"

// maxKey bounds the part of a line that decides its template.
const maxKey = 320

const (
	separator uint8 = 1 << iota
	digit
	hyphen
)

var byteKinds = func() (kinds [256]uint8) {
	for _, c := range []byte(" \t\"'`=,;:()[]{}<>|\\") {
		kinds[c] = separator
	}
	for _, c := range []byte("0123456789") {
		kinds[c] = digit
	}
	kinds['-'] = hyphen
	return kinds
}()

// appendMasked appends the text with a wildcard for each word that holds a digit or ends as a generated name does.
// Several such words with only separators between them become one wildcard, so a list may have any length.
func appendMasked(key, text []byte) []byte {
	limit := len(key) + maxKey
	copied, at := 0, 0       // what stands between these is still to be copied
	followsWildcard := false // the last word varied
	for at < len(text) && len(key)+at-copied < limit {
		kinds, start := byteKinds[text[at]], at
		if at++; kinds == separator {
			continue
		}
		for ; at < len(text) && byteKinds[text[at]] != separator; at++ {
			kinds |= byteKinds[text[at]]
		}
		varies := kinds&digit != 0 || at-start > maxKey || kinds&hyphen != 0 && isGenerated(text[start:at])
		if varies && !followsWildcard {
			key = append(append(key, text[copied:start]...), Wildcard...)
		}
		if followsWildcard = varies; varies {
			copied = at
		}
	}
	return append(key, text[copied:at]...)
}

// isGenerated reports whether a name ends in the five characters that Kubernetes adds, which are never vowels.
func isGenerated(name []byte) bool {
	const suffix = len("-bcdfg")
	start := len(name) - suffix
	return start > 0 && name[start] == '-' && !bytes.ContainsAny(name[start+1:], "aeiouy-./")
}
