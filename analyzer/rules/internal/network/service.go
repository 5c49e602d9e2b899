package network

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

const kindService = "service"

// collected returns the object that bore the name at collection, or nil.
func collected(t *timeline.Timeline, ref timeline.Ref) *timeline.Object {
	for _, object := range slices.Backward(t.Named(ref)) {
		if kit.IsCollected(object) {
			return object
		}
	}
	return nil
}

// collectedIn returns the objects of a kind that the dumps hold in a namespace.
func collectedIn(t *timeline.Timeline, kind, namespace string) []*timeline.Object {
	var found []*timeline.Object
	for _, object := range t.InNamespace(kind, namespace) {
		if kit.IsCollected(object) {
			found = append(found, object)
		}
	}
	return found
}

func podsIn(t *timeline.Timeline, namespace string) []*timeline.Object {
	return live(collectedIn(t, timeline.KindPod, namespace))
}

func live(pods []*timeline.Object) []*timeline.Object {
	return slices.DeleteFunc(pods, func(pod *timeline.Object) bool { return !kit.IsLive(pod) })
}

// podsBehind returns the live pods that a Service selects. A pod stands for itself.
func podsBehind(server *timeline.Object) []*timeline.Object {
	switch {
	case server == nil:
		return nil
	case server.Ref.Kind == timeline.KindPod:
		return []*timeline.Object{server}
	}
	return live(server.Needs(timeline.Selects))
}

func selectorOf(service *timeline.Object) map[string]string {
	if service.State.Selector == nil || service.State.Fields.Get("spec.type") == "ExternalName" {
		return nil
	}
	return service.State.Selector.MatchLabels
}

func isHeadless(service *timeline.Object) bool {
	return service.State.Fields.Get("spec.clusterIP") == "None"
}

// readyEndpoints counts a Service's ready addresses, and cites what shows them. That is nil if nothing does.
func readyEndpoints(service *timeline.Object) (ready int, shown *timeline.Entry) {
	for _, endpoints := range service.NeededBy(timeline.EndpointsOf) {
		if kit.IsCollected(endpoints) && endpoints.State.Endpoints != nil {
			ready += endpoints.State.Endpoints.Ready
			shown = analyzer.CiteState(endpoints, wording.Count(ready, "ready endpoint"))
		}
	}
	if shown != nil || service.State.Form != timeline.FormDescription {
		return ready, shown
	}
	for _, port := range service.Body().Items("described.endpoints") {
		ready = max(ready, len(port.Items("addresses")))
		shown = kit.CitePart(service.Ref, &port, wording.Count(ready, "ready endpoint"))
	}
	return ready, shown
}

// isDown reports whether the dumps show that nothing ready stands behind a server.
func isDown(t *timeline.Timeline, server *timeline.Object) bool {
	pods := podsBehind(server)
	if len(pods) > 0 || server.Ref.Kind != kindService {
		return !slices.ContainsFunc(pods, kit.IsReady)
	}
	if ready, shown := readyEndpoints(server); shown != nil {
		return ready == 0 && server.State.Fields.Get("spec.type") != "ExternalName"
	}
	// A table of pods shows no labels.
	unlabelled := func(pod *timeline.Object) bool { return pod.State.Sparse && len(pod.State.Labels) == 0 }
	namespace := server.Ref.Namespace
	return len(selectorOf(server)) > 0 && t.Listed(timeline.PodRef(namespace, "")) != nil &&
		!slices.ContainsFunc(podsIn(t, namespace), unlabelled)
}

// workloadsBehind returns the workloads whose pods the Service would select.
func workloadsBehind(t *timeline.Timeline, service *timeline.Object) []*timeline.Object {
	selector := selectorOf(service)
	if len(selector) == 0 {
		return nil
	}
	var found []*timeline.Object
	for _, kind := range []string{"deployment", "statefulset", "daemonset"} {
		for _, workload := range collectedIn(t, kind, service.Ref.Namespace) {
			labels := workload.Body().Map("spec.template.metadata.labels")
			if labels == nil && workload.State.Selector != nil {
				labels = workload.State.Selector.MatchLabels
			}
			if len(unmatched(selector, labels)) == 0 {
				found = append(found, workload)
			}
		}
	}
	return found
}

// unmatched returns the keys of a selector that the labels do not satisfy.
func unmatched(selector, labels map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(selector)), func(key string) bool {
		value, has := labels[key]
		return has && value == selector[key]
	})
}

func writeLabels(labels map[string]string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		pairs = append(pairs, key+"="+labels[key])
	}
	return strings.Join(pairs, ",")
}

// emptyFlaw says why a Service has no pods at all. It is nil if it has some, or if a workload is trying to make them.
// The Service is plainly meant if a workload beside it is all but selected.
func emptyFlaw(t *timeline.Timeline, service *timeline.Object) (flaw *analyzer.Flaw, isPlainlyMeant bool) {
	selector := selectorOf(service)
	if len(selector) == 0 || len(podsBehind(service)) > 0 || !isDown(t, service) {
		return nil, false
	}
	if workloads := workloadsBehind(t, service); len(workloads) > 0 {
		return scaledToZero(service, workloads), false
	}
	_, endpoints := readyEndpoints(service)
	flaw = &analyzer.Flaw{
		Object: service.Ref, Kind: "selector", Basis: analyzer.Misfit, Lasting: true,
		Summary:  fmt.Sprintf("The selector of %s, %s, matches no pod", service.Ref, writeLabels(selector)),
		Advice:   "Correct the selector, or deploy the workload that it was meant for.",
		Fields:   []analyzer.FlawedField{{Object: service.Ref, Path: "spec.selector"}},
		Evidence: kit.Cited(kit.CitePart(service.Ref, service.Body().At("spec.selector"), "selects "+writeLabels(selector)), endpoints),
	}
	pod, key := nearestPod(t, service)
	if pod == nil {
		if !slices.ContainsFunc(podsIn(t, service.Ref.Namespace), func(p *timeline.Object) bool { return !p.State.Sparse }) &&
			t.Listed(timeline.PodRef(service.Ref.Namespace, "")) == nil {
			return nil, false // the pods may be there, and not ready
		}
		// The selector may be right, and the workload gone.
		flaw.Summary, flaw.Basis = flaw.Summary+", so it has no endpoints.", analyzer.Reported
		return flaw, false
	}
	has := "no label " + key
	if value, labelled := pod.State.Labels[key]; labelled {
		has = key + "=" + value
	}
	flaw.Summary += fmt.Sprintf(", so it has no endpoints. Pod %s differs by one label: it has %s.", pod.Ref.Name, has)
	flaw.Advice = fmt.Sprintf("Make the Service's selector and the labels of %s agree on %s.", pod.Workload().Ref, key)
	flaw.Certainty = analyzer.Proven
	flaw.Evidence = append(flaw.Evidence, kit.Cited(kit.CitePart(pod.Ref, pod.Body().At("metadata.labels"), "has "+has))...)
	if workload := pod.Workload(); workload != pod {
		flaw.Fields = append(flaw.Fields, analyzer.FlawedField{Object: workload.Ref, Path: "spec.template.metadata.labels"})
	}
	return flaw, len(pod.NeededBy(timeline.Selects)) == 0 && pod.Workload().Ref.Name == service.Ref.Name
}

func scaledToZero(service *timeline.Object, workloads []*timeline.Object) *analyzer.Flaw {
	if slices.ContainsFunc(workloads, func(w *timeline.Object) bool { return w.State.Fields.Get("spec.replicas") != "0" }) {
		return nil
	}
	workload := workloads[0]
	return &analyzer.Flaw{
		Object: workload.Ref, Kind: "replicas", Basis: analyzer.Misfit, Certainty: analyzer.Proven, Lasting: true,
		Summary:  fmt.Sprintf("%s is scaled to zero replicas, so %s has no endpoints.", workload.Ref, service.Ref),
		Advice:   "Scale it up again, or stop calling it.",
		Fields:   []analyzer.FlawedField{{Object: workload.Ref, Path: "spec.replicas"}},
		Evidence: kit.Cited(kit.CitePart(workload.Ref, workload.Body().At("spec.replicas"), "wants 0 replicas")),
	}
}

// nearestPod returns the pod that the Service was most likely meant for, and the one label that keeps it out; or nil.
func nearestPod(t *timeline.Timeline, service *timeline.Object) (nearest *timeline.Object, key string) {
	selector := selectorOf(service)
	best := 1 // one hint alone fits too many pods
	for _, pod := range podsIn(t, service.Ref.Namespace) {
		keys := unmatched(selector, pod.State.Labels)
		if len(keys) != 1 {
			continue
		}
		name := pod.Workload().Ref.Name
		isNamesake := areAlike(name, service.Ref.Name)
		isTypo := areAlike(pod.State.Labels[keys[0]], selector[keys[0]])
		if !isNamesake && !isTypo && len(pod.NeededBy(timeline.Selects)) > 0 {
			continue
		}
		hints := count(name == service.Ref.Name, isNamesake, isTypo, len(selector) > 1, servesTargetPort(service, pod),
			len(pod.NeededBy(timeline.Selects)) == 0)
		if hints > best {
			nearest, key, best = pod, keys[0], hints
		}
	}
	return nearest, key
}

func count(facts ...bool) (n int) {
	for _, holds := range facts {
		if holds {
			n++
		}
	}
	return n
}

// areAlike reports whether one name is the other with a slip of the hand, or with a word added.
func areAlike(a, b string) bool {
	const shortest, slip = 4, 2
	if len(a) > len(b) {
		a, b = b, a
	}
	if a != "" && strings.Contains("-"+b+"-", "-"+a+"-") {
		return true
	}
	a, b = strings.ToLower(a), strings.ToLower(b)
	prefix, suffix := 0, 0
	for prefix < len(a) && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix+suffix < len(a) && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	return prefix+suffix >= shortest && len(b)-prefix-suffix <= slip
}
