package model

import (
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/signals"
)

const (
	lastWords      = 3 // distinct lines shown from the end of a log
	notableSilence = 15 * time.Second
)

// addLogs merges in the ordinary lines and each container's last words, and notes where a log falls
// silent during a shutdown. A line that already is an entry is not told twice.
func (s *Story) addLogs(ordinary map[*Stream][]Line) {
	told := map[Place]*Entry{}
	for _, entry := range s.Entries {
		for _, witness := range slices.Concat([]*Entry{entry}, entry.Witnesses, entry.Repeats) {
			told[witness.Place] = entry
		}
	}
	tell := func(entry *Entry) *Entry {
		if told[entry.Place] == nil {
			told[entry.Place], s.Entries = entry, append(s.Entries, entry)
		}
		return told[entry.Place]
	}
	pod := s.Object
	for _, log := range pod.Logs {
		for _, line := range ordinary[log] {
			tell(pod.logEntry(log, line))
		}
		if log.TailLength() == 0 || !pod.outlived(log) {
			continue
		}
		for _, entry := range pod.lastWords(log) {
			if told[entry.Place] == nil {
				told[Place{entry.File, entry.LastLine}] = tell(entry) // a silence follows its last repeat
			}
		}
	}
	for _, shutdown := range pod.In(PhaseShutdown) {
		if log := pod.LogOf(shutdown); log != nil {
			if silence := longestSilenceIn(shutdown, log); silence.Length() >= notableSilence {
				s.Silences[tell(pod.logEntry(log, silence.Before))] = silence.Length()
			}
		}
	}
}

// outlived reports whether the log is that of a container which has stopped, or was told to, for a reason
// that its last lines may give.
func (o *Object) outlived(log *Stream) bool {
	for _, exit := range o.With(signals.ContainerExited) {
		if code := exit.Field("code"); exit.Container == log.Container && code != "" && code != "0" &&
			exit.Last().Add(time.Second).After(log.Last.Time) {
			return true
		}
	}
	return slices.ContainsFunc(o.In(PhaseShutdown, PhaseTerminating), func(span *Span) bool {
		return span.Overlaps(log.Last.Time, log.Last.Time)
	})
}

// lastWords returns the last few lines of a log, with repeats of one message folded.
func (o *Object) lastWords(log *Stream) []*Entry {
	var entries []*Entry
	for _, line := range log.Tail() {
		entry := o.logEntry(log, line)
		if last := len(entries) - 1; last >= 0 && withoutDigits(entries[last].Summary) == withoutDigits(entry.Summary) {
			entries[last].Count, entries[last].LastTime, entries[last].LastLine = entries[last].Times()+1, line.Time, line.Line
		} else if entry.Summary != "" {
			entries = append(entries, entry)
		}
	}
	return entries[max(len(entries)-lastWords, 0):]
}

// longestSilenceIn looks only at the log's tail: elsewhere, the lines between two entries are not known.
func longestSilenceIn(shutdown *Span, log *Stream) Silence {
	lines := slices.DeleteFunc(slices.Clone(log.Tail()), func(line Line) bool { return !shutdown.Overlaps(line.Time, line.Time) })
	if !log.Partial {
		lines = append(lines, Line{Time: shutdown.End.Time})
	}
	var longest Silence
	for i := 1; i < len(lines); i++ {
		if silence := (Silence{lines[i-1], lines[i]}); silence.Length() > longest.Length() {
			longest = silence
		}
	}
	return longest
}

func (o *Object) logEntry(log *Stream, line Line) *Entry {
	entry := o.Cite(log, line)
	entry.Summary = strings.TrimSpace(line.Message())
	return entry
}

func withoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, text)
}
