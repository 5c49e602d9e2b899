package analyzer

import (
	"cmp"
	"slices"
	"time"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// clockSlack allows for sources that give whole seconds.
const clockSlack = 2 * time.Second

// linker holds the indexes that keep linking linear.
type linker struct {
	timeline *timeline.Timeline
	byObject map[*timeline.Object][]*Finding
	crowds   map[crowdKey]*crowd
	linked   map[*Finding]*Finding // from a cause to the effect that it was last linked to
	links    int
}

type crowdKey struct {
	way *Cause
	of  *timeline.Object
}

// linkCauses links two findings where the effect's rule names a relation between their objects, and their times fit.
func (a *analysis) linkCauses() {
	l := linker{a.Timeline, map[*timeline.Object][]*Finding{}, map[crowdKey]*crowd{}, map[*Finding]*Finding{}, 0}
	found := map[string]bool{}
	for _, finding := range a.Findings {
		l.byObject[finding.Object] = append(l.byObject[finding.Object], finding)
		found[finding.Rule] = true
	}
	for _, effect := range a.Findings {
		rule := a.rules[effect.Rule]
		for i, way := range rule.Causes {
			if slices.ContainsFunc(way.Rules, func(id string) bool { return found[id] }) {
				a.guard(rule.ID, func() { l.linkBy(&rule.Causes[i], effect) })
			}
		}
		sortCauses(effect)
		if host := effect.Beside; host != nil {
			host.asides = append(host.asides, effect)
		}
		if len(rule.Accompanies) > 0 {
			accompany(effect, rule.Accompanies, l.byObject[effect.Object])
		}
	}
}

// nearby is how far apart a cause and its effect may be. It is well above the longest back-off of a kubelet or a controller.
const nearby = 20 * time.Minute

// Where thousands of pods fail at once, each explains each. So once a report has manyLinks, an effect takes only
// fewLinks more by each relation, which keeps it linear.
const (
	manyLinks = 1_000_000
	fewLinks  = 100
)

func (l *linker) linkBy(way *Cause, effect *Finding) {
	start, end := time.Time{}, forever
	if !effect.Start.IsZero() && !way.AnyTime {
		reach := nearby
		if way.Fits == nil || way.Until != nil {
			reach = clockSlack
		}
		start, end = effect.Start.Add(-reach), endOf(effect).Add(reach)
	}
	links := 0
	hasEnough := func(more int) bool { return l.links >= manyLinks && links+more >= fewLinks }
	for _, suspect := range way.Suspects(l.timeline, effect) {
		if hasEnough(0) {
			return
		}
		if !way.OtherPods && len(l.byObject[suspect]) == 0 {
			continue
		}
		var fitting []member
		for cause := range l.crowdOf(way, suspect).during(start, end) {
			if hasEnough(len(fitting)) {
				break
			}
			if way.explains(effect, cause.Finding) {
				fitting = append(fitting, cause)
			}
		}
		slices.SortFunc(fitting, func(x, y member) int { return x.rank - y.rank })
		for _, cause := range fitting {
			if l.linked[cause.Finding] != effect && !closesRing(effect, cause.Finding) {
				l.linked[cause.Finding] = effect
				effect.Causes, cause.effects = append(effect.Causes, cause.Finding), append(cause.effects, effect)
				links, l.links = links+1, l.links+1
			}
		}
	}
}

func (way *Cause) explains(effect, cause *Finding) bool {
	switch {
	case way.OtherPods && cause.Object == effect.Object:
		return false
	case way.Fits == nil:
		return effect.Overlaps(cause, clockSlack)
	}
	return way.Fits(effect, cause)
}

func (l *linker) crowdOf(way *Cause, suspect *timeline.Object) *crowd {
	key := crowdKey{way, suspect}
	if l.crowds[key] == nil {
		members := []*timeline.Object{suspect}
		if way.OtherPods {
			members = suspect.Pods()
		}
		l.crowds[key] = newCrowd(members, way, l.byObject)
	}
	return l.crowds[key]
}

// closesRing spares the search where nothing stems from the effect yet, which is nearly always.
func closesRing(effect, cause *Finding) bool {
	return cause == effect || len(effect.effects) > 0 && stemsFrom(cause, effect, map[*Finding]bool{})
}

// stemsFrom reports whether following causes from the finding reaches origin.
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

// sortCauses puts first those that cover most of the effect's time.
func sortCauses(effect *Finding) {
	type weighed struct {
		cause  *Finding
		shared time.Duration
	}
	causes := make([]weighed, len(effect.Causes))
	for i, cause := range effect.Causes {
		causes[i] = weighed{cause, shared(effect, cause)}
	}
	parallel.SortStable(causes, func(x, y weighed) int { return cmp.Compare(y.shared, x.shared) })
	for i := range causes {
		effect.Causes[i] = causes[i].cause
	}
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
