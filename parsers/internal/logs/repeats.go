package logs

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/timeline"
)

const (
	foldGap    = time.Minute
	restateGap = 2 * time.Second
)

// statements are a writer's latest entries that the lines right after them may restate.
type statements []statement

type statement struct {
	time        time.Time
	signal      timeline.Signal
	object      string
	containerID string
}

func (s statement) saysTheSameAs(other statement) bool {
	return s.signal == other.signal && s.object == other.object && s.containerID == other.containerID
}

// restates tells whether the entry says again what was just said.
func (s *statements) restates(match *messages.Match) bool {
	entry := &match.Entry
	if !match.Once {
		*s = (*s)[:0]
		return false
	}
	if len(*s) > 0 && entry.Time.Sub((*s)[0].time).Abs() > restateGap {
		*s = (*s)[:0]
	}
	said := statement{entry.Time, entry.Signal, entry.Object.String(), entry.ContainerID}
	if slices.ContainsFunc(*s, said.saysTheSameAs) {
		return true
	}
	const maxStatements = 256
	if len(*s) < maxStatements {
		*s = append(*s, said)
	}
	return false
}

// run is an entry that takes repeats.
type run struct {
	first *timeline.Entry
	pause time.Duration // the longest between two of them
}

func (r run) reaches(at time.Time) bool { return at.Sub(r.first.Last()).Abs() < r.pause }

// note returns the run that the match went into, if it went into one.
func (r *Reader) note(w *writer, match *messages.Match, lacks intake.Lack) (into run, folded bool) {
	entry := &match.Entry
	if w.stated.restates(match) || r.restatesKill(entry) {
		return run{}, false
	}
	if !match.Fold {
		r.sheet.Add(new(*entry), lacks)
		return run{}, false
	}
	r.keyText = appendFoldKey(r.keyText[:0], entry, lacks)
	into = run{r.folds[foldKey{w.stream, string(r.keyText)}], cmp.Or(match.Pause, foldGap)}
	if into.first != nil && into.reaches(entry.Time) {
		r.repeat(into.first, timeline.Line{Place: entry.Place, Time: entry.Time, Text: entry.Text}, lacks)
		return into, true
	}
	into.first = new(*entry)
	r.folds[foldKey{w.stream, string(r.keyText)}] = into.first
	r.sheet.Add(into.first, lacks)
	return into, true
}

// restatesKill tells whether the entry is the kernel's last word on a kill whose pod it has just named.
func (r *Reader) restatesKill(entry *timeline.Entry) bool {
	if entry.Signal != timeline.ContainerOOM || entry.Object.Kind != timeline.KindNode || len(r.sheet.Entries) == 0 {
		return false
	}
	last := r.sheet.Entries[len(r.sheet.Entries)-1]
	return last.Signal == timeline.ContainerOOM && last.Object.Kind == timeline.KindPod && last.Host == entry.Host &&
		entry.Time.Sub(last.Time).Abs() <= restateGap
}

// repeat counts a line into a run. Only a line that is earlier than the run's first needs its text.
func (r *Reader) repeat(first *timeline.Entry, next timeline.Line, lacks intake.Lack) {
	if first.Count == 0 {
		first.LastTime, first.LastLine = first.Time, first.Line
		r.sheet.Settle(&first.LastTime, lacks, next.Line, first.Host)
	}
	first.Count = first.Times() + 1
	if next.Time.Before(first.Time) {
		first.Time, first.Line, first.Text = next.Time, next.Line, next.Text
	} else if !next.Time.Before(first.LastTime) {
		first.LastTime, first.LastLine = next.Time, next.Line
	}
}

// foldKey is equal for the entries that are repeats of one another.
type foldKey struct {
	stream *stream
	text   string
}

func appendFoldKey(key []byte, entry *timeline.Entry, lacks intake.Lack) []byte {
	key = append(key, byte(lacks))
	object := entry.Object
	for _, part := range [...]string{string(entry.Signal), object.Kind, object.Namespace, object.Name, object.UID, entry.Container, entry.ContainerID, entry.Actor} {
		key = append(append(key, part...), 0)
	}
	for _, field := range entry.Fields {
		key = append(append(key, field.Key...), '=')
		key = append(appendWithoutOwnPorts(key, field.Value), 0)
	}
	return key
}

// appendWithoutOwnPorts leaves out the port in "read tcp 10.0.0.1:32768->10.0.0.2:80", which is new at every try.
func appendWithoutOwnPorts(key []byte, text string) []byte {
	for {
		from, to, found := strings.Cut(text, "->")
		if !found {
			return append(key, text...)
		}
		if address := strings.TrimRight(from, "0123456789"); strings.HasSuffix(address, ":") {
			from = address
		}
		key, text = append(key, from...), to
	}
}
