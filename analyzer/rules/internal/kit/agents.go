package kit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
)

// Agent is a program that a cluster needs, whether it runs as a unit or as a pod. A finding of unit-down has the
// agent that the cluster went without as its detail.
type Agent string

// The agents. Those that also run as pods bear the name that such a pod's begins with.
const (
	Kubelet           Agent = "kubelet"
	Runtime           Agent = "runtime"
	Proxy             Agent = "kube-proxy"
	Scheduler         Agent = "kube-scheduler"
	ControllerManager Agent = "kube-controller-manager"
	APIServer         Agent = "kube-apiserver"
	Etcd              Agent = "etcd"
)

// ServesOneNode reports whether no other node's instance can stand in for the agent.
func (a Agent) ServesOneNode() bool { return a == Kubelet || a == Runtime || a == Proxy }

// Pods returns the pods that run the agent.
func (a Agent) Pods(t *timeline.Timeline) []*timeline.Object {
	pods := podsNamed(t, "kube-system", string(a)+"-")
	for _, prefix := range []string{string(a) + "-", "openshift-" + string(a) + "-"} {
		pods = append(pods, podsNamed(t, "openshift-"+string(a), prefix)...)
	}
	return slices.DeleteFunc(pods, func(pod *timeline.Object) bool { return strings.Contains(pod.Ref.Name, "-guard-") })
}

// podsNamed returns a copy of those of a namespace's pods whose names have a prefix.
func podsNamed(t *timeline.Timeline, namespace, prefix string) (found []*timeline.Object) {
	sorted := t.InNamespace(timeline.KindPod, namespace)
	start, _ := slices.BinarySearchFunc(sorted, prefix, func(pod *timeline.Object, name string) int { return cmp.Compare(pod.Ref.Name, name) })
	for _, pod := range sorted[start:] {
		if !strings.HasPrefix(pod.Ref.Name, prefix) {
			break
		}
		found = append(found, pod)
	}
	return found
}

// WasReady reports whether a dump shows the pod or node Ready.
func WasReady(object *timeline.Object) bool {
	ready := object.State.Condition("Ready")
	return ready != nil && ready.Status == "True"
}

// agentFailures are the rules that find an agent down.
var agentFailures = []string{"unit-down", "crash-loop", "image-pull-failed"}

// lacked reports whether the cause took one of the agents away while the effect held.
func lacked(effect, cause *analyzer.Finding, agents ...Agent) bool {
	isAgent := cause.Object.Ref.Kind == timeline.KindPod || slices.Contains(agents, analyzer.DetailOf[Agent](cause))
	return isAgent && (effect.Ongoing && cause.Ongoing || !effect.Ongoing && effect.Overlaps(cause, 0))
}

func nodesWithUnits(t *timeline.Timeline) []*timeline.Object {
	return slices.Concat(t.With(timeline.UnitState), t.With(timeline.UnitFailed), t.With(timeline.UnitStopped))
}

// CausedByScheduler links the wait of a pod that no scheduler looked at to the scheduler's being down.
var CausedByScheduler = analyzer.Cause{
	Rules: agentFailures, Relation: "the scheduler, where none has looked at the pod",
	Suspects: func(t *timeline.Timeline, effect *analyzer.Finding) []*timeline.Object {
		state, schedulers := effect.Object.State, Scheduler.Pods(t)
		if state == nil || state.Pod == nil || state.Pod.Node != "" || state.Condition("PodScheduled") != nil ||
			cmp.Or(state.Pod.Scheduler, "default-scheduler") != "default-scheduler" || slices.ContainsFunc(schedulers, WasReady) {
			return nil
		}
		return append(schedulers, nodesWithUnits(t)...)
	},
	Fits: func(effect, cause *analyzer.Finding) bool { return lacked(effect, cause, Scheduler) },
}

const unreachable timeline.ClassID = "trait.unreachable"

// CausedByProxy links a pod's failed calls to kube-proxy's being down on its node.
var CausedByProxy = analyzer.Cause{
	Rules: agentFailures, Relation: "kube-proxy on its node, where its error is of a call that did not arrive",
	Suspects: func(t *timeline.Timeline, effect *analyzer.Finding) []*timeline.Object {
		node, proxies := effect.Object.Node(), Proxy.Pods(t)
		failedCall := func(entry *timeline.Entry) bool { return t.Match(unreachable, entry.Text).Known() }
		if node == nil || slices.Contains(proxies, effect.Object) || !slices.ContainsFunc(effect.Evidence, failedCall) {
			return nil
		}
		elsewhere := func(proxy *timeline.Object) bool { return proxy.Node() != node }
		return append(slices.DeleteFunc(proxies, elsewhere), node)
	},
	Fits: func(effect, cause *analyzer.Finding) bool { return lacked(effect, cause, Proxy) },
}

// CausedByNodeAgent links a pod's finding to its node's kubelet or runtime being down.
var CausedByNodeAgent = analyzer.Cause{
	Rules: []string{"unit-down"}, Relation: "the kubelet or the runtime of its node", Suspects: ItsNode,
	Fits: func(effect, cause *analyzer.Finding) bool { return lacked(effect, cause, Kubelet, Runtime) },
}

// CausedByAPIUnit links an outage of the API to a server or etcd that runs as a unit.
var CausedByAPIUnit = analyzer.Cause{
	Rules: []string{"unit-down"}, Relation: "the only API server or etcd member, where that is a unit",
	Suspects: func(t *timeline.Timeline, _ *analyzer.Finding) []*timeline.Object { return nodesWithUnits(t) },
	Fits:     func(effect, cause *analyzer.Finding) bool { return lacked(effect, cause, APIServer, Etcd) },
}
