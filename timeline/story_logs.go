package timeline

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	lastWords      = 3 // distinct lines shown from the end of a log
	notableSilence = 10 * time.Second
)

// logHeader is the level, time and source line with which klog opens a message, or a leading timestamp.
var logHeader = regexp.MustCompile(`^(?:[IWEF]\d{4} [\d:.]+ +\d+ \S+\] |\d{4}[-/]\d\d[-/]\d\d[T ][\d:.,]+(?:Z|[+-][\d:]+)?\s+)`)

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
		if len(log.Tail) == 0 || !pod.outlived(log) {
			continue
		}
		for _, entry := range pod.lastWords(log) {
			if told[entry.Place] == nil {
				told[Place{entry.File, entry.LastLine}] = tell(entry) // a silence follows its last repeat
			}
		}
		for line, length := range pod.silences(log) {
			s.Silences[tell(pod.logEntry(log, line))] = length
		}
	}
}

// outlived reports whether the log is that of a container which has stopped, or was told to, for a reason
// that its last lines may give.
func (o *Object) outlived(log *Stream) bool {
	for _, exit := range o.With(ContainerExited) {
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
	for _, line := range log.Tail {
		entry := o.logEntry(log, line)
		if last := len(entries) - 1; last >= 0 && withoutDigits(entries[last].Summary) == withoutDigits(entry.Summary) {
			entries[last].Count, entries[last].LastTime, entries[last].LastLine = entries[last].Times()+1, line.Time, line.Line
		} else if entry.Summary != "" {
			entries = append(entries, entry)
		}
	}
	return entries[max(len(entries)-lastWords, 0):]
}

// silences yields each line after which the log says nothing for long, though its container is shutting down.
// Only the tail can show that: elsewhere, the lines between two entries are not known.
func (o *Object) silences(log *Stream) iter.Seq2[Line, time.Duration] {
	return func(yield func(Line, time.Duration) bool) {
		for _, shutdown := range o.In(PhaseShutdown) {
			if i := slices.IndexFunc(shutdown.Parts, func(part *Span) bool { return part.Container == log.Container }); i >= 0 {
				shutdown = shutdown.Parts[i]
			}
			for i, line := range log.Tail {
				next := line.Time
				if i+1 < len(log.Tail) {
					next = log.Tail[i+1].Time
				} else if !log.Partial && (shutdown.Container == log.Container || len(o.Logs) == 1) {
					next = shutdown.End.Time
				}
				if length := next.Sub(line.Time); length > notableSilence && shutdown.Overlaps(line.Time, line.Time) && !yield(line, length) {
					return
				}
			}
		}
	}
}

func (o *Object) logEntry(log *Stream, line Line) *Entry {
	return &Entry{Place: line.Place, Time: line.Time, Object: o.Ref, Container: log.Container, Signal: LogLine,
		Source: SourceContainer, Text: line.Text, Summary: strings.TrimSpace(logHeader.ReplaceAllString(line.Text, ""))}
}

func withoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, text)
}
