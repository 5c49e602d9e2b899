package scheduling

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// shortage is the resource that most of the blamed nodes lack, with the nodes that come nearest.
type shortage struct {
	name     corev1.ResourceName
	roomiest *host // of those that are short of it
	largest  *host // of those that the pod may use
}

func shortageOf(nodes, allowed []trial) shortage {
	name := scarcest(nodes)
	short := keep(nodes, func(t trial) bool {
		found, _ := t.obstacle(resources)
		return slices.Contains(found.short, name)
	})
	return shortage{
		name:     name,
		roomiest: withMost(short, func(h *host) resource.Quantity { return h.free(name) }),
		largest:  withMost(allowed, func(h *host) resource.Quantity { return h.Status.Allocatable[name] }),
	}
}

// withMost returns the first node that has the greatest amount.
func withMost(trials []trial, amountOn func(*host) resource.Quantity) *host {
	found, most := trials[0].host, amountOn(trials[0].host)
	for _, t := range trials[1:] {
		if amount := amountOn(t.host); amount.Cmp(most) > 0 {
			found, most = t.host, amount
		}
	}
	return found
}

func (m misfit) ofResources() diagnosis {
	name, roomiest, largest := m.shortage.name, m.shortage.roomiest, m.shortage.largest
	request, most := m.requests[name], largest.Status.Allocatable[name]
	asks := "its pod requests " + amountOf(name, request)
	advice := fmt.Sprintf("Lower its request for %s, or add a node with room for it.", name)
	shown := largest
	var trouble string
	switch {
	case name == corev1.ResourcePods:
		trouble = fmt.Sprintf("%s no room for another pod (the limit is %s)", m.subject("has", "have"), &most)
		advice = "Add nodes, or raise the kubelet's maxPods."
	case most.IsZero():
		trouble = asks + ", which no node that it may use offers"
		advice = fmt.Sprintf("Add a node that has %s, or check the device plugin that should announce it.", name)
	case request.Cmp(most) > 0:
		trouble = fmt.Sprintf("%s, and the largest node that it may use has only %s allocatable",
			asks, amount(name, most))
	default:
		shown = roomiest
		trouble = fmt.Sprintf("%s, and %s at most %s of that free",
			asks, m.subject("has", "each have"), amount(name, roomiest.free(name)))
	}
	flaw := m.flaw(string(name), containersPath, trouble)
	flaw.Advice, flaw.Lasting = advice, request.Cmp(most) > 0
	offered := shown.object.Body().At("status.allocatable").Key(string(name))
	flaw.Evidence = kit.Cited(m.citeRequest(name),
		kit.CitePart(shown.object.Ref, offered, fmt.Sprintf("has %s of %s allocatable", offered, name)))
	return diagnosis{flaw: flaw, because: shortageInWords(name)}
}

func scarcest(nodes []trial) corev1.ResourceName {
	counts := map[corev1.ResourceName]int{}
	for _, t := range nodes {
		found, _ := t.obstacle(resources)
		for _, name := range found.short {
			counts[name]++
		}
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b corev1.ResourceName) int { return counts[a] - counts[b] })
}

// citeRequest cites the container that asks for most.
func (d *demands) citeRequest(name corev1.ResourceName) *timeline.Entry {
	var cited *timeline.Entry
	var most resource.Quantity
	for _, list := range []kit.Part{kit.PodPart(d.pod, containersPath), kit.PodPart(d.pod, "initContainers")} {
		for _, container := range list.Items("") {
			value := container.First("resources.requests", "resources.limits").Key(string(name))
			if quantity, err := resource.ParseQuantity(value.String()); err == nil && quantity.Cmp(most) > 0 {
				most, cited = quantity, kit.CitePart(list.Of.Ref, value, fmt.Sprintf("requests %s of %s", value, name))
			}
		}
	}
	return cited
}

func (m misfit) ofPort() diagnosis {
	holder := m.obstacle.pod
	flaw := m.flaw("host port", containersPath, fmt.Sprintf("it needs host port %s, and %s a pod that holds it, such as %s",
		m.port, m.subject("has", "each have"), holder.Ref))
	flaw.Advice = "A node has each port once: drop the hostPort, run fewer such pods, or add nodes."
	flaw.Evidence = kit.Cited(analyzer.CiteState(holder, "holds host port "+m.port))
	return diagnosis{flaw: flaw, because: "host ports in use"}
}
