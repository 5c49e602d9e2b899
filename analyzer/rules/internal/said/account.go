package said

import (
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// account is what earlier rules have found, so that nothing is reported twice.
type account struct {
	*analyzer.Pass
	excerpt    bool
	troubled   map[*timeline.Object]bool // it, or a pod or other object that it owns, has a finding that matters
	namespaces map[string]bool           // of those objects
}

func accountOf(p *analyzer.Pass) *account {
	a := &account{p, kit.IsExcerpt(p.Timeline), map[*timeline.Object]bool{}, map[string]bool{}}
	for _, f := range p.AllFound() {
		if f.Severity > analyzer.Info && (f.Ongoing || a.excerpt) {
			a.noteTrouble(f.Object)
		}
	}
	return a
}

func (a *account) noteTrouble(object *timeline.Object) {
	for ; object != nil && !a.troubled[object]; object = object.Owner() {
		a.troubled[object], a.namespaces[object.Ref.Namespace] = true, true
	}
}

// hasTroubleNear reports whether something is known to be wrong of which the object's errors may be an echo.
func (a *account) hasTroubleNear(object *timeline.Object) bool {
	namespace := object.Ref.Namespace
	return a.namespaces[namespace] || a.namespaces[""] || namespace == "" && len(a.namespaces) > 0
}

// isTold reports whether another rule has cited or claimed the entry.
func (a *account) isTold(entry *timeline.Entry) bool {
	return a.isToldAt(entry.Place)
}

func (a *account) isToldAt(place timeline.Place) bool {
	return a.Cited(place) != nil || a.Claimed(place)
}

// continuesTold reports whether the line was written together with a cited one just above it, as part of one report.
func (a *account) continuesTold(entry *timeline.Entry) bool {
	above := a.Cited(timeline.Place{File: entry.File, Line: entry.Line - 1})
	return above != nil && !entry.Time.IsZero() && entry.Time.Sub(above.Time).Abs() < time.Second
}

// hasFinding reports whether one of the rules found anything on the object.
func (a *account) hasFinding(object *timeline.Object, rules ...string) bool {
	return slices.ContainsFunc(a.Found(object), func(f *analyzer.Finding) bool { return slices.Contains(rules, f.Rule) })
}

func containersOf(pod *timeline.Object) []timeline.ContainerState {
	if pod.State == nil || pod.State.Pod == nil {
		return nil
	}
	return pod.State.Pod.Containers
}

func conditionsOf(object *timeline.Object) []timeline.Condition {
	if object.State == nil {
		return nil
	}
	return object.State.Conditions
}

// isReady reports whether a dump shows the object at work, or its work done.
func isReady(object *timeline.Object) bool {
	if !kit.IsCollected(object) {
		return false
	}
	state := object.State
	if slices.Contains([]string{"Succeeded", "Bound"}, state.Phase) {
		return true
	}
	if containers := containersOf(object); len(containers) > 0 {
		return state.Phase == "Running" &&
			!slices.ContainsFunc(containers, func(c timeline.ContainerState) bool { return !c.Ready && !c.Init })
	}
	return slices.ContainsFunc(state.Conditions, func(c timeline.Condition) bool {
		return c.Status == "True" && slices.Contains([]string{"Ready", "Available", "Complete"}, c.Type)
	})
}

// isLeaving reports whether the object is gone or on its way out, when errors are to be expected.
func isLeaving(t *timeline.Timeline, object *timeline.Object) bool {
	return object.Gone() != nil || kit.ToldToStop(object) != nil ||
		object.State != nil && !object.State.Deleting.IsZero() || object.State == nil && !kit.IsExcerpt(t) && t.Missing(object.Ref) != nil
}

// isWatchedByOperator reports whether a cluster operator in the input answers for the object's health.
func isWatchedByOperator(t *timeline.Timeline, object *timeline.Object) bool {
	namespace := object.Ref.Namespace
	if object.Ref.Kind == timeline.KindNamespace { // where a program that cannot find its pod puts its events
		namespace = object.Ref.Name
	}
	return strings.HasPrefix(namespace, "openshift-") && !kit.IsExcerpt(t) && len(t.OfKind(timeline.KindClusterOperator)) > 0
}

// logAdvice is for a logged error whose class has no advice.
const logAdvice = "Start from the quoted error. The lines before it may show what led to it."

// describeAdvice is for any other error whose class has no advice.
func describeAdvice(object *timeline.Object) string {
	if object.Ref.IsStandIn() {
		return "Start from the quoted error."
	}
	return "Start from the quoted error; " + kit.Command("describe", object) + " shows whether it still holds."
}
