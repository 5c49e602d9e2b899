package logs

import (
	"cmp"
	"slices"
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

func (r *Reader) note(w *writer, match *messages.Match, lacks intake.Lack) {
	if w.stated.restates(match) || r.restatesKill(&match.Entry) {
		return
	}
	if !match.Fold {
		r.sheet.Add(new(match.Entry), lacks)
		return
	}
	r.keyText = appendFoldKey(r.keyText[:0], &match.Entry, lacks)
	if first := r.folds[foldKey{w.stream, string(r.keyText)}]; first != nil && match.Entry.Time.Sub(first.Last()).Abs() < cmp.Or(match.Pause, foldGap) {
		r.repeat(first, &match.Entry, lacks)
		return
	}
	first := new(match.Entry)
	r.folds[foldKey{w.stream, string(r.keyText)}] = first
	r.sheet.Add(first, lacks)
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

func (r *Reader) repeat(first, next *timeline.Entry, lacks intake.Lack) {
	first.Count, first.LastLine = first.Times()+1, next.Line
	settled := !first.LastTime.IsZero()
	if !next.Time.Before(first.Last()) {
		first.LastTime = next.Time
	}
	if !settled {
		r.sheet.Settle(&first.LastTime, lacks, next.Line, first.Host)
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
		key = append(append(key, field.Value...), 0)
	}
	return key
}
