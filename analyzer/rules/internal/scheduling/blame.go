package scheduling

import (
	"cmp"
	"slices"

	"github.com/aftwake/aftwake/timeline"
)

// blame is the filter that keeps a pod from the nodes which would otherwise take it. It holds what is said of
// those nodes, so that the words for each pod need not go through them again.
type blame struct {
	obstacle // as the first of the nodes has it
	first    trial
	nodes    []*timeline.Object // those that it rules out
	names    string             // of those, in words
	allowed  int                // how many were meant for the pod, before this filter
	chosen   bool               // the pod's selector, affinity or volume leaves out other nodes
	reasons  []filter           // that the scheduler would give for the nodes
	others   string             // a sentence on what else keeps it from the allowed nodes, if anything does

	// Of these, it has the one that belongs to its filter.
	shortage  shortage
	labelling labelling
	spreading spreading
}

func (n neighbourhood) newBlame(found obstacle, nodes, allowed []trial, chosen bool) *blame {
	b := &blame{obstacle: found, first: nodes[0], names: nodesInWords(nodes), allowed: len(allowed), chosen: chosen}
	for _, t := range nodes {
		b.nodes = append(b.nodes, t.object)
		if !slices.Contains(b.reasons, t.obstacles[0].filter) {
			b.reasons = append(b.reasons, t.obstacles[0].filter)
		}
	}
	b.others = othersInWords(keep(allowed, func(t trial) bool { return !t.has(found) }))
	switch found.filter {
	case resources:
		b.shortage = shortageOf(nodes, allowed)
	case selector:
		b.labelling = labellingFor(n.selector, nodes)
	case nodeAffinity:
		b.labelling = labellingOf(keysOf(n.affinity), nodes)
	case volumeAffinity:
		b.labelling = labellingOf(keysOf(n.volumes[found.term].nodes), nodes)
	case topologySpread:
		b.spreading = spreadingOf(n.countByDomain(n.spread[found.term]))
	default:
	}
	return b
}

// wishes are the filters by which a pod says where it belongs. The nodes that they leave out are left out by design.
var wishes = []filter{selector, nodeAffinity, volumeAffinity}

func keep(trials []trial, wanted func(trial) bool) []trial {
	return slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return !wanted(t) })
}

// findBlame returns nil if a node passes every filter that the input lets it run.
func (n neighbourhood) findBlame(trials []trial, homes map[string]bool) *blame {
	if len(trials) == 0 || slices.ContainsFunc(trials, func(t trial) bool { return len(t.obstacles) == 0 }) {
		return nil
	}
	allowed := trials
	for _, wish := range wishes {
		passing := keep(allowed, func(t trial) bool { return !t.fails(wish) })
		if len(passing) == 0 {
			found, _ := allowed[0].obstacle(wish)
			return n.newBlame(found, allowed, allowed, len(allowed) < len(trials))
		}
		allowed = passing
	}
	chosen := len(allowed) < len(trials)
	if open := keep(allowed, func(t trial) bool { return !t.isReserved() }); len(open) > 0 {
		allowed = open
	}
	nearest := slices.MinFunc(allowed, func(a, b trial) int {
		x, y := a.standing(homes), b.standing(homes)
		return cmp.Or(cmp.Compare(max(x, inUse), max(y, inUse)), cmp.Compare(a.distance(), b.distance()), cmp.Compare(x, y))
	})
	found := nearest.mainObstacle()
	return n.newBlame(found, keep(allowed, func(t trial) bool { return t.has(found) }), allowed, chosen)
}

// standing says how far a node was meant to take the pod now.
type standing int

// The standings, the most suspect first.
const (
	withdrawn standing = iota // it is cordoned, ailing, or tainted though the workload has run there
	inUse
	draining // the pod was meant to find another
	setAside // a taint keeps it for others
)

// standing takes the names of the nodes on which the pod's workload has run.
func (t trial) standing(homes map[string]bool) standing {
	barred, isTainted := t.obstacle(taint)
	switch {
	case isTainted && !isAilment(barred.taint) && !homes[t.Name]:
		return setAside
	case t.fails(cordon) && t.isDraining():
		return draining
	case isTainted || t.fails(cordon):
		return withdrawn
	}
	return inUse
}

// distance counts the things that would have to change for the node to fit. Those of an ailing node have one root.
func (t trial) distance() int {
	if barred, _ := t.obstacle(taint); isAilment(barred.taint) && t.fails(cordon) {
		return len(t.obstacles) - 1
	}
	return len(t.obstacles)
}

// mainObstacle prefers an ailment to the cordon that may have followed from it.
func (t trial) mainObstacle() obstacle {
	if barred, _ := t.obstacle(taint); isAilment(barred.taint) {
		return barred
	}
	return t.obstacles[0]
}

func (t trial) has(like obstacle) bool {
	return slices.ContainsFunc(t.obstacles, func(o obstacle) bool {
		return o.filter == like.filter && o.taint.Key == like.taint.Key && o.term == like.term && o.theirs == like.theirs &&
			(!o.theirs || o.pod.Workload() == like.pod.Workload())
	})
}

// borneOutBy reports whether the scheduler gave the reasons that it would give for the blamed nodes.
func (b *blame) borneOutBy(said verdict) bool {
	return slices.ContainsFunc(b.reasons, said.names)
}
