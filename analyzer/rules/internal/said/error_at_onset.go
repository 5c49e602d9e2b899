package said

import (
	"fmt"
	"slices"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

// ErrorAtOnset is the rule error-at-onset.
var ErrorAtOnset = analyzer.Rule{
	ID:     "error-at-onset",
	Object: "any",
	Doc: "A pod or a node began to repeat an error in the 2 minutes before a trouble of its own that still goes on, " +
		"after at least 10 minutes without it. It is told beside that trouble, since the times alone prove no cause.",
	Seconds: "from the first such line to the last",
	Noun:    analyzer.Noun{One: "new error", Many: "new errors"},
	Harm:    1,
	General: true,
	Run: func(p *analyzer.Pass) {
		a := accountOf(p)
		for _, object := range p.Timeline.Objects {
			for _, host := range p.Found(object) {
				if host.Severity == analyzer.Info || !host.Ongoing || host.Start.IsZero() {
					continue
				}
				if errors := a.newErrors(object, host.Start); len(errors) > 0 {
					p.Report(explainOnset(a, slices.MaxFunc(errors, compareTroubles), host))
					break
				}
			}
		}
	},
}

// newErrors returns the repeated errors that the object first logged just before a moment.
func (a *account) newErrors(object *timeline.Object, onset time.Time) (found []*trouble) {
	const lead, fewTries = 2 * time.Minute, 3
	for _, log := range object.Logs {
		for _, template := range log.Templates() {
			before := onset.Sub(template.First.Time)
			if template.Count < fewTries || before > lead || before < -time.Second || !kit.IsErrorTemplate(a.Timeline, template) {
				continue
			}
			if e := a.untold(object, log, template); e != nil && e.isNew() {
				found = append(found, e)
			}
		}
	}
	return found
}

func explainOnset(a *account, e *trouble, host *analyzer.Finding) analyzer.Finding {
	const room = 120
	f := e.repeatedFinding(a.Timeline, "began to log a new error")
	when := "at that moment"
	if before := host.Start.Sub(f.Start); before >= time.Second {
		when = wording.Length(before) + " earlier"
	}
	f.Beside, f.Flaw = host, nil
	f.Brief = fmt.Sprintf("%s, %s began to log %s", when, e.writer(), e.quote(a.Timeline, room))
	return f
}
