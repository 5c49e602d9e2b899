package model

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline/parallel"
)

// CompareEntries orders entries by time, then by place. Those without a time come last.
func CompareEntries(a, b *Entry) int {
	if order := CompareTimes(a.Time, b.Time); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}

// CompareTimes orders times, with a zero time last.
func CompareTimes(a, b time.Time) int {
	if a.IsZero() != b.IsZero() {
		return b.Compare(a)
	}
	return a.Compare(b)
}

// SortEntries is a stable sort by [CompareEntries] for the entries of a whole bundle. They lie all over
// memory, so it compares copies of their times and places.
func SortEntries(entries []*Entry) {
	type key struct { // without pointers, which a garbage collection would have to follow
		seconds                  int64
		nanos, file, line, index int32
	}
	keys, files := make([]key, len(entries)), []string{}
	for i, entry := range entries {
		if len(files) == 0 || files[len(files)-1] != entry.File {
			files = append(files, entry.File)
		}
		keys[i] = key{entry.Time.Unix(), int32(entry.Time.Nanosecond()), int32(len(files) - 1), int32(entry.Line), int32(i)}
		if entry.Time.IsZero() {
			keys[i].seconds = math.MaxInt64
		}
	}
	parallel.SortStable(keys, func(a, b key) int {
		switch {
		case a.seconds != b.seconds:
			return cmp.Compare(a.seconds, b.seconds)
		case a.nanos != b.nanos:
			return cmp.Compare(a.nanos, b.nanos)
		case a.file != b.file && files[a.file] != files[b.file]:
			return strings.Compare(files[a.file], files[b.file])
		}
		return cmp.Compare(a.line, b.line)
	})
	unsorted := slices.Clone(entries)
	for i, key := range keys {
		entries[i] = unsorted[key.index]
	}
}

// Earliest returns the earlier of two times; a zero time is no time.
func Earliest(a, b time.Time) time.Time {
	if CompareTimes(a, b) <= 0 {
		return a
	}
	return b
}

// Latest returns the later of two times.
func Latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
