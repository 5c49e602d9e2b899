package timeline

import "time"

// Timeline is the history of every object in a bundle.
type Timeline struct {
	Objects  []*Object // by kind, namespace and name, then oldest first
	Streams  []*Stream
	Problems []Problem

	Start, End  time.Time // what the logs and events cover; End is also the time of collection
	YearUnknown bool

	byName   map[objectName][]*Object
	byKind   map[string][]*Object
	bySignal map[Signal][]*Object
}

// objectName is what objects that followed one another under one name share.
type objectName struct{ kind, namespace, name string }

func nameOf(ref Ref) objectName { return objectName{ref.Kind, ref.Namespace, ref.Name} }

// Named returns the objects that bore the name, oldest first.
func (t *Timeline) Named(ref Ref) []*Object { return t.byName[nameOf(ref)] }

// OfKind returns the objects of a kind.
func (t *Timeline) OfKind(kind string) []*Object { return t.byKind[kind] }

// With returns the objects that have an entry with the signal.
func (t *Timeline) With(signal Signal) []*Object { return t.bySignal[signal] }
