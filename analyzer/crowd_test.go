package analyzer_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/aftwake/aftwake/analyzer"
)

func TestCausesInACrowd(t *testing.T) {
	const pods = 1000
	// Each outage lasts a second, and the next begins ten seconds on.
	var crowd []trouble
	for i := range pods {
		crowd = append(crowd, trouble{rule: "outage", pod: fmt.Sprint("p", i), node: "n", start: 10 + 10*i, end: 11 + 10*i})
	}
	long := trouble{rule: "outage", pod: "long", node: "n", end: 10 * pods}
	shorter := trouble{rule: "outage", pod: "shorter", node: "n", start: 5, end: 5020}
	for name, test := range map[string]struct {
		effect trouble
		others []trouble
		count  int
		among  string
	}{
		"the one at the time":      {effect: trouble{pod: "victim", start: 5010, end: 5011}, count: 1, among: "p500"},
		"one that began long ago":  {effect: trouble{pod: "victim", start: 5015, end: 5016}, others: []trouble{long}, count: 1, among: "long"},
		"not the effect's own pod": {effect: trouble{pod: "p500", start: 5010, end: 5021}, count: 1, among: "p501"},
		"two that began long ago":  {effect: trouble{pod: "victim", start: 5015, end: 5016}, others: []trouble{long, shorter}, count: 2, among: "shorter"},
		"all that fit":             {effect: trouble{pod: "victim", end: 20 * pods}, count: pods, among: "p999"},
	} {
		t.Run(name, func(t *testing.T) {
			test.effect.rule, test.effect.node = "effect", "n"
			report := analyzeTroubles(t.Context(), analyzer.Options{}, slices.Concat(crowd, test.others, []trouble{test.effect})...)
			var causes []string
			for _, finding := range report.Findings {
				for _, cause := range finding.Causes {
					causes = append(causes, cause.Object.Ref.Name)
				}
			}
			if len(causes) != test.count || !slices.Contains(causes, test.among) {
				t.Errorf("got the causes %v, want %d with %s", causes, test.count, test.among)
			}
		})
	}
}
