package scheduling

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// nodeSet is the nodes as they were collected.
type nodeSet struct {
	all    []*host
	byName map[string]int // indexes into all
	// typical are enough for a pod whose affinity rules them out: the filters before that read only cordons and taints.
	typical []int
}

func newNodeSet(all []*host) *nodeSet {
	set, alike := &nodeSet{all: all, byName: map[string]int{}}, map[string]int{}
	for i, h := range all {
		set.byName[h.Name] = i
		barriers := fmt.Sprint(h.Spec.Unschedulable, h.Spec.Taints)
		isCounted := h.closed || slices.ContainsFunc(h.Spec.Taints, func(t corev1.Taint) bool { return slices.Contains(controlPlaneRoles, t.Key) })
		// Two of a kind, since one may be the pod's own. No affinity rules out a node whose labels are unknown.
		if !h.labelled || isCounted || alike[barriers] < 2 {
			set.typical = append(set.typical, i)
		}
		if h.labelled {
			alike[barriers]++
		}
	}
	return set
}

// worthTrying leaves out the nodes that would add nothing, for a pod that names its node as a DaemonSet's does.
func (s *nodeSet) worthTrying(d *demands) []*host {
	own, isNamed := s.byName[onlyNodeOf(d.affinity)]
	if !isNamed || d.unselected(s.all[own]) != nil || d.outOfReach(s.all[own]) != nil {
		return s.all
	}
	places := append(slices.Clone(s.typical), own)
	slices.Sort(places)
	var hosts []*host
	for _, place := range slices.Compact(places) {
		hosts = append(hosts, s.all[place])
	}
	return hosts
}

// onlyNodeOf returns the name that every term requires, or "".
func onlyNodeOf(affinity *corev1.NodeSelector) (name string) {
	if affinity == nil {
		return ""
	}
	for _, term := range affinity.NodeSelectorTerms {
		i := slices.IndexFunc(term.MatchFields, func(r corev1.NodeSelectorRequirement) bool {
			return r.Key == metav1.ObjectNameField && r.Operator == corev1.NodeSelectorOpIn && len(r.Values) == 1
		})
		if i < 0 || name != "" && name != term.MatchFields[i].Values[0] {
			return ""
		}
		name = term.MatchFields[i].Values[0]
	}
	return name
}
