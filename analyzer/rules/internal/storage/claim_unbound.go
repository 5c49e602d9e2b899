package storage

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// ClaimUnbound is the rule claim-unbound.
var ClaimUnbound = analyzer.Rule{
	ID:     "claim-unbound",
	Object: kit.KindClaim,
	Doc: "A claim got no volume, or lost it. It is routine when it was bound in the end, or when no pod waits for it. " +
		"A claim that waits for its first consumer is not reported.",
	Seconds: "from its first failure to its last, or to its collection while it has no volume",
	Noun:    analyzer.Noun{One: "claim without a volume", Many: "claims without a volume", CountsObjects: true},
	Harm:    3,
	Needs: analyzer.Need{
		Met:     kit.Either(kit.NeedsPods.Met, kit.HasDump(kit.KindClaim)),
		Missing: kit.NeedsPods.Missing, Collect: kit.NeedsPods.Collect,
	},
	Run: func(p *analyzer.Pass) {
		for _, object := range p.Timeline.OfKind(kit.KindClaim) {
			c := claim{Object: object, t: p.Timeline, failures: object.With(timeline.ClaimUnprovisioned)}
			if len(c.failures) == 0 && !c.isUnbound() {
				continue
			}
			p.Claim(c.failures...)
			if flaw := c.flaw(); flaw != nil || len(c.failures) > 0 {
				p.Report(c.explain(flaw))
			}
		}
	},
}

// provisioningTime is how long a provisioner may take before its silence is a fault.
const provisioningTime = 90 * time.Second

// claim is a PersistentVolumeClaim in trouble.
type claim struct {
	*timeline.Object

	t        *timeline.Timeline
	failures []*timeline.Entry
}

func (c claim) isUnbound() bool {
	return kit.IsCollected(c.Object) && c.State.Deleting.IsZero() && (c.State.Phase == "Pending" || c.State.Phase == "Lost")
}

func (c claim) lastFailure() *timeline.Entry {
	if len(c.failures) == 0 {
		return nil
	}
	return kit.LastOf(c.failures)
}

// said returns the last error of the claim's controller or provisioner, or "".
func (c claim) said() string {
	if last := c.lastFailure(); last != nil {
		return kit.ErrorOf(last)
	}
	return ""
}

// waitingPods returns the pods that mount the claim and have no node.
func (c claim) waitingPods() []*timeline.Object {
	return slices.DeleteFunc(c.NeededBy(timeline.Uses), func(pod *timeline.Object) bool {
		return !slices.ContainsFunc(pod.In(timeline.PhasePending), func(wait *timeline.Span) bool { return wait.Open })
	})
}

// doesHarm reports whether a pod waits for the claim, or the input has no pod that could show it to be unused.
func (c claim) doesHarm() bool {
	return len(c.waitingPods()) > 0 || c.State != nil && c.State.Phase == "Lost" ||
		len(c.t.InNamespace(timeline.KindPod, c.Ref.Namespace)) == 0
}

func (c claim) explain(flaw *analyzer.Flaw) analyzer.Finding {
	f := analyzer.Finding{Object: c.Object, Facts: analyzer.Facts{}}
	var text kit.Sentences
	if last := c.lastFailure(); last != nil {
		f = kit.Series(c.failures).Finding(c.Object)
		f.Ongoing = !kit.IsCollected(c.Object) && c.Gone() == nil && kit.IsRecent(c.t, last) &&
			(len(c.NeededBy(timeline.Uses)) == 0 || len(c.waitingPods()) > 0)
		f.Facts["error"] = analyzer.Text(c.said())
		text.Say("The error was %s.", kit.Gist(c.said()))
	}
	if c.isUnbound() {
		f.Ongoing, f.Start, f.End = true, cmp.Or(f.Start, c.State.Created), c.t.SeenAt(c.State)
		f.Evidence = append(f.Evidence, analyzer.CiteState(c.Object, c.State.Phase))
		text.Say("It was %s at collection.", c.State.Phase)
	}
	if !f.Start.IsZero() && f.End.After(f.Start) {
		f.Length = &analyzer.Length{Value: f.End.Sub(f.Start), Bound: timeline.AtLeast}
	}
	verb := "got"
	if f.Ongoing {
		verb = "has"
	}
	f.Summary = fmt.Sprintf("%s %s no volume%s", c.Ref, verb, kit.LastingSoFar(&f))
	f.Brief = fmt.Sprintf("claim %s %s no volume", c.Ref.Name, verb)
	f.Explanation, f.Related = text.String(), c.waitingPods()
	f.Advice = fmt.Sprintf("Mend what keeps the claim from getting a volume: %s.", kit.Command("describe", c.Object))
	if f.Flaw = flaw; flaw == nil {
		return f
	}
	harmful := f.Ongoing && c.doesHarm()
	flaw.Lasting = flaw.Lasting && harmful
	if harmful && (flaw.Lasting || f.Length == nil || f.Length.Over(provisioningTime)) {
		f.Severity = analyzer.Warning
	}
	f.Advice = cmp.Or(flaw.Advice, f.Advice)
	flaw.Evidence = kit.Cited(append(flaw.Evidence, c.lastFailure())...)
	if len(f.Related) > 0 {
		kit.AddIfRoom(flaw, fmt.Sprintf("%s waits for it.", f.Related[0].Workload().Ref))
	}
	return f
}
