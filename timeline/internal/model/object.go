package model

import (
	"slices"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/signals"
)

// Relation is a link from one object to another.
type Relation string

// The relations.
const (
	RunsOn     Relation = "runs on"     // pod to node
	OwnedBy    Relation = "owned by"    // any object to its controller
	GuardedBy  Relation = "guarded by"  // pod to budget
	ReplacedBy Relation = "replaced by" // pod to pod
	DrainedBy  Relation = "drained by"  // pod to the node whose drain evicted it
	Holds      Relation = "holds"       // pod to lease
	Calls      Relation = "calls"       // the object of a request to a webhook that it passed through
	InPool     Relation = "in pool"     // node to its machine config pool
)

// Link is one relation between two objects.
type Link struct {
	Relation Relation
	From, To *Object
	Inferred bool // no line states it; it follows from names, selectors or times
}

// Object is one life of one object: two pods that shared a name are two objects.
type Object struct {
	Ref      Ref
	State    *Snapshot // the latest; nil for an object that only logs, events or a manifest name
	Manifest *Snapshot // what it was meant to be, if the input has its YAML; no proof that it existed
	Entries  []*Entry  // oldest first, with witnesses merged and repeats folded
	Spans    []*Span   // by start
	Logs     []*Stream // of a pod's containers, or of a node's journal
	Links    []*Link   // in both directions
	Dumped   bool      // a dump, a description or a table holds it
	Static   bool      // a pod that its kubelet runs from a file

	outgoing []*Link   // a workload's one link to its owner would be lost among those from its pods
	podModel *Snapshot // of a workload: the state of one of its pods
	index    entryIndex

	dependencies, dependents []*Dependency
}

// Related returns the objects that this one has the relation to.
func (o *Object) Related(relation Relation) []*Object {
	var found []*Object
	for _, link := range o.outgoing {
		if link.Relation == relation {
			found = append(found, link.To)
		}
	}
	return found
}

// Referrers returns the objects that have the relation to this one: for RunsOn, a node's pods.
func (o *Object) Referrers(relation Relation) []*Object {
	var found []*Object
	for _, link := range o.Links {
		if link.Relation == relation && link.To == o {
			found = append(found, link.From)
		}
	}
	return found
}

// Link returns this object's first link of that relation, or nil.
func (o *Object) Link(relation Relation) *Link {
	for _, link := range o.outgoing {
		if link.Relation == relation {
			return link
		}
	}
	return nil
}

// Node returns the node that a pod runs on, or nil.
func (o *Object) Node() *Object { return o.target(RunsOn) }

// Owner returns the object's controller, or nil.
func (o *Object) Owner() *Object { return o.target(OwnedBy) }

func (o *Object) target(relation Relation) *Object {
	if link := o.Link(relation); link != nil {
		return link.To
	}
	return nil
}

// With returns the entries that have one of the signals.
func (o *Object) With(signals ...signals.Signal) []*Entry {
	var found []*Entry
	for _, entry := range o.candidates(signals, allPostings) {
		if slices.Contains(signals, entry.Signal) {
			found = append(found, entry)
		}
	}
	return found
}

// First returns the first entry that has one of the signals, or nil.
func (o *Object) First(signals ...signals.Signal) *Entry {
	return firstWith(o.candidates(signals, firstPosting), signals)
}

// Last returns the last entry that has one of the signals, or nil.
func (o *Object) Last(signals ...signals.Signal) *Entry {
	for _, entry := range slices.Backward(o.candidates(signals, lastPosting)) {
		if slices.Contains(signals, entry.Signal) {
			return entry
		}
	}
	return nil
}

// Between returns the entries with one of the signals that happened, at least once, from start to end.
func (o *Object) Between(start, end time.Time, signals ...signals.Signal) []*Entry {
	var found []*Entry
	for _, entry := range o.candidates(signals, func(all []posting) []posting { return postingsBetween(all, start, end) }) {
		if slices.Contains(signals, entry.Signal) && !entry.Time.After(end) && !entry.Last().Before(start) {
			found = append(found, entry)
		}
	}
	return found
}

// In returns the object's spans of one of the phases.
func (o *Object) In(phases ...Phase) []*Span { return spansIn(o.Spans, phases...) }

// Cite returns a line of one of the object's logs as an entry, to serve as evidence.
func (o *Object) Cite(log *Stream, line Line) *Entry {
	return &Entry{
		Place: line.Place, Time: line.Time, Object: o.Ref, Container: log.Container, Signal: signals.LogLine,
		Source: log.Source, Host: log.Host, Summary: line.Text, Text: line.Text,
	}
}

func spansIn(spans []*Span, phases ...Phase) []*Span {
	var found []*Span
	for _, span := range spans {
		if slices.Contains(phases, span.Phase) {
			found = append(found, span)
		}
	}
	return found
}

func firstWith(entries []*Entry, signals []signals.Signal) *Entry {
	for _, entry := range entries {
		if slices.Contains(signals, entry.Signal) {
			return entry
		}
	}
	return nil
}
