package analyzer_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
)

// trouble is a finding to make up, on a pod of the node.
type trouble struct {
	rule, pod, node string
	start, end      int
	severity        analyzer.Severity
	likeness        string
}

// analyzeTroubles runs rules that report the troubles. An "effect" is caused by an "outage" on the same node.
func analyzeTroubles(ctx context.Context, options analyzer.Options, troubles ...trouble) *analyzer.Report {
	at := func(second int) time.Time { return time.Unix(int64(1e9+second), 0).UTC() }
	var evidence timeline.Evidence
	for _, t := range troubles {
		evidence.Snapshots = append(evidence.Snapshots, &timeline.Snapshot{Object: timeline.PodRef("shop", t.pod), Pod: &timeline.PodState{Node: t.node}})
	}
	rule := func(id string, harm int) analyzer.Rule {
		return analyzer.Rule{ID: id, Harm: harm, Noun: analyzer.Noun{One: id, Many: id + "s"}, Run: func(p *analyzer.Pass) {
			for _, t := range troubles {
				if t.rule == id {
					p.Report(analyzer.Finding{
						Object: p.Timeline.Named(timeline.PodRef("shop", t.pod))[0], Summary: id + " of " + t.pod,
						Start: at(t.start), End: at(t.end), Severity: t.severity, Likeness: t.likeness,
					})
				}
			}
		}}
	}
	effect, outage, broken := rule("effect", 3), rule("outage", 9), rule("broken", 1)
	outage.Absorbs = true
	effect.Causes = []analyzer.Cause{{Rules: []string{"outage"}, OtherPods: true, Suspects: func(_ *timeline.Timeline, f *analyzer.Finding) []*timeline.Object {
		return f.Object.Related(timeline.RunsOn)
	}}}
	broken.Run = func(*analyzer.Pass) { panic("out of range") }
	return analyzer.Analyze(ctx, timeline.Correlate(evidence), []analyzer.Rule{broken, effect, outage}, options)
}

func outline(report *analyzer.Report) []string {
	var lines []string
	for _, incident := range report.Incidents {
		lines = append(lines, fmt.Sprintf("%s (%d)", incident.Title, len(incident.Findings)))
	}
	for _, tally := range report.Routine {
		lines = append(lines, "routine: "+tally.Label)
	}
	return lines
}

func TestIncidents(t *testing.T) {
	const info, warning = analyzer.Info, analyzer.Warning
	tests := map[string]struct {
		troubles []trouble
		want     []string
	}{
		"a relation and an overlap make one incident, titled by the effect": {
			[]trouble{{"effect", "a", "n1", 10, 20, warning, ""}, {"outage", "b", "n1", 0, 15, info, ""}},
			[]string{"effect of a (2)"},
		},
		"an overlap alone links nothing": {
			[]trouble{{"effect", "a", "n1", 10, 20, warning, ""}, {"outage", "b", "n2", 0, 15, info, ""}},
			[]string{"effect of a (1)", "routine: 1 outage"},
		},
		"a relation alone links nothing, and the greater harm comes first": {
			[]trouble{{"effect", "a", "n1", 0, 20, warning, ""}, {"outage", "b", "n1", 100, 115, warning, ""}},
			[]string{"outage of b (1)", "effect of a (1)"},
		},
		"an outage absorbs its victims": {
			[]trouble{
				{"outage", "o", "n1", 0, 60, warning, ""},
				{"effect", "a", "n1", 1, 2, warning, ""}, {"effect", "b", "n1", 1, 2, info, ""}, {"effect", "c", "n1", 1, 2, warning, ""},
			},
			[]string{"outage of o (4)"},
		},
		"what most of a group share is counted": {
			[]trouble{
				{"effect", "a-5d9c7b6f4d-x2x2x", "n1", 0, 9, warning, "timing out"}, {"effect", "a-5d9c7b6f4d-x2x2z", "n1", 0, 9, warning, "refused"},
				{"effect", "b", "n2", 0, 9, warning, "timing out"}, {"effect", "c", "n3", 0, 9, warning, "timing out"},
			},
			[]string{"4 effects in shop, most of them timing out (4)"},
		},
		"one error at one time is one incident, and at another time another": {
			[]trouble{
				{"effect", "a", "n1", 0, 9, warning, "timing out"}, {"effect", "b", "n1", 30, 39, warning, "timing out"},
				{"effect", "c", "n1", 60, 69, warning, "timing out"}, {"effect", "d", "n1", 9000, 9009, warning, "timing out"},
			},
			[]string{"3 effects on n1, timing out (3)", "effect of d (1)"},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			if got := outline(analyzeTroubles(t.Context(), analyzer.Options{}, test.troubles...)); !slices.Equal(got, test.want) {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}

var linked = []trouble{{"effect", "a", "n1", 10, 20, analyzer.Warning, ""}, {"outage", "b", "n1", 0, 15, analyzer.Info, ""}}

func TestWhatCausedAWarningIsAWarning(t *testing.T) {
	if cause := analyzeTroubles(t.Context(), analyzer.Options{}, linked...).Incidents[0].Lead.Root(); cause.Rule != "outage" || cause.Severity != analyzer.Warning {
		t.Errorf("the root is %s, at %s", cause.Rule, cause.Severity)
	}
}

func TestDroppedFindingsLeaveNoLinks(t *testing.T) {
	report := analyzeTroubles(t.Context(), analyzer.Options{Keep: func(f *analyzer.Finding) bool { return f.Rule == "effect" }}, linked...)
	if len(report.Findings) != 1 || len(report.Findings[0].Causes) != 0 {
		t.Errorf("got %d findings, the first with %d causes", len(report.Findings), len(report.Findings[0].Causes))
	}
}

func TestAPanicInOneRuleIsReportedAndLosesNoOther(t *testing.T) {
	report := analyzeTroubles(t.Context(), analyzer.Options{}, linked...)
	if len(report.Findings) != 2 || len(report.Problems) != 1 || !strings.Contains(report.Problems[0].Message, "rule broken failed") {
		t.Errorf("got %d findings, and the problems %v", len(report.Findings), report.Problems)
	}
}

func TestLengthString(t *testing.T) {
	for want, length := range map[string]analyzer.Length{
		"0.7s": {Value: 700 * time.Millisecond}, "10s": {Value: 9970 * time.Millisecond}, "≥276s": {Value: 276 * time.Second, Bound: timeline.AtLeast},
		"≤12m05s": {Value: 725 * time.Second, Bound: timeline.AtMost}, "1h08m": {Value: 68 * time.Minute}, "15d00h": {Value: 360 * time.Hour},
	} {
		if got := length.String(); got != want {
			t.Errorf("%v: got %s, want %s", length.Value, got, want)
		}
	}
}

func TestAPanicInAQuestionIsToldOnceAndIsAShortfall(t *testing.T) {
	rule := analyzer.Rule{ID: "asks", Run: func(p *analyzer.Pass) {
		for _, pod := range p.Timeline.Objects {
			p.Report(analyzer.Finding{Object: pod, Severity: analyzer.Error})
		}
	}}
	rule.Questions = []analyzer.Question{{Ask: func(*timeline.Timeline, *analyzer.Finding) *analyzer.Flaw { panic("out of range") }}}
	pods := []*timeline.Snapshot{{Object: timeline.PodRef("shop", "a")}, {Object: timeline.PodRef("shop", "b")}}
	report := analyzer.Analyze(t.Context(), timeline.Correlate(timeline.Evidence{Snapshots: pods}), []analyzer.Rule{rule}, analyzer.Options{})
	if len(report.Problems) != 1 || report.Shortfall != analyzer.RuleFailed {
		t.Errorf("got the problems %v, and the shortfall %q", report.Problems, report.Shortfall)
	}
}

func TestLikeFindingsKeepTheirIDsAsMoreFollow(t *testing.T) {
	idsOf := func(count int) (ids []string) {
		for _, finding := range analyzeTroubles(t.Context(), analyzer.Options{}, slices.Repeat([]trouble{{rule: "effect", pod: "a"}}, count)...).Findings {
			ids = append(ids, finding.ID)
		}
		return ids
	}
	few, many := idsOf(3), idsOf(500)
	if !slices.Equal(few, many[:3]) || len(slices.Compact(slices.Sorted(slices.Values(many)))) != 500 {
		t.Errorf("got %v, and then %v", few, many)
	}
}
