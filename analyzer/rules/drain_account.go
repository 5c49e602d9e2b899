package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
)

// drainAccount says where a drain's time went: it is as slow as its last pod.
type drainAccount struct {
	drain    *timeline.Span
	attempts []*timeline.Span
	wait     *timeline.Span  // the last pod's eviction; nil if the evidence names no pod
	gone     *timeline.Entry // nil if nothing shows when that pod went
}

// accountFor follows the pod that was last to go among those still there at the given time.
func accountFor(drain *timeline.Span, stillThere time.Time) drainAccount {
	account := drainAccount{drain: drain, attempts: drain.In(timeline.PhaseDrainAttempt), wait: drain.LastEviction(stillThere)}
	if account.wait != nil {
		account.gone = account.wait.Object.Gone()
	}
	return account
}

// phaseWords is how each phase of a pod's leaving reads after its length, and its key among the facts.
var phaseWords = map[timeline.Phase]struct{ doing, fact string }{
	timeline.PhaseEvictionWait: {"blocked", "blockedSeconds"},
	timeline.PhasePreStop:      {"in its preStop hook", "preStopSeconds"},
	timeline.PhaseShutdown:     {"shutting down", "shutdownSeconds"},
	timeline.PhaseCleanup:      {"being cleaned up", "cleanupSeconds"},
	timeline.PhaseTerminating:  {"terminating", "terminatingSeconds"},
}

// tell adds the account to a finding about the drain or one of its attempts.
func (a drainAccount) tell(f *analyzer.Finding, text *prose) {
	if len(a.attempts) > 0 {
		f.Facts["attempts"] = analyzer.Number(len(a.attempts))
	}
	if a.wait == nil {
		text.say("Which pod held it up is unknown, because the input has neither the drainer's lines about pods nor the audit log.")
		f.Advice = "Collect the drainer's log: on OpenShift, `oc adm inspect ns/openshift-machine-config-operator`."
		return
	}
	pod := a.wait.Object
	f.Related = append(f.Related, pod)
	f.Related = append(f.Related, pod.Related(timeline.GuardedBy)...)
	f.Evidence = append(f.Evidence, a.wait.First(timeline.EvictionRefused), a.wait.End.Witness, a.gone)
	f.Facts["lastPod"] = analyzer.Text(pod.Ref.String())
	f.Likeness = "held up by " + pod.Workload().Ref.String()
	longest := a.tellPhases(f, text)
	a.tellBudget(f, text)
	f.Advice = a.advise(f, longest)
}

// tellPhases says how the last pod's time divides, and returns its longest phase, or nil.
func (a drainAccount) tellPhases(f *analyzer.Finding, text *prose) (longest *timeline.Span) {
	var parts []string
	for _, span := range a.wait.Departure() {
		length := analyzer.LengthOf(span)
		if length == nil {
			continue
		}
		words := phaseWords[span.Phase]
		f.Spans, f.Facts[words.fact] = append(f.Spans, span), seconds(length.Value)
		if span == a.wait && span.First(timeline.EvictionRefused) == nil {
			words.doing = "waiting for the eviction to be accepted"
		}
		if length.Value >= 1500*time.Millisecond {
			parts = append(parts, length.InWords()+" "+words.doing)
			if longest == nil || length.Value > analyzer.LengthOf(longest).Value {
				longest = span
			}
		}
	}
	pod, division := a.wait.Object.Ref.Name, ""
	if len(parts) > 0 {
		division = ": " + joinThen(parts)
	}
	switch {
	case a.gone != nil && !a.gone.Time.IsZero():
		text.say("Its last pod, %s, needed %s%s.", pod, figure(a.gone.Time.Sub(a.wait.Start.Time)), division)
	case a.drain.First(timeline.DrainFinished, timeline.DrainOperationDone) != nil:
		text.say("Its last pod was %s%s. When that pod went is unknown: the kubelet's log or the audit log would show it.", pod, division)
	default:
		text.say("It was still waiting for %s at the last evidence%s.", pod, division)
	}
	return longest
}

func joinThen(parts []string) string {
	joined := parts[0]
	for _, part := range parts[1:] {
		joined += ", then " + part
	}
	return joined
}

// tellBudget says whether the drain ran into a budget that was spent, or spent it itself.
func (a drainAccount) tellBudget(f *analyzer.Finding, text *prose) {
	refusal := a.wait.First(timeline.EvictionRefused)
	if refusal == nil || refusal.Field("overlap") != "" {
		return
	}
	peers := budgetPeers(a.wait.Object)
	for _, other := range a.drain.In(timeline.PhaseEvictionWait) {
		if slices.Contains(peers, other.Object) && other.Bound == timeline.Exact && !other.End.Time.After(refusal.Time.Add(time.Second)) {
			f.Facts["budgetSpentAtStart"] = analyzer.Flag(false)
			text.say("The drain itself had spent the budget, by evicting %s.", other.Object.Ref.Name)
			return
		}
	}
	const firstRequest = 15 * time.Second
	if a.drain.Bound == timeline.Exact || a.drain.Open && a.drain.Start.Witness.Signal != timeline.EvictionRequested {
		if !refusal.Time.IsZero() && refusal.Time.Sub(a.drain.Start.Time) <= firstRequest {
			f.Facts["budgetSpentAtStart"] = analyzer.Flag(true)
			text.say("The budget was already spent when the drain began.")
			return
		}
	}
	text.say("Whether the budget was already spent when the drain began is unknown: the input starts later.")
}

func (a drainAccount) advise(f *analyzer.Finding, longest *timeline.Span) string {
	var advice prose
	if a.gone != nil && len(a.attempts) > 1 && !a.gone.Time.IsZero() {
		needed := a.gone.Time.Sub(a.drain.Start.Time).Truncate(time.Second) + time.Second
		f.Facts["timeoutNeededSeconds"] = seconds(needed)
		if idle := a.drain.End.Time.Sub(a.gone.Time); idle > 5*time.Second {
			f.Facts["retryCostSeconds"] = seconds(idle)
			advice.say("An attempt of %s would have covered it, and spared the %s that the drain then waited for its retry.", figure(needed), figure(idle))
		} else {
			advice.say("A timeout of %s would have covered it in one attempt.", figure(needed))
		}
	}
	pod := a.wait.Object
	switch {
	case longest == nil:
		advice.say("See what %s was doing: %s.", pod.Ref.Name, command("describe", pod))
	case longest.Phase == timeline.PhaseEvictionWait && a.wait.Open:
		advice.say("The drain cannot finish until the budget allows a disruption.")
	case longest.Phase == timeline.PhaseEvictionWait:
		advice.say("Most of the time went to the budget: drain only once it allows a disruption.")
	case longest.Phase == timeline.PhaseTerminating:
		advice.say("Most of the time went to the pod's termination; its own log and the kubelet's would show why.")
	default:
		advice.say("Shortening the %s of %s saves the most.", phaseNouns[longest.Phase], pod.Workload().Ref.Name)
	}
	return advice.String()
}

var phaseNouns = map[timeline.Phase]string{
	timeline.PhasePreStop: "preStop hook", timeline.PhaseShutdown: "shutdown", timeline.PhaseCleanup: "cleanup",
}

// heldByPods is how a pod's trouble explains its drain's: the drain was still waiting for that pod when it ran late.
var heldByPods = analyzer.Cause{
	Rules:    []string{"eviction-blocked", "prestop-slow", "shutdown-slow", "shutdown-killed", "deletion-stuck"},
	Relation: "a pod that the drain waited for",
	Suspects: func(_ *timeline.Timeline, effect *analyzer.Finding) []*timeline.Object {
		late := effect.End.Add(-2 * time.Second)
		if effect.Rule == "drain-slow" {
			late = effect.Start.Add(effect.End.Sub(effect.Start) / 2)
		}
		pods := slices.Clone(effect.Related) // its last pod, at the least
		for _, wait := range drainAround(effect.Spans[0]).In(timeline.PhaseEvictionWait) {
			if !wait.HeldUntil().Before(late) {
				pods = append(pods, wait.Object)
			}
		}
		return pods
	},
	Fits: func(effect, cause *analyzer.Finding) bool {
		drain := drainAround(effect.Spans[0])
		return cause.Overlaps(&analyzer.Finding{Start: drain.Start.Time, End: drain.End.Time}, time.Second) &&
			(effect.End.IsZero() || !cause.Start.After(effect.End))
	},
}

// drainAround returns the drain that the span is, or is an attempt of.
func drainAround(span *timeline.Span) *timeline.Span {
	for _, drain := range span.Object.In(timeline.PhaseDrain) {
		if slices.Contains(drain.Parts, span) {
			return drain
		}
	}
	return span
}

// timedOut returns the line with which an attempt ran into its limit, or nil.
func timedOut(attempt *timeline.Span) *timeline.Entry {
	if failed := attempt.First(timeline.DrainFailed); failed != nil && failed.Field("timeout") != "" {
		return failed
	}
	return nil
}

// limitOf writes an attempt's time limit, as its lines give it or else as it lasted.
func limitOf(attempt *timeline.Span) string {
	for _, entry := range attempt.Entries {
		if limit, ok := entry.Duration("limit"); ok && limit > 0 {
			return fmt.Sprintf(" after %s", figure(limit))
		}
	}
	if length := analyzer.LengthOf(attempt); length != nil {
		return " after " + length.InWords()
	}
	return ""
}
