package analyzer

import (
	"cmp"
	"slices"
)

// compareFlaws puts first the flaw that is surer, and then the one that says more.
func compareFlaws(a, b *Flaw) int {
	return cmp.Or(cmp.Compare(b.rank(), a.rank()), cmp.Compare(b.Basis, a.Basis))
}

// rank keeps a bare quotation, however surely it was said, behind a likely explanation.
func (f *Flaw) rank() int {
	switch {
	case f.Basis <= Quoted:
		return 0
	case f.Certainty == Likely:
		return 1
	}
	return 2
}

// outweighs reports whether the flaw is to be named in place of one whose finding accounts for more of the trouble.
func (f *Flaw) outweighs(first *Flaw) bool {
	return first.Basis <= Quoted && f.Basis > first.Basis || f.Lasting && !first.Lasting
}

// flawOf asks the questions of a finding, once, and returns the best flaw that they or its rule found.
func (a *analysis) flawOf(finding *Finding) *Flaw {
	if finding.asked {
		return finding.Flaw
	}
	finding.asked = true
	questions := slices.DeleteFunc(slices.Clone(a.rules[finding.Rule].Questions), func(q Question) bool {
		return len(q.Rules) > 0 && !slices.Contains(q.Rules, finding.Rule)
	})
	for _, question := range questions {
		if question.Ask == nil {
			continue
		}
		a.guard(finding.Rule, func() {
			flaw := question.Ask(a.Timeline, finding)
			if flaw != nil && (finding.Flaw == nil || compareFlaws(flaw, finding.Flaw) < 0) {
				finding.Flaw = flaw
			}
		})
	}
	for _, question := range questions {
		if question.Amend != nil {
			a.guard(finding.Rule, func() { finding.Flaw = question.Amend(a.Timeline, finding, finding.Flaw) })
		}
	}
	return finding.Flaw
}

// promoteLasting makes a warning of what is young, but cannot mend by itself.
func (a *analysis) promoteLasting() {
	for _, finding := range a.Findings {
		if finding.Severity == Info && finding.Ongoing {
			if flaw := a.flawOf(finding); flaw != nil && flaw.Lasting {
				finding.Severity = Warning
			}
		}
	}
}

// causeOf returns the flaw at the end of a lead's chain of causes, or nil.
func (a *analysis) causeOf(lead *Finding) *Flaw {
	return a.deepestFlaw(lead, map[*Finding]*Flaw{})
}

func (a *analysis) deepestFlaw(finding *Finding, known map[*Finding]*Flaw) *Flaw {
	if flaw, seen := known[finding]; seen {
		return flaw
	}
	own := a.flawOf(finding)
	known[finding] = own
	// Specs that cannot work would fail whatever else went wrong.
	if own != nil && own.Basis == Misfit && own.Certainty == Proven {
		return own
	}
	const few = 5 // the causes are in order of how much they explain
	var deepest *Flaw
	causes := liveCauses(finding, own)
	for _, cause := range causes[:min(len(causes), few)] {
		flaw := a.deepestFlaw(cause, known)
		if flaw == nil && (cause.Object != finding.Object || !a.rules[cause.Rule].Restates) {
			flaw = symptomOf(cause)
		}
		if flaw != nil && (deepest == nil || flaw.outweighs(deepest)) {
			deepest = flaw
		}
	}
	if deepest == nil || deepest.Basis == Symptom && own != nil && own.Basis > Reported {
		deepest = own
	}
	known[finding] = deepest
	return deepest
}

// liveCauses leaves out what has recovered, where the finding still holds and something else accounts for that.
func liveCauses(finding *Finding, own *Flaw) []*Finding {
	if !finding.Ongoing {
		return finding.Causes
	}
	live := slices.DeleteFunc(slices.Clone(finding.Causes), func(cause *Finding) bool {
		return !cause.Ongoing && cause.Object != finding.Object
	})
	if len(live) == 0 && (own == nil || own.Basis < Changed) {
		return finding.Causes
	}
	return live
}

// symptomOf names a finding as the cause of another, where nothing shows why it came about.
func symptomOf(finding *Finding) *Flaw {
	summary := finding.Summary + ". The input does not decide why."
	return &Flaw{Object: finding.Object.Ref, Summary: summary, Basis: Symptom, Evidence: finding.Evidence, symptom: finding}
}

// sameFlaw is equal for the flaws that make one incident.
type sameFlaw struct{ object, kind string }

// joinByCause joins the groups of families that have one cause.
func joinByCause(groups [][]family) [][]family {
	var joined [][]family
	place := map[sameFlaw]int{}
	for _, group := range groups {
		cause := group[0].cause
		if cause == nil || cause.Kind == "" {
			joined = append(joined, group)
			continue
		}
		key := sameFlaw{cause.Object.String(), cause.Kind}
		if i, found := place[key]; found {
			joined[i] = append(joined[i], group...)
			continue
		}
		place[key] = len(joined)
		joined = append(joined, group)
	}
	return joined
}
