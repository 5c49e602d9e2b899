package model

import (
	"slices"
	"time"
)

// LogSummary is what the first reading keeps of the lines of a container's or a node's log.
type LogSummary struct {
	Tail      []Line      // of a container's log: its last lines, oldest first
	Templates []*Template // in the order of their first lines
}

// Tail returns the last lines of a container's log, oldest first. Callers share them, so none may change them.
func (s *Stream) Tail() []Line {
	if s.Summary != nil {
		return s.Summary.Tail
	}
	return s.tail.unpack(func(from *unpacker, line *Line) { from.line(line, s.clock) })
}

// TailLength returns the length of [Stream.Tail] without unpacking it.
func (s *Stream) TailLength() int {
	switch {
	case s.Summary != nil:
		return len(s.Summary.Tail)
	case s.tail != nil:
		return s.tail.count
	}
	return 0
}

// Templates returns those of the log's lines, in the order of their first lines. None may change them.
func (s *Stream) Templates() []*Template {
	if s.Summary != nil {
		return s.Summary.Templates
	}
	return s.templates.unpack(s.unpackTemplate)
}

// FloodLines is how many lines of one template make a flood.
const FloodLines = 100

// LoudTemplates returns those with the level of an error, or with [FloodLines]. To look at them in every log is cheap.
func (s *Stream) LoudTemplates() []*Template {
	if s.Summary != nil {
		return loudAmong(s.Summary.Templates)
	}
	return s.loud.unpack(s.unpackTemplate)
}

func loudAmong(templates []*Template) []*Template {
	return slices.DeleteFunc(slices.Clone(templates), func(t *Template) bool { return !t.IsError() && t.Count < FloodLines })
}

func (s *Stream) unpackTemplate(from *unpacker, template **Template) {
	*template = from.template(s.clock)
}

// Pack compresses the summary, whose times must be settled. The summaries of thousands of logs would otherwise
// take a third of the memory, and rules look at each only for a moment.
func (s *Stream) Pack() {
	if s.Summary != nil {
		s.tail, s.templates = pack(s.Summary.Tail, (*packer).line), pack(s.Summary.Templates, (*packer).template)
		s.loud, s.Summary = pack(s.LoudTemplates(), (*packer).template), nil
	}
}

func (p *packer) line(line Line) {
	p.recurring(line.File, &p.file)
	p.number(int64(line.Line))
	p.time(line.Time)
	p.text(line.Text)
	p.text(string(line.Level))
}

func (u *unpacker) line(line *Line, clock Clock) {
	line.File, line.Line, line.Time = u.recurring(&u.file), int(u.number()), clock.Align(u.time())
	line.Text, line.Level = u.text(), Level(u.text())
}

func (p *packer) template(t *Template) {
	p.text(t.Text)
	p.text(t.Unit)
	p.text(t.Level)
	p.number(int64(t.Count))
	p.number(int64(t.Step))
	p.line(t.First)
	p.line(t.Last)
	p.number(int64(len(t.Keys)))
	for _, key := range t.Keys {
		p.number(int64(key))
	}
	p.number(int64(len(t.Histogram)))
	for _, bucket := range t.Histogram {
		p.number(int64(bucket.Offset))
		p.number(int64(bucket.Count))
	}
}

func (u *unpacker) template(clock Clock) *Template {
	t := &Template{Text: u.text(), Unit: u.text(), Level: u.text(), Count: int(u.number()), Step: time.Duration(u.number())}
	u.line(&t.First, clock)
	u.line(&t.Last, clock)
	t.Keys = make([]uint32, u.number())
	for i := range t.Keys {
		t.Keys[i] = uint32(u.number())
	}
	if count := u.number(); count > 0 {
		t.Histogram = make([]Bucket, count)
	}
	for i := range t.Histogram {
		t.Histogram[i] = Bucket{Offset: time.Duration(u.number()), Count: int(u.number())}
	}
	return t
}
