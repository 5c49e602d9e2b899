package model

import (
	"cmp"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/aftwake/aftwake/timeline/internal/signals"
)

// Timeline is the history of every object in a bundle. The slices that its methods return are its own indexes:
// copy one before changing it. Those that an [Object] returns are the caller's.
type Timeline struct {
	Objects  []*Object // by kind, namespace and name, then oldest first
	Streams  []*Stream
	Pastes   []*Paste
	Problems []Problem

	Start, End  time.Time // what the logs and events cover; End is also the time of collection
	YearUnknown bool
	AgesOnly    bool // End is a stand-in, and only the distance from it is true

	classifier Classifier
	checks     []*Check
	events     EventList

	store      Store
	remembered sync.Map // see [Remember]

	byName   map[Key][]*Object
	byKind   map[string][]*Object
	bySignal map[signals.Signal][]*Object
	byFile   map[string][]*Stream
	listings map[Key][]*Listing   // by kind and namespace
	dated    bool                 // something other than the dumps shows when the evidence ends
	dumped   map[string]time.Time // by file, where that is not End

	fromUnknown, toUnknown map[Key][]*Dependency // by the end that no source holds

	starts                  []*Span // of all pods, by their end
	apiServers, etcdMembers []*Object
}

// Key is what objects that followed one another under one name share.
type Key struct{ Kind, Namespace, Name string }

// Hash is long enough that no two names share one.
func (k Key) Hash() xxh3.Uint128 {
	return xxh3.HashString128Seed(k.Name, xxh3.HashStringSeed(k.Namespace, xxh3.HashString(k.Kind)))
}

// KeyOf leaves out a ref's UID and group.
func KeyOf(ref Ref) Key { return Key{ref.Kind, ref.Namespace, ref.Name} }

// Named returns the objects that bore the name, oldest first.
func (t *Timeline) Named(ref Ref) []*Object { return slices.Clip(t.byName[KeyOf(ref)]) }

// At returns the object with the ref's UID, or else the one that bore its name at that time; nil if none ever did.
func (t *Timeline) At(ref Ref, at time.Time) *Object {
	lives := t.Named(ref)
	living := LivingAt(lives, at)
	if ref.UID == "" || living == nil || living.Ref.UID == ref.UID {
		return living
	}
	if i := slices.IndexFunc(lives, func(life *Object) bool { return life.Ref.UID == ref.UID }); i >= 0 {
		return lives[i]
	}
	return living
}

// ObjectOf returns the object that an entry is about.
func (t *Timeline) ObjectOf(entry *Entry) *Object { return t.At(entry.Object, entry.Time) }

// ManyLives is how many objects of one name are looked through one by one. A StatefulSet's pod can have thousands.
const ManyLives = 16

// LivingAt returns the last of the lives that had begun by then, else the first.
func LivingAt(lives []*Object, at time.Time) *Object {
	if len(lives) > ManyLives {
		later := sort.Search(len(lives), func(i int) bool { return len(lives[i].Entries) > 0 && lives[i].Entries[0].Time.After(at) })
		lives = lives[:max(later, 1)]
	}
	for i, life := range slices.Backward(lives) {
		if i == 0 || len(life.Entries) > 0 && !life.Entries[0].Time.After(at) {
			return life
		}
	}
	return nil
}

// OfKind returns the objects of a kind.
func (t *Timeline) OfKind(kind string) []*Object { return slices.Clip(t.byKind[kind]) }

// InNamespace returns the objects of a kind in one namespace, by name.
func (t *Timeline) InNamespace(kind, namespace string) []*Object {
	all := t.byKind[kind]
	all = all[sort.Search(len(all), func(i int) bool { return all[i].Ref.Namespace >= namespace }):]
	return slices.Clip(all[:sort.Search(len(all), func(i int) bool { return all[i].Ref.Namespace > namespace })])
}

// Namesakes returns the objects of a kind and name, in any namespace.
func (t *Timeline) Namesakes(kind, name string) []*Object {
	type key struct{ kind string }
	return slices.Clip(Remember(t, key{kind}, func() map[string][]*Object {
		byName := map[string][]*Object{}
		for _, object := range t.byKind[kind] {
			byName[object.Ref.Name] = append(byName[object.Ref.Name], object)
		}
		return byName
	})[name])
}

// With returns the objects that have an entry with the signal.
func (t *Timeline) With(signal signals.Signal) []*Object { return slices.Clip(t.bySignal[signal]) }

// StartsEnding returns the spans of [PhaseStarting] that ended between two times, the earliest first.
func (t *Timeline) StartsEnding(after, before time.Time) []*Span {
	later := t.starts[sort.Search(len(t.starts), func(i int) bool { return t.starts[i].End.Time.After(after) }):]
	return later[:sort.Search(len(later), func(i int) bool { return !later[i].End.Time.Before(before) })]
}

// StreamOf returns the stream that an entry was read from, or nil.
func (t *Timeline) StreamOf(entry *Entry) *Stream {
	var found *Stream
	best := -1
	for _, stream := range t.byFile[entry.File] {
		if entry.Reporter != nil && stream.Pod.Name != "" && stream.Pod.Name != entry.Reporter.Name {
			continue
		}
		fit := 0
		if stream.Host == entry.Host {
			fit += 2
		}
		if stream.Source == entry.Source {
			fit++
		}
		if fit > best {
			found, best = stream, fit
		}
	}
	return found
}

// SeenAt returns when a snapshot was taken.
func (t *Timeline) SeenAt(snapshot *Snapshot) time.Time {
	return cmp.Or(snapshot.Seen, t.dumped[snapshot.File], t.End)
}

// IsDated reports whether the input shows when a snapshot was taken. If not, that may be long after [Timeline.SeenAt].
func (t *Timeline) IsDated(snapshot *Snapshot) bool { return t.dated || !snapshot.Seen.IsZero() }
