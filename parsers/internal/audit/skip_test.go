package audit

import (
	"testing"

	"pgregory.net/rapid"
)

func TestSkipNestedIsTheSameOnEveryProcessor(t *testing.T) {
	piece := rapid.SampledFrom([]string{`{`, `[`, `[[[`, `}`, `]`, `"`, `\`, `\\\`, `é`, "\xfb", `|`, `a`, `;=<seventeen bytes`})
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.IntRange(0, 3).Draw(t, "start")
		text := []byte("}}}"[:start] + "{{{{")
		for _, next := range rapid.SliceOfN(piece, 40, 200).Draw(t, "pieces") {
			text = append(text, next...)
		}
		text = append(text, `}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}"}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}`...)
		for end := start + 1; end <= len(text); end++ {
			if got, want := skipNested(text[:end], start), skipNestedByWords(text[:end], start); got != want {
				t.Fatalf("%q from %d: got %d, want %d", text[:end], start, got, want)
			}
		}
	})
}
