package model

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/changes"
)

// Write is a request with what it changed. A creation lists no changes: see [Write.After].
type Write struct {
	*Request
	Changes []changes.Change
	Unknown changes.Doubt

	before, after *Sighting
}

// Before returns the object as it was last seen before the write, or nil. Each call decodes it anew.
func (w *Write) Before() *Value { return w.before.Body() }

// After returns the object as the write left it. That is nil for a deletion, or if the log does not show it.
func (w *Write) After() *Value { return w.after.Body() }

// Own returns the changes that the request can have made.
func (w *Write) Own() []changes.Change {
	return slices.DeleteFunc(slices.Clone(w.Changes), func(c changes.Change) bool { return c.Unattributed })
}

// History returns what the audit logs show of an object, less its routine writes: those of controllers and
// kubelets to its status, and heartbeats. So the status in its bodies may be out of date.
// It is worked out at the first call, and all callers share it.
func (t *Timeline) History(object *Object) *History {
	type key struct{ of *Object }
	return Remember(t, key{object}, func() *History {
		requests, err := t.requestsFor(object)
		history := NewHistory(t, object, requests)
		history.Err = errors.Join(err, history.Err)
		return history
	})
}

// Writes returns the writes of the object's [Timeline.History], in the order that they took effect.
func (t *Timeline) Writes(object *Object) []*Write { return slices.Clip(t.History(object).Writes) }

// WriteOf returns what one of [Timeline.WriteRequests] changed, or nil if it names no object.
func (t *Timeline) WriteOf(request *Request) *Write {
	object := t.At(request.Object, request.Ended)
	if object == nil {
		return nil
	}
	for _, write := range t.Writes(object) {
		if write.Place == request.Place && write.ID == request.ID {
			return write
		}
	}
	return nil
}

// BodyAt returns the object as its [Timeline.History] last shows it by a time. That is nil before the first
// body, and once it is deleted.
func (t *Timeline) BodyAt(object *Object, at time.Time) *Value {
	seen := t.History(object).At(at)
	if seen == nil || seen.Deleted {
		return nil
	}
	return seen.Body()
}

// Diff returns how two objects of a kind differ under a path, such as "spec.template", or with "" in all.
func Diff(kind, path string, before, after *Value) []changes.Change {
	keys := strings.FieldsFunc(path, func(c rune) bool { return c == '.' })
	return changes.Diff(kind, keys, before.At(path).JSON(), after.At(path).JSON())
}

// requestsFor returns the requests for an object's name. Where many objects bore it, they are shared out once.
func (t *Timeline) requestsFor(object *Object) (Requests, error) {
	name := KeyOf(object.Ref)
	if len(t.byName[name]) <= ManyLives {
		return StoreOf(t).Requests(name)
	}
	type key struct{ name Key }
	type sharedOut struct {
		byLife map[*Object]Requests
		err    error
	}
	shared := Remember(t, key{name}, func() sharedOut {
		all, err := StoreOf(t).Requests(name)
		return sharedOut{ShareOut(t, all), err}
	})
	return shared.byLife[object], shared.err
}

// ShareOut gives each request for a name, and each entry, to the object that bore the name then.
func ShareOut(t *Timeline, all Requests) map[*Object]Requests {
	byLife := map[*Object]Requests{}
	for _, r := range all.All {
		life := t.At(r.Object, r.Ended)
		byLife[life] = Requests{All: append(byLife[life].All, r), LacksRoutine: all.LacksRoutine}
	}
	for _, entry := range all.Entries {
		life := t.ObjectOf(entry)
		share := byLife[life]
		share.Entries = append(share.Entries, entry)
		byLife[life] = share
	}
	return byLife
}
