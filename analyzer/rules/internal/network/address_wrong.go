package network

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// AddressWrong is the rule address-wrong.
var AddressWrong = analyzer.Rule{
	ID:     "address-wrong",
	Object: "workload",
	Doc: "A variable of a running workload just misses a Service: its name is slightly off, or its port is not the " +
		"one that other callers use. A name that resembles no Service is left alone, as it may be of an optional part.",
	Noun:  analyzer.Noun{One: "wrong address", Many: "wrong addresses"},
	Harm:  4,
	Needs: needsServices,
	Run: func(p *analyzer.Pass) {
		type variable struct {
			workload *timeline.Object
			target   timeline.Ref
		}
		seen := map[variable]bool{}
		for _, pod := range live(slices.Clone(p.Timeline.OfKind(timeline.KindPod))) {
			for _, edge := range pod.Dependencies(timeline.ConnectsTo) {
				key := variable{pod.Workload(), edge.Ref}
				if seen[key] {
					continue
				}
				seen[key] = true
				if flaw, isPlain := addressFlaw(p.Timeline, edge, edge.Port); isPlain {
					p.Report(analyzer.Finding{
						Object: key.workload, Severity: analyzer.Warning, Ongoing: true, Topic: edge.Ref.Name,
						Summary:     fmt.Sprintf("%s has a wrong address in %s", key.workload.Ref, edge.Item),
						Brief:       fmt.Sprintf("%s has a wrong address in %s", key.workload.Ref.Name, edge.Item),
						Explanation: "Each call that it makes to that address fails.",
						Flaw:        flaw, Advice: flaw.Advice, Evidence: slices.Clone(flaw.Evidence),
					})
				}
			}
		}
	},
}

// meantService returns the Service that a missing one's name was most likely meant for, or nil: one with a like name
// or the same name in another namespace, which has the port.
func meantService(t *timeline.Timeline, missing timeline.Ref, port string) *timeline.Object {
	lacks := func(service *timeline.Object) bool { return lacksPort(service, port) }
	alike := slices.DeleteFunc(collectedIn(t, kindService, missing.Namespace), func(service *timeline.Object) bool {
		return !areAlike(service.Ref.Name, missing.Name) || lacks(service)
	})
	if len(alike) > 0 {
		distance := func(s *timeline.Object) int {
			return max(len(s.Ref.Name)-len(missing.Name), len(missing.Name)-len(s.Ref.Name))
		}
		return slices.MinFunc(alike, func(a, b *timeline.Object) int { return distance(a) - distance(b) })
	}
	namesakes := slices.DeleteFunc(slices.Clone(t.Namesakes(kindService, missing.Name)), func(service *timeline.Object) bool {
		return !kit.IsCollected(service) || lacks(service)
	})
	if len(namesakes) == 1 {
		return namesakes[0]
	}
	return nil
}

// addressFlaw says what is wrong with the address in a pod's variable, or returns nil.
// The flaw is plain if the dumps alone show that the variable was meant to hold another.
func addressFlaw(t *timeline.Timeline, edge *timeline.Dependency, port string) (flaw *analyzer.Flaw, isPlain bool) {
	workload := edge.From.Workload().Ref
	opening := fmt.Sprintf("The %s of %s", setting(edge), workload)
	flaw = &analyzer.Flaw{
		Object: workload, Kind: "address " + edge.Ref.Name, Basis: analyzer.Misfit, Lasting: true,
		Fields: settingFields(edge), Evidence: kit.Cited(edge.Cite()),
	}
	if service := collected(t, edge.Ref); service != nil {
		if !lacksPort(service, port) || edge.Port != port {
			return nil, false
		}
		flaw.Summary = fmt.Sprintf("%s names port %s of %s, which has only %s.", opening, port, service.Ref, offeredPorts(service))
		flaw.Advice = fmt.Sprintf("Make %s and the Service agree on the port.", edge.Item)
		flaw.Fields = append(flaw.Fields, analyzer.FlawedField{Object: service.Ref, Path: "spec.ports"})
		flaw.Evidence = append(flaw.Evidence, kit.Cited(kit.CitePart(service.Ref, service.Body().At("spec.ports"), "has these ports"))...)
		return flaw, hasTwin(edge, service)
	}
	meant := meantService(t, edge.Ref, port)
	// A workload or a manifest of that name shows that the name is right, and the Service is lacking.
	if t.Missing(edge.Ref) == nil || meant == nil || isExpected(t, edge.Ref) {
		return nil, false
	}
	host := meant.Ref.Name
	if meant.Ref.Namespace != workload.Namespace {
		host += "." + meant.Ref.Namespace
	}
	flaw.Summary = fmt.Sprintf("%s names the host %s, but namespace %s has no such Service. The nearest is %s.",
		opening, edge.Ref.Name, edge.Ref.Namespace, host)
	flaw.Advice = fmt.Sprintf("Set the host in %s to %s, or create the Service that it names.", edge.Item, host)
	flaw.Fields = append(flaw.Fields, analyzer.FlawedField{Object: edge.Ref})
	flaw.Evidence = append(flaw.Evidence, analyzer.CiteState(meant, "exists"))
	isUncalled := port != "" && len(usersOf(meant)) == 0 && meant.Ref.Namespace == edge.Ref.Namespace
	return flaw, hasTwin(edge, meant) || isUncalled
}

// setting names the variable or the flag that holds an address.
func setting(edge *timeline.Dependency) string {
	if strings.HasPrefix(edge.Item, "-") {
		return "flag " + edge.Item
	}
	return "environment variable " + edge.Item
}

func settingFields(edge *timeline.Dependency) []analyzer.FlawedField {
	if strings.HasPrefix(edge.Item, "-") {
		return kit.TemplateFields(edge.From, "containers.args", "containers.command")
	}
	return kit.TemplateFields(edge.From, "containers.env")
}

// hasTwin reports whether another workload reaches the Service through a variable of the same name.
func hasTwin(edge *timeline.Dependency, service *timeline.Object) bool {
	return service.Ref.Namespace == edge.Ref.Namespace && slices.ContainsFunc(usersOf(service), func(other *timeline.Dependency) bool {
		return other.Item == edge.Item && other.From.Workload() != edge.From.Workload() && !lacksPort(service, other.Port)
	})
}

// isExpected reports whether the input knows a Service that is missing, or a workload of its name.
func isExpected(t *timeline.Timeline, service timeline.Ref) bool {
	return slices.ContainsFunc([]string{kindService, "deployment", "statefulset"}, func(kind string) bool {
		return len(t.Named(timeline.Ref{Kind: kind, Namespace: service.Namespace, Name: service.Name})) > 0
	})
}
