package scheduling

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline/wording"
)

func (m misfit) ofAntiAffinity() diagnosis {
	holder, other := m.demands.pod, m.obstacle.pod
	if m.theirs {
		holder = other
	}
	part := kit.PodPart(holder, antiAffinityPath)
	term := decoded[[]corev1.PodAffinityTerm](part)[m.term]
	rule := fmt.Sprintf("pods with %s out of its %s", compiled(term.LabelSelector), domainInWords(term.TopologyKey))
	flaw := m.flaw("anti-affinity", "affinity.podAntiAffinity",
		fmt.Sprintf("its required pod anti-affinity allows no pod with %s on the same %s, and %s one",
			compiled(term.LabelSelector), domainInWords(term.TopologyKey), m.subject("already has", "each already have")))
	flaw.Advice = "Add a node, run fewer replicas, or make the anti-affinity preferred."
	switch {
	case m.theirs:
		workload := other.Workload()
		flaw.Object = workload.Ref
		flaw.Summary = fmt.Sprintf("%s gets no node: the required pod anti-affinity of %s keeps %s, which closes %s.",
			m.workload.Ref, workload.Ref, rule, m.names)
		flaw.Fields = kit.TemplateFields(workload, "affinity")
	case other.Workload() != m.workload:
		kit.AddIfRoom(flaw, fmt.Sprintf("One of them is %s.", other.Ref))
	case other.Owner() != m.demands.pod.Owner():
		kit.AddIfRoom(flaw, "The pods of its earlier revision hold those places.")
		flaw.Advice = "Let the rollout take an old pod away first, with maxUnavailable: 1; or make the anti-affinity preferred."
	default:
		flaw.Fields = append(flaw.Fields, analyzer.FlawedField{Object: m.workload.Ref, Path: "spec.replicas"})
		if replicas := kit.PartOf(m.workload, "spec.replicas"); replicas.Value != nil {
			kit.AddIfRoom(flaw, fmt.Sprintf("It asks for %s replicas.", replicas))
		}
	}
	flaw.Evidence = kit.Cited(part.Cite("keeps "+rule), analyzer.CiteState(other, "runs on "+other.Node().Ref.Name))
	return diagnosis{flaw: flaw, because: "pod anti-affinity"}
}

func (m misfit) ofPodAffinity() diagnosis {
	term := m.near[m.term]
	wanted := fmt.Sprintf("a pod with %s in the same %s", compiled(term.LabelSelector), domainInWords(term.TopologyKey))
	trouble := m.subject("has", "have") + " none"
	if len(m.domainsOf(term)) == 0 {
		trouble = "no node has one"
	}
	flaw := m.flaw("pod affinity", "affinity.podAffinity", fmt.Sprintf("its pod affinity requires %s, and %s", wanted, trouble))
	flaw.Lasting = false // the other pod may yet start
	flaw.Advice = "Start the pods that it must run beside, or correct the affinity's labels and namespaces."
	flaw.Evidence = kit.Cited(kit.PodPart(m.demands.pod, podAffinityPath).Cite("requires " + wanted))
	return diagnosis{flaw: flaw, because: "pod affinity"}
}

// spreading is how the pods that a constraint counts are spread.
type spreading struct {
	domains int
	tally   string // in words, the emptiest first
}

func spreadingOf(counts map[string]int) spreading {
	var tally []string
	for _, domain := range slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(counts))), func(a, b string) int {
		return counts[a] - counts[b]
	}) {
		tally = append(tally, fmt.Sprintf("%d in %s", counts[domain], domain))
	}
	return spreading{len(counts), wording.ShortList(tally)}
}

func (m misfit) ofSpread() diagnosis {
	constraint := m.spread[m.term]
	key := constraint.TopologyKey
	trouble := fmt.Sprintf("its topology spread constraint lets the pods per %s differ by %d, and there are %s",
		domainInWords(key), constraint.MaxSkew, m.spreading.tally)
	if _, has := m.first.Labels[key]; !has {
		trouble = fmt.Sprintf("its topology spread constraint needs the label %s, which %s not have", key, m.subject("does", "do"))
	}
	flaw := m.flaw("topology spread", spreadPath, trouble)
	if least := constraint.MinDomains; least != nil && m.spreading.domains < int(*least) {
		kit.AddIfRoom(flaw, fmt.Sprintf("Its minDomains of %d is more than there are.", *least))
	}
	flaw.Advice = "Add a node that it can use where the pods are fewest, or set whenUnsatisfiable to ScheduleAnyway."
	flaw.Evidence = kit.Cited(kit.PodPart(m.demands.pod, spreadPath).Cite("spreads its pods by " + key))
	return diagnosis{flaw: flaw, because: "topology spread constraints"}
}
