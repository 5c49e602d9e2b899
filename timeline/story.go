package timeline

import "time"

// Story is the entries and spans that tell what happened to one object, or to the cluster.
type Story struct {
	Object   *Object  // nil for the cluster
	Entries  []*Entry // oldest first; some are about other objects
	Spans    []*Span
	Silences map[*Entry]time.Duration // within a shutdown, how long nothing was heard before an entry
	Omitted  int                      // entries that were left out for brevity
}
