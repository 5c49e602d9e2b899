package analyzer

import (
	"cmp"
	"slices"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

// clockSlack allows for sources that give whole seconds.
const clockSlack = 2 * time.Second

// linkCauses links two findings where the effect's rule names a relation between their objects, and their times fit.
func (a *analysis) linkCauses() {
	byObject := map[*timeline.Object][]*Finding{}
	found := map[string]bool{}
	for _, finding := range a.Findings {
		byObject[finding.Object] = append(byObject[finding.Object], finding)
		found[finding.Rule] = true
	}
	for _, effect := range a.Findings {
		rule := a.rules[effect.Rule]
		for _, way := range rule.Causes {
			if slices.ContainsFunc(way.Rules, func(id string) bool { return found[id] }) {
				a.guard(rule.ID, func() { a.linkBy(way, effect, byObject) })
			}
		}
		slices.SortStableFunc(effect.Causes, func(x, y *Finding) int { return cmp.Compare(shared(effect, y), shared(effect, x)) })
		if len(rule.Accompanies) > 0 {
			accompany(effect, rule.Accompanies, byObject[effect.Object])
		}
	}
}

func (a *analysis) linkBy(way Cause, effect *Finding, byObject map[*timeline.Object][]*Finding) {
	for _, suspect := range way.Suspects(a.Timeline, effect) {
		for _, cause := range byObject[suspect] {
			if !slices.Contains(way.Rules, cause.Rule) || slices.Contains(effect.Causes, cause) {
				continue
			}
			fits := way.Fits == nil && effect.Overlaps(cause, clockSlack) || way.Fits != nil && way.Fits(effect, cause)
			if fits && !stemsFrom(cause, effect, map[*Finding]bool{}) {
				effect.Causes, cause.effects = append(effect.Causes, cause), append(cause.effects, effect)
			}
		}
	}
}

// stemsFrom reports whether following causes from the finding reaches origin, so that a link back would close a ring.
func stemsFrom(finding, origin *Finding, seen map[*Finding]bool) bool {
	if finding == origin {
		return true
	}
	if seen[finding] {
		return false
	}
	seen[finding] = true
	return slices.ContainsFunc(finding.Causes, func(cause *Finding) bool { return stemsFrom(cause, origin, seen) })
}

// shared returns how much of the effect's time the cause covers.
func shared(effect, cause *Finding) time.Duration {
	start := slices.MaxFunc([]time.Time{effect.Start, cause.Start}, time.Time.Compare)
	end := slices.MinFunc([]time.Time{effect.End, cause.End}, time.Time.Compare)
	return max(end.Sub(start), 0)
}

// accompany sets the finding beside one of the first of the rules that has a finding at the time.
func accompany(finding *Finding, rules []string, onObject []*Finding) {
	for _, rule := range rules {
		for _, host := range onObject {
			if host.Rule == rule && host.Overlaps(finding, clockSlack) {
				host.asides = append(host.asides, finding)
				return
			}
		}
	}
}
