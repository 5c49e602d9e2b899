package said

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

// ErrorFlood is the rule error-flood.
var ErrorFlood = analyzer.Rule{
	ID:     "error-flood",
	Object: "any",
	Doc: "A log repeats one error at least 100 times. If the error names an object that is still in trouble, it is told " +
		"beside that trouble. Otherwise it counts only if it set in after 10 minutes without it, " +
		"and is routine unless it still comes every few seconds.",
	Seconds: "from the first such line to the last",
	Noun:    analyzer.Noun{One: "flood of errors", Many: "floods of errors"},
	Harm:    1,
	General: true,
	Run: func(p *analyzer.Pass) {
		a := accountOf(p)
		victims, hosts := victimsOf(a), map[*analyzer.Finding]bool{}
		for _, flood := range floodsOf(a) {
			victim, host := victims.namedIn(flood)
			switch {
			case host == nil && flood.isNew() && !a.troubled[flood.object]:
				p.Report(explainFlood(a, flood))
			case host != nil && !hosts[host]:
				hosts[host] = true
				p.Report(explainFloodAbout(a, flood, victim, host))
			}
		}
	},
}

const (
	// quietBefore is how long a log must have run without an error for that to be new, and no part of a start.
	quietBefore = 10 * time.Minute
	// floodInterval is the longest that the lines of a harmful flood lie apart, on average.
	floodInterval = 5 * time.Second
)

// floodsOf returns the floods that no rule has told, the largest first.
func floodsOf(a *account) (floods []*trouble) {
	for _, object := range a.Timeline.Objects {
		for _, log := range object.Logs {
			for _, template := range log.LoudTemplates() {
				if template.Count < timeline.FloodLines || !kit.IsErrorTemplate(a.Timeline, template) {
					continue
				}
				if flood := a.untold(object, log, template); flood != nil {
					floods = append(floods, flood)
				}
			}
		}
	}
	slices.SortStableFunc(floods, func(x, y *trouble) int { return cmp.Compare(y.count, x.count) })
	return floods
}

// untold returns a template's error, or nil if a rule has weighed it or it only repeats a symptom.
func (a *account) untold(object *timeline.Object, log *timeline.Stream, template *timeline.Template) *trouble {
	e := troubleOf(a.Timeline, object, log, template)
	if e == nil || a.isTold(e.entry) || a.isToldAt(e.first.Place) || a.isWeighed(e) || restatesSymptom(a.Timeline, e.message) {
		return nil
	}
	e.judge(a.Timeline)
	return e
}

// isNew reports whether the log shows that its writer does not always print the error.
func (e *trouble) isNew() bool {
	return !e.log.First.Time.IsZero() && e.first.Time.Sub(e.log.First.Time) >= quietBefore
}

// repeatedFinding begins a finding that spans the error's lines.
func (e *trouble) repeatedFinding(t *timeline.Timeline, what string) analyzer.Finding {
	f := e.finding(t, what, logAdvice)
	f.Evidence, f.Facts["count"] = append(f.Evidence, e.object.Cite(e.log, e.first)), analyzer.Number(e.count)
	f.Start, f.End = e.first.Time, e.entry.Time
	if length := f.End.Sub(f.Start); length >= time.Second {
		f.Length = &analyzer.Length{Value: length}
	}
	return f
}

func explainFlood(a *account, flood *trouble) analyzer.Finding {
	t := a.Timeline
	f := flood.repeatedFinding(t, "began to log an error, and did so "+wording.Times(flood.count))
	length := f.End.Sub(f.Start)
	if flood.goesOn && kit.IsRecent(t, flood.entry) && length >= time.Minute && length <= time.Duration(flood.count)*floodInterval &&
		!isLeaving(t, flood.object) && !isWatchedByOperator(t, flood.object) {
		// Where something else is broken, the flood is more likely its echo than a trouble of its own.
		f.Severity, f.Ongoing, f.Background = analyzer.Warning, true, a.hasTroubleNear(flood.object)
	}
	return f
}

func explainFloodAbout(a *account, flood *trouble, victim *timeline.Object, host *analyzer.Finding) analyzer.Finding {
	const room = 120
	f := flood.repeatedFinding(a.Timeline, "")
	f.Object, f.Container, f.Related, f.Beside, f.Flaw = victim, "", []*timeline.Object{flood.object}, host, nil
	quote := flood.quote(a.Timeline, room)
	f.Brief = fmt.Sprintf("%s logs %s like %s", flood.writer(), wording.Count(flood.count, "error"), quote)
	f.Summary = fmt.Sprintf("%s is named in a flood of errors: %s", victim.Ref, f.Brief)
	return f
}

// writer names the program in a few words.
func (e *trouble) writer() string {
	if e.unit != "" {
		return e.unit
	}
	return e.object.Workload().Ref.Name
}
