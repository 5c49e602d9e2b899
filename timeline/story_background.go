package timeline

import (
	"slices"
	"time"
)

// background returns the few entries of other objects that explain this one's spans.
func (o *Object) background() []*Entry {
	var entries []*Entry
	if o.Ref.Kind != KindPod {
		// What a Deployment did shows in its ReplicaSets.
		for _, owned := range o.Referrers(OwnedBy) {
			if owned.Ref.Kind == "replicaset" {
				entries = append(entries, owned.With(ObjectEvent, ObjectCreated)...)
			}
		}
		return entries
	}
	for _, span := range o.Spans {
		start, end := span.Start.Time, span.End.Time
		if node := o.Node(); node != nil {
			entries = append(entries, edgesOf(node.In(PhaseNotReady, PhaseReboot), start, end)...)
			entries = append(entries, node.Between(start, end, NodeRebooting, NodeRebooted, NodeUncordoned)...)
		}
		for _, node := range o.Related(DrainedBy) {
			if span.Phase != PhasePending && span.Phase != PhaseStarting {
				entries = append(entries, edgesOf(node.In(PhaseDrain), start, end)...)
				entries = append(entries, node.Between(start, end, DrainFailed, DrainOverdue)...)
			}
		}
		if span.Phase == PhaseEvictionWait && span.First(EvictionRefused) != nil {
			entries = append(entries, o.budgetBackground(start, end)...)
		}
	}
	for _, replacement := range o.Related(ReplacedBy) {
		entries = append(entries, replacement.First(ObjectCreated), replacement.First(PodReady))
	}
	// An edge's witness may be one of the object's own entries, or stand behind one.
	return slices.DeleteFunc(entries, func(entry *Entry) bool {
		return entry == nil || nameOf(entry.Object) == nameOf(o.Ref)
	})
}

// budgetBackground tells when the pod's budgets ran out, and which pods' return refilled them.
func (o *Object) budgetBackground(start, end time.Time) []*Entry {
	var entries []*Entry
	for _, budget := range o.Related(GuardedBy) {
		entries = append(entries, edgesOf(budget.In(PhaseBudgetSpent), start, end)...)
		entries = append(entries, budget.Between(start, end, BudgetSpent, BudgetAvailable)...)
		for _, pod := range budget.Referrers(GuardedBy) {
			entries = append(entries, pod.Between(start, end, PodReady)...)
		}
	}
	return entries
}

// edgesOf returns the witnesses of both ends of the spans that overlap the stretch.
func edgesOf(spans []*Span, start, end time.Time) []*Entry {
	var entries []*Entry
	for _, span := range spans {
		if span.Overlaps(start, end) {
			entries = append(entries, span.Start.Witness, span.End.Witness)
		}
	}
	return entries
}

// innerSpans returns the spans of what the object's own spans waited for, and of its pods.
func (o *Object) innerSpans() []*Span {
	var spans []*Span
	var addParts func([]*Span)
	addParts = func(wholes []*Span) {
		for _, whole := range wholes {
			if whole.Phase != PhaseShutdown {
				spans = append(spans, whole.Parts...)
				addParts(whole.Parts)
			}
		}
	}
	addParts(o.Spans)
	for _, pod := range slices.Concat(o.Referrers(RunsOn), o.Referrers(DrainedBy), o.Referrers(GuardedBy), ownedPods(o)) {
		if pod != o {
			spans = append(spans, pod.Spans...)
		}
	}
	return spans
}

func ownedPods(o *Object) []*Object {
	var pods []*Object
	for _, owned := range o.Referrers(OwnedBy) {
		pods = append(append(pods, owned), owned.Referrers(OwnedBy)...)
	}
	return pods
}
