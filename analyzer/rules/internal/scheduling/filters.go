package scheduling

import (
	"slices"

	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	schedulinghelpers "k8s.io/component-helpers/scheduling/corev1"

	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// filter is one of the scheduler's tests of a node.
type filter int

// The filters, in the order in which the scheduler runs them.
const (
	cordon filter = iota + 1
	taint
	selector
	nodeAffinity
	hostPort
	resources
	volumeAffinity
	topologySpread
	podAffinity
	podAntiAffinity
)

// reported returns the filter under which the scheduler's message counts this one.
func (f filter) reported() filter {
	if f == selector {
		return nodeAffinity
	}
	return f
}

// yieldsToOldPods reports whether a node may pass the filter once a pod has left it.
func (f filter) yieldsToOldPods() bool {
	return f == hostPort || f == resources || f == topologySpread || f == podAntiAffinity
}

// obstacle is why one filter rules out one node.
type obstacle struct {
	filter filter
	taint  corev1.Taint
	short  []corev1.ResourceName // the resources that it has too little of
	port   string
	term   int              // which of the pod's volumes, affinity terms or spread constraints
	pod    *timeline.Object // the one that is in the way
	theirs bool             // the anti-affinity is that pod's
}

// trial is a node with all that keeps a pod from it, in the order of the filters.
type trial struct {
	*host

	obstacles []obstacle
}

func (t trial) obstacle(f filter) (obstacle, bool) {
	i := slices.IndexFunc(t.obstacles, func(o obstacle) bool { return o.filter == f })
	if i < 0 {
		return obstacle{}, false
	}
	return t.obstacles[i], true
}

func (t trial) fails(f filter) bool {
	_, found := t.obstacle(f)
	return found
}

// try runs every filter on every node, where the scheduler stops at the first that fails.
func (d *demands) try(hosts []*host, neighbours []hostFilter) []trial {
	filters := append([]hostFilter{d.cordoned, d.tainted, d.unselected, d.portTaken, d.tooFull, d.outOfReach}, neighbours...)
	trials := make([]trial, len(hosts))
	for i, h := range hosts {
		trials[i].host = h
		for _, run := range filters {
			trials[i].obstacles = append(trials[i].obstacles, run(h)...)
		}
	}
	return trials
}

// hostFilter returns nothing for a node that passes, or of which the input shows too little.
type hostFilter func(*host) []obstacle

func (d *demands) tolerates(t corev1.Taint) bool {
	return schedulinghelpers.TolerationsTolerateTaint(logr.Discard(), d.tolerations, &t, true)
}

func (d *demands) cordoned(h *host) []obstacle {
	mark := corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	if h.Spec.Unschedulable && !d.tolerates(mark) {
		return []obstacle{{filter: cordon}}
	}
	return nil
}

// tainted returns the taint that matters most: one that tells of an ailing node, or else the first.
func (d *demands) tainted(h *host) []obstacle {
	barring := slices.DeleteFunc(slices.Clone(h.Spec.Taints), func(t corev1.Taint) bool {
		return t.Key == corev1.TaintNodeUnschedulable || d.tolerates(t)
	})
	if len(barring) == 0 {
		return nil
	}
	return []obstacle{{filter: taint, taint: barring[max(slices.IndexFunc(barring, isAilment), 0)]}}
}

// ailments are the taints that the control plane sets on a node that is not well, with their classes.
var ailments = map[string]timeline.ClassID{
	corev1.TaintNodeNotReady: notReady, corev1.TaintNodeNetworkUnavailable: notReady,
	corev1.TaintNodeUnreachable: unreachable, corev1.TaintNodeMemoryPressure: underPressure,
	corev1.TaintNodeDiskPressure: underPressure, corev1.TaintNodePIDPressure: underPressure,
}

func isAilment(t corev1.Taint) bool { return ailments[t.Key] != "" }

func (d *demands) unselected(h *host) []obstacle {
	var found []obstacle
	if h.labelled && !d.selector.AsSelectorPreValidated().Matches(labels.Set(h.Labels)) {
		found = append(found, obstacle{filter: selector})
	}
	if h.isOutside(d.allows) {
		found = append(found, obstacle{filter: nodeAffinity})
	}
	return found
}

// compiledTerms is nil for no terms.
func compiledTerms(nodes *corev1.NodeSelector) *nodeaffinity.LazyErrorNodeSelector {
	if nodes == nil {
		return nil
	}
	return nodeaffinity.NewLazyErrorNodeSelector(nodes)
}

func (h *host) isOutside(nodes *nodeaffinity.LazyErrorNodeSelector) bool {
	if nodes == nil || !h.labelled {
		return false
	}
	matches, err := nodes.Match(&h.Node)
	return !matches && err == nil
}

func (d *demands) portTaken(h *host) []obstacle {
	for _, port := range d.ports {
		if holder := h.ports()[port]; holder != nil {
			return []obstacle{{filter: hostPort, port: port, pod: holder}}
		}
	}
	return nil
}

func (d *demands) tooFull(h *host) []obstacle {
	if len(h.Status.Allocatable) == 0 {
		return nil
	}
	var short []corev1.ResourceName
	for _, name := range d.resources {
		if request := d.requests[name]; !request.IsZero() && request.Cmp(h.free(name)) > 0 {
			short = append(short, name)
		}
	}
	if _, limited := h.Status.Allocatable[corev1.ResourcePods]; limited {
		if free := h.free(corev1.ResourcePods); free.CmpInt64(1) < 0 {
			short = append(short, corev1.ResourcePods)
		}
	}
	if len(short) == 0 {
		return nil
	}
	return []obstacle{{filter: resources, short: short}}
}

func (d *demands) outOfReach(h *host) []obstacle {
	for i, volume := range d.volumes {
		if h.isOutside(volume.allows) {
			return []obstacle{{filter: volumeAffinity, term: i}}
		}
	}
	return nil
}

// isReserved reports whether the node is kept for the control plane, by its taint or by a cordon.
func (t trial) isReserved() bool {
	if barred, found := t.obstacle(taint); found && slices.Contains(controlPlaneRoles, barred.taint.Key) {
		return true
	}
	return t.closed && t.fails(cordon)
}

// showsTaints reports whether the input shows both sides of the taint filter.
func (d *demands) showsTaints() bool { return kit.PodPart(d.pod, tolerationsPath).Known() }
