package changed

import (
	"fmt"
	"slices"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// displacement returns the flaw of a pod that waits for a node because another workload took its predecessor's place.
func (v victim) displacement() *analyzer.Flaw {
	if v.finding.Rule != "pod-pending" || v.pod == nil {
		return nil
	}
	preemption, preemptor := v.preemption()
	if preemptor == nil {
		return nil
	}
	rival := victim{t: v.t, finding: v.finding, workload: preemptor.Workload(), pod: preemptor}
	priority := "a higher priority"
	fields := append(kit.TemplateFields(preemptor, "priorityClassName", "containers.resources"),
		analyzer.FlawedField{Object: rival.workload.Ref, Path: "spec.replicas"})
	if class := preemptor.Body().Get("spec.priorityClassName"); class != "" {
		priority += " (class " + class + ")"
		fields = append(fields, analyzer.FlawedField{Object: timeline.Ref{Kind: "priorityclass", Name: class}, Path: "globalDefault"})
	}
	flaw := &analyzer.Flaw{
		Object: rival.workload.Ref, Kind: "preempts", Basis: analyzer.Misfit, Certainty: analyzer.Proven, Fields: fields,
		Summary: fmt.Sprintf("%s has %s and preempted a pod of %s, whose replacement found no room.",
			rival.workload.Ref, priority, v.workload.Ref),
		Advice:   "Make room for both, or lower the priority or the requests of " + rival.workload.Ref.String() + ".",
		Evidence: []*timeline.Entry{preemption},
	}
	if made := rival.maker(flaw); made != nil {
		return v.blame(flaw, made)
	}
	return flaw
}

// preemption returns the sign that a pod of the workload was preempted just before this one was made, and for whom.
func (v victim) preemption() (*timeline.Entry, *timeline.Object) {
	for _, pod := range v.t.With(timeline.PodDisrupted) { // far fewer than the pods of a large workload
		if pod.Workload() != v.workload {
			continue
		}
		for _, sign := range pod.With(timeline.PodDisrupted) {
			// A StatefulSet waits for the old pod to stop.
			gap := createdAt(v.pod).Sub(sign.Time)
			if gap < -2*time.Second || gap > time.Minute+kit.PodGrace(pod) {
				continue
			}
			if preemptor := v.preemptorIn(sign); preemptor != nil && preemptor.Workload() != v.workload {
				return sign, preemptor
			}
		}
	}
	return nil, nil
}

// preemptorIn finds the pod that a sign of preemption names. The scheduler's event gives its UID.
func (v victim) preemptorIn(sign *timeline.Entry) *timeline.Object {
	if name := sign.Field("preemptor"); name != "" {
		return v.t.At(timeline.ParseRef(timeline.KindPod+"/"+name), sign.Time)
	}
	var words []string
	for _, witness := range sign.WithWitnesses() {
		words = append(words, wordsOf(witness.Text)...)
	}
	for _, word := range words {
		if pod := podsByUID(v.t)[word]; pod != nil && pod != v.t.ObjectOf(sign) {
			return pod
		}
	}
	return nil
}

func podsByUID(t *timeline.Timeline) map[string]*timeline.Object {
	type key struct{}
	return timeline.Remember(t, key{}, func() map[string]*timeline.Object {
		pods := map[string]*timeline.Object{}
		for _, pod := range slices.Backward(t.OfKind(timeline.KindPod)) {
			pods[pod.Ref.UID] = pod
		}
		return pods
	})
}
