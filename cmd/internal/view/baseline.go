package view

import "slices"

// MarkKnown marks what an earlier run also had: the same rule on the same workload, and no less severe.
// A finding that was routine then and does harm now is the very regression that a baseline is to catch.
func (a *Analysis) MarkKnown(baseline *Saved) {
	type kind struct{ rule, workload string }
	worst := map[kind]string{}
	for _, finding := range baseline.Findings {
		if key := (kind{finding.Rule, finding.Workload}); CompareSeverity(finding.Severity, worst[key]) >= 0 {
			worst[key] = finding.Severity
		}
	}
	for i, finding := range a.Findings {
		severity, had := worst[kind{finding.Rule, finding.Workload}]
		a.Findings[i].Known = had && CompareSeverity(finding.Severity, severity) <= 0
	}
	byID := a.ByID()
	for i, incident := range a.Incidents {
		a.Incidents[i].Known = byID[incident.Lead].Known &&
			!slices.ContainsFunc(incident.Findings, func(id string) bool { return byID[id].Counts("warning") })
	}
}

// Counts reports whether the finding is at least that severe, and not in the baseline.
func (f *Finding) Counts(severity string) bool {
	return !f.Known && CompareSeverity(f.Severity, severity) >= 0
}
