package scheduling

import (
	"cmp"
	"fmt"
	"sort"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

// noSchedulerLooked reports whether the pod lacks the condition that a scheduler sets when it finds no node.
func noSchedulerLooked(pending *timeline.Span) bool {
	pod := pending.Object
	return pending.Open && len(pending.Entries) == 0 && kit.IsCollected(pod) && !pod.State.Sparse &&
		pod.State.Pod != nil && pod.State.Condition("PodScheduled") == nil
}

func gatesFlaw(pod *timeline.Object, condition *timeline.Condition) *analyzer.Flaw {
	workload, gates := pod.Workload(), kit.PodPart(pod, "schedulingGates")
	var names []string
	for _, gate := range gates.Items("") {
		names = append(names, gate.Get("name"))
	}
	which := "a scheduling gate"
	if len(names) > 0 {
		which = "the scheduling gate " + wording.ShortList(names)
	}
	return &analyzer.Flaw{
		Object: workload.Ref, Kind: "gates", Basis: analyzer.Reported, Certainty: analyzer.Proven,
		Summary: fmt.Sprintf("%s is held by %s, which nothing has lifted, so no scheduler tries to place it.",
			workload.Ref, which),
		Fields:   kit.TemplateFields(workload, "schedulingGates"),
		Evidence: kit.Cited(gates.Cite("has "+which), kit.CiteCondition(pod, condition)),
	}
}

// noSchedulerFlaw tells a scheduler name that nothing answers to from a scheduler that has stopped.
func noSchedulerFlaw(t *timeline.Timeline, pending *timeline.Span) *analyzer.Flaw {
	pod, workload := pending.Object, pending.Object.Workload()
	named := kit.PodPart(pod, "schedulerName")
	name := cmp.Or(named.String(), corev1.DefaultSchedulerName)
	untouched := analyzer.CiteState(pod, "has no PodScheduled condition")
	flaw := &analyzer.Flaw{
		Object: timeline.Ref{Kind: "scheduler", Name: name}, Kind: "silent", Basis: analyzer.Reported, Lasting: true,
		Evidence: []*timeline.Entry{untouched},
	}
	if name == corev1.DefaultSchedulerName {
		flaw.Summary = fmt.Sprintf("No scheduler has looked at the pod of %s: kube-scheduler is not running, "+
			"or does not hold its lease.", workload.Ref)
		if placed := placedAfter(t, pending); placed != nil && !named.Known() {
			flaw.Object, flaw.Evidence = workload.Ref, append(flaw.Evidence, placed)
			flaw.Summary = fmt.Sprintf("No scheduler has looked at the pod of %s, though later pods got nodes: "+
				"its schedulerName may be one that nothing answers to.", workload.Ref)
		}
		return flaw
	}
	flaw.Summary = fmt.Sprintf("%s asks for the scheduler %s, and no scheduler of that name has looked at its pod.",
		workload.Ref, name)
	flaw.Advice = fmt.Sprintf("Correct spec.schedulerName, or start %s.", name)
	flaw.Basis, flaw.Evidence = analyzer.Misfit, kit.Cited(named.Cite("asks for the scheduler "+name), untouched)
	flaw.Fields = kit.TemplateFields(workload, "schedulerName")
	return flaw
}

// placedAfter returns a binding that shows a scheduler at work well after the wait began, or nil.
func placedAfter(t *timeline.Timeline, pending *timeline.Span) *timeline.Entry {
	pods := t.With(timeline.PodScheduled)
	type key struct{}
	latest := timeline.Remember(t, key{}, func() (latest []time.Time) { // of the bindings up to each pod
		var at time.Time
		for _, pod := range pods {
			if placed := pod.Last(timeline.PodScheduled).Time; placed.After(at) {
				at = placed
			}
			latest = append(latest, at)
		}
		return latest
	})
	i := sort.Search(len(pods), func(i int) bool { return latest[i].After(pending.Start.Time.Add(schedulerRetry)) })
	if i == len(pods) {
		return nil
	}
	return pods[i].Last(timeline.PodScheduled)
}
