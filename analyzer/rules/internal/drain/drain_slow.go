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

var slowDrain = analyzer.Threshold{Name: "over", Default: 2 * time.Minute, Doc: "how long a drain may take in all"}

// Slow is the rule drain-slow.
var Slow = analyzer.Rule{
	ID:         "drain-slow",
	Object:     timeline.KindNode,
	Doc:        "A drain took over 120 s in all, or was still going after 120 s.",
	Seconds:    "from the first attempt's start to the end",
	Noun:       analyzer.Noun{One: "slow drain", Many: "slow drains"},
	Harm:       7,
	Thresholds: []analyzer.Threshold{slowDrain},
	Needs:      kit.NeedsEvictions,
	Causes: []analyzer.Cause{heldByPods, {
		Rules: []string{"drain-timeout"}, Relation: "an attempt of the same drain", Suspects: kit.Itself,
		Fits: func(effect, cause *analyzer.Finding) bool { return drainAround(cause.Spans[0]) == effect.Spans[0] },
	}},
	Undecided: "The drainer's log or the audit log would show which pod it waited for, and that pod's log why.",
	Questions: kit.Asking(lastPodFlaw),
	Run: func(p *analyzer.Pass) {
		for drain := range kit.SpansOf(p.Timeline, timeline.KindNode, timeline.PhaseDrain) {
			f := kit.FromSpan(drain)
			if wait := drain.LastEviction(time.Time{}); f.Length == nil && wait != nil {
				f.Length = lengthOfPhase(wait)
			}
			if overdue := drain.First(timeline.DrainOverdue); overdue != nil {
				if limit, ok := overdue.Duration("limit"); ok && !f.Length.Over(limit) {
					f.Length = &analyzer.Length{Value: limit, Bound: timeline.AtLeast}
				}
				f.Evidence = append(f.Evidence, overdue)
			}
			if f.Length.Over(p.Threshold(slowDrain)) {
				p.Report(explainSlowDrain(f, drain))
			}
		}
	},
}

func explainSlowDrain(f analyzer.Finding, drain *timeline.Span) analyzer.Finding {
	f.Severity = drainSeverity(drain)
	account := accountFor(drain, time.Time{})
	f.Summary = fmt.Sprintf("Drain of %s took %s", drain.Object.Ref, f.Length.InWords())
	f.Brief = fmt.Sprintf("the drain of %s was slow", drain.Object.Ref.Name)
	switch {
	case drain.Open:
		f.Summary = fmt.Sprintf("Drain of %s was still going after %s", drain.Object.Ref, wording.Length(f.Length.Value))
		f.Brief = fmt.Sprintf("the drain of %s had not finished", drain.Object.Ref.Name)
	case drain.GaveUp() != nil:
		f.Summary = fmt.Sprintf("Drain of %s was given up after %s", drain.Object.Ref, f.Length.InWords())
		f.Brief = fmt.Sprintf("the drain of %s was given up", drain.Object.Ref.Name)
	case !account.finished():
		f.Summary = fmt.Sprintf("Drain of %s ran for %s, and is not seen to finish", drain.Object.Ref, f.Length.InWords())
	}
	failed := slices.DeleteFunc(slices.Clone(account.attempts), func(attempt *timeline.Span) bool {
		return timedOut(attempt) == nil
	})
	switch {
	case len(failed) == 1 && len(account.attempts) == 1 && drain.GaveUp() != nil:
		f.Summary += ", at its time limit"
	case len(failed) == 1 && failed[0].Start.Time.Equal(drain.Start.Time):
		f.Summary += ": its first attempt timed out" + limitOf(failed[0])
	case len(failed) > 0:
		f.Summary += fmt.Sprintf(": %s timed out%s", wording.Count(len(failed), "attempt"), limitOf(failed[0]))
	}
	if len(failed) > 0 {
		f.Evidence = append(f.Evidence, timedOut(failed[0]))
	}
	var text kit.Sentences
	account.tell(&f, &text)
	f.Explanation = text.String()
	return f
}
