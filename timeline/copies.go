package timeline

import (
	"slices"
	"time"
)

// dropCopies counts once what was collected twice: an event in two dumps, a line in two overlapping logs.
func dropCopies(entries []*Entry) []*Entry {
	if len(entries) == 1 {
		return spreadCounts(entries)
	}
	type identity struct {
		signal          Signal
		source          Source
		container, text string
		millisecond     int64
	}
	seen := make(map[identity]int, len(entries))
	kept := entries[:0]
	for _, entry := range entries {
		key := identity{signal: entry.Signal, source: entry.Source, text: entry.Fields.Get("event")}
		isEvent := key.text != ""
		if !isEvent {
			key.container, key.text, key.millisecond = entry.Container+entry.ContainerID, entry.Summary+entry.Actor, entry.Time.UnixMilli()
		}
		i, copied := seen[key]
		switch {
		case !copied || !isEvent && kept[i].Log() == entry.Log() && kept[i].Source != SourceObject:
			seen[key] = len(kept)
			kept = append(kept, entry)
		case entry.Times() > kept[i].Times():
			kept[i] = entry
		}
	}
	return spreadCounts(kept)
}

// spreadCounts gives the last occurrence of a change of state an entry of its own. An event that
// happened several times keeps only its first and last time, and each opens or closes a span.
func spreadCounts(entries []*Entry) []*Entry {
	for _, entry := range entries {
		kind := occurrenceOf(entry.Signal)
		if entry.Source != SourceEvent || kind == recurring || kind == oncePerLife || entry.Last().Sub(entry.Time) <= sameMoment {
			continue
		}
		last := *entry
		last.Time, last.Precision = entry.LastTime, max(entry.Precision, time.Second)
		last.Count, last.LastTime = 0, time.Time{}
		entry.Count, entry.LastTime = entry.Count-1, time.Time{}
		entries = append(entries, &last)
	}
	slices.SortStableFunc(entries, CompareEntries)
	return entries
}
