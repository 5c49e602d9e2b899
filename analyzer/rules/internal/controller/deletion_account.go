package controller

import (
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// deletionOf returns the stretch from the request to delete the object to its removal, or else to the
// last evidence that it exists. It is nil where nothing shows the object to have outlived the request.
func deletionOf(t *timeline.Timeline, object *timeline.Object) *timeline.Span {
	request, bound := object.First(timeline.ObjectDeleting, timeline.EvictionAccepted), timeline.Exact
	if request == nil || request.Time.IsZero() {
		request, bound = firstSignOfDeletion(object), timeline.AtLeast
	}
	if request == nil || request.Time.IsZero() || object.Static {
		return nil
	}
	span := &timeline.Span{Object: object, Bound: bound, Start: timeline.Edge{Time: request.Time, Witness: request}}
	state := object.State
	if removed := object.First(timeline.ObjectRemoved); removed != nil && !removed.Time.Before(request.Time.Add(-time.Second)) {
		// A later request that removes an object at once met a new one of the same name.
		again := object.Between(removed.Time.Add(-time.Second), removed.Time, timeline.ObjectDeleting)
		if object.Ref.Kind != timeline.KindPod && len(again) > 0 || heardLate(object, request, removed) {
			return nil
		}
		span.End = timeline.Edge{Time: removed.Time, Witness: removed}
		return span
	}
	span.Bound = timeline.AtLeast
	if kit.IsCollected(object) {
		if state.Deleting.IsZero() && state.Phase != "Terminating" {
			return nil
		}
		span.Open, span.End = true, timeline.Edge{Time: t.SeenAt(state), Witness: analyzer.CiteState(object, "still there")}
		return span
	}
	signs := signsOfLife(t, object)
	if len(signs) > 0 {
		span.End = timeline.Edge{Time: kit.LastOf(signs).Last(), Witness: kit.LastOf(signs)}
	}
	if state != nil && !state.Deleting.IsZero() && state.Seen.After(span.End.Time) {
		span.End = timeline.Edge{Time: state.Seen, Witness: analyzer.CiteState(object, "still there")}
	}
	// The last write to an object may be the one that let it go.
	last := span.End.Witness
	span.Open = object.Gone() == nil && last != nil && t.End.Sub(span.End.Time) < kit.RetryPause &&
		(last.Signal != timeline.ObjectLingers || object.Ref.Kind == timeline.KindNamespace)
	if object.Gone() == nil && awaitsWrite(object, request) {
		if log := t.StreamOf(request.From(timeline.SourceAudit)); log != nil {
			until := log.CoversUntil(slices.MaxFunc([]time.Time{request.Time, span.End.Time}, time.Time.Compare))
			if until.After(span.End.Time) {
				span.End.Time, span.Open = until, until.Equal(log.Last.Time)
			}
		}
	}
	if listing := t.Missing(object.Ref); listing != nil && !listing.Probable {
		span.Open = false
	}
	if !span.End.Time.After(span.Start.Time) {
		return nil
	}
	return span
}

// heardLate reports whether the only witness of a pod's removal is a kubelet that had been cut off from the API.
func heardLate(pod *timeline.Object, request, removed *timeline.Entry) bool {
	node := pod.Node()
	return removed.From(timeline.SourceAudit) == nil && node != nil &&
		len(node.Between(request.Time, removed.Time, timeline.APICallFailed)) > 0
}

// firstSignOfDeletion returns what shows a deletion to be under way, where its request is not in the input.
func firstSignOfDeletion(object *timeline.Object) *timeline.Entry {
	if object.Ref.Kind != timeline.KindNamespace {
		return object.First(timeline.PodStopping)
	}
	if obstacles := namespaceObstacles(object); len(obstacles) > 0 {
		return kit.CiteCondition(object, obstacles[0])
	}
	return object.First(timeline.ReconcileFailed)
}

// signsOfLife returns the entries that cannot come after the object's removal.
func signsOfLife(t *timeline.Timeline, object *timeline.Object) []*timeline.Entry {
	signs := object.With(timeline.ObjectPolled, timeline.EvictionOutlasted, timeline.ReconcileFailed,
		timeline.CollectionDeleted, timeline.PodReported,
		timeline.ObjectLingers)
	isItself := func(missing timeline.Class) bool { return missing.Captures.Get("name") == object.Ref.Name }
	return slices.DeleteFunc(signs, func(entry *timeline.Entry) bool {
		return entry.Signal == timeline.ReconcileFailed &&
			slices.ContainsFunc(t.MatchAll("trait.not-found", entry.Field("message")), isItself)
	})
}

// awaitsWrite reports whether the object was sure to stay until a write that the audit log would show.
func awaitsWrite(object *timeline.Object, request *timeline.Entry) bool {
	if request.From(timeline.SourceAudit) == nil {
		return false
	}
	node := object.Node()
	return request.Field("finalizers") != "" ||
		node != nil && slices.ContainsFunc(node.In(timeline.PhaseNotReady), func(span *timeline.Span) bool { return span.Open })
}

// overstay returns how long the object outlasted its grace period, and false if that period is unknown.
func overstay(deletion *timeline.Span) (time.Duration, bool) {
	object := deletion.Object
	length, _ := deletion.Length()
	if object.Ref.Kind != timeline.KindPod {
		return length, true
	}
	if grace, given := deletion.Start.Witness.Duration("grace"); given && grace > 0 {
		return length - grace, true
	}
	if grace := kit.PodGrace(object); grace > 0 {
		return length - grace, true
	}
	if runs := object.In(timeline.PhaseShutdown); len(runs) > 0 {
		last := runs[len(runs)-1]
		if grace := kit.GraceOf(last); grace > 0 {
			return deletion.End.Time.Sub(last.Start.Time) - grace, true
		}
		if last.Bound == timeline.Exact {
			return deletion.End.Time.Sub(last.End.Time), true
		}
	}
	return length, len(finalizersOf(deletion)) > 0 && object.State != nil && object.State.Grace == 0
}

// finalizersOf returns those that held the object, less the one that stands for a namespace's content.
func finalizersOf(deletion *timeline.Span) []string {
	finalizers := strings.Split(deletion.Start.Witness.Field("finalizers"), ",")
	if state := deletion.Object.State; state != nil && len(state.Finalizers) > 0 {
		finalizers = slices.Clone(state.Finalizers)
	}
	return slices.DeleteFunc(finalizers, func(name string) bool { return name == "" || name == "kubernetes" })
}

// namespaceObstacles returns the conditions in which the namespace controller says what it is stuck on.
func namespaceObstacles(namespace *timeline.Object) []*timeline.Condition {
	if namespace.State == nil {
		return nil
	}
	var found []*timeline.Condition
	for i, condition := range namespace.State.Conditions {
		if condition.Status == "True" && strings.HasPrefix(condition.Type, "Namespace") {
			found = append(found, &namespace.State.Conditions[i])
		}
	}
	return found
}
