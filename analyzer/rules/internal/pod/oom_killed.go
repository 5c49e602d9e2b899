package pod

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// OOMKilled is the rule oom-killed.
var OOMKilled = analyzer.Rule{
	ID:     "oom-killed",
	Object: timeline.KindPod,
	Doc: "A container was killed for memory. Exit code 137 alone is not proof: " +
		"the kernel, the runtime or the pod's status must say so.",
	Noun: analyzer.Noun{One: "pod killed for memory", Many: "pods killed for memory", CountsObjects: true},
	Harm: 4,
	Needs: analyzer.Need{
		Met:     kit.Either(kit.HasDump(timeline.KindPod), kit.HasSource(timeline.SourceRuntime, timeline.SourceJournal)),
		Missing: "pods or kernel logs", Collect: kit.NeedsPods.Collect,
	},
	Causes: []analyzer.Cause{{
		Rules: []string{"node-pressure"}, Relation: "its node, when the whole node ran out", Suspects: kit.ItsNode,
		Fits: func(effect, cause *analyzer.Finding) bool {
			return analyzer.DetailOf[killScope](effect) == "node" && effect.Overlaps(cause, kit.SameFailure)
		},
	}},
	Questions: kit.Asking(memoryFlaw),
	Undecided: "The pod's spec, and the kernel's log on its node, would show which limit it reached.",
	Run: func(p *analyzer.Pass) {
		for _, pod := range p.Timeline.OfKind(timeline.KindPod) {
			if kills := memoryKills(pod); len(kills) > 0 {
				p.Report(explainMemoryKill(pod, kills))
			}
		}
	},
}

// killScope is the detail of a finding: whether the "node" or the "container" ran out, if the kernel says.
type killScope string

const reasonOOMKilled = "OOMKilled"

func memoryKills(pod *timeline.Object) []*timeline.Entry {
	kills := slices.DeleteFunc(pod.With(timeline.ContainerOOM, timeline.ContainerExited), func(entry *timeline.Entry) bool {
		return entry.Signal == timeline.ContainerExited && entry.Field("reason") != reasonOOMKilled
	})
	if len(kills) == 0 && pod.State != nil && pod.State.Pod != nil &&
		(pod.State.Pod.Reason == reasonOOMKilled || kit.WaitingFor(pod, reasonOOMKilled) != nil) {
		kills = append(kills, analyzer.CiteState(pod, reasonOOMKilled))
	}
	return kills
}

func explainMemoryKill(pod *timeline.Object, kills kit.Series) analyzer.Finding {
	last := kit.LastOf(kills)
	f := analyzer.Finding{
		Object: pod, Severity: analyzer.Warning, Facts: analyzer.Facts{},
		Related: []*timeline.Object{pod.Node()}, Evidence: append(last.WithWitnesses(), kills[0]),
	}
	for _, kill := range kills {
		f.Container = cmp.Or(kill.Container, f.Container)
	}
	kills = kit.OfContainer(kills, f.Container)
	limit := ""
	state := pod.Container(f.Container)
	if state != nil && state.MemoryLimit != "" {
		limit, f.Facts["memoryLimit"] = " of "+state.MemoryLimit, analyzer.Text(state.MemoryLimit)
	}
	victim, scope := cmp.Or(kit.AnyField(kills, "process"), "it"), kit.AnyField(kills, "scope")
	if victim != "it" {
		victim = "its process " + victim
	}
	if scope != "" {
		f.Detail = killScope(scope)
		f.Facts["scope"] = analyzer.Text(scope)
	}
	var text kit.Sentences
	f.Advice = "Raise its memory limit, or find what makes it grow."
	switch {
	case scope == "node":
		f.Likeness = "as a node ran out of memory"
		f.Advice = "Set memory requests that match what the node's pods use, so that it is not overbooked."
		text.Say("The kernel killed %s because the whole node ran out of memory, not for the container's own limit.", victim)
	case scope == "container":
		text.Say("The kernel killed %s at the container's memory limit%s.", victim, limit)
	case limit != "":
		text.Say("Its memory limit is %s. Only the kernel's log would show whether it reached that, or the node ran out.",
			state.MemoryLimit)
	default:
		text.Say("Only the kernel's log would show whether it reached a limit of its own, or the node ran out.")
		f.Advice = "Compare its memory use with its limit, if it has one, and read `journalctl -k` on its node."
	}
	if n := len(kit.SplitAtPauses(kills, kit.SameFailure/3)); n > 1 {
		f.Facts["kills"] = analyzer.Number(n)
		text.Say("The input shows %d such kills.", n)
	}
	f.Summary = fmt.Sprintf("%s ran out of memory: %s was killed", pod.Ref, kit.ContainerName(f.Container))
	f.Brief = fmt.Sprintf("%s of %s was killed for memory", kit.ContainerName(f.Container), pod.Ref.Name)
	f.Explanation = text.String()
	return f
}
