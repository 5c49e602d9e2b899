package analyzer

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/parallel"
)

const (
	// victimsToLead is how many objects an outage must have hit to be told as the incident itself.
	victimsToLead = 3
	// likeWindow is how far apart two findings with the same error may lie and still be one incident.
	likeWindow = 5 * time.Minute
)

// family is findings that links join, with the one that the user felt.
type family struct {
	lead    *Finding
	members []*Finding
	cause   *Flaw
}

// formIncidents joins findings by their links, then joins families whose leads are alike.
// Likeness joins only leads, or one common cause would draw a whole cluster into one incident.
func (a *analysis) formIncidents() {
	var harmful []family
	routine := map[string][]*Finding{}
	for _, family := range a.families() {
		if family.lead.Severity > Info {
			harmful = append(harmful, family)
			continue
		}
		for _, finding := range family.members {
			routine[finding.Rule] = append(routine[finding.Rule], finding)
		}
	}
	// No link leaves a family, so each can be worked on by itself.
	churn, harmful := a.splitChurn(parallel.Map(harmful, func(f family) family {
		f.cause = a.causeOf(f.lead)
		return f
	}))
	type weighed struct {
		*Incident
		harm float64
	}
	incidents := parallel.Map(joinByCause(groupAlike(harmful, func(f family) *Finding { return f.lead })), func(alike []family) weighed {
		incident := a.incident(alike)
		incident.addCaveat()
		return weighed{incident, a.harm(incident)}
	})
	parallel.SortStable(incidents, func(x, y weighed) int {
		return cmp.Or(cmp.Compare(y.urgency(), x.urgency()), cmp.Compare(y.Severity, x.Severity), cmp.Compare(y.harm, x.harm))
	})
	for _, incident := range incidents {
		a.Incidents = append(a.Incidents, incident.Incident)
	}
	if len(churn) > 0 {
		a.Incidents = append(a.Incidents, a.churnIncident(churn))
	}
	a.Routine = a.tallies(routine)
}

// listVictims adds to the related objects of each outage those that it hit: the clients whose calls failed, and for a
// lease its holder too.
func (a *analysis) listVictims() {
	for _, outage := range a.Findings {
		if !a.rules[outage.Rule].Absorbs {
			continue
		}
		related := slices.Clone(outage.Related)
		for _, effect := range outage.effects {
			if object := effect.Object; object.Ref.Name != "" && object != outage.Object {
				related = append(related, object)
			}
			if effect.Object.Ref.Kind == timeline.KindLease {
				related = append(related, effect.Related...)
			}
		}
		for _, span := range outage.Spans {
			for _, call := range span.Entries {
				if client := a.Timeline.ObjectOf(call); client != nil && client.Ref.Name != "" && client != outage.Object {
					related = append(related, client)
				}
			}
		}
		outage.Related = distinct(related, func(object *timeline.Object) *timeline.Object { return object })
	}
}

func (a *analysis) tallies(byRule map[string][]*Finding) []Tally {
	var tallies []Tally
	for _, rule := range slices.Sorted(maps.Keys(byRule)) {
		tallies = append(tallies, Tally{rule, len(byRule[rule]), a.count(byRule[rule])})
	}
	slices.SortStableFunc(tallies, func(x, y Tally) int { return cmp.Compare(y.Count, x.Count) })
	return tallies
}

func (a *analysis) families() []family {
	hosts := map[*Finding][]*Finding{}
	for _, finding := range a.Findings {
		for _, aside := range finding.asides {
			hosts[aside] = append(hosts[aside], finding)
		}
	}
	var families []family
	seen := make(map[*Finding]bool, len(a.Findings))
	for _, first := range a.Findings {
		if seen[first] {
			continue
		}
		seen[first] = true
		members := []*Finding{first}
		for i := 0; i < len(members); i++ {
			for _, linked := range [][]*Finding{members[i].Causes, members[i].effects, members[i].asides, hosts[members[i]]} {
				for _, next := range linked {
					if !seen[next] {
						seen[next] = true
						members = append(members, next)
					}
				}
			}
		}
		families = append(families, family{lead: a.lead(members), members: members})
	}
	return families
}

// lead returns the worst finding that led to nothing as bad, or an outage with several victims.
func (a *analysis) lead(members []*Finding) *Finding {
	candidates := slices.DeleteFunc(slices.Clone(members), func(finding *Finding) bool {
		if a.rules[finding.Rule].Absorbs && len(finding.effects) >= victimsToLead {
			return false
		}
		return slices.ContainsFunc(finding.effects, func(effect *Finding) bool {
			// A lesser trouble of the same object, such as the kill that follows a failed probe, is not what was felt.
			isLesser := effect.Object == finding.Object && a.rules[effect.Rule].Harm < a.rules[finding.Rule].Harm
			return effect.Severity > finding.Severity || effect.Severity == finding.Severity && !isLesser
		})
	})
	return slices.MinFunc(candidates, a.worstFirst)
}

func (a *analysis) worstFirst(x, y *Finding) int {
	return cmp.Or(cmp.Compare(y.Severity, x.Severity), cmp.Compare(a.rules[y.Rule].Harm, a.rules[x.Rule].Harm),
		cmp.Compare(y.value(), x.value()), compareFindings(x, y))
}

func (f *Finding) value() time.Duration {
	if f.Length == nil {
		return 0
	}
	return f.Length.Value
}

func (a *analysis) incident(families []family) *Incident {
	incident := &Incident{}
	var leads []*Finding
	for _, family := range families {
		leads = append(leads, family.lead)
		incident.Findings = append(incident.Findings, family.members...)
	}
	slices.SortFunc(incident.Findings, compareFindings)
	for _, finding := range incident.Findings {
		incident.Severity = max(incident.Severity, finding.Severity)
		incident.Ongoing = incident.Ongoing || finding.Ongoing && finding.Severity > Info
		if finding.End.After(incident.End) {
			incident.End = finding.End
		}
	}
	first := a.chain(leads)
	a.putExplainedFirst(first.Findings)
	incident.Chain, incident.Lead = first, first.Findings[0]
	victims := map[string][]*Finding{}
	first.gatherEffects(victims)
	incident.Victims = a.tallies(victims)
	if incident.Cause = a.causeOf(incident.Lead); incident.Cause == nil {
		incident.Undecided = cmp.Or(incident.Lead.Undecided, a.rules[incident.Lead.Rule].Undecided)
	}
	incident.Start = slices.MinFunc(leads, compareFindings).Start
	a.tell(incident)
	incident.Collect = a.toCollect(incident)
	return incident
}

// putExplainedFirst lets the pod whose cause is known speak for the others of its workload, as when only one log was saved.
func (a *analysis) putExplainedFirst(leads []*Finding) {
	worst := leads[0]
	i := slices.IndexFunc(leads, func(lead *Finding) bool {
		return lead.Severity == worst.Severity && lead.Ongoing == worst.Ongoing &&
			peerName(lead.Object) == peerName(worst.Object) && (lead == worst || lead.Object != worst.Object) && a.causeOf(lead) != nil
	})
	if i > 0 {
		leads[0], leads[i] = leads[i], worst
	}
}

// addCaveat adds the cause's caveat to the advice that people will be given.
func (incident *Incident) addCaveat() {
	if cause := incident.Cause; cause != nil && cause.Caveat != "" {
		advised := *cause
		advised.Advice = strings.TrimSpace(cmp.Or(cause.Advice, incident.Lead.Advice) + " " + cause.Caveat)
		incident.Cause = &advised
	}
}

// urgency puts first what is still broken and has a flaw that will keep it so, then all else that still goes on.
// What has always been so is not what broke, and ranks with what is over.
func (incident *Incident) urgency() int {
	switch {
	case !incident.Ongoing || incident.Lead.Background:
		return 0
	case incident.Severity < Error && (incident.Cause == nil || !incident.Cause.Lasting):
		return 1
	}
	return 2
}

// harm weighs how bad the lead is by how much was hit, for how long, and whether it is still broken.
func (a *analysis) harm(incident *Incident) float64 {
	lead := incident.Lead
	harm := float64(max(a.rules[lead.Rule].Harm, 1)) * (1 + math.Log10(float64(countObjects(incident.Findings)))) *
		(1 + math.Log10(1+min(lead.value(), time.Hour).Minutes())/2)
	if lead.Ongoing && !lead.Background {
		harm *= 3
	}
	if incident.Cause != nil && incident.Cause.Basis >= Changed {
		harm *= 2 // it can be acted on, and may be behind what is not explained
	}
	return harm
}

func countObjects(findings []*Finding) int {
	objects := map[string]bool{}
	for _, finding := range findings {
		objects[finding.Object.Ref.String()] = true
	}
	return len(objects)
}

// count names some findings of one rule.
func (a *analysis) count(findings []*Finding) string {
	rule, n := findings[0].Rule, len(findings)
	noun := a.rules[rule].Noun
	if noun.CountsObjects {
		n = countObjects(findings)
	}
	if n == 1 {
		return "1 " + cmp.Or(noun.One, rule+" finding")
	}
	return fmt.Sprintf("%d %s", n, cmp.Or(noun.Many, rule+" findings"))
}
