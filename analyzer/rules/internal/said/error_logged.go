package said

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

// ErrorLogged is the rule error-logged.
var ErrorLogged = analyzer.Rule{
	ID:     "error-logged",
	Object: "any",
	Doc: "A pod or a node keeps logging an error that cannot mend by itself. In an excerpt of a few logs, " +
		"any error counts that names a fault, or that goes on to the end of its log with no success after it.",
	Noun:    analyzer.Noun{One: "log with an error", Many: "logs with an error"},
	Harm:    2,
	General: true,
	Run: func(p *analyzer.Pass) {
		a := accountOf(p)
		for _, object := range p.Timeline.Objects {
			if len(object.Logs) == 0 || a.troubled[object] || !a.excerpt && isWatchedByOperator(p.Timeline, object) {
				continue
			}
			troubles := slices.DeleteFunc(troublesOf(p.Timeline, object, a.excerpt), func(e *trouble) bool {
				return !e.matters(p.Timeline, a.excerpt) || !a.isNews(e)
			})
			if len(troubles) > 0 {
				p.Report(explainLogged(a, slices.MaxFunc(troubles, compareTroubles)))
			} else if warning := a.lastResort(object); warning != nil {
				p.Report(explainLogged(a, warning))
			}
		}
	},
}

// lastResort returns the warning that must be why an excerpt was picked, as it shows nothing worse; or nil.
func (a *account) lastResort(object *timeline.Object) *trouble {
	if !a.excerpt || isReady(object) || isLeaving(a.Timeline, object) {
		return nil
	}
	warnings := slices.DeleteFunc(closingWarnings(a.Timeline, object), func(e *trouble) bool { return a.mayEcho(e) || !a.isNews(e) })
	if len(warnings) == 0 {
		return nil
	}
	// Of two that say as much, the later tends to follow from the earlier.
	return slices.MaxFunc(warnings, func(x, y *trouble) int {
		return cmp.Or(cmp.Compare(x.weight(), y.weight()), cmp.Compare(x.count, y.count), cmp.Compare(y.entry.Line, x.entry.Line))
	})
}

// isWeighed reports whether a pattern knows the error's lines, so that a rule has weighed them.
func (a *account) isWeighed(e *trouble) bool {
	return a.Timeline.HasEntryAt(e.entry.Place) || a.Timeline.HasEntryAt(e.first.Place)
}

// isNews reports whether the error adds to what is reported. Beside other troubles, only one that names a fault does.
func (a *account) isNews(e *trouble) bool {
	namesFault := kit.Telling(e.class) == kit.TellsFault
	switch {
	case a.isTold(e.entry) || a.isToldAt(e.first.Place) || a.continuesTold(e.entry):
		return false
	case a.hasFinding(e.object, "pod-unready") && a.Timeline.Classify("listener", e.message).Known():
		return false // it is the server's side of the probe's failure
	case a.isWeighed(e):
		isAlone := e.isWholeSnippet() && !kit.HasSource(timeline.SourceObject)(a.Timeline)
		return a.excerpt && !a.hasTroubleNear(e.object) && (e.isDecisive() || isAlone)
	}
	return namesFault || !a.mayEcho(e)
}

// mayEcho reports whether the error may only follow from a known trouble. That of an unnamed program has no
// namespace to go by, so it must name the troubled object or its namespace.
func (a *account) mayEcho(e *trouble) bool {
	if ref := e.object.Ref; !ref.IsStandIn() || ref.Namespace != "" || ref.Kind == timeline.KindNode {
		return a.hasTroubleNear(e.object)
	}
	words := strings.FieldsFunc(e.entry.Text, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for object := range a.troubled {
		if ref := object.Ref; ref.Namespace == "" || slices.Contains(words, ref.Namespace) || slices.Contains(words, ref.Name) {
			return true
		}
	}
	return false
}

func explainLogged(a *account, e *trouble) analyzer.Finding {
	what, noun := "logs an error", "error"
	if e.isWarning {
		what, noun = "logs a warning", "warning"
	}
	if e.count > 1 && e.varies() {
		what = "logs " + wording.Count(e.count, "similar "+noun)
	} else if e.count > 1 {
		what += " " + wording.Times(e.count)
	}
	f := e.finding(a.Timeline, what, logAdvice)
	f.Evidence, f.Facts["count"] = append(f.Evidence, e.object.Cite(e.log, e.first)), analyzer.Number(e.count)
	stillBroken(&f, analyzer.Warning)
	// A stray error is not what broke, where something else is broken.
	f.Flaw.Lasting = f.Flaw.Lasting && !a.hasTroubleNear(e.object)
	f.Ongoing = e.goesOn || !a.hasTroubleNear(e.object)
	f.Background = a.hasTroubleNear(e.object) && kit.Telling(e.class) != kit.TellsFault
	return f
}
