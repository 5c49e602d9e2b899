package scheduling

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

var longWait = analyzer.Threshold{Name: "over", Default: time.Minute, Doc: "how long a pod may wait for a node"}

// PodPending is the rule pod-pending.
var PodPending = analyzer.Rule{
	ID:     "pod-pending",
	Object: timeline.KindPod,
	Doc: "A pod waited over 60 s for a node, or still waits. The cause is the constraint that rules out the nodes " +
		"which would otherwise fit. A short wait for an old pod to leave, or for an autoscaler's new node, is routine.",
	Seconds:    "from its creation until it was scheduled, else to the last evidence",
	Noun:       analyzer.Noun{One: "pod that waited for a node", Many: "pods that waited for a node", CountsObjects: true},
	Harm:       4,
	InUpdate:   analyzer.RoutineIfEnded,
	Thresholds: []analyzer.Threshold{longWait},
	Needs:      kit.NeedsPods,
	Causes: []analyzer.Cause{{
		Rules: []string{"node-not-ready"}, Relation: "the node that it went to, waits for, or lost its predecessor on",
		Suspects: func(t *timeline.Timeline, effect *analyzer.Finding) []*timeline.Object {
			if effect.Object.Node() != nil {
				return kit.ItsNode(t, effect)
			}
			return append(kit.NodesOf(effect.Object.Referrers(timeline.ReplacedBy)), analyzer.DetailOf[wait](effect).ailing...)
		},
		Fits: func(effect, cause *analyzer.Finding) bool {
			return effect.Overlaps(cause, 0) && (effect.Ongoing && cause.Ongoing || endedWith(effect, cause.End, nodeWarmUp))
		},
	}, {
		Rules:    []string{"shutdown-slow", "shutdown-killed", "prestop-slow", "deletion-stuck"},
		Relation: "the pod whose place it needed",
		Suspects: placeOf, OtherPods: true, Fits: heldItsPlace,
	}, causedByRemovedNode, causedByPressureTaint, causedByUnboundClaim, kit.CausedByScheduler},
	Undecided: "The pod's events, and the nodes' YAML, would decide.",
	Run: func(p *analyzer.Pass) {
		rollouts, scheduler := rollouts{}, newScheduler(p.Timeline)
		for pending := range kit.SpansOf(p.Timeline, timeline.KindPod, timeline.PhasePending) {
			if length, _ := pending.Length(); !pending.Open && length <= min(schedulerRetry, p.Threshold(longWait)) {
				continue // nearly all, for which to begin a finding is too much work
			}
			f := kit.FromSpan(pending)
			isRefused := pending.Open && len(pending.Entries) > 0 && pending.End.Witness == nil
			isIgnored := f.Length.Over(schedulerRetry) && noSchedulerLooked(pending)
			if f.Length.Over(p.Threshold(longWait)) || isRefused || isIgnored {
				p.Claim(pending.Entries...)
				p.Report(explainPending(scheduler, f, pending, rollouts))
			}
		}
	},
	Conclude: concludePending,
}

const (
	// harmfulWait is how long a wait that did end must be to be a warning.
	harmfulWait = 5 * time.Minute
	// severeWait is how long one that goes on must be to be an error.
	severeWait = 15 * time.Minute
	// nodeWarmUp is how long after it is Ready a node may still be tainted or cordoned.
	nodeWarmUp = 3 * time.Minute
	// schedulerRetry is how long the scheduler may take to use a place that has come free.
	schedulerRetry = 30 * time.Second
	// seriesPause is how long the scheduler may go without updating an event that keeps recurring.
	seriesPause = 35 * time.Minute
)

// endedWith reports whether the wait ended soon after the given time, as it does when that was what it waited for.
func endedWith(wait *analyzer.Finding, at time.Time, within time.Duration) bool {
	lag := wait.End.Sub(at)
	return !wait.Ongoing && lag > -5*time.Second && lag < within
}

// placeOf returns the node that the pod went to or, if it has none, the pods that it replaces.
func placeOf(t *timeline.Timeline, wait *analyzer.Finding) []*timeline.Object {
	if wait.Object.Node() == nil {
		return wait.Object.Referrers(timeline.ReplacedBy)
	}
	return kit.ItsNode(t, wait)
}

// heldItsPlace reports whether the wait lasted until a pod of the same workload had left.
func heldItsPlace(wait, leaving *analyzer.Finding) bool {
	if !wait.Overlaps(leaving, 0) || wait.Object.Node() != nil && leaving.Object.Workload() != wait.Object.Workload() {
		return false
	}
	left := leaving.End
	if gone := leaving.Object.Gone(); gone != nil {
		left = gone.Time
	}
	return wait.Ongoing && leaving.Ongoing || endedWith(wait, left, schedulerRetry)
}

func explainPending(s scheduler, f analyzer.Finding, pending *timeline.Span, rollouts rollouts) analyzer.Finding {
	t, pod := s.t, pending.Object
	f.Related = append(pod.Referrers(timeline.ReplacedBy), pod.Node())
	who := pod.Ref.Name
	if len(pod.Referrers(timeline.ReplacedBy)) > 0 {
		who = "replacement " + who
	}
	f.Summary = fmt.Sprintf("%s waited%s for a node", pod.Ref, kit.LengthAfter("", f.Length))
	f.Brief = who + " had no node to run on"
	// Without a dump, a scheduler that has long stopped complaining says nothing of now.
	f.Ongoing = pending.Open && (pending.End.Witness == nil || kit.IsRecent(t, pending.End.Witness) ||
		t.End.Sub(f.End) < seriesPause && !t.Updating(f.Start))
	switch {
	case f.Ongoing:
		f.Summary = fmt.Sprintf("%s has been waiting%s for a node", pod.Ref, kit.LengthAfter("", f.Length))
		f.Brief = who + " has no node to run on"
		f.Severity = analyzer.Warning
		if f.Length.Over(severeWait) {
			f.Severity = analyzer.Error
		}
	case f.Length.Over(harmfulWait):
		f.Severity = analyzer.Warning
	}

	var text kit.Sentences
	verdict := schedulerVerdict(t, pending)
	if verdict != nil {
		reasons := schedulingReasons(verdict.Field("message"))
		f.Evidence = append(f.Evidence, verdict)
		f.Facts["reason"] = analyzer.Text(reasons)
		f.Class, f.Detail = mainObstacle(t, reasons), wait{reasons: reasons}
		f.Likeness = "because " + cmp.Or(f.Class.Meaning, "of the scheduler's filters")
		text.Say("The scheduler found no node for it: %s.", kit.Quoted(reasons))
		for _, other := range pending.Entries {
			if said := schedulingReasons(other.Field("message")); said != "" && mainObstacle(t, said).ID != f.Class.ID {
				text.Say("At another time: %s.", kit.Quoted(said))
				break
			}
		}
	} else {
		tellMissingVerdict(t, &f, &text, pending)
	}
	if f.Flaw == nil {
		addDiagnosis(&f, s.diagnose(pending, verdict))
	}
	tellScaleUp(&f, &text, pending)
	if f.Ongoing && aboutToEnd(&f, rollouts) {
		f.Severity, f.Ongoing = analyzer.Info, false
	}
	if pending.Open {
		f.Evidence = append(f.Evidence, analyzer.CiteState(pod, "Pending, with no node"))
	}
	f.Explanation = text.String()
	return f
}

func addDiagnosis(f *analyzer.Finding, found diagnosis) {
	f.Flaw = found.flaw
	if found.because != "" {
		f.Likeness = "because of " + found.because
	}
	if found.flaw == nil {
		return
	}
	f.Advice = cmp.Or(found.flaw.Advice, f.Advice)
	f.Detail = wait{analyzer.DetailOf[wait](f).reasons, found.ailing}
}

// aboutToEnd reports whether a young wait is for an old pod that is leaving, or for a node that is coming.
func aboutToEnd(f *analyzer.Finding, rollouts rollouts) bool {
	if answer := f.Object.Last(timeline.ScaleUpTriggered, timeline.ScaleUpDeclined); answer != nil {
		if answer.Signal == timeline.ScaleUpTriggered && f.Length != nil && !f.Length.Over(longWait.Default) {
			return true
		}
	}
	isLasting := f.Flaw != nil && f.Flaw.Lasting
	return !isLasting && !f.Length.Over(harmfulWait) && rollouts.underWay(f.Object.Workload())
}

// rollouts remembers its answer for each workload.
type rollouts map[*timeline.Object]bool

// underWay reports whether a pod of the workload was on its way out at collection, so that a wait was about to end.
func (r rollouts) underWay(workload *timeline.Object) bool {
	if _, known := r[workload]; !known {
		r[workload] = slices.ContainsFunc(workload.Pods(), isLeaving)
	}
	return r[workload]
}

// schedulerVerdict returns the scheduler's refusal that held longest or, while the pod waits, its last; or nil.
func schedulerVerdict(t *timeline.Timeline, pending *timeline.Span) *timeline.Entry {
	var verdict *timeline.Entry
	held := map[timeline.ClassID]time.Duration{}
	for i, entry := range pending.Entries {
		if entry.Field("message") == "" {
			continue
		}
		until := pending.End.Time
		if i+1 < len(pending.Entries) {
			until = pending.Entries[i+1].Time
		}
		obstacle := mainObstacle(t, entry.Field("message")).ID
		held[obstacle] += max(until.Sub(entry.Time), 0)
		switch {
		case verdict == nil, pending.Open && !entry.Last().Before(verdict.Last()):
			verdict = entry
		case !pending.Open && held[obstacle] > held[mainObstacle(t, verdict.Field("message")).ID]:
			verdict = entry
		}
	}
	return verdict
}

func concludePending(t *timeline.Timeline, f *analyzer.Finding) {
	text := kit.Sentences{f.Explanation}
	removed, pressed := kit.CauseOf(f, "node-removed"), kit.CauseOf(f, "node-pressure")
	node := kit.CauseOf(f, "node-not-ready")
	holder := kit.CauseOf(f, "shutdown-slow", "shutdown-killed", "prestop-slow", "deletion-stuck")
	claim := kit.CauseOf(f, "claim-unbound")
	if f.Flaw != nil && cmp.Or(removed, pressed, node, holder) != nil && (removed != nil || !f.Flaw.Lasting) {
		// The pod's constraints did no harm until it lost a node or waited for a place.
		f.Flaw.Basis, f.Flaw.Advice = analyzer.Reported, ""
	}
	switch {
	case claim != nil:
		f.Related, f.Advice = append(f.Related, claim.Object), claim.Advice
		text.Say("Its claim %s got no volume.", claim.Object.Ref.Name)
	case removed != nil:
		text.Say("It needed another node, because %s.", removed.Brief)
		f.Advice = "Keep spare room for it, or let it run on more kinds of node."
	case pressed != nil:
		text.Say("%s was tainted, as it was short of %s.", pressed.Object.Ref.Name, analyzer.DetailOf[kit.Shortage](pressed).Name)
		f.Advice = pressed.Advice
	case node != nil && f.Ongoing:
		if slices.Contains(analyzer.DetailOf[wait](f).ailing, node.Object) {
			text.Say("It would fit on %s, which is not ready.", node.Object.Ref.Name)
		} else {
			text.Say("The pod that it replaces was on %s, which is not ready.", node.Object.Ref.Name)
		}
		f.Advice = fmt.Sprintf("Bring %s back, or add a node that the pod fits.", node.Object.Ref.Name)
	case node != nil:
		if !f.Length.Over(severeWait) && kit.UpdateAround(node.Object, node.Start) != nil {
			f.Severity = analyzer.Info
		}
		text.Say("It went to %s %s after that node was ready again.", node.Object.Ref.Name,
			wording.Length(max(f.End.Sub(node.End), 0)))
		f.Advice = "No other node fitted it, so the workload is a pod short whenever a node is away: " +
			"add a node that fits, or loosen its constraints."
	case holder != nil:
		f.Related = append(f.Related, holder.Object)
		text.Say("It needed the place of %s, which was slow to leave.", holder.Object.Ref.Name)
		f.Advice = "Shorten the old pod's shutdown: each step of a rollout waits for it."
	default:
		tellPreemptions(t, f, &text)
		f.Advice = cmp.Or(f.Advice, f.Class.Advice,
			"Collect the scheduler's log, and the pod's events within an hour of the wait.")
	}
	f.Explanation = text.String()
}
