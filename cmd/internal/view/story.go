package view

import (
	"slices"

	"github.com/aftwake/aftwake/cmd/internal/changes"
	"github.com/aftwake/aftwake/timeline"
)

// Story tells an object's story, with an entry for each write that the annotations add to it or to a relative.
func Story(object *timeline.Object, options timeline.StoryOptions, annotations changes.Annotations) *timeline.Story {
	options.EntriesOf = func(part *timeline.Object) []*timeline.Entry { return combined(part.Entries, annotations.Added(part)) }
	return object.Story(options)
}

func combined(own, added []*timeline.Entry) []*timeline.Entry {
	if len(added) == 0 {
		return own
	}
	replaced := map[timeline.Place]bool{}
	for _, entry := range added {
		replaced[entry.Place] = true
	}
	entries := append(without(own, replaced), added...)
	slices.SortStableFunc(entries, timeline.CompareEntries)
	return entries
}

// without leaves out the plain entries of the writes at these places, also from the runs that they were folded into.
func without(entries []*timeline.Entry, replaced map[timeline.Place]bool) []*timeline.Entry {
	isReplaced := func(entry *timeline.Entry) bool {
		return entry.Signal == timeline.ObjectWritten && replaced[entry.Place]
	}
	var kept []*timeline.Entry
	for _, entry := range entries {
		if !slices.ContainsFunc(entry.Repeats, isReplaced) {
			if !isReplaced(entry) {
				kept = append(kept, entry)
			}
			continue
		}
		rest := slices.DeleteFunc(slices.Clone(entry.Repeats), isReplaced)
		if len(rest) > 1 {
			run := *rest[0]
			run.Repeats, run.Count, run.LastTime = rest, len(rest), rest[len(rest)-1].Time
			rest = []*timeline.Entry{&run}
		}
		kept = append(kept, rest...)
	}
	return kept
}
