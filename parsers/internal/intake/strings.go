package intake

import (
	"strings"

	"github.com/zeebo/xxh3"
)

// Strings makes one string of equal texts that come near one another, as most in a dump do. It forgets a text
// when another takes its place, so its size is fixed. One goroutine may use it.
type Strings struct{ recent [4096]string }

// longestShared bounds the text that it keeps alive.
const longestShared = 512

// Of returns the text as a string. A nil receiver shares none.
func (s *Strings) Of(text []byte) string {
	if s == nil || len(text) == 0 || len(text) > longestShared {
		return string(text)
	}
	known := &s.recent[xxh3.Hash(text)%uint64(len(s.recent))]
	if *known != string(text) {
		*known = string(text)
	}
	return *known
}

// Shared is [Strings.Of] for a text that is a string already.
func (s *Strings) Shared(text string) string {
	if len(text) == 0 || len(text) > longestShared {
		return text
	}
	known := &s.recent[xxh3.HashString(text)%uint64(len(s.recent))]
	if *known != text {
		*known = text
	}
	return *known
}

// EndOf returns the text, in the memory of the whole if that ends with it.
func EndOf(whole, text string) string {
	if strings.HasSuffix(whole, text) {
		return whole[len(whole)-len(text):]
	}
	return text
}
