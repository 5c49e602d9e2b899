package scheduling

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

// diagnosis is why a pod gets no node.
type diagnosis struct {
	flaw    *analyzer.Flaw
	because string // for the finding's likeness; it follows "because of"
	ailing  []*timeline.Object
}

// misfit puts a blame in words.
type misfit struct {
	*blame
	neighbourhood

	workload *timeline.Object
}

func (m misfit) diagnose() diagnosis {
	found := map[filter]func() diagnosis{
		cordon: m.ofCordon, taint: m.ofTaint, selector: m.ofSelector, nodeAffinity: m.ofAffinity, hostPort: m.ofPort,
		resources: m.ofResources, volumeAffinity: m.ofVolume, topologySpread: m.ofSpread,
		podAffinity: m.ofPodAffinity, podAntiAffinity: m.ofAntiAffinity,
	}[m.filter]()
	if m.others != "" {
		kit.AddIfRoom(found.flaw, m.others)
	}
	return found
}

func othersInWords(others []trial) string {
	if len(others) == 0 {
		return ""
	}
	var troubles []string
	for _, t := range others {
		troubles = append(troubles, t.mainObstacle().inBrief())
	}
	slices.Sort(troubles)
	return fmt.Sprintf("It is kept from %s by %s.", nodesInWords(others), wording.ShortList(slices.Compact(troubles)))
}

// flaw begins one that lies at a path of the spec of the workload's pods.
func (m misfit) flaw(kind, path, summary string) *analyzer.Flaw {
	return &analyzer.Flaw{
		Object: m.workload.Ref, Kind: kind, Basis: analyzer.Misfit, Lasting: !m.filter.yieldsToOldPods(),
		Summary: fmt.Sprintf("%s gets no node: %s.", m.workload.Ref, summary),
		Fields:  kit.TemplateFields(m.workload, path),
	}
}

// onNodes returns a field of each of the blamed nodes. Of very many, it takes those on which it was edited last.
func (m misfit) onNodes(path string) []analyzer.FlawedField {
	const most = 100 // each is looked into for each pod
	nodes := m.nodes
	if len(nodes) > most {
		type key struct {
			*blame
			path string
		}
		nodes = timeline.Remember(m.t, key{m.blame, path}, func() []*timeline.Object { return slices.Clone(byLastEdit(m.t, m.nodes, path)[:most]) })
	}
	fields := make([]analyzer.FlawedField, len(nodes))
	for i, node := range nodes {
		fields[i] = analyzer.FlawedField{Object: node.Ref, Path: path}
	}
	return fields
}

// byLastEdit puts first the nodes on which the field was edited last.
func byLastEdit(t *timeline.Timeline, nodes []*timeline.Object, path string) []*timeline.Object {
	edited := map[*timeline.Object]time.Time{}
	for _, node := range nodes {
		for _, edit := range timeline.Edits(t, node) {
			if edit.MayTouch(path) || slices.ContainsFunc(edit.Changes, func(c timeline.Change) bool { return c.Touches(path) }) {
				edited[node] = edit.Time
			}
		}
	}
	return slices.SortedStableFunc(slices.Values(nodes), func(a, b *timeline.Object) int { return edited[b].Compare(edited[a]) })
}

// subject names the blamed nodes, with the verb that suits their number.
func (m misfit) subject(one, many string) string {
	names, verb := m.names, many
	if len(m.nodes) == 1 {
		verb = one
	}
	switch {
	case len(m.nodes) < m.allowed || !m.chosen && !m.first.isReserved():
		return names + " " + verb
	case !m.chosen:
		return fmt.Sprintf("there is only the control plane, and %s %s", names, verb)
	case len(m.nodes) == 1:
		return fmt.Sprintf("%s, the only node with %s, %s", names, m.wishesInWords(), verb)
	}
	return fmt.Sprintf("%s, the only nodes with %s, %s", names, m.wishesInWords(), verb)
}

func (m misfit) wishesInWords() string {
	var wishes []string
	if len(m.selector) > 0 {
		wishes = append(wishes, m.selector.String())
	}
	if m.affinity != nil {
		wishes = append(wishes, termsInWords(m.affinity))
	}
	if len(m.volumes) > 0 {
		wishes = append(wishes, "its volume")
	}
	return strings.Join(wishes, " and ")
}

func (m misfit) ofCordon() diagnosis {
	first := m.first.object
	flaw := m.flaw("cordon", "", m.subject("is", "are")+" cordoned")
	// A cordon is usually lifted when a drain ends.
	flaw.Object, flaw.Fields, flaw.Lasting = first.Ref, m.onNodes("spec.unschedulable"), false
	flaw.Advice = "Find out why " + first.Ref.Name + " was cordoned, and uncordon it once that is done; or add a node."
	flaw.Evidence = kit.Cited(kit.PartOf(first, "spec.unschedulable").Cite("cordoned"))
	if m.t.Updating(m.t.End) || m.first.isDraining() {
		flaw.Basis = analyzer.Reported
	}
	return diagnosis{flaw: flaw, because: "cordoned nodes"}
}

func (m misfit) ofTaint() diagnosis {
	first, text := m.first.object, m.taint.ToString()
	flaw := m.flaw("taint "+m.taint.Key, tolerationsPath,
		fmt.Sprintf("%s the taint %s, which its pods do not tolerate", m.subject("has", "have"), text))
	flaw.Object, flaw.Fields = first.Ref, append(m.onNodes("spec.taints"), flaw.Fields...)
	flaw.Advice = "Remove the taint if it is a mistake; else give the pods a toleration, or a node without it."
	for _, item := range first.Body().Items("spec.taints") {
		if item.Get("key") == m.taint.Key {
			flaw.Evidence = kit.Cited(kit.CitePart(first.Ref, &item, "tainted "+text))
		}
	}
	found := diagnosis{flaw: flaw, because: "the taint " + m.taint.Key}
	if isAilment(m.taint) {
		flaw.Basis, flaw.Lasting, flaw.Fields = analyzer.Reported, false, nil
		flaw.Advice = fmt.Sprintf("Kubernetes lifts that taint once the node is well: %s.", kit.Command("describe", first))
		found.ailing = m.nodes
	}
	return found
}
