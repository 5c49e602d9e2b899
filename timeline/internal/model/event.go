package model

import (
	"slices"
	"time"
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
	for _, part := range t.events.packed {
		all = append(all, part.unpack((*unpacker).event)...)
	}
	return all
}

// EventList keeps events compressed, since rules read only their entries. The zero value is empty.
type EventList struct {
	packed []*packed[*Event]
	loose  []*Event // those after the packed ones
}

// eventsPerPack are enough to compress well.
const eventsPerPack = 1024

// Add appends an event. Settled tells that no time in it, or in any before it, will change.
func (l *EventList) Add(event *Event, settled bool) {
	if l.loose = append(l.loose, event); settled && len(l.loose) >= eventsPerPack {
		l.Pack()
	}
}

// Pack compresses the events so far, whose times must be settled.
func (l *EventList) Pack() {
	for part := range slices.Chunk(l.loose, eventsPerPack) {
		l.packed = append(l.packed, pack(part, (*packer).event))
	}
	l.loose = nil
}

// Join appends another list. The times in both must be settled.
func (l *EventList) Join(other *EventList) {
	l.Pack()
	other.Pack()
	l.packed = append(l.packed, other.packed...)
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
