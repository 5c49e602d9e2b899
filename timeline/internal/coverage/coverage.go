package coverage

import (
	"cmp"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/parallel"
)

const (
	// collectionPause is how far apart the files of one collection may end.
	collectionPause = 2 * time.Minute
	// eventLife is longer than any cluster keeps an event. Events further apart were not collected together.
	eventLife = 24 * time.Hour
	// severalLogs is how many logs must end together to show that they were collected then.
	severalLogs = 3
)

// fileEnd is the last time that one stream, or the objects of one file, show.
type fileEnd struct {
	file   string
	source model.Source
	start  time.Time // of its last unbroken stretch
	end    time.Time
}

func (e fileEnd) isLog() bool { return e.source != model.SourceEvent && e.source != model.SourceObject }

// Measure sets the time that the evidence covers, and dates the dumps that no collector dated.
func Measure(t *model.Timeline, evidence *model.Evidence) {
	streams := clusterStreams(evidence)
	ends := fileEnds(evidence, streams)
	t.End = collectionEnd(ends, evidence.Collected, sync.OnceValue(func() map[string]bool { return unrelatedFiles(evidence) }))
	dated := !evidence.Collected.IsZero() || slices.ContainsFunc(streams, func(s *model.Stream) bool { return s.Source != model.SourceObject })
	if evidence.Collected.IsZero() && isPatchwork(ends, t.End) {
		model.SetDumpTimes(t, false, ownDates(ends))
	} else {
		model.SetDumpTimes(t, dated, dateDumps(t, ends))
	}

	for _, stream := range streams {
		if stream.Source != model.SourceEvent || t.End.Sub(stream.Last.Time) < eventLife {
			t.Start = model.Earliest(t.Start, stream.First.Time)
		}
	}
	// Without logs there is only what events remember. A dump's old creation times do not count.
	if !slices.ContainsFunc(ends, fileEnd.isLog) {
		if i := slices.IndexFunc(evidence.Entries, func(e *model.Entry) bool { return e.Source == model.SourceEvent }); i >= 0 {
			t.Start = model.Earliest(t.Start, evidence.Entries[i].Time)
		}
	}
	t.Start = model.Earliest(t.Start, t.End)
}

// clusterStreams leaves out the logs that name nothing in a cluster, unless there is nothing else.
func clusterStreams(evidence *model.Evidence) []*model.Stream {
	hasEntries := sync.OnceValue(func() map[string]bool {
		logs := map[string]bool{}
		for _, entry := range evidence.Entries {
			logs[entry.Log()] = true
		}
		return logs
	})
	streams := slices.DeleteFunc(slices.Clone(evidence.Streams), func(s *model.Stream) bool {
		return s.Source == model.SourceContainer && s.Pod.IsStandIn() && !hasEntries()[s.Last.File]
	})
	if len(streams) == 0 {
		return evidence.Streams
	}
	return streams
}

// fileEnds returns where the streams and dumps end, the latest first.
func fileEnds(evidence *model.Evidence, streams []*model.Stream) []fileEnd {
	var events int
	for _, entry := range evidence.Entries {
		if entry.Source == model.SourceEvent {
			events++
		}
	}
	ends := make([]fileEnd, 0, 2*len(streams)+events)
	for _, stream := range streams {
		if stream.Source != model.SourceEvent && !stream.Last.Time.IsZero() {
			ends = append(ends, fileEnd{stream.Last.File, stream.Source, lastStretch(stream), stream.Last.Time})
		}
	}
	dumps := map[string]time.Time{}
	for _, entry := range slices.Backward(evidence.Entries) { // nearly in the order that they are to have
		switch {
		case entry.Time.IsZero():
		case entry.Source == model.SourceEvent:
			ends = append(ends, fileEnd{entry.File, model.SourceEvent, entry.Time, entry.Last()})
		case entry.Source == model.SourceObject:
			dumps[entry.File] = model.Latest(dumps[entry.File], entry.Last())
		}
	}
	for _, snapshot := range evidence.Snapshots {
		if snapshot.Source == model.SourceObject && !snapshot.Seen.IsZero() {
			dumps[snapshot.File] = model.Latest(dumps[snapshot.File], snapshot.Seen)
		}
	}
	for file, end := range dumps {
		ends = append(ends, fileEnd{file, model.SourceObject, end, end})
	}
	parallel.SortStable(ends, func(a, b fileEnd) int {
		if order := b.end.Compare(a.end); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.source, b.source))
	})
	return ends
}

// lastStretch returns since when the stream has run without a pause of a day.
func lastStretch(s *model.Stream) time.Time {
	if length := s.Last.Time.Sub(s.First.Time); 0 <= length && length <= eventLife {
		return s.First.Time
	}
	for _, silence := range slices.Backward(s.Silences) {
		if silence.Length() > eventLife {
			return silence.After.Time
		}
	}
	tail := s.Tail()
	for i := len(tail) - 1; i > 0; i-- {
		if before := tail[i-1].Time; !before.IsZero() && tail[i].Time.Sub(before) > eventLife {
			return tail[i].Time
		}
	}
	return s.First.Time
}

// dateDumps dates the files whose objects were not dumped at the end of the evidence: those that show a
// later time themselves, and those that lie beside events which would have expired by then.
func dateDumps(t *model.Timeline, ends []fileEnd) map[string]time.Time {
	newest, hasEvents := map[string]time.Time{}, map[string]bool{}
	seen := map[fileEnd]bool{} // each event has an end, and a file's latest comes first
	for _, end := range ends {
		kind := fileEnd{file: end.file, source: end.source}
		if seen[kind] {
			continue
		}
		seen[kind] = true
		for place := end.file; end.source != model.SourceObject && place != "." && place != "/"; place = path.Dir(place) {
			newest[place] = model.Latest(newest[place], end.end)
			hasEvents[place] = hasEvents[place] || end.source == model.SourceEvent
		}
	}
	dumped := map[string]time.Time{}
	for _, dump := range ends {
		if dump.source != model.SourceObject {
			continue
		}
		taken := t.End
		for place := dump.file; place != "." && place != "/"; place = path.Dir(place) {
			if hasEvents[place] && t.End.Sub(newest[place]) > eventLife {
				taken = newest[place]
			}
		}
		if taken = model.Latest(taken, dump.end); !taken.Equal(t.End) {
			dumped[dump.file] = taken
		}
	}
	return dumped
}

// isPatchwork reports whether the logs and events end on many different days, and nothing but one or two logs
// marks the last. Then the files were not collected together, and none of them dates another.
func isPatchwork(ends []fileEnd, end time.Time) bool {
	var last int
	days := map[time.Time]bool{}
	for _, file := range ends {
		switch {
		case file.source == model.SourceObject:
		case end.Sub(file.end) > eventLife:
			days[file.end.Truncate(eventLife)] = true
		case file.source == model.SourceEvent:
			return false
		default:
			last++
		}
	}
	return last < severalLogs && len(days) >= severalLogs
}

// ownDates dates each dump by the latest time in it.
func ownDates(ends []fileEnd) map[string]time.Time {
	dumped := map[string]time.Time{}
	for _, dump := range ends {
		if dump.source == model.SourceObject {
			dumped[dump.file] = dump.end
		}
	}
	return dumped
}
