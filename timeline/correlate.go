package timeline

import (
	"cmp"
	"slices"
)

// Correlate builds the timeline. It takes over the evidence's entries, and completes them in place.
func Correlate(evidence Evidence) *Timeline {
	t := &Timeline{Streams: evidence.Streams, Problems: evidence.Problems, End: evidence.Collected,
		YearUnknown: evidence.YearUnknown, byName: map[objectName][]*Object{}}
	slices.SortStableFunc(evidence.Entries, func(a, b *Entry) int {
		return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	for _, entry := range evidence.Entries {
		name := nameOf(entry.Object)
		if t.byName[name] == nil {
			t.byName[name] = []*Object{{Ref: entry.Object}}
			t.Objects = append(t.Objects, t.byName[name][0])
		}
		t.byName[name][0].Entries = append(t.byName[name][0].Entries, entry)
	}
	return t
}
