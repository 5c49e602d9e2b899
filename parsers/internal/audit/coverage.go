package audit

import (
	"cmp"
	"slices"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

const (
	minSilence  = 10 * time.Second
	maxSilences = 16
)

// coverage follows when one API server wrote to the file.
type coverage struct {
	host        string
	lines       int
	first, last mark
	silences    []timeline.Silence
}

// mark is a line. Nearly every line is the last for a moment, so it is only pointed at until its text is needed.
type mark struct {
	place timeline.Place
	time  time.Time
	event []byte
	own   []byte // room for a copy of the event
}

func (m *mark) set(file string, record *Record) {
	m.place, m.time, m.event = timeline.Place{File: file, Line: record.Line}, record.Staged, record.JSON
}

func (m *mark) detach() {
	if len(m.own) == 0 || &m.event[0] != &m.own[0] {
		m.own = append(m.own[:0], m.event...)
		m.event = m.own
	}
}

func (m *mark) line() timeline.Line {
	var again scanner
	again.scan(m.event)
	return timeline.Line{Place: m.place, Time: m.time, Text: intake.Quote(again.appendText(nil))}
}

func (a *analysis) detach() {
	for _, covered := range a.coverage {
		covered.first.detach()
		covered.last.detach()
	}
}

func (a *analysis) cover() {
	// The lines of one host stand together, so the latest host is tried first.
	for _, covered := range slices.Backward(a.coverage) {
		if covered.host == a.Host {
			covered.add(a.sheet.File, a.Record)
			return
		}
	}
	covered := &coverage{host: a.Host, lines: 1}
	covered.first.set(a.sheet.File, a.Record)
	covered.last.set(a.sheet.File, a.Record)
	a.coverage = append(a.coverage, covered)
}

func (c *coverage) add(file string, record *Record) {
	c.lines++
	here := func() timeline.Line {
		var m mark
		m.set(file, record)
		return m.line()
	}
	switch at := record.Staged; {
	case !at.Before(c.last.time):
		if at.After(c.last.time.Add(minSilence - 1)) {
			c.keep(timeline.Silence{Before: c.last.line(), After: here()})
		}
		c.last.set(file, record)
	case at.Before(c.first.time):
		c.keep(timeline.Silence{Before: here(), After: c.first.line()})
		c.first.set(file, record)
	default:
		i := slices.IndexFunc(c.silences, func(s timeline.Silence) bool { return at.After(s.Before.Time) && at.Before(s.After.Time) })
		if i >= 0 {
			broken := c.silences[i]
			c.silences = slices.Delete(c.silences, i, i+1)
			c.keep(timeline.Silence{Before: broken.Before, After: here()})
			c.keep(timeline.Silence{Before: here(), After: broken.After})
		}
	}
}

func (c *coverage) keep(silence timeline.Silence) {
	if silence.Length() < minSilence {
		return
	}
	if c.silences = append(c.silences, silence); len(c.silences) > maxSilences {
		slices.SortStableFunc(c.silences, func(a, b timeline.Silence) int { return cmp.Compare(b.Length(), a.Length()) })
		c.silences = c.silences[:maxSilences]
	}
}

func (c *coverage) stream() *timeline.Stream {
	slices.SortFunc(c.silences, func(a, b timeline.Silence) int { return a.Before.Time.Compare(b.Before.Time) })
	return &timeline.Stream{Source: timeline.SourceAudit, Host: c.host, Lines: c.lines,
		First: c.first.line(), Last: c.last.line(), Silences: c.silences}
}
