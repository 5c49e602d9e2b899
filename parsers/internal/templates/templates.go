// Package templates groups the lines of a log by their wording, in one pass and in bounded memory.
// A line is counted under its masked text. At the end, wordings that differ in one word are merged.
// The same lines in the same order always give the same templates.
package templates

import (
	"bytes"
	"cmp"
	"hash/crc32"
	"slices"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

// Line is one line of a log. M is whatever else the caller wants back with a template's first and last line.
type Line[M any] struct {
	Number      int
	Offset      time.Duration // since the log began
	Unit, Level string
	Text        []byte // what it says, without a header; it is copied
	Mark        M
}

// Group is a template, and the lines from which the caller is to fill in its First and Last.
type Group[M any] struct {
	Template    *timeline.Template
	First, Last *Line[M]
}

// Table counts the lines of one log. The zero value is ready for use.
type Table[M any] struct {
	byKey    map[string]*wording[M]
	wordings []*wording[M]
	perLevel map[string]int
	step     time.Duration
	key      []byte
}

const buckets = 32

type wording[M any] struct {
	text        string
	keys        []uint32
	count       int
	first, last Line[M]
	histogram   [buckets]uint32
}

// Each level has room of its own, so that chatter cannot crowd errors out. Once the whole wordings have used
// theirs up, new lines are counted by their first words, and at last by their level alone.
const (
	wholeWordings = 1024
	shortWordings = 256
	firstWords    = 3
)

// MaxText is as much of a line as is kept.
const MaxText = 1024

// Add counts a line.
func (t *Table[M]) Add(line *Line[M]) {
	w := t.wordingOf(line)
	if w.count == 0 || line.Offset < w.first.Offset {
		w.first.copy(line)
	}
	if w.count == 0 || line.Offset >= w.last.Offset {
		w.last.copy(line)
	}
	w.count++
	w.histogram[t.bucketOf(line.Offset)]++
}

// copy keeps one byte more than [MaxText] of a longer text, which shows that it was cut.
func (l *Line[M]) copy(from *Line[M]) {
	room := l.Text[:0]
	*l = *from
	room = append(room, from.Text[:min(len(from.Text), MaxText+1)]...)
	l.Text = room
}

func (t *Table[M]) wordingOf(line *Line[M]) *wording[M] {
	t.key = append(append(t.key[:0], line.Level...), 0)
	t.key = append(append(t.key, line.Unit...), 0)
	start := len(t.key)
	t.key = appendMasked(t.key, line.Text)
	if w := t.byKey[string(t.key)]; w != nil {
		return w
	}
	if t.byKey == nil {
		t.byKey, t.perLevel = map[string]*wording[M]{}, map[string]int{}
	}
	if t.perLevel[line.Level] >= wholeWordings {
		t.key = append(t.key[:start+lengthOfWords(t.key[start:], firstWords)], Wildcard...)
	}
	if t.perLevel[line.Level] >= wholeWordings+shortWordings && t.byKey[string(t.key)] == nil {
		t.key = append(t.key[:start], Wildcard...)
	}
	w := t.byKey[string(t.key)]
	if w == nil {
		key := string(t.key)
		w = t.addWording()
		w.text, w.keys, t.byKey[key] = key[start:], []uint32{crc32.ChecksumIEEE(t.key)}, w
		t.perLevel[line.Level]++
	}
	return w
}

// addWording takes one from before the last Close, with the room of its lines, if there is any.
func (t *Table[M]) addWording() *wording[M] {
	t.wordings = slices.Grow(t.wordings, 1)[:len(t.wordings)+1]
	w := &t.wordings[len(t.wordings)-1]
	if *w == nil {
		*w = new(wording[M])
	}
	(*w).count, (*w).histogram = 0, [buckets]uint32{}
	return *w
}

// lengthOfWords returns where the text's first n words end, with the blank after the last of them.
func lengthOfWords(text []byte, n int) (end int) {
	for range n {
		end += bytes.IndexByte(text[end:], ' ') + 1
	}
	return end
}

// bucketOf doubles the width of all buckets until they reach the offset.
func (t *Table[M]) bucketOf(offset time.Duration) int {
	t.step = max(t.step, time.Second)
	for offset/t.step >= buckets {
		t.step *= 2
		for _, w := range t.wordings {
			var wider [buckets]uint32
			for i, count := range w.histogram {
				wider[i/2] += count
			}
			w.histogram = wider
		}
	}
	return int(max(offset, 0) / t.step)
}

// Close returns the templates in the order of their first lines, and empties the table. Their lines are valid
// until the next Add.
func (t *Table[M]) Close() []Group[M] {
	wordings := merge(slices.Clone(t.wordings))
	slices.SortStableFunc(wordings, func(a, b *wording[M]) int {
		return cmp.Or(cmp.Compare(a.first.Offset, b.first.Offset), cmp.Compare(a.first.Number, b.first.Number))
	})
	groups := make([]Group[M], len(wordings))
	for i, w := range wordings {
		groups[i] = Group[M]{Template: w.template(t.step), First: &w.first, Last: &w.last}
	}
	clear(t.byKey)
	clear(t.perLevel)
	t.wordings, t.step = t.wordings[:0], 0
	return groups
}

func (w *wording[M]) template(step time.Duration) *timeline.Template {
	slices.Sort(w.keys)
	template := &timeline.Template{
		Text: w.text, Unit: w.first.Unit, Level: w.first.Level, Count: w.count, Keys: w.keys, Step: step,
	}
	filled := make([]timeline.Bucket, 0, buckets)
	for i, count := range w.histogram {
		if count > 0 {
			filled = append(filled, timeline.Bucket{Offset: time.Duration(i)*step - max(w.first.Offset, 0), Count: int(count)})
		}
	}
	template.Histogram = slices.Clone(filled)
	return template
}
