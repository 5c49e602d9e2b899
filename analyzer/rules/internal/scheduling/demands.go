package scheduling

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	podresource "k8s.io/component-helpers/resource"

	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// The paths below a pod's spec.
const (
	selectorPath     = "nodeSelector"
	affinityPath     = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"
	podAffinityPath  = "affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution"
	antiAffinityPath = "affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution"
	spreadPath       = "topologySpreadConstraints"
	tolerationsPath  = "tolerations"
	containersPath   = "containers"
)

// demands are what a pod asks of a node. What no source shows is empty, and rules out no node.
type demands struct {
	pod         *timeline.Object
	selector    labels.Set
	affinity    *corev1.NodeSelector
	allows      *nodeaffinity.LazyErrorNodeSelector // the affinity, compiled
	tolerations []corev1.Toleration
	requests    corev1.ResourceList
	resources   []corev1.ResourceName // those requested, in order
	ports       []string              // the host ports, as 80/TCP
	volumes     []pinnedVolume
	near, apart []corev1.PodAffinityTerm
	spread      []corev1.TopologySpreadConstraint
}

// pinnedVolume is a persistent volume that only some nodes can reach.
type pinnedVolume struct {
	object *timeline.Object
	part   kit.Part
	nodes  *corev1.NodeSelector
	allows *nodeaffinity.LazyErrorNodeSelector
}

func demandsOf(t *timeline.Timeline, pod *timeline.Object) *demands {
	part := glanceAt(pod, "spec")
	d := &demands{
		pod:      pod,
		selector: part(selectorPath).Map(""),
		affinity: decoded[*corev1.NodeSelector](part(affinityPath)),
		requests: requestsIn(part),
		ports:    hostPortsIn(part(containersPath)),
		near:     decoded[[]corev1.PodAffinityTerm](part(podAffinityPath)),
		apart:    decoded[[]corev1.PodAffinityTerm](part(antiAffinityPath)),
		spread:   decoded[[]corev1.TopologySpreadConstraint](part(spreadPath)),
	}
	d.resources, d.allows = slices.Sorted(maps.Keys(d.requests)), compiledTerms(d.affinity)
	for _, item := range part(tolerationsPath).Items("") {
		d.tolerations = append(d.tolerations, corev1.Toleration{
			Key: item.Get("key"), Value: item.Get("value"),
			Operator: corev1.TolerationOperator(item.Get("operator")), Effect: corev1.TaintEffect(item.Get("effect")),
		})
	}
	for _, volume := range volumesOf(t, pod) {
		if pinned := pin(volume); pinned.nodes != nil {
			d.volumes = append(d.volumes, pinned)
		}
	}
	return d
}

// decoded returns the zero value for a part that the API would refuse.
func decoded[T any](part kit.Part) T {
	var value, none T
	if part.Decode(&value) != nil {
		return none
	}
	return value
}

func pin(volume *timeline.Object) pinnedVolume {
	part := kit.PartOf(volume, "spec.nodeAffinity.required")
	nodes := decoded[*corev1.NodeSelector](part)
	return pinnedVolume{volume, part, nodes, compiledTerms(nodes)}
}

// volumesOf returns the persistent volumes that are bound to the pod's claims.
func volumesOf(t *timeline.Timeline, pod *timeline.Object) []*timeline.Object {
	var volumes []*timeline.Object
	for _, claim := range kit.ClaimsOf(pod) {
		if claim.To != nil && claim.To.State != nil {
			named := timeline.Ref{Kind: kit.KindVolume, Name: claim.To.State.Fields.Get("spec.volumeName")}
			volumes = append(volumes, t.Named(named)...)
			continue
		}
		volumes = append(volumes, volumesByClaim(t)[timeline.KeyOf(claim.ToRef())]...)
	}
	return volumes
}

func volumesByClaim(t *timeline.Timeline) map[timeline.Key][]*timeline.Object {
	type key struct{}
	return timeline.Remember(t, key{}, func() map[timeline.Key][]*timeline.Object {
		volumes := map[timeline.Key][]*timeline.Object{}
		for _, volume := range t.OfKind(kit.KindVolume) {
			claim := timeline.KeyOf(kit.ClaimRefOf(volume))
			volumes[claim] = append(volumes[claim], volume)
		}
		return volumes
	})
}

// requestsOf returns what the scheduler sets aside for a pod.
func requestsOf(pod *timeline.Object) corev1.ResourceList {
	return requestsIn(glanceAt(pod, "spec.containers.resources", "spec.containers.restartPolicy",
		"spec.initContainers.resources", "spec.initContainers.restartPolicy", "spec.overhead", "spec.resources"))
}

// glanceAt returns [kit.PodPart] for what lies under the paths, without keeping the pod's body.
func glanceAt(pod *timeline.Object, paths ...string) func(path string) kit.Part {
	body := pod.State.Glance(paths...)
	if body == nil || pod.State.Form != timeline.FormWhole {
		return func(path string) kit.Part { return kit.PodPart(pod, path) }
	}
	return func(path string) kit.Part { return kit.Part{Value: body.At("spec." + path), Of: pod} }
}

func requestsIn(part func(path string) kit.Part) corev1.ResourceList {
	spec := corev1.PodSpec{
		Containers:     containersIn(part(containersPath)),
		InitContainers: containersIn(part("initContainers")),
		Overhead:       quantities(part("overhead").Value),
		Resources:      &corev1.ResourceRequirements{Requests: quantities(part("resources.requests").Value)},
	}
	return podresource.PodRequests(&corev1.Pod{Spec: spec}, podresource.PodResourcesOptions{})
}

func containersIn(list kit.Part) []corev1.Container {
	var containers []corev1.Container
	for _, item := range list.Items("") {
		// In a template, a limit stands for a request that is left out.
		requests := quantities(item.At("resources.limits"), item.At("resources.requests"))
		policy := corev1.ContainerRestartPolicy(item.Get("restartPolicy"))
		containers = append(containers, corev1.Container{
			Resources: corev1.ResourceRequirements{Requests: requests}, RestartPolicy: &policy,
		})
	}
	return containers
}

// quantities reads maps of resources. A later one overrides an earlier one.
func quantities(values ...*timeline.Value) corev1.ResourceList {
	list := corev1.ResourceList{}
	for _, value := range values {
		for name, text := range value.Map("") {
			if quantity, err := resource.ParseQuantity(text); err == nil {
				list[corev1.ResourceName(name)] = quantity
			}
		}
	}
	return list
}

func hostPortsIn(containers kit.Part) []string {
	var ports []string
	for _, container := range containers.Items("") {
		for _, port := range container.Items("ports") {
			if number := port.Int("hostPort"); number > 0 {
				ports = append(ports, fmt.Sprintf("%d/%s", number, cmp.Or(port.Get("protocol"), "TCP")))
			}
		}
	}
	return ports
}

// labelsOf returns a pod's labels, or those that its owner gives its pods.
func labelsOf(pod *timeline.Object) labels.Set {
	if model := pod.Model(); model != nil && len(model.Labels) > 0 {
		return model.Labels
	}
	return kit.PartOf(cmp.Or(pod.Owner(), pod), "spec.template.metadata.labels").Map("")
}
