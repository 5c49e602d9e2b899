package model

import (
	"cmp"
	"math"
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
// memory, so it compares copies of their times.
func SortEntries(entries []*Entry) {
	type keyed struct {
		micros int64
		entry  *Entry
	}
	keys := make([]keyed, len(entries))
	for i, entry := range entries {
		if keys[i] = (keyed{entry.Time.UnixMicro(), entry}); entry.Time.IsZero() {
			keys[i].micros = math.MaxInt64
		}
	}
	parallel.SortStable(keys, func(a, b keyed) int {
		if a.micros != b.micros {
			return cmp.Compare(a.micros, b.micros)
		}
		return CompareEntries(a.entry, b.entry)
	})
	for i, key := range keys {
		entries[i] = key.entry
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
