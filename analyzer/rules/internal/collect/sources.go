package collect

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// gap is a finding whose cause the input does not show.
type gap struct {
	t *timeline.Timeline
	*analyzer.Finding
	onOpenShift bool
}

var nothing analyzer.Collection

// ask fills the names into a command. One that is unknown, or that a shell could misread, leaves no command.
func (g gap) ask(what, command string, names ...string) analyzer.Collection {
	for _, name := range names {
		if kit.Operand(name, "") == "" {
			return nothing
		}
		command = strings.Replace(command, "%s", name, 1)
	}
	return analyzer.Collection{What: what, Command: command}
}

// askAbout is ask for a command that takes the object's name, and its namespace if that is known.
func (g gap) askAbout(what, verb, flags string, names ...string) analyzer.Collection {
	command, ref := verb+" %s", g.Object.Ref
	if names = append(names, ref.Name); ref.Namespace != "" {
		command, names = command+" -n %s", append(names, ref.Namespace)
	}
	return g.ask(what, "kubectl "+command+flags, names...)
}

// isStillThere reports whether the cluster may still have the finding's object.
func (g gap) isStillThere() bool {
	return g.Object.Gone() == nil && (g.Ongoing || kit.IsCollected(g.Object))
}

// covers reports whether one of the logs may reach into the finding's time.
func (g gap) covers(logs []*timeline.Stream) bool {
	return slices.ContainsFunc(logs, func(log *timeline.Stream) bool {
		return g.Start.IsZero() || log.First.Time.IsZero() || !log.First.Time.After(g.End) && !log.Last.Time.Before(g.Start.Add(-time.Minute))
	})
}

func (g gap) hasDump(kind, namespace string) bool {
	return slices.ContainsFunc(g.t.InNamespace(kind, namespace), func(object *timeline.Object) bool {
		return kit.IsCollected(object) && !object.State.Sparse
	})
}

func objectYAML(g gap) analyzer.Collection {
	if !g.isStillThere() || kit.IsCollected(g.Object) && !g.Object.State.Sparse {
		return nothing
	}
	return g.askAbout("its YAML", "get %s", " -o yaml", g.Object.Ref.Kind)
}

func events(g gap) analyzer.Collection {
	const kept = time.Hour // by default
	if kit.HasSource(timeline.SourceEvent)(g.t) || !g.Ongoing && g.t.End.Sub(g.End) > kept {
		return nothing
	}
	return g.ask("the namespace's events", "kubectl get events -n %s -o yaml", g.Object.Ref.Namespace)
}

func podLog(g gap) analyzer.Collection {
	if len(g.Object.Logs) > 0 {
		return nothing
	}
	return g.log("its log", " --timestamps")
}

func previousLog(g gap) analyzer.Collection {
	if slices.ContainsFunc(g.Object.Logs, func(log *timeline.Stream) bool { return log.Previous }) {
		return nothing
	}
	return g.log("the log of its last run", " --previous")
}

func (g gap) log(what, flags string) analyzer.Collection {
	if !g.isStillThere() || g.Object.Ref.Kind != timeline.KindPod {
		return nothing
	}
	if container := kit.Operand(g.Container, ""); container != "" {
		flags = " -c " + container + flags
	}
	return g.askAbout(what, "logs", flags)
}

func journal(g gap) analyzer.Collection {
	const lead = 10 * time.Minute
	node := g.Object
	if node.Ref.Kind != timeline.KindNode {
		node = node.Node()
	}
	if node == nil || g.covers(node.Logs) {
		return nothing
	}
	if g.onOpenShift {
		return g.ask("the node's journal", "oc adm node-logs %s", node.Ref.Name)
	}
	since := ""
	if !g.Start.IsZero() && !g.t.YearUnknown && !g.t.AgesOnly {
		since = fmt.Sprintf(" --since=@%d", g.Start.Add(-lead).Unix())
	}
	return g.ask("the node's journal", "ssh %s sudo journalctl -o short-iso-precise"+since, node.Ref.Name)
}

func nodesYAML(g gap) analyzer.Collection {
	if g.hasDump(timeline.KindNode, "") {
		return nothing
	}
	return g.ask("the nodes", "kubectl get nodes -o yaml")
}

func budgets(g gap) analyzer.Collection {
	namespace := g.Object.Ref.Namespace
	if g.hasDump(timeline.KindBudget, namespace) && g.hasDump(timeline.KindPod, namespace) {
		return nothing
	}
	return g.ask("the namespace's budgets, pods and events", "kubectl get pdb,pods,events -n %s -o yaml", namespace)
}

func podsOfNode(g gap) analyzer.Collection {
	if !g.Ongoing || kit.HasDump(timeline.KindPod)(g.t) {
		return nothing
	}
	return g.ask("the pods left on the node", "kubectl get pods -A -o yaml --field-selector spec.nodeName=%s", g.Object.Ref.Name)
}

// drainLog is known only on OpenShift, where one operator drains.
func drainLog(g gap) analyzer.Collection {
	if !g.onOpenShift || kit.NeedsDrainLog.Met(g.t) {
		return nothing
	}
	return g.ask("the drainer's log", kit.NeedsDrainLog.CollectOpenShift)
}

// auditLog has a command only on OpenShift. Elsewhere each cluster keeps it in a place of its own.
func auditLog(g gap) analyzer.Collection {
	if !g.onOpenShift || kit.HasSource(timeline.SourceAudit)(g.t) {
		return nothing
	}
	return g.ask("the audit log", kit.NeedsEvictions.CollectOpenShift)
}

func apiServerLogs(g gap) analyzer.Collection {
	return g.controlPlaneLogs("the API servers' logs", "kube-apiserver")
}

func etcdLogs(g gap) analyzer.Collection { return g.controlPlaneLogs("etcd's logs", "etcd") }

func (g gap) controlPlaneLogs(what, program string) analyzer.Collection {
	switch {
	case kit.HasLogOf(program)(g.t): // if they begin too late, so would a new copy
		return nothing
	case g.onOpenShift:
		return g.ask(what, "oc adm inspect ns/openshift-%s", program)
	}
	return g.ask(what, "kubectl logs -n kube-system -l component=%s --prefix --tail=-1", program)
}

func operatorInspection(g gap) analyzer.Collection {
	if kit.HasSource(timeline.SourceContainer)(g.t) {
		return nothing
	}
	return g.ask("the operator's pods and logs", "oc adm inspect clusteroperator/%s", g.Object.Ref.Name)
}

func namespace(g gap) analyzer.Collection { return g.contentsOf(g.Object.Ref.Namespace) }

// relatedNamespace is that of the Service that was called.
func relatedNamespace(g gap) analyzer.Collection {
	for _, object := range g.Related {
		if object.Ref.Kind == "service" {
			return g.contentsOf(object.Ref.Namespace)
		}
	}
	return nothing
}

func (g gap) contentsOf(namespace string) analyzer.Collection {
	what := "the pods and events of " + namespace
	switch {
	case g.hasDump(timeline.KindPod, namespace):
		return nothing
	case g.onOpenShift:
		return g.ask(what, "oc adm inspect ns/%s", namespace)
	}
	return g.ask(what, "kubectl get all,events -n %s -o yaml", namespace)
}
