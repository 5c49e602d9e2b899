package model

import (
	"context"
	"iter"
	"slices"
	"time"
)

// Store reaches what a bundle holds beyond its entries, as long as the bundle is open. Many goroutines
// may use it at once. With an error, a method returns all that it could read.
type Store interface {
	// Requested returns the objects that requests name and that keep selects, in order.
	// They have a group and a UID where all requests agree on them.
	Requested(keep func(Ref) bool) []Ref
	// Written is Requested for the objects with a write that is not routine, which are far fewer.
	Written(keep func(Ref) bool) []Ref
	// Requests returns the writes to the objects of a name that are not routine, and a few reads that show them.
	Requests(name Key) (Requests, error)
	// Writes returns the writes to all objects that are not routine, of any of the authors, in no order.
	Writes(window Window, authors []Author) ([]*Request, error)
	// Routine reads the audit logs that hold the names again, for all requests and the routine ones' entries.
	Routine(ctx context.Context, names []Key) (map[Key]Requests, error)

	// Lines yields the lines of the logs by time, which it moves by [Stream.Align].
	Lines(ctx context.Context, logs []*Stream, window Window) iter.Seq2[StreamLine, error]
	// Surroundings returns the line at each place as it is in its file, with up to around lines on either side.
	Surroundings(ctx context.Context, places []Place, around int) (map[Place][]Line, error)
}

// Requests are the successful requests for the objects of one name, in no order.
type Requests struct {
	All          []*Request
	LacksRoutine bool     // writes to the status, or heartbeats, are left out
	Entries      []*Entry // of the routine requests
}

// StreamLine is a line with its log.
type StreamLine struct {
	Line
	Log *Stream
}

// StoreOf returns the timeline's store. For evidence without one, that is empty.
func StoreOf(t *Timeline) Store {
	if t.store == nil {
		return emptyStore{}
	}
	return t.store
}

// AddWritten adds the objects that only writes know. They have no entries.
func AddWritten(t *Timeline) {
	written := StoreOf(t).Written(func(ref Ref) bool { return len(t.Named(ref)) == 0 })
	for _, ref := range written {
		Add(t, &Object{Ref: ref})
	}
	if len(written) > 0 {
		IndexKinds(t)
	}
}

// findable returns the timeline's objects, and a stand-in for each one that only routine requests name.
func (t *Timeline) findable(query Query) []*Object {
	objects := slices.Clip(t.Objects)
	if slices.ContainsFunc(objects, func(o *Object) bool { return query.fit(o.Ref) == fitsInFull }) {
		return objects // no other name can fit as well, and requests name millions
	}
	isMeant := func(ref Ref) bool { return query.fit(ref) != noFit && len(t.Named(ref)) == 0 }
	for _, ref := range StoreOf(t).Requested(isMeant) {
		objects = append(objects, &Object{Ref: ref})
	}
	return objects
}

// Lines yields the lines that the logs of containers and nodes hold within a window, oldest first and on the API
// server's clock. A file is read when it is first asked for, so ask for many logs at once: an archive is then
// unpacked only once. An error comes first, with no line, and all that could be read follows.
func (t *Timeline) Lines(ctx context.Context, logs []*Stream, window Window) iter.Seq2[StreamLine, error] {
	return StoreOf(t).Lines(ctx, logs, window)
}

// Surroundings returns the line at each place as it is in its file, with up to around lines on either
// side. The lines have no time, and long ones are cut. With an error, it returns all that it could read.
func (t *Timeline) Surroundings(ctx context.Context, places []Place, around int) (map[Place][]Line, error) {
	return StoreOf(t).Surroundings(ctx, places, around)
}

// Align moves a time that the stream's writer gave onto the API server's clock.
func (s *Stream) Align(at time.Time) time.Time { return s.clock.Align(at) }

// SetClock notes that the stream's writer had a wrong clock.
func SetClock(s *Stream, clock Clock) {
	s.clock = clock
	s.tail.forget() // it was unpacked on the old clock
	s.templates.forget()
	s.loud.forget()
}

type emptyStore struct{}

func (emptyStore) Requested(func(Ref) bool) []Ref { return nil }

func (emptyStore) Written(func(Ref) bool) []Ref { return nil }

func (emptyStore) Requests(Key) (Requests, error) { return Requests{}, nil }

func (emptyStore) Writes(Window, []Author) ([]*Request, error) { return nil, nil }

func (emptyStore) Routine(context.Context, []Key) (map[Key]Requests, error) {
	return map[Key]Requests{}, nil
}

func (emptyStore) Lines(context.Context, []*Stream, Window) iter.Seq2[StreamLine, error] {
	return func(func(StreamLine, error) bool) {}
}

func (emptyStore) Surroundings(context.Context, []Place, int) (map[Place][]Line, error) {
	return map[Place][]Line{}, nil
}
