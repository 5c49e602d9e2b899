package scheduling

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/aftwake/aftwake/timeline"
)

// ban is a term of anti-affinity that some running pods of one namespace share.
type ban struct {
	selects func(*timeline.Object) bool
	filter  hostFilter
}

// bansOn returns the numbers of the bans that select the pod. It looks only if the scheduler names other pods'
// anti-affinity, as that decodes them all.
func (n neighbourhood) bansOn(said verdict) (numbers []int) {
	if said.entry == nil || !n.t.Match("trait.shunned-by-others", said.entry.Field("message")).Known() {
		return nil
	}
	for i, ban := range n.bans() {
		if ban.selects(n.pod) {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

func (n neighbourhood) bans() []ban {
	type key struct{}
	return timeline.Remember(n.t, key{}, n.findBans)
}

func (n neighbourhood) findBans() (bans []ban) {
	type likeness struct {
		namespace, term string
		place           int
	}
	closed := map[likeness]domains{}
	for _, h := range n.hosts {
		for _, holder := range h.pods {
			for i, term := range decoded[[]corev1.PodAffinityTerm](glanceAt(holder, "spec.affinity")(antiAffinityPath)) {
				domain, has := h.Labels[term.TopologyKey]
				if !has {
					continue
				}
				key := likeness{holder.Ref.Namespace, term.String(), i}
				if closed[key] == nil {
					closed[key] = domains{}
					inTheWay := obstacle{filter: podAntiAffinity, term: i, theirs: true}
					bans = append(bans, ban{n.matcher(holder, term), avoiding(term.TopologyKey, closed[key], inTheWay)})
				}
				closed[key][domain] = cmp.Or(closed[key][domain], holder)
			}
		}
	}
	return bans
}
