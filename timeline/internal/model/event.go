package model

import (
	"slices"
	"time"

	"github.com/aftwake/aftwake/timeline/parallel"
)

// Event is an Event object as a dump, a description or a table holds it. What it tells of is an [Entry] as well,
// which may be about another object, and in other words.
type Event struct {
	Place
	Ref         Ref // its own; a description gives none
	Involved    Ref
	Kind        string // of the involved object, as written
	FieldPath   string
	Type        string
	Reason      string
	Message     string
	Source      string
	Host        string
	Count       int
	First, Last time.Time
}

// Events returns the events in the order of their files, with copies. None may change them.
func (t *Timeline) Events() (all []*Event) {
	for _, part := range t.events {
		all = append(all, part.unpack((*unpacker).event)...)
	}
	return all
}

// packEvents compresses them, since rules read only their entries.
func packEvents(events []*Event) []*packed[*Event] {
	return parallel.Map(slices.Collect(slices.Chunk(events, 1024)), func(part []*Event) *packed[*Event] { return pack(part, (*packer).event) })
}

func (e *Event) texts() [16]*string {
	return [...]*string{
		&e.Ref.Kind, &e.Ref.Group, &e.Ref.Namespace, &e.Ref.Name, &e.Ref.UID,
		&e.Involved.Kind, &e.Involved.Group, &e.Involved.Namespace, &e.Involved.Name, &e.Involved.UID,
		&e.Kind, &e.FieldPath, &e.Type, &e.Reason, &e.Source, &e.Host,
	}
}

func (p *packer) event(e *Event) {
	p.line(Line{Place: e.Place, Time: e.First, Text: e.Message})
	p.time(e.Last)
	p.number(int64(e.Count))
	for _, text := range e.texts() {
		p.text(*text)
	}
}

func (u *unpacker) event(event **Event) {
	var first Line
	u.line(&first, nil)
	*event = &Event{Place: first.Place, First: first.Time, Message: first.Text, Last: u.time(), Count: int(u.number())}
	for _, text := range (*event).texts() {
		*text = u.text()
	}
}
