package model

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/signals"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// New returns a timeline of the evidence's streams, with no objects yet.
func New(evidence *Evidence) *Timeline {
	t := &Timeline{
		Streams: evidence.Streams, Problems: evidence.Problems, YearUnknown: evidence.YearUnknown, AgesOnly: evidence.AgesOnly,
		byFile: map[string][]*Stream{}, byName: map[Key][]*Object{},
		classifier: cmp.Or[Classifier](evidence.Classifier, noClasses{}),
	}
	for _, stream := range t.Streams {
		for _, file := range stream.Files() {
			t.byFile[file] = append(t.byFile[file], stream)
		}
	}
	t.store, t.checks = evidence.Store, evidence.Checks
	t.events.Join(&evidence.Events)
	t.Pastes = evidence.Pastes
	t.indexListings(evidence.Listings)
	return t
}

// SetEntries replaces the object's entries.
func SetEntries(o *Object, entries []*Entry) {
	o.Entries = entries
	o.indexEntries()
}

// SetDumpTimes notes whether anything but the dumps shows when they were taken, and the files that were not taken at the end.
func SetDumpTimes(t *Timeline, dated bool, byFile map[string]time.Time) {
	t.dated, t.dumped = dated, byFile
}

// IndexSpans puts the spans in order, once all are derived.
func IndexSpans(t *Timeline) {
	for _, object := range t.Objects {
		slices.SortStableFunc(object.Spans, func(a, b *Span) int { return CompareTimes(a.Start.Time, b.Start.Time) })
		t.starts = append(t.starts, object.In(PhaseStarting)...)
	}
	parallel.SortStable(t.starts, func(a, b *Span) int { return a.End.Time.Compare(b.End.Time) })
}

// Index sorts the objects and indexes them.
func Index(t *Timeline) {
	IndexKinds(t)
	parts := map[signals.Signal][][]*Object{}
	for _, part := range parallel.Map(slices.Collect(slices.Chunk(t.Objects, 1024)), bySignal) {
		for signal, objects := range part {
			parts[signal] = append(parts[signal], objects)
		}
	}
	t.bySignal = map[signals.Signal][]*Object{}
	for signal, lists := range parts {
		t.bySignal[signal] = slices.Concat(lists...)
	}
}

func bySignal(objects []*Object) map[signals.Signal][]*Object {
	having := map[signals.Signal][]*Object{}
	for _, object := range objects {
		for _, entry := range object.Entries {
			if found := having[entry.Signal]; len(found) == 0 || found[len(found)-1] != object {
				having[entry.Signal] = append(found, object)
			}
		}
	}
	return having
}

// IndexKinds is the part of [Index] that must run again after objects without entries were added.
func IndexKinds(t *Timeline) {
	parallel.SortStable(t.Objects, func(a, b *Object) int {
		switch {
		case a.Ref.Kind != b.Ref.Kind:
			return strings.Compare(a.Ref.Kind, b.Ref.Kind)
		case a.Ref.Namespace != b.Ref.Namespace:
			return strings.Compare(a.Ref.Namespace, b.Ref.Namespace)
		}
		return strings.Compare(a.Ref.Name, b.Ref.Name)
	})
	t.byKind = map[string][]*Object{}
	for _, object := range t.Objects {
		kind := object.Ref.Kind
		if (kind == KindNode || kind == KindPod) && object.Ref.Group != "" {
			kind += "." + object.Ref.Group // other API groups have kinds of these names
		}
		t.byKind[kind] = append(t.byKind[kind], object)
	}
	t.etcdMembers, t.apiServers = t.podsOf(EtcdContainer), t.podsOf(APIServerContainer)
}

// AddSpan gives the object a span, and returns it.
func AddSpan(o *Object, span *Span) *Span {
	span.Object = o
	o.Spans = append(o.Spans, span)
	return span
}

// AddLink relates two objects, unless they already are.
func AddLink(from *Object, relation Relation, to *Object, inferred bool) {
	if from == to || slices.ContainsFunc(from.outgoing, func(link *Link) bool { return link.To == to && link.Relation == relation }) {
		return
	}
	added := &Link{Relation: relation, From: from, To: to, Inferred: inferred}
	from.Links, to.Links = append(from.Links, added), append(to.Links, added)
	from.outgoing = append(from.outgoing, added)
}

// Ensure returns the latest object of that name, and makes one if there is none.
func Ensure(t *Timeline, ref Ref) *Object {
	lives := t.Named(ref)
	for _, life := range lives {
		if ref.UID != "" && life.Ref.UID == ref.UID {
			return life
		}
	}
	if len(lives) > 0 {
		return lives[len(lives)-1]
	}
	return Add(t, &Object{Ref: ref})
}

// Reserve makes room for so many names in a timeline that has no objects yet, and for some that are added later.
func Reserve(t *Timeline, names int) {
	t.Objects, t.byName = make([]*Object, 0, names+names/4), make(map[Key][]*Object, names+names/4)
}

// Add puts an object into the timeline, as the latest to bear its name.
func Add(t *Timeline, object *Object) *Object {
	t.Objects = append(t.Objects, object)
	t.byName[KeyOf(object.Ref)] = append(t.byName[KeyOf(object.Ref)], object)
	return object
}

// ShareModels gives each owner the state of one of its pods, and lets the pods of a workload's older revisions
// borrow from its newer ones.
func ShareModels(t *Timeline) {
	for _, object := range t.Objects {
		state, owner := object.State, object.Owner()
		if owner != nil && owner.podModel == nil && state != nil && state.Pod != nil && len(state.Labels) > 0 {
			owner.podModel = state
		}
	}
	for _, object := range t.Objects {
		if workload := object.Workload(); workload.podModel == nil {
			workload.podModel = object.podModel
		}
	}
}
