package merge

import (
	"slices"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/internal/signals"
)

// eventIdentity is equal for the entries that one event gives in two dumps.
type eventIdentity struct {
	signal signals.Signal
	source model.Source
	event  string
}

// lineIdentity is equal for copies of a line.
type lineIdentity struct {
	signal                                 signals.Signal
	source                                 model.Source
	container, containerID, summary, actor string
	millisecond                            int64
}

// dropCopies counts once what was collected twice: an event in two dumps, a line in two overlapping logs.
// The entries are in order of time.
func dropCopies(entries []*model.Entry) []*model.Entry {
	if len(entries) == 1 {
		return spreadCounts(entries)
	}
	var events int
	for _, entry := range entries {
		if entry.Source == model.SourceEvent {
			events++
		}
	}
	keptEvents, keptLines := make(map[eventIdentity]int, events), map[lineIdentity]int{} // indexes into kept
	kept := entries[:0]
	var before int64
	for at, entry := range entries {
		event, now := entry.Fields.Get("event"), entry.Time.UnixMilli()
		alone := now != before && (at+1 == len(entries) || now != entries[at+1].Time.UnixMilli())
		before = now
		i, copied := 0, false
		switch {
		case event != "":
			key := eventIdentity{entry.Signal, entry.Source, event}
			if i, copied = keptEvents[key]; !copied {
				keptEvents[key] = len(kept)
			}
		case !alone:
			key := lineIdentity{entry.Signal, entry.Source, entry.Container, entry.ContainerID, entry.Summary, entry.Actor, now}
			i, copied = keptLines[key]
			if copied = copied && (kept[i].Log() != entry.Log() || kept[i].Source == model.SourceObject); !copied {
				keptLines[key] = len(kept)
			}
		}
		if !copied {
			kept = append(kept, entry)
		} else if entry.Times() > kept[i].Times() {
			kept[i] = entry
		}
	}
	return spreadCounts(joinOverlaps(kept))
}

// joinOverlaps counts once a run of repeats that two copies of a log hold, each from another line on. Where
// neither holds all of it, the count is the least that it can be.
func joinOverlaps(entries []*model.Entry) []*model.Entry {
	const lookBack = 32
	var runs []*model.Entry
	return slices.DeleteFunc(entries, func(entry *model.Entry) bool {
		if entry.Source == model.SourceAudit || entry.Source == model.SourceEvent || entry.Source == model.SourceObject || entry.Time.IsZero() {
			return false
		}
		runs = slices.DeleteFunc(runs, func(run *model.Entry) bool { return run.Last().Before(entry.Time) })
		i := slices.IndexFunc(runs, func(run *model.Entry) bool { return run.Log() != entry.Log() && repeatsSameLine(run, entry) })
		switch {
		case i < 0 && entry.Times() > 1:
			runs = append(runs[max(len(runs)-lookBack, 0):], entry)
		case i >= 0 && entry.Last().After(runs[i].Last()):
			runs[i].Count, runs[i].LastTime, runs[i].LastLine = max(runs[i].Times(), entry.Times())+1, entry.Last(), 0
			runs[i].CountIsLeast = true
		}
		return i >= 0
	})
}

func repeatsSameLine(a, b *model.Entry) bool {
	sameWriter := (a.Host == b.Host || a.Host == "" || b.Host == "") &&
		(a.Reporter == nil || b.Reporter == nil || a.Reporter.Name == b.Reporter.Name)
	return a.Signal == b.Signal && a.Source == b.Source && a.Container == b.Container && a.Actor == b.Actor &&
		a.Summary == b.Summary && sameWriter && slices.Equal(a.Fields, b.Fields)
}

// spreadCounts gives the last occurrence of a change of state an entry of its own. An event that
// happened several times keeps only its first and last time, and each opens or closes a span.
func spreadCounts(entries []*model.Entry) []*model.Entry {
	for _, entry := range entries {
		kind := signals.OccurrenceOf(entry.Signal)
		if entry.Source != model.SourceEvent || kind == signals.Recurring || kind == signals.OncePerLife || entry.Last().Sub(entry.Time) <= model.SameMoment {
			continue
		}
		last := *entry
		last.Time, last.Precision = entry.LastTime, max(entry.Precision, time.Second)
		last.Count, last.LastTime = 0, time.Time{}
		entry.Count, entry.LastTime = entry.Count-1, time.Time{}
		entries = append(entries, &last)
	}
	if !slices.IsSortedFunc(entries, model.CompareEntries) {
		slices.SortStableFunc(entries, model.CompareEntries)
	}
	return entries
}
