//go:build !amd64

package audit

// skipNested returns the offset after the object or array that opens at i.
func skipNested(text []byte, i int) int { return skipNestedByWords(text, i) }
