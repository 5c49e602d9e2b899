package scheduling

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

// labelling is what some nodes have under the keys that a pod asks about.
type labelling struct {
	keys    []string
	lacking labels.Set // of a node selector: the labels that no node has
	present string     // the labels that they have instead, in words

	holder    *host  // the first that has one of the keys,
	holderKey string // and that key
}

// labellingFor looks at the labels of a selector that no node has, since one of those says more than the whole.
func labellingFor(selector labels.Set, nodes []trial) labelling {
	lacking := labels.Set{}
	for key, value := range selector {
		if !slices.ContainsFunc(nodes, func(t trial) bool { return labels.Set(t.Labels).Has(key) && t.Labels[key] == value }) {
			lacking[key] = value
		}
	}
	if len(lacking) > 0 {
		selector = lacking
	}
	found := labellingOf(slices.Sorted(maps.Keys(selector)), nodes)
	found.lacking = lacking
	return found
}

func labellingOf(keys []string, nodes []trial) labelling {
	found := labelling{keys: keys}
	var present []string
	for _, key := range keys {
		for _, t := range nodes {
			if value, has := t.Labels[key]; has {
				if present = append(present, key+"="+value); found.holder == nil {
					found.holder, found.holderKey = t.host, key
				}
			}
		}
	}
	slices.Sort(present)
	found.present = wording.ShortList(slices.Compact(present))
	return found
}

func (m misfit) ofSelector() diagnosis {
	lacking, trouble := m.labelling.lacking, "which no node has"
	if len(lacking) == 0 {
		lacking, trouble = m.selector, "which no node has all of"
	}
	flaw := m.flaw("node selector", selectorPath, fmt.Sprintf("its node selector asks for %s, %s", lacking, trouble))
	flaw.Advice = "Correct the node selector, or give a node that label."
	m.tellLabels(flaw, kit.PodPart(m.demands.pod, selectorPath).Cite("selects nodes with "+m.selector.String()))
	return diagnosis{flaw: flaw, because: "its node selector"}
}

func (m misfit) ofAffinity() diagnosis {
	terms, which := termsInWords(m.affinity), "no node"
	if m.chosen {
		which = "no node with " + m.selector.String()
	}
	flaw := m.flaw("node affinity", "affinity.nodeAffinity",
		fmt.Sprintf("its node affinity requires %s, which %s meets", terms, which))
	flaw.Advice = "Correct the node affinity, or label a node to meet it."
	m.tellLabels(flaw, kit.PodPart(m.demands.pod, affinityPath).Cite("requires nodes with "+terms))
	return diagnosis{flaw: flaw, because: "its node affinity"}
}

func (m misfit) ofVolume() diagnosis {
	volume, which := m.volumes[m.term], "no node"
	if m.chosen {
		which = "none of the nodes that the pod may use"
	}
	terms := termsInWords(volume.nodes)
	flaw := m.flaw("volume affinity", "", fmt.Sprintf("its volume %s is tied by node affinity to %s, and %s is there",
		volume.object.Ref.Name, terms, which))
	flaw.Object, flaw.Fields = volume.object.Ref, nil
	flaw.Advice = "A volume cannot move: add a node where it is, or restore its data to a new volume."
	m.tellLabels(flaw, volume.part.Cite("is tied to "+terms))
	return diagnosis{flaw: flaw, because: "a volume that no node can reach"}
}

// tellLabels says what the nodes have under the keys, and cites that after the line that asks for something else.
func (m misfit) tellLabels(flaw *analyzer.Flaw, asking *timeline.Entry) {
	flaw.Evidence = kit.Cited(asking)
	for _, key := range m.labelling.keys {
		flaw.Fields = append(flaw.Fields, m.onNodes("metadata.labels."+key)...)
	}
	if node, key := m.labelling.holder, m.labelling.holderKey; node != nil {
		label := node.object.Body().At("metadata.labels").Key(key)
		flaw.Evidence = append(flaw.Evidence, kit.Cited(kit.CitePart(node.object.Ref, label, "has "+key+"="+node.Labels[key]))...)
		kit.AddIfRoom(flaw, fmt.Sprintf("The nodes have %s.", m.labelling.present))
	}
}
