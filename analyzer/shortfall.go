package analyzer

import (
	"context"
	"slices"

	"github.com/aftwake/aftwake/timeline"
)

// Shortfall says why a report cannot vouch for a cluster: what it did not find may have happened all the same.
// It is empty where the report can.
type Shortfall string

// The shortfalls. A report has the first that holds.
const (
	Stopped          Shortfall = "stopped"          // the context ended first
	EvidenceLost     Shortfall = "evidenceLost"     // see [timeline.Problem.CastsDoubt]
	RuleFailed       Shortfall = "ruleFailed"       // a rule panicked
	LittleUnderstood Shortfall = "littleUnderstood" // the input gave the rules next to nothing
	NothingChecked   Shortfall = "nothingChecked"   // the input has nothing in the [Scope]
)

// Summary says it in a few words.
func (s Shortfall) Summary() string {
	return map[Shortfall]string{
		Stopped:          "the run was stopped",
		EvidenceLost:     "evidence was lost",
		RuleFailed:       "a rule failed",
		LittleUnderstood: "next to nothing was understood",
		NothingChecked:   "nothing selected could be checked",
	}[s]
}

// Scope is the part of a bundle that the user asks about. The zero value is all of it.
// It drops no finding: that is for [Options.Keep].
type Scope struct {
	Rule   func(id string) bool        // nil: every rule
	Object func(*timeline.Object) bool // nil: every object
	Window timeline.Window
}

func (s Scope) hasRule(id string) bool { return s.Rule == nil || s.Rule(id) }

// shortfall must see the findings and the unchecked rules before the user's choices thin them out.
func (a *analysis) shortfall(ctx context.Context, scope Scope) Shortfall {
	switch {
	case ctx.Err() != nil:
		return Stopped
	case slices.ContainsFunc(a.Problems, timeline.Problem.CastsDoubt):
		return EvidenceLost
	case len(a.failed()) > 0:
		return RuleFailed
	case len(a.Findings) == 0 && (saysLittle(a.Timeline) || a.checkedFewRules()), a.isMostlyUnread():
		return LittleUnderstood
	case !a.checkedAnyOf(scope):
		return NothingChecked
	}
	return ""
}

// saysLittle reports whether the input has no fact, or only a few stray ones among lines that no pattern knows.
func saysLittle(t *timeline.Timeline) bool {
	const enoughFacts, linesPerFact = 10, 100
	facts, lines := 0, 0
	for _, object := range t.Objects {
		facts += len(object.Entries)
		if object.State != nil {
			facts++
		}
	}
	for _, stream := range t.Streams {
		switch stream.Source {
		case timeline.SourceAudit: // a routine request gives no entry, and still shows that the API worked
			facts += stream.Lines
		case timeline.SourceObject, timeline.SourceEvent:
		default:
			lines += stream.Lines
		}
	}
	return facts == 0 || facts < enoughFacts && facts*linesPerFact < lines
}

// isMostlyUnread reports whether nothing that matters came of hand-made input, of which most lines fit no format.
func (a *analysis) isMostlyUnread() bool {
	printed, unread := 0, 0
	for _, paste := range a.Timeline.Pastes {
		printed, unread = printed+paste.Printed, unread+paste.Unread
	}
	return 2*unread > printed && len(a.Timeline.Pastes) >= len(filesOf(a.Timeline)) &&
		!slices.ContainsFunc(a.Findings, func(f *Finding) bool { return f.Severity > Info })
}

func filesOf(t *timeline.Timeline) map[string]bool {
	files := map[string]bool{}
	for _, stream := range t.Streams {
		files[stream.First.File] = true
	}
	return files
}

// checkedFewRules reports whether under a tenth of the rules had their evidence.
func (a *analysis) checkedFewRules() bool {
	checked := len(a.rules) - len(a.NotChecked)
	return checked*10 < len(a.rules)
}

func (a *analysis) checkedAnyOf(scope Scope) bool {
	t := a.Timeline
	if !scope.Window.Touches(t.Start, t.End) || scope.Object != nil && !slices.ContainsFunc(t.Objects, scope.Object) {
		return false
	}
	for id := range a.rules {
		if scope.hasRule(id) && !slices.ContainsFunc(a.NotChecked, func(rule NotChecked) bool { return rule.Rule == id }) {
			return true
		}
	}
	return false
}
