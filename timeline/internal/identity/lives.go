package identity

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/internal/signals"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// nameHistory is all the evidence about one name, which several objects may have borne in turn.
type nameHistory struct {
	entries   []*model.Entry
	snapshots []*model.Snapshot
	logs      []*model.Stream
	lives     []*life
	byUID     map[string]*life // only once there are many
	static    bool
}

type life struct {
	object  *model.Object
	born    time.Time
	stops   []time.Time // when it was told to stop
	leaving bool
	gone    time.Time
}

// SeparateLives makes the objects, and gives each its entries, state and logs.
func SeparateLives(t *model.Timeline, evidence *model.Evidence) {
	all := sortByName(evidence)
	parallel.EachIndex(len(all), func(i int) { all[i].separate(t.End) })
	model.Reserve(t, len(all))
	for i := range all {
		for _, life := range all[i].lives {
			model.Add(t, life.object)
		}
	}
	attachManifests(t, evidence.Manifests)
}

func (n *nameHistory) separate(end time.Time) {
	if n.ref().Kind == model.KindPod {
		n.unmirror()
	}
	assigned := make([]*life, len(n.entries))
	for i, entry := range n.entries {
		if marksLife(entry) {
			assigned[i] = n.follow(entry)
		}
	}
	n.chooseStates(end)
	for _, stream := range n.logs {
		object := n.bearing(stream.Pod.UID, stream.First.Time, false).object
		object.Logs = append(object.Logs, stream)
	}
	for i, entry := range n.entries {
		if assigned[i] == nil {
			assigned[i] = n.place(entry)
		}
		object := assigned[i].object
		object.Ref.Group = cmp.Or(object.Ref.Group, entry.Object.Group)
		if len(object.Entries) == i { // it has had them all so far, as the only life does
			object.Entries = n.entries[: i+1 : i+1]
		} else {
			object.Entries = append(object.Entries, entry)
		}
	}
	for _, life := range n.lives {
		for _, entry := range life.object.Entries {
			entry.Object = life.object.Ref
		}
	}
}

// chooseStates gives each life its best snapshot, with what others of the same time add to a description or a row.
func (n *nameHistory) chooseStates(end time.Time) {
	objects := make([]*model.Object, len(n.snapshots))
	for i, snapshot := range n.snapshots {
		object := n.bearing(uid(snapshot), cmp.Or(snapshot.Seen, snapshot.Created), snapshot.Seen.IsZero()).object
		object.Ref.Group = cmp.Or(object.Ref.Group, snapshot.Object.Group)
		object.Dumped = object.Dumped || snapshot.Source == model.SourceObject
		if object.State == nil || supersedes(snapshot, object.State, end) {
			object.State = snapshot
		}
		objects[i] = object
	}
	const most = 8 // a watch prints a row for each change
	joined := 0
	for i, snapshot := range n.snapshots {
		if state := objects[i].State; state != snapshot && joined < most && takenAt(state, end).Equal(takenAt(snapshot, end)) {
			model.JoinSnapshots(state, snapshot)
			joined++
		}
	}
}

// takenAt returns zero for the time of collection.
// A collector is at work for a while, so its dumps are as late as one with no date.
func takenAt(s *model.Snapshot, end time.Time) time.Time {
	const collection = 10 * time.Minute
	if s.Source == model.SourceObject && end.Sub(s.Seen) <= collection {
		return time.Time{}
	}
	return s.Seen
}

func uid(s *model.Snapshot) string {
	if model.IsNode(s.Object) {
		return ""
	}
	if s.Pod != nil && s.Pod.StaticUID != "" {
		return s.Pod.StaticUID
	}
	return s.Object.UID
}

// supersedes reports whether the snapshot is later than the other or, taken at the same time, fuller.
func supersedes(s *model.Snapshot, other *model.Snapshot, end time.Time) bool {
	detail := func(s *model.Snapshot) int {
		if s.Sparse {
			return -1
		}
		return len(s.Conditions) + len(s.Labels) + len(s.Fields) + len(s.Object.UID)
	}
	return cmp.Or(model.CompareTimes(takenAt(s, end), takenAt(other, end)), cmp.Compare(detail(s), detail(other))) > 0
}

// marksLife reports whether the entry can tell where one life ends and the next begins.
// A dump's conditions cannot, since a static pod inherits them from the one before.
func marksLife(entry *model.Entry) bool {
	if entry.Time.IsZero() || entry.Source == model.SourceObject && entry.Signal != signals.ObjectCreated {
		return false
	}
	return entry.Object.UID != "" || model.AsksToEvict(entry) ||
		signals.Has(entry.Signal, signals.BeginsLife|signals.AsksToLeave|signals.EndsLife)
}

// isOverBy reports whether the entry can only be about a later object of the same name.
func (l *life) isOverBy(entry *model.Entry) bool {
	if model.IsNode(entry.Object) {
		return false
	}
	if l.gone.IsZero() {
		return l.leaving && entry.Signal == signals.ObjectCreated
	}
	return signals.Has(entry.Signal, signals.BeginsLife) || model.AsksToEvict(entry) && entry.Time.Sub(l.gone) > model.EvictionRetry
}

// follow returns the life that the next entry in time belongs to, and begins one where the entry shows it.
func (n *nameHistory) follow(entry *model.Entry) *life {
	uid := entry.Object.UID
	found := n.withUID(uid)
	if found == nil && len(n.lives) > 0 {
		found = n.lives[len(n.lives)-1]
		if len(n.lives) > 1 && signals.Has(entry.Signal, signals.TrailsLife) && !found.leaving {
			if before := n.lives[len(n.lives)-2]; before.leaving && (uid == "" || before.object.Ref.UID == "") {
				found = before
			}
		}
		if found.isOverBy(entry) || uid != "" && found.object.Ref.UID != "" {
			found = nil
		}
	}
	if found == nil {
		found = n.begin(entry.Time)
	}
	n.name(found, uid)
	found.leaving = found.leaving || model.AsksToEvict(entry) || signals.Has(entry.Signal, signals.AsksToLeave|signals.EndsLife)
	if signals.Has(entry.Signal, signals.EndsLife) || n.static && entry.Signal == signals.PodStopping {
		found.gone = entry.Time
	}
	stopsContainer := entry.Signal == signals.ContainerSigterm || entry.Signal == signals.ContainerStopping
	if stopsContainer || !n.static && signals.Has(entry.Signal, signals.AsksToLeave) {
		found.stops = append(found.stops, entry.Time)
	}
	return found
}

func (n *nameHistory) begin(born time.Time) *life {
	begun := &life{object: &model.Object{Ref: n.ref(), Static: n.static}, born: born}
	n.lives = append(n.lives, begun)
	return begun
}

// name gives a life that has no UID this one, if it is not empty.
func (n *nameHistory) name(l *life, uid string) {
	if uid == "" || l.object.Ref.UID != "" {
		return
	}
	l.object.Ref.UID = uid
	if n.byUID == nil && len(n.lives) > model.ManyLives {
		n.byUID = map[string]*life{}
		for _, earlier := range n.lives {
			n.byUID[earlier.object.Ref.UID] = earlier
		}
	} else if n.byUID != nil {
		n.byUID[uid] = l
	}
}

func (n *nameHistory) withUID(uid string) *life {
	switch {
	case uid == "":
		return nil
	case n.byUID != nil:
		return n.byUID[uid]
	}
	for _, life := range slices.Backward(n.lives) {
		if life.object.Ref.UID == uid {
			return life
		}
	}
	return nil
}

// bearing returns the life with that UID, or else the one that bore the name at that time, or last.
func (n *nameHistory) bearing(uid string, at time.Time, last bool) *life {
	if found := n.withUID(uid); found != nil {
		return found
	}
	var found *life
	if len(n.lives) > 0 {
		found = n.lives[len(n.lives)-1]
	}
	if !last && !at.IsZero() {
		for _, found = range slices.Backward(n.upTo(at.Add(time.Second))) {
			if !found.born.After(at.Add(time.Second)) {
				break
			}
		}
	}
	if found == nil || uid != "" && found.object.Ref.UID != "" {
		found = n.begin(at)
	}
	n.name(found, uid)
	return found
}

// upTo leaves out most lives that began after a time, if there are many. It keeps the first.
func (n *nameHistory) upTo(at time.Time) []*life {
	if len(n.lives) <= model.ManyLives {
		return n.lives
	}
	return n.lives[:max(sort.Search(len(n.lives), func(i int) bool { return n.lives[i].born.After(at) }), 1)]
}

// place returns the life of an entry that does not mark one.
func (n *nameHistory) place(entry *model.Entry) *life {
	if entry.Object.UID == "" && len(n.lives) > 1 && signals.Has(entry.Signal, signals.TrailsLife) {
		var stopped *life
		since := entry.Time.Add(-model.StopReach)
		lives := n.upTo(entry.Time.Add(2 * time.Second))
		for _, life := range lives[max(len(lives)-model.ManyLives, 0):] {
			for _, stop := range life.stops {
				if stop.After(since) && stop.Before(entry.Time.Add(2*time.Second)) {
					stopped, since = life, stop
				}
			}
		}
		if stopped != nil {
			return stopped
		}
	}
	return n.bearing(entry.Object.UID, entry.Time, false)
}
