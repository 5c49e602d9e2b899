package drain

import (
	"fmt"
	"slices"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

// EvictionBlocked is the rule eviction-blocked.
var EvictionBlocked = analyzer.Rule{
	ID:       "eviction-blocked",
	Object:   timeline.KindPod,
	Doc:      "An eviction was refused because of a disruption budget, or because several budgets cover the pod.",
	Seconds:  "from the first refused attempt to the accepted one, else to the last evidence",
	Noun:     analyzer.Noun{One: "eviction held up by a budget", Many: "evictions held up by a budget"},
	Harm:     5,
	InUpdate: analyzer.RoutineIfBegun,
	Needs:    kit.NeedsEvictions,
	Causes: []analyzer.Cause{{
		Rules:    []string{"pod-pending", "startup-slow", "crash-loop", "image-pull-failed", "sandbox-failed", "container-not-created"},
		Relation: "a pod under the same budget",
		Suspects: func(_ *timeline.Timeline, effect *analyzer.Finding) []*timeline.Object {
			return append([]*timeline.Object{effect.Object.Workload()}, effect.Object.Related(timeline.GuardedBy)...)
		},
		OtherPods: true,
		Fits:      keptBudgetSpent,
		Until:     unreadyUntil,
	}},
	Undecided: "The namespace's pods, budgets and events of that time would show what had spent the budget.",
	Questions: kit.Asking(budgetFlaw),
	Run: func(p *analyzer.Pass) {
		for wait := range kit.SpansOf(p.Timeline, timeline.KindPod, timeline.PhaseEvictionWait) {
			if refusals := kit.Having(wait.Entries, timeline.EvictionRefused); len(refusals) > 0 {
				p.Report(blockedEviction(wait, refusals))
			}
		}
	},
	Conclude: concludeBlockedEviction,
}

// longBlock is how long a budget may hold an eviction even during an update.
const longBlock = 5 * time.Minute

// briefBlock is how long a budget may hold an eviction while it is merely doing its job.
const briefBlock = 30 * time.Second

func blockedEviction(wait *timeline.Span, refusals []*timeline.Entry) analyzer.Finding {
	pod, attempts := wait.Object, kit.MostSeen(refusals)
	blocked := *wait
	blocked.Start = timeline.Edge{Time: refusals[0].Time, Witness: refusals[0]}
	f := kit.FromSpan(&blocked)
	f.Spans, f.Length = []*timeline.Span{wait}, lengthOfPhase(&blocked)
	f.Evidence = slices.Concat(refusals[0].WithWitnesses(), []*timeline.Entry{wait.End.Witness})
	f.Related = append(pod.Related(timeline.GuardedBy), pod.Node())
	f.Facts["attempts"] = analyzer.Number(attempts)
	switch {
	case wait.Open, stoppedDrain(wait):
		f.Severity = analyzer.Error
	case !wait.Accepted, f.Length.Over(longBlock):
		f.Severity, f.InUpdate = analyzer.Warning, analyzer.Unaffected
	case f.Length.Over(briefBlock):
		f.Severity = analyzer.Warning
	}

	budgets := kit.Names(pod.Related(timeline.GuardedBy))
	if len(budgets) > 0 {
		f.Facts["budgets"] = analyzer.List(budgets)
	}
	if kit.AnyField(refusals, "overlap") != "" {
		return explainOverlap(f, budgets)
	}
	budget := "a disruption budget"
	if len(budgets) > 0 {
		budget = "budget " + wording.ShortList(budgets)
		f.Likeness = "held by " + budget
	}
	f.Summary = fmt.Sprintf("Eviction of %s was blocked%s by %s", pod.Ref, kit.Lasting(f.Length), budget)
	f.Brief = fmt.Sprintf("%s would not let %s go (%s)", budget, pod.Ref.Name, wording.Count(attempts, "refusal"))

	var text kit.Sentences
	often := wording.Times(attempts)
	if refusals[0].Source == timeline.SourceEvent || wait.Underway || isOnlyLastRefusal(wait) {
		often = "at least " + often
	}
	text.Say("The API server refused to evict %s %s, because %s allowed no disruption.", pod.Ref.Name, often, budget)
	if link := pod.Link(timeline.GuardedBy); link == nil {
		text.Say("No input names the budget: a dump of the namespace's budgets would show it.")
	} else if link.Inferred {
		text.Say("No line names the budget; it is inferred from the namespace's budgets.")
	}
	if wait.Open {
		text.Say("The eviction had not been accepted by the last evidence.")
	} else if !wasLetGo(wait) && wait.Entries[len(wait.Entries)-1].Signal != timeline.EvictionRequested {
		text.Say("The input shows no later request for it.")
	}
	f.Explanation = text.String()
	return f
}

// wasLetGo reports whether anything shows that an eviction went through, even if not when.
func wasLetGo(wait *timeline.Span) bool {
	return wait.Accepted || wait.First(timeline.EvictionAccepted, timeline.EvictionOutlasted) != nil || wait.Gone() != nil
}

// stoppedDrain reports whether a drain was given up with the pod still there, and left its node cordoned.
func stoppedDrain(wait *timeline.Span) bool {
	for _, node := range wait.Object.Related(timeline.DrainedBy) {
		for _, drain := range node.In(timeline.PhaseDrain) {
			if slices.Contains(drain.Parts, wait) && leftCordoned(drain) {
				return !wasLetGo(wait)
			}
		}
	}
	return false
}

// isOnlyLastRefusal reports whether the drainer told of a refusal only as it gave up, as the cluster autoscaler does.
func isOnlyLastRefusal(wait *timeline.Span) bool {
	refusal, failed := wait.First(timeline.EvictionRefused), wait.Entries[len(wait.Entries)-1]
	return failed.Signal == timeline.EvictionFailed && failed.Time.Sub(refusal.Time) < time.Second && !failed.Time.IsZero()
}

// overlappingBudgets is the detail of a finding: several budgets cover the pod.
type overlappingBudgets bool

func explainOverlap(f analyzer.Finding, budgets []string) analyzer.Finding {
	which := ""
	if len(budgets) > 1 {
		which = " (" + wording.ShortList(budgets) + ")"
	}
	f.Severity = max(f.Severity, analyzer.Warning)
	f.InUpdate = analyzer.Unaffected
	f.Detail = overlappingBudgets(true)
	f.Facts["overlappingBudgets"] = analyzer.Flag(true)
	f.Summary = fmt.Sprintf("%s cannot be evicted: more than one disruption budget covers it%s", f.Object.Ref, which)
	f.Brief = fmt.Sprintf("more than one budget covers %s%s", f.Object.Ref.Name, which)
	f.Likeness = "covered by more than one budget"
	f.Explanation = "The eviction API refuses a pod that several budgets select, whatever they allow, " +
		"and a drain does not try again."
	f.Advice = fmt.Sprintf("Narrow or delete a budget so that one selects the pod; "+
		"`kubectl get pdb -n %s -o yaml` shows their selectors. "+
		"That takes the budget's protection from the pods that it no longer selects.",
		kit.Operand(f.Object.Ref.Namespace, "NAMESPACE"))
	return f
}

// shareBudget reports whether another pod counts toward the pod's budget. That may be unknown, so its workload's pods do.
func shareBudget(pod, other *timeline.Object) bool {
	return pod != other && (pod.Workload() == other.Workload() ||
		slices.ContainsFunc(pod.Related(timeline.GuardedBy), func(budget *timeline.Object) bool {
			return slices.Contains(other.Related(timeline.GuardedBy), budget)
		}))
}

// unreadyUntil returns when the pod of a finding was next ready; one that has a node is not healthy until then.
func unreadyUntil(finding *analyzer.Finding) time.Time {
	until := finding.End
	for _, starting := range finding.Object.Spans {
		if starting.Phase == timeline.PhaseStarting && starting.End.Time.After(until) && !starting.Start.Time.After(until.Add(time.Second)) {
			until = starting.End.Time
		}
	}
	return until
}

// keptBudgetSpent reports whether the cause's pod was unhealthy while the eviction was refused. The
// pod's own replacement never was: it is created when the eviction is accepted.
func keptBudgetSpent(effect, cause *analyzer.Finding) bool {
	if analyzer.DetailOf[overlappingBudgets](effect) {
		return false
	}
	if effect.Start.IsZero() || cause.Start.IsZero() {
		return cause.Ongoing && (effect.Ongoing || stoppedDrain(effect.Spans[0]))
	}
	for _, entry := range slices.Backward(effect.Spans[0].Entries) {
		if entry.Signal == timeline.EvictionRefused {
			return cause.Start.Before(entry.Last()) && (cause.Ongoing || unreadyUntil(cause).After(effect.Start))
		}
	}
	return false
}

func concludeBlockedEviction(t *timeline.Timeline, f *analyzer.Finding) {
	if analyzer.DetailOf[overlappingBudgets](f) {
		return
	}
	text := kit.Sentences{f.Explanation}
	budget := f.Object.Link(timeline.GuardedBy)
	var unready []*timeline.Object
	if budget != nil && (f.Ongoing || stoppedDrain(f.Spans[0])) && len(f.Causes) == 0 && !allowsNoneWhenHealthy(budget.To) {
		unready = unreadyPods(budget.To)
	}
	switch peer := startingPeer(t, f); {
	case len(f.Causes) > 0:
		peer := f.Causes[0].Object
		f.Related = append(f.Related, peer)
		text.Say("The budget was spent because %s, which it also counts, was not ready.", peer.Ref.Name)
		f.Advice = fmt.Sprintf("The budget did its job. "+
			"Get %s ready sooner, or drain only once the budget allows a disruption.", peer.Ref.Name)
	case peer != nil:
		f.Related = append(f.Related, peer)
		text.Say("The budget was waiting for %s, which was starting at a normal pace.", peer.Ref.Name)
		f.Advice = "The budget did its job. Allow for one pod's start-up in the drain's timeout."
	case budget != nil && allowsNoneWhenHealthy(budget.To):
		state := budget.To.State.Budget
		f.Evidence = append(f.Evidence, analyzer.CiteState(budget.To,
			fmt.Sprintf("needs %d healthy of %d expected pods", state.Desired, state.Expected)))
		text.Say("As collected, the budget needs %d of its %s healthy, so it allows no eviction even when all are.",
			state.Desired, wording.Count(state.Expected, "pod"))
		f.Advice = "Add a replica or relax the budget, or move the pod by its operator's own procedure: waiting will not help."
	case len(unready) > 0:
		f.Related = append(f.Related, unready...)
		f.Evidence = append(f.Evidence, analyzer.CiteState(unready[0], "not ready"))
		text.Say("At collection, the budget was short of %s, which was not ready.", wording.ShortList(kit.Names(unready)))
		f.Advice = fmt.Sprintf("Find out why it is not ready: %s.", kit.Command("describe", unready[0]))
	default:
		text.Say("What had spent the budget is unknown: the input shows no other pod of it that was unready then.")
		f.Advice = fmt.Sprintf("Look for a pod that was not ready: collect `kubectl get pdb,pods,events -n %s -o yaml`.",
			kit.Operand(f.Object.Ref.Namespace, "NAMESPACE"))
	}
	f.Explanation = text.String()
}

// startingPeer returns a pod of the same budget that became ready just as the eviction went through, or nil.
func startingPeer(t *timeline.Timeline, f *analyzer.Finding) *timeline.Object {
	const retry = 7 * time.Second
	for _, starting := range t.StartsEnding(f.End.Add(-retry), f.End.Add(time.Second)) {
		if starting.Bound == timeline.Exact && f.Spans[0].Accepted && shareBudget(f.Object, starting.Object) {
			return starting.Object
		}
	}
	return nil
}

func allowsNoneWhenHealthy(budget *timeline.Object) bool {
	if budget.State == nil || budget.State.Budget == nil {
		return false
	}
	return budget.State.Budget.Expected > 0 && budget.State.Budget.Desired >= budget.State.Budget.Expected
}

func unreadyPods(budget *timeline.Object) []*timeline.Object {
	return slices.DeleteFunc(budget.Pods(), func(pod *timeline.Object) bool {
		ready := pod.State.Condition("Ready")
		return ready == nil || ready.Status == "True" || pod.Gone() != nil
	})
}
