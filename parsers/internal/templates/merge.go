package templates

import (
	"hash/maphash"
	"slices"
	"strings"
)

// variants is how many different words in one place show that it holds a name. Fewer may be different errors.
const variants = 4

// shape is equal for the wordings that may be merged.
type shape struct {
	unit, level string
	words       int
}

// merge joins the wordings that differ only in a name. Its result does not depend on their order.
func merge[M any](wordings []*wording[M]) []*wording[M] {
	shapes := map[shape][]*wording[M]{}
	for _, w := range wordings {
		key := shape{unit: w.first.Unit, level: w.first.Level, words: strings.Count(w.text, " ") + 1}
		shapes[key] = append(shapes[key], w)
	}
	for key, alike := range shapes {
		// In a shorter line, the one word is too much of what it says.
		if len(alike) >= variants && key.words >= variants {
			mergeAlike(alike)
		}
	}
	return slices.DeleteFunc(wordings, func(w *wording[M]) bool { return w.count == 0 })
}

// split is a wording taken apart. The sum of its words' hashes, less one of them, stands for all the others.
type split[M any] struct {
	*wording[M]
	words []string
	sum   uint64
}

var seed = maphash.MakeSeed()

func hashWord(word string, place int) uint64 { return maphash.String(seed, word) * uint64(2*place+1) }

func mergeAlike[M any](wordings []*wording[M]) {
	splits := make([]*split[M], len(wordings))
	for i, w := range wordings {
		splits[i] = &split[M]{wording: w, words: strings.Split(w.text, " ")}
		for place, word := range splits[i].words {
			splits[i].sum += hashWord(word, place)
		}
	}
	for place := range splits[0].words {
		mergeAt(splits, place)
		splits = slices.DeleteFunc(splits, func(s *split[M]) bool { return s.count == 0 })
		if len(splits) < variants {
			return
		}
	}
}

// mergeAt joins the wordings that differ only in the word at one place.
func mergeAt[M any](splits []*split[M], place int) {
	if !slices.ContainsFunc(splits, func(s *split[M]) bool { return s.words[place] != splits[0].words[place] }) {
		return
	}
	rest := func(s *split[M]) uint64 { return s.sum - hashWord(s.words[place], place) }
	counts := make(map[uint64]int, len(splits))
	for _, s := range splits {
		counts[rest(s)]++
	}
	heads := map[uint64]*split[M]{}
	for _, s := range splits {
		others := rest(s)
		switch {
		case counts[others] < variants:
		case heads[others] != nil:
			heads[others].absorb(s.wording)
		default:
			heads[others] = s
			s.words[place] = Wildcard
			s.sum = others + hashWord(Wildcard, place)
			s.text = strings.Join(s.words, " ")
		}
	}
}

// absorb takes over the other's lines, and leaves it with a count of 0.
func (w *wording[M]) absorb(other *wording[M]) {
	if other.first.precedes(&w.first) {
		w.first.copy(&other.first)
	}
	if w.last.precedes(&other.last) {
		w.last.copy(&other.last)
	}
	for i, count := range other.histogram {
		w.histogram[i] += count
	}
	w.keys = append(w.keys, other.keys...)
	w.count += other.count
	other.count = 0
}

func (l *Line[M]) precedes(other *Line[M]) bool {
	return l.Offset < other.Offset || l.Offset == other.Offset && l.Number < other.Number
}
