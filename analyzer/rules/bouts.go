package rules

import (
	"slices"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
)

// bout is a run of entries, oldest first, with no long pause between them.
type bout []*timeline.Entry

// bouts splits entries that are in order of time at each longer pause. Those without a time join the last.
func bouts(entries []*timeline.Entry, pause time.Duration) (found []bout) {
	var end time.Time
	for _, entry := range entries {
		if len(found) == 0 || !entry.Time.IsZero() && entry.Time.Sub(end) > pause {
			found = append(found, nil)
		}
		found[len(found)-1] = append(found[len(found)-1], entry)
		if entry.Last().After(end) {
			end = entry.Last()
		}
	}
	return found
}

// lastOf returns the entry that occurred last.
func lastOf(entries []*timeline.Entry) *timeline.Entry {
	return slices.MaxFunc(entries, func(x, y *timeline.Entry) int { return x.Last().Compare(y.Last()) })
}

func (b bout) length() time.Duration { return lastOf(b).Last().Sub(b[0].Time) }

// longest returns the entry with the greatest field took, or nil if none has one.
func (b bout) longest() (worst *timeline.Entry, took time.Duration) {
	for _, entry := range b {
		if length, _ := entry.Duration("took"); length > took {
			worst, took = entry, length
		}
	}
	return worst, took
}

// finding begins a finding that covers the bout, cites its ends, and has its longest wait as its length.
func (b bout) finding(object *timeline.Object) analyzer.Finding {
	f := analyzer.Finding{
		Object: object, Start: b[0].Time, End: lastOf(b).Last(), Facts: analyzer.Facts{}, Evidence: []*timeline.Entry{b[0], lastOf(b)},
	}
	if worst, took := b.longest(); worst != nil {
		f.Length, f.Evidence = &analyzer.Length{Value: took}, append(f.Evidence, worst)
	}
	return f
}

// goesOn reports whether the bout, having lasted a while, reaches to about the end of the evidence.
func (b bout) goesOn(t *timeline.Timeline, pause time.Duration) bool {
	return b.length() > time.Minute && t.End.Sub(lastOf(b).Last()) < pause
}

// values returns the different values of a field, sorted.
func (b bout) values(key string) (found []string) {
	for _, entry := range b {
		if value := entry.Field(key); value != "" {
			found = append(found, value)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// waitOf returns when the wait that an entry tells of began and ended. An audit log stamps a request
// as it comes, and any other log as it ends.
func waitOf(entry *timeline.Entry) (start, end time.Time) {
	took, _ := entry.Duration("took")
	switch {
	case entry.Time.IsZero():
		return start, end
	case entry.Source == timeline.SourceAudit:
		return entry.Time, entry.Last().Add(took)
	}
	return entry.Time.Add(-took), entry.Last()
}
