package changed

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// proof is what speaks against an edit, beyond its place and time. A later one is stronger.
type proof int

const (
	noProof    proof = iota
	contrasted       // what was made after it fails, and nothing that was made before it did
	mentioned        // an error names the object, key or variable
	quoted           // an error has the new value
)

// recent is how long before the trouble an edit may lie, unless a pod from before it shows that all was well until then.
const recent = time.Hour

// inquiry looks for the edit that is a victim's flaw.
type inquiry struct {
	victim
	stage
	complaints []complaint
	// needsName is set where only an edit that an error names can be blamed.
	needsName bool
	network   bool // the trouble is a call that did not get through
}

// culprit returns the one edit that the evidence speaks against most, or nil.
func (v victim) culprit(flaw *analyzer.Flaw) *suspect {
	stage, known := v.stageOf()
	q := inquiry{victim: v, stage: stage, complaints: v.complaints(flaw), needsName: !known || len(v.finding.Causes) > 0}
	q.network = stage.runs && v.isNetworkError(q.complaints)
	suspects := slices.Concat(q.inSpec(), q.inConfig(), q.inDependencies(), q.inLimits(), q.inPolicies(), q.inPool())
	suspects = slices.DeleteFunc(suspects, func(s *suspect) bool { return !q.standsUp(s) })
	if len(suspects) == 0 {
		return nil
	}
	best := slices.MaxFunc(suspects, func(a, b *suspect) int {
		return cmp.Or(cmp.Compare(a.proof, b.proof), a.edit.Time.Compare(b.edit.Time))
	})
	hasRival := slices.ContainsFunc(suspects, func(s *suspect) bool {
		return s.edit.Object != best.edit.Object || s.edit.Actor != best.edit.Actor
	})
	if best.proof == contrasted && hasRival {
		return nil
	}
	return best
}

// standsUp tests a suspect against the workload's other pods, and notes one that worked before it.
func (q inquiry) standsUp(s *suspect) bool {
	c := q.contrastOf(s.edit)
	s.working = c.workedBefore
	isRecent := q.finding.Start.IsZero() || s.edit.Time.IsZero() || q.finding.Start.Sub(s.edit.Time) < recent ||
		q.servesFromBefore(s.edit)
	switch {
	case s.proof == noProof, s.edit.BuiltIn && s.edit.Action != timeline.Deleted:
		return false
	case c.failedBefore, c.workedAfter, !isRecent && c.workedBefore == nil:
		return false
	case s.proof == contrasted:
		return !q.needsName && q.failedFromStart()
	}
	return !q.hasOtherCause() || s.proof == quoted && c.workedBefore != nil
}

// failedFromStart is false for a pod that ran well for a long time, with all that it had read at its start.
func (q inquiry) failedFromStart() bool {
	const warmUp = 15 * time.Minute
	if q.pod == nil || createdAt(q.pod).IsZero() {
		return true
	}
	ready := q.pod.First(timeline.PodReady)
	return ready == nil || q.finding.Start.Sub(ready.Time) < warmUp
}

var (
	// aboutLogging and aboutAddresses match the names of variables and keys.
	aboutLogging   = regexp.MustCompile(`(?i)log|verbos|debug|trace`)
	aboutAddresses = quick.New(`(?i)host|port|url|uri|addr|endpoint|server|dsn|dns|proxy`)
)

// weigh keeps those of an edit's changes that the errors speak against most.
func (q inquiry) weigh(edit *timeline.Edit, changes []timeline.Change) *suspect {
	s := &suspect{edit: edit}
	for _, change := range changes {
		proof, said := q.proofOf(change)
		if proof > s.proof {
			s.proof, s.said, s.changes = proof, said, nil
		}
		if proof == s.proof {
			s.changes = append(s.changes, change)
		}
	}
	return s
}

func (q inquiry) proofOf(change timeline.Change) (proof, *timeline.Entry) {
	if said := naming(q.complaints, newWords(change)); said != nil {
		return quoted, said
	}
	names := nameWords(change)
	if said := naming(q.complaints, names); said != nil {
		return mentioned, said
	}
	if slices.ContainsFunc(names, aboutLogging.MatchString) || q.network && !aboutAddresses.MatchString(change.Path) {
		return noProof, nil
	}
	return contrasted, nil
}

// inEffect returns the edits that the victim can have felt, newest first, each with its changes to the paths that no
// later one has undone.
func (q inquiry) inEffect(object *timeline.Object, inTemplate bool, paths []string) []*suspect {
	var found []*suspect
	overwritten := pathSet{}
	for _, edit := range slices.Backward(timeline.Edits(q.t, object)) {
		if !q.canHaveFelt(edit, inTemplate) {
			continue
		}
		changes := overwritten.take(touching(edit, paths...))
		if len(changes) > 0 {
			found = append(found, q.weigh(edit, changes))
		} else if slices.ContainsFunc(paths, edit.MayTouch) {
			found = append(found, &suspect{edit: edit, proof: contrasted})
		}
	}
	return found
}

// named keeps the suspects that an error names.
func named(suspects []*suspect) []*suspect {
	return slices.DeleteFunc(suspects, func(s *suspect) bool { return s.proof < mentioned })
}
