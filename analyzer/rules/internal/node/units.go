package node

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// unit is what the evidence holds on one unit of one node.
type unit struct {
	node     *timeline.Object
	name     string
	status   *timeline.Entry   // the latest from systemctl
	failures []*timeline.Entry // exits, failures and restarts
	stops    []*timeline.Entry
	starts   []*timeline.Entry
}

// program is a unit that a cluster needs.
type program struct {
	agent  kit.Agent
	writer string // its name in a journal, where that is another
}

var programs = map[string]program{
	"kubelet": {kit.Kubelet, "kubenswrapper hyperkube kubelet.sh"}, "k3s": {kit.Kubelet, ""}, "k3s-agent": {kit.Kubelet, "k3s"},
	"rke2-server": {kit.Kubelet, "rke2"}, "rke2-agent": {kit.Kubelet, "rke2"}, "microshift": {kit.Kubelet, ""},
	"k0sworker": {kit.Kubelet, "k0s"}, "snap.microk8s.daemon-kubelite": {kit.Kubelet, "microk8s.daemon-kubelite"},
	"containerd": {kit.Runtime, ""}, "crio": {kit.Runtime, ""}, "docker": {kit.Runtime, "dockerd"},
	"cri-docker": {kit.Runtime, "cri-dockerd"}, "kube-proxy": {kit.Proxy, ""}, "kube-scheduler": {kit.Scheduler, ""},
	"kube-controller-manager": {kit.ControllerManager, ""}, "kube-apiserver": {kit.APIServer, ""}, "etcd": {kit.Etcd, ""},
}

// runtimeUnits lists the units behind each scheme of a node's containerRuntimeVersion.
var runtimeUnits = map[string][]string{
	"containerd": {"containerd"}, "cri-o": {"crio"}, "docker": {"docker", "cri-docker", "containerd"},
}

// unitsOf returns a node's units, by name.
func unitsOf(node *timeline.Object) []*unit {
	byName := map[string]*unit{}
	for _, entry := range node.With(timeline.UnitState, timeline.UnitStarted, timeline.UnitStopped,
		timeline.UnitExited, timeline.UnitFailed, timeline.UnitRestarting) {
		name := entry.Field("unit")
		if byName[name] == nil {
			byName[name] = &unit{node: node, name: name}
		}
		byName[name].add(entry)
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *unit) int { return cmp.Compare(a.name, b.name) })
}

func (u *unit) add(entry *timeline.Entry) {
	switch {
	case entry.Signal == timeline.UnitState:
		// A row of a list has no time, and says less than a status that agrees with it.
		if u.status == nil || !entry.Time.IsZero() || entry.Field("state") != u.state() {
			u.status = entry
		}
	case entry.Signal == timeline.UnitStarted:
		u.starts = append(u.starts, entry)
	case isInShutdown(u.node, entry):
	case entry.Signal == timeline.UnitStopped:
		u.stops = append(u.stops, entry)
	default:
		u.failures = append(u.failures, entry)
	}
}

func (u *unit) agent() kit.Agent { return programs[u.name].agent }

// shown returns a field of its status, or "" if the input has none.
func (u *unit) shown(key string) string {
	if u.status == nil {
		return ""
	}
	return u.status.Field(key)
}

func (u *unit) state() string { return u.shown("state") }

// isFailing reports whether its status shows a failure, or the pause before the next try.
func (u *unit) isFailing() bool {
	return u.state() == "failed" || strings.HasPrefix(u.shown("detail"), "auto-restart")
}

// title names it in a sentence.
func (u *unit) title() string {
	name := u.name
	if u.agent() == "" {
		name = "unit " + name
	}
	if u.node.Ref.IsStandIn() {
		return name
	}
	return fmt.Sprintf("%s on %s", name, u.node.Ref)
}

// templates returns those of the lines that it wrote itself.
func (u *unit) templates() []logged {
	writers := append(strings.Fields(programs[u.name].writer), u.name)
	return templatesOf(u.node, func(writer string) bool { return slices.Contains(writers, writer) })
}

// logged is a template, and the log that has it.
type logged struct {
	*timeline.Template
	log *timeline.Stream
}

func templatesOf(node *timeline.Object, isWriter func(string) bool) (found []logged) {
	for _, log := range node.Logs {
		for _, template := range log.Templates() {
			if isWriter(template.Unit) {
				found = append(found, logged{template, log})
			}
		}
	}
	return found
}

// lastAlive returns when it last started or wrote a line.
func (u *unit) lastAlive() (last time.Time) {
	for _, template := range u.templates() {
		last = latest(last, template.Last.Time)
	}
	for _, start := range u.starts {
		last = latest(last, start.Last())
	}
	return last
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func endOfLogs(node *timeline.Object) (end time.Time) {
	for _, log := range node.Logs {
		end = latest(end, log.Last.Time)
	}
	return end
}

func isNotReady(node *timeline.Object) bool {
	return node.State.Condition("Ready") != nil && !kit.WasReady(node)
}

// isMissed reports whether the cluster has gone without what the unit does since that time.
func (u *unit) isMissed(t *timeline.Timeline, since time.Time) bool {
	agent := u.agent()
	switch agent {
	case "":
		return false
	case kit.Kubelet, kit.Runtime:
		// The node would have left Ready by now.
		if kit.WasReady(u.node) && (since.IsZero() || t.SeenAt(u.node.State).Sub(since) > 2*kit.NoticeDelay) {
			return false
		}
		if used := runtimeOf(u.node); agent == kit.Runtime && used != nil {
			return slices.Contains(used, u.name)
		}
	}
	return !u.hasStandIn(t)
}

// runtimeOf returns the units of the runtime that the node reports, or nil.
func runtimeOf(node *timeline.Object) []string {
	scheme, _, _ := strings.Cut(node.Body().Get("status.nodeInfo.containerRuntimeVersion"), ":")
	return runtimeUnits[scheme]
}

// activeUnits returns the names and nodes of those that run the agent.
func activeUnits(agent kit.Agent, nodes ...*timeline.Object) (active []unit) {
	for _, node := range nodes {
		for _, status := range node.With(timeline.UnitState) {
			if name := status.Field("unit"); programs[name].agent == agent && status.Field("state") == "active" {
				active = append(active, unit{node: node, name: name})
			}
		}
	}
	return active
}

// hasStandIn reports whether another unit or a pod does its work.
func (u *unit) hasStandIn(t *timeline.Timeline) bool {
	type key struct{ agent kit.Agent }
	agent := u.agent()
	var active []unit
	if agent.ServesOneNode() {
		active = activeUnits(agent, u.node)
	} else {
		active = timeline.Remember(t, key{agent}, func() []unit { return activeUnits(agent, t.With(timeline.UnitState)...) })
	}
	if slices.ContainsFunc(active, func(other unit) bool { return other.node != u.node || other.name != u.name }) {
		return true
	}
	return slices.ContainsFunc(agent.Pods(t), func(pod *timeline.Object) bool {
		return kit.WasReady(pod) && (!agent.ServesOneNode() || pod.Node() == u.node)
	})
}
