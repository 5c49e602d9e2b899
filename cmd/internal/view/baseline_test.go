package view

import "testing"

func TestMarkKnown(t *testing.T) {
	const rule, workload = "crash-loop", "deployment/shop/api"
	for name, test := range map[string]struct {
		baseline []SavedFinding
		known    bool
	}{
		"the same":           {[]SavedFinding{{rule, "warning", workload}, {rule, "info", workload}}, true},
		"worse before":       {[]SavedFinding{{rule, "error", workload}}, true},
		"routine before":     {[]SavedFinding{{rule, "info", workload}}, false},
		"another workload":   {[]SavedFinding{{rule, "warning", "deployment/shop/db"}}, false},
		"another rule":       {[]SavedFinding{{"oom-killed", "warning", workload}}, false},
		"a run with nothing": {nil, false},
	} {
		a := &Analysis{
			Findings: []Finding{{ID: "lead", Rule: rule, Severity: "warning", Workload: workload},
				{ID: "routine", Severity: "info"}, {ID: "new", Severity: "warning"}},
			Incidents: []Incident{{Lead: "lead", Findings: []string{"lead", "routine"}}, {Lead: "lead", Findings: []string{"lead", "new"}}},
		}
		a.MarkKnown(&Saved{Findings: test.baseline})
		if a.Findings[0].Known != test.known || a.Incidents[0].Known != test.known || a.Findings[1].Known || a.Incidents[1].Known {
			t.Errorf("%s: %+v, %+v", name, a.Findings, a.Incidents)
		}
	}
}
