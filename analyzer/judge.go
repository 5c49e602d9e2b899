package analyzer

import "slices"

// judge settles severities, and drops the findings that the user does not want.
func (a *analysis) judge(options Options) {
	var promote func(*Finding)
	promote = func(effect *Finding) {
		for _, cause := range effect.Causes {
			if _, set := options.Severities[cause.Rule]; cause.Severity == Info && !set {
				cause.Severity = Warning
				promote(cause)
			}
		}
	}
	for _, finding := range a.Findings {
		if severity, ok := options.Severities[finding.Rule]; ok {
			finding.Severity = severity
		}
		if finding.Severity > Info && options.silenceOf(finding) < 0 {
			promote(finding)
		}
	}
	dropped := map[*Finding]bool{}
	silenced := make([]Silenced, len(options.Silences))
	for _, finding := range a.Findings {
		dropped[finding] = options.Keep != nil && !options.Keep(finding)
		if i := options.silenceOf(finding); i >= 0 && !dropped[finding] {
			dropped[finding], silenced[i] = true, Silenced{options.Silences[i].Reason, append(silenced[i].Findings, finding)}
		}
	}
	a.Silenced = slices.DeleteFunc(silenced, func(s Silenced) bool { return len(s.Findings) == 0 })
	isDropped := func(finding *Finding) bool { return dropped[finding] }
	a.Findings = slices.DeleteFunc(a.Findings, isDropped)
	for _, finding := range a.Findings {
		finding.Causes = slices.DeleteFunc(finding.Causes, isDropped)
		finding.effects = slices.DeleteFunc(finding.effects, isDropped)
		finding.asides = slices.DeleteFunc(finding.asides, isDropped)
	}
}

// silenceOf returns the index of the first silence that covers the finding, or -1.
func (o Options) silenceOf(finding *Finding) int {
	return slices.IndexFunc(o.Silences, func(silence Silence) bool { return silence.Covers(finding) })
}
