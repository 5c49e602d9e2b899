package scheduling

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/aftwake/aftwake/timeline"
)

// attempt is what came of trying a pod on the nodes. It holds for every pod that asks the same.
type attempt struct {
	blame     *blame          // nil if a node passes every filter that the input lets it run
	predicted map[filter]bool // the reasons that the scheduler would give
	reserved  map[filter]int  // how many of the control plane's nodes each filter rules out
}

// attemptOf tries the pod on the nodes, unless one like it has been. Thousands of Jobs may wait for thousands of nodes.
func (s scheduler) attemptOf(around neighbourhood, said verdict) *attempt {
	homes, bans := homesOf(s.t, around.pod.Workload()), around.bansOn(said)
	key := around.likeness(bans, homes)
	if s.attempts[key] == nil {
		trials := around.try(s.nodes().worthTrying(around.demands), around.filters(bans))
		s.attempts[key] = around.sumUp(trials, homes)
	}
	return s.attempts[key]
}

func (n neighbourhood) sumUp(trials []trial, homes map[string]bool) *attempt {
	a := &attempt{blame: n.findBlame(trials, homes), predicted: map[filter]bool{}, reserved: map[filter]int{}}
	for _, t := range trials {
		if len(t.obstacles) > 0 {
			a.predicted[t.obstacles[0].filter.reported()] = true
		}
		if t.isReserved() {
			a.reserved[t.obstacles[0].filter]++
		}
	}
	return a
}

// homesOf returns the names of the tainted nodes on which the workload has run.
func homesOf(t *timeline.Timeline, workload *timeline.Object) map[string]bool {
	type key struct{ of *timeline.Object }
	return timeline.Remember(t, key{workload}, func() map[string]bool {
		homes := map[string]bool{}
		for _, pod := range workload.Pods() {
			if node := pod.Node(); node != nil && node.State != nil && node.State.Node != nil && len(node.State.Node.Taints) > 0 {
				homes[node.Ref.Name] = true
			}
		}
		return homes
	})
}

// likeness is equal for two pods if all that the filters and the blame read of them is.
func (n neighbourhood) likeness(bans []int, homes map[string]bool) string {
	asked := struct {
		Selector      labels.Set
		Affinity      *corev1.NodeSelector
		Volumes       []*corev1.NodeSelector
		Tolerations   []corev1.Toleration
		Requests      corev1.ResourceList
		Ports         []string
		Near, Apart   []corev1.PodAffinityTerm
		Spread        []corev1.TopologySpreadConstraint
		Namespace     string
		Bans          []int
		SelectsItself []bool
		SharedLabels  []labels.Set
		HomesOf       string
	}{
		Selector: n.selector, Affinity: n.affinity, Tolerations: n.tolerations, Requests: n.requests, Ports: n.ports,
		Near: n.near, Apart: n.apart, Spread: n.spread, Bans: bans,
	}
	for _, volume := range n.volumes {
		asked.Volumes = append(asked.Volumes, volume.nodes)
	}
	for _, term := range n.near {
		asked.SelectsItself = append(asked.SelectsItself, n.matcher(n.pod, term)(n.pod))
	}
	for _, constraint := range n.spread {
		asked.SelectsItself = append(asked.SelectsItself, n.countsItself(constraint))
		asked.SharedLabels = append(asked.SharedLabels, n.sharedLabels(constraint))
	}
	if len(n.near)+len(n.spread)+len(n.apart) > 0 {
		asked.Namespace = n.pod.Ref.Namespace
	}
	if workload := n.pod.Workload().Ref; len(homes) > 0 {
		asked.HomesOf = workload.String() + " " + workload.UID
	}
	text, _ := json.Marshal(asked) // all its types can be written
	return string(text)
}

// accountsFor reports whether the attempt covers all the reasons in the scheduler's message.
func (a *attempt) accountsFor(said verdict) bool {
	unexplained := func(r reason) bool { return !a.predicted[filterOf[r.class.ID]] }
	return !slices.ContainsFunc(said.reasons, unexplained)
}
