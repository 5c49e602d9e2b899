package kit

import (
	"slices"
	"strconv"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

// IsCollected reports whether the object was there when the dumps were taken.
func IsCollected(object *timeline.Object) bool {
	return object.State != nil && object.State.Source == timeline.SourceObject
}

// LastSeen returns when the object was dumped or, with no dump, the time of its last entry.
func LastSeen(t *timeline.Timeline, object *timeline.Object, lastEntry time.Time) time.Time {
	if IsCollected(object) {
		return t.SeenAt(object.State)
	}
	return lastEntry
}

// IsRecent reports whether something that repeats may not have stopped when the evidence ends.
func IsRecent(t *timeline.Timeline, entry *timeline.Entry) bool {
	return entry.Time.IsZero() || watchedUntil(t, entry).Sub(entry.Last()) < RetryPause
}

// watchedUntil returns the end of the evidence that could hold the entry's repeats. What only an event tells, no later
// log shows to have stopped, so that is when its object was dumped.
func watchedUntil(t *timeline.Timeline, entry *timeline.Entry) time.Time {
	isLogged := func(witness *timeline.Entry) bool { return witness.Source != timeline.SourceEvent }
	object := t.ObjectOf(entry)
	if object == nil || !IsCollected(object) || slices.ContainsFunc(entry.WithWitnesses(), isLogged) ||
		t.SeenAt(object.State).Before(entry.Last()) {
		return t.End
	}
	return t.SeenAt(object.State)
}

// IsFailedPlan reports whether the object is an install plan that OLM has given up.
func IsFailedPlan(object *timeline.Object) bool {
	return object.Ref.Kind == "installplan" && object.State != nil && object.State.Phase == "Failed"
}

// ServingRevision returns an older ReplicaSet of the pod's Deployment that still has ready pods while the pod's own
// has none, or nil. The rollout is then stuck, and the workload is not down.
func ServingRevision(pod *timeline.Object) *timeline.Object {
	own := pod.Owner()
	if own == nil || own.Ref.Kind != "replicaset" || !IsCollected(own) || own.Owner() == nil || ReadyReplicas(own) > 0 {
		return nil
	}
	for _, other := range own.Owner().Referrers(timeline.OwnedBy) {
		if IsCollected(other) && revisionOf(other) < revisionOf(own) && ReadyReplicas(other) > 0 {
			return other
		}
	}
	return nil
}

// ReadyReplicas returns how many of a workload's pods its dump counts as ready.
func ReadyReplicas(workload *timeline.Object) int {
	if workload == nil || workload.State == nil {
		return 0
	}
	return workload.State.Int("status.readyReplicas")
}

func revisionOf(replicaSet *timeline.Object) int {
	revision, _ := strconv.Atoi(replicaSet.State.Annotations["deployment.kubernetes.io/revision"])
	return revision
}
