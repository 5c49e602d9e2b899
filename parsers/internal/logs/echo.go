package logs

import (
	"slices"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

// echo is where a line went. A program in trouble logs the same words again and again, and those are then
// counted into the same entries without being taken apart or matched.
type echo struct {
	voice voice
	runs  []run
}

// voice is all beside its words that decides what a line says.
type voice struct {
	writer *writer
	source timeline.Source
	syntax syntax
	level  string
	lacks  intake.Lack
}

const (
	maxEchoes     = 1024
	maxEchoLength = 4 << 10
)

func (w *writer) voice(p *payload) voice {
	return voice{w, w.stream.Source, p.header.syntax, p.header.level, w.timeOf(p).lacks}
}

// countEcho counts the line if it repeats an earlier one, and tells whether it does.
func (r *Reader) countEcho(w *writer, p *payload) bool {
	earlier, at := r.echoes[string(p.text[p.header.start:])], w.timeOf(p)
	line := timeline.Line{Place: timeline.Place{Line: p.line}, Time: at.time()}
	if earlier.voice != w.voice(p) || slices.ContainsFunc(earlier.runs, func(each run) bool {
		return !each.reaches(line.Time) || line.Time.Before(each.first.Time)
	}) {
		return false
	}
	w.stated = w.stated[:0]
	for _, each := range earlier.runs {
		r.repeat(each.first, line, at.lacks)
	}
	return true
}

func (r *Reader) awaitEcho(words string, voice voice, runs []run) {
	// In these syntaxes the time stands among the words.
	if len(words) > maxEchoLength || voice.syntax == jsonSyntax || voice.syntax == pairSyntax {
		return
	}
	if r.echoes == nil || len(r.echoes) == maxEchoes {
		r.echoes = map[string]echo{}
	}
	r.echoes[words] = echo{voice, runs}
}
