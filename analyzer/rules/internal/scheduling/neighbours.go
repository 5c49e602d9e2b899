package scheduling

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/aftwake/aftwake/timeline"
)

// neighbourhood makes the filters that depend on where other pods run.
type neighbourhood struct {
	*demands

	t     *timeline.Timeline
	hosts []*host
}

func (n neighbourhood) filters(bans []int) []hostFilter {
	var filters []hostFilter
	for i, constraint := range n.spread {
		if constraint.WhenUnsatisfiable == corev1.DoNotSchedule {
			filters = append(filters, n.spreadFilter(i))
		}
	}
	for i := range n.near {
		filters = append(filters, n.affinityFilter(i))
	}
	for i, term := range n.apart {
		taken := n.domainsOf(term)
		filters = append(filters, avoiding(term.TopologyKey, taken, obstacle{filter: podAntiAffinity, term: i}))
	}
	for _, number := range bans {
		filters = append(filters, n.bans()[number].filter)
	}
	return filters
}

// domains has a pod for each value of a topology key.
type domains map[string]*timeline.Object

// domainsOf returns where the pods run that one of the pod's own terms selects.
func (n neighbourhood) domainsOf(term corev1.PodAffinityTerm) domains {
	type key struct{ namespace, term string }
	return timeline.Remember(n.t, key{n.pod.Ref.Namespace, term.String()}, func() domains { return n.findDomains(term) })
}

func (n neighbourhood) findDomains(term corev1.PodAffinityTerm) domains {
	found, selects := domains{}, n.matcher(n.pod, term)
	for _, h := range n.hosts {
		domain, has := h.Labels[term.TopologyKey]
		if i := slices.IndexFunc(h.pods, selects); has && i >= 0 {
			found[domain] = h.pods[i]
		}
	}
	return found
}

// matcher returns the test of whether a term of the holder selects a pod.
func (n neighbourhood) matcher(holder *timeline.Object, term corev1.PodAffinityTerm) func(*timeline.Object) bool {
	pods, namespaces := compiled(term.LabelSelector), compiled(term.NamespaceSelector)
	named := term.Namespaces
	if len(named) == 0 && term.NamespaceSelector == nil {
		named = []string{holder.Ref.Namespace}
	}
	return func(pod *timeline.Object) bool {
		inScope := slices.Contains(named, pod.Ref.Namespace) ||
			term.NamespaceSelector != nil && namespaces.Matches(n.namespaceLabels(pod.Ref.Namespace))
		return inScope && pods.Matches(labelsOf(pod))
	}
}

func (n neighbourhood) namespaceLabels(name string) labels.Set {
	set := labels.Set{corev1.LabelMetadataName: name}
	for _, namespace := range n.t.Named(timeline.Ref{Kind: timeline.KindNamespace, Name: name}) {
		if namespace.State != nil {
			maps.Copy(set, namespace.State.Labels)
		}
	}
	return set
}

func compiled(selector *metav1.LabelSelector) labels.Selector {
	result, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return labels.Nothing()
	}
	return result
}

func avoiding(key string, taken domains, inTheWay obstacle) hostFilter {
	return func(h *host) []obstacle {
		domain, has := h.Labels[key]
		if inTheWay.pod = taken[domain]; has && inTheWay.pod != nil {
			return []obstacle{inTheWay}
		}
		return nil
	}
}

func (n neighbourhood) affinityFilter(i int) hostFilter {
	term := n.near[i]
	partners := n.domainsOf(term)
	// The first of a group that keeps together may go anywhere.
	isFirst := len(partners) == 0 && n.matcher(n.pod, term)(n.pod)
	return func(h *host) []obstacle {
		if domain, has := h.Labels[term.TopologyKey]; !h.labelled || has && (isFirst || partners[domain] != nil) {
			return nil
		}
		return []obstacle{{filter: podAffinity, term: i}}
	}
}

func (n neighbourhood) spreadFilter(i int) hostFilter {
	constraint := n.spread[i]
	counts := n.countByDomain(constraint)
	least := 0
	if len(counts) > 0 && (constraint.MinDomains == nil || len(counts) >= int(*constraint.MinDomains)) {
		least = slices.Min(slices.Collect(maps.Values(counts)))
	}
	itself := 0
	if n.countsItself(constraint) {
		itself = 1
	}
	return func(h *host) []obstacle {
		domain, has := h.Labels[constraint.TopologyKey]
		if !h.labelled || has && counts[domain]+itself-least <= int(constraint.MaxSkew) {
			return nil
		}
		return []obstacle{{filter: topologySpread, term: i}}
	}
}

func (n neighbourhood) countsItself(constraint corev1.TopologySpreadConstraint) bool {
	return compiled(constraint.LabelSelector).Matches(labelsOf(n.pod))
}

// sharedLabels returns those of the pod's labels that another must have too, for the constraint to count it.
func (n neighbourhood) sharedLabels(constraint corev1.TopologySpreadConstraint) labels.Set {
	own, alike := labelsOf(n.pod), labels.Set{}
	for _, key := range constraint.MatchLabelKeys {
		if own.Has(key) {
			alike[key] = own[key]
		}
	}
	return alike
}

// countByDomain counts the pods that a spread constraint weighs. By default a tainted node's domain counts too.
func (n neighbourhood) countByDomain(constraint corev1.TopologySpreadConstraint) map[string]int {
	alike := n.sharedLabels(constraint)
	selects := n.matcher(n.pod, corev1.PodAffinityTerm{LabelSelector: constraint.LabelSelector})
	heedsLabels := constraint.NodeAffinityPolicy == nil || *constraint.NodeAffinityPolicy == corev1.NodeInclusionPolicyHonor
	heedsTaints := constraint.NodeTaintsPolicy != nil && *constraint.NodeTaintsPolicy == corev1.NodeInclusionPolicyHonor
	counts := map[string]int{}
	for _, h := range n.hosts {
		domain, has := h.Labels[constraint.TopologyKey]
		if !has || heedsLabels && n.unselected(h) != nil || heedsTaints && (n.tainted(h) != nil || n.cordoned(h) != nil) {
			continue
		}
		counts[domain] += len(slices.DeleteFunc(slices.Clone(h.pods), func(pod *timeline.Object) bool {
			return isLeaving(pod) || !selects(pod) || !alike.AsSelectorPreValidated().Matches(labelsOf(pod))
		}))
	}
	return counts
}
