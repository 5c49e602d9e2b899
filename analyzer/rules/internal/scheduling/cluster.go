package scheduling

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

var controlPlaneRoles = []string{"node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"}

// host is a node as it was collected.
type host struct {
	corev1.Node

	object   *timeline.Object
	labelled bool               // its source shows all its labels
	closed   bool               // it is of a control plane whose nodes are all cordoned, as some installers leave them
	pods     []*timeline.Object // those that the input holds, which may not be all
	// These are worked out on first use, as that decodes all its pods.
	left  func() corev1.ResourceList         // the most that it can have free
	ports func() map[string]*timeline.Object // the first pod that holds each host port
}

func hostsOf(t *timeline.Timeline) []*host {
	var hosts []*host
	for _, node := range t.OfKind(timeline.KindNode) {
		if kit.IsCollected(node) && node.State.Node != nil && node.Gone() == nil {
			hosts = append(hosts, hostOf(node))
		}
	}
	isOpen := slices.ContainsFunc(hosts, func(h *host) bool { return h.isControlPlane() && !h.Spec.Unschedulable })
	for _, h := range hosts {
		h.closed = h.isControlPlane() && !isOpen && !h.isDraining()
	}
	return hosts
}

func hostOf(node *timeline.Object) *host {
	h := &host{object: node, labelled: node.State.Shows("metadata.labels")}
	h.ObjectMeta = metav1.ObjectMeta{Name: node.Ref.Name, Labels: node.State.Labels}
	h.Spec.Unschedulable = node.State.Node.Unschedulable
	for _, t := range node.State.Node.Taints {
		if effect := corev1.TaintEffect(t.Effect); effect != corev1.TaintEffectPreferNoSchedule { // that keeps no pod out
			h.Spec.Taints = append(h.Spec.Taints, corev1.Taint{Key: t.Key, Value: t.Value, Effect: effect})
		}
	}
	h.Status.Allocatable = quantities(node.Body().At("status.allocatable"))
	h.pods = slices.DeleteFunc(node.Pods(), func(pod *timeline.Object) bool {
		return !kit.IsCollected(pod) || kit.HasEnded(pod) || pod.Gone() != nil
	})
	h.left, h.ports = sync.OnceValue(h.findLeft), sync.OnceValue(h.findPorts)
	return h
}

func (h *host) sumRequests() corev1.ResourceList {
	described := h.object.Body().At("described")
	used := quantities(described.At("allocated.requests"))
	if len(used) == 0 {
		for _, pod := range h.pods {
			for name, request := range requestsOf(pod) {
				request.Add(used[name])
				used[name] = request
			}
		}
	}
	pods := max(len(h.pods), len(described.Items("pods")))
	used[corev1.ResourcePods] = *resource.NewQuantity(int64(pods), resource.DecimalSI)
	return used
}

func (h *host) findLeft() corev1.ResourceList {
	left := h.Status.Allocatable.DeepCopy()
	for name, used := range h.sumRequests() {
		free := left[name]
		free.Sub(used)
		left[name] = free
	}
	return left
}

// free returns the most that the node can have left of a resource.
func (h *host) free(name corev1.ResourceName) resource.Quantity { return h.left()[name] }

func (h *host) findPorts() map[string]*timeline.Object {
	holders := map[string]*timeline.Object{}
	for _, pod := range slices.Backward(h.pods) {
		for _, port := range hostPortsIn(glanceAt(pod, "spec.containers.ports")(containersPath)) {
			holders[port] = pod
		}
	}
	return holders
}

func (h *host) isControlPlane() bool {
	return h.Labels["kubernetes.io/role"] == "master" || slices.ContainsFunc(controlPlaneRoles, func(role string) bool {
		_, has := h.Labels[role]
		return has
	})
}

func (h *host) isDraining() bool {
	return slices.ContainsFunc(h.object.In(timeline.PhaseDrain), func(drain *timeline.Span) bool { return drain.Open })
}

// isLeaving is false for a pod that has left, whose last state is the audit log's copy of it on its way out.
func isLeaving(pod *timeline.Object) bool {
	return pod.State != nil && !pod.State.Deleting.IsZero() && (kit.IsCollected(pod) || pod.Gone() == nil)
}
