package pod

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

const (
	tooLittleToStart timeline.ClassID = "detail.too-little-to-start"

	memoryLimit = "resources.limits.memory"
)

// limitFlaw begins a flaw in a container's memory limit. The summary is a format for " of 64Mi", if the limit is known.
func limitFlaw(f *analyzer.Finding, summary string) *analyzer.Flaw {
	pod := f.Object
	spec := kit.SpecShowing(pod, "containers.resources")
	container := kit.ContainerIn(spec, f.Container)
	limit := container.At(memoryLimit)
	amount := ""
	if limit != nil {
		amount = " of " + limit.Text
	}
	flaw := specFlaw(f, "memory limit", summary, amount)
	flaw.Fields = kit.ContainerFields(pod, f.Container, memoryLimit)
	flaw.Evidence = append(flaw.Evidence, kit.Cited(kit.CitePart(pod.Ref, limit, "memory limit"+amount))...)
	flaw.Advice = "Raise the limit."
	if strings.HasSuffix(limit.String(), "m") {
		flaw.Summary += " The suffix m means thousandths of a byte: megabytes are Mi."
	}
	if strings.Contains(pod.Body().At("metadata.annotations").Key("kubernetes.io/limit-ranger").String(), "memory limit") {
		flaw.Summary += " That limit is the default of the namespace's LimitRange."
		for _, limits := range f.Timeline().InNamespace("limitrange", pod.Ref.Namespace) {
			flaw.Fields = append(flaw.Fields, analyzer.FlawedField{Object: limits.Ref},
				analyzer.FlawedField{Object: limits.Ref, Path: "spec.limits"})
		}
	}
	return flaw
}

// tooLittleMemory is the flaw of a pod that is killed before its program runs.
func tooLittleMemory(f *analyzer.Finding, said *timeline.Entry) *analyzer.Flaw {
	flaw := limitFlaw(f, "has a memory limit%s, which is too low for the runtime even to start a process in its pod.")
	flaw.Evidence = append(flaw.Evidence, said)
	return flaw
}

// WhyStartFailed finds a memory limit that kills a container as it is started.
var WhyStartFailed = analyzer.Question{
	Rules: []string{"crash-loop", "pod-failed"},
	Ask: func(t *timeline.Timeline, f *analyzer.Finding) *analyzer.Flaw {
		for _, exit := range kit.Having(f.Evidence, timeline.ContainerExited) {
			if t.Match(tooLittleToStart, exit.Field("message")).Known() {
				return tooLittleMemory(f, exit)
			}
		}
		return nil
	},
}

func memoryFlaw(_ *timeline.Timeline, f *analyzer.Finding) *analyzer.Flaw {
	scope := analyzer.DetailOf[killScope](f)
	container := kit.ContainerIn(kit.SpecShowing(f.Object, "containers.resources"), f.Container)
	if scope == "node" || scope == "" && container.At(memoryLimit) == nil {
		return unlimitedFlaw(f, container)
	}
	name := strings.ReplaceAll(kit.ContainerName(f.Container), "%", "%%")
	flaw := limitFlaw(f, "needs more memory than its limit allows: "+name+" is killed when it reaches its memory limit%s.")
	// The limit may be too low or the program may leak, so a change that explains either says more.
	flaw.Basis = analyzer.Reported
	if scope == "" {
		flaw.Certainty = analyzer.Likely
	}
	advice := kit.Sentences{"Raise the limit, or find what makes the program grow."}
	if earlier := earlierValue(f.Object, f.Container, memoryLimit); earlier != "" && earlier != container.Get(memoryLimit) {
		advice.Say("The revision before had a limit of %s.", earlier)
	}
	if request := container.Get("resources.requests.memory"); request != "" && request != container.Get(memoryLimit) {
		advice.Say("Raise its request of %s too, as nodes are filled by requests.", request)
	}
	if spared := sparedSiblings(f.Object); spared > 0 {
		advice.Say("It has %s with the same limit and no such kill, so compare their load.", wording.Count(spared, "other pod"))
	}
	flaw.Advice = advice.String()
	return flaw
}

// unlimitedFlaw blames a container that has no limit, if no node's finding says more.
func unlimitedFlaw(f *analyzer.Finding, container *timeline.Value) *analyzer.Flaw {
	if container == nil || container.At(memoryLimit) != nil {
		return nil
	}
	request := "no request"
	if amount := container.Get("resources.requests.memory"); amount != "" {
		request = "a request of " + amount
	}
	flaw := specFlaw(f, "memory request", "was killed when its node ran out of memory: %s has no memory limit, and %s.",
		kit.ContainerName(f.Container), request)
	flaw.Certainty, flaw.Basis = analyzer.Likely, analyzer.Reported
	flaw.Fields = kit.ContainerFields(f.Object, f.Container, "resources")
	flaw.Advice = "Set memory requests that match what the node's pods use, so that it is not overbooked."
	return flaw
}

// sparedSiblings counts the running pods of the same template that were not killed for memory.
func sparedSiblings(pod *timeline.Object) int {
	const lookAt = 50 // keeps a large workload linear
	if pod.Owner() == nil {
		return 0
	}
	links := pod.Owner().Links
	return len(slices.DeleteFunc(slices.Clone(links[:min(len(links), lookAt)]), func(link *timeline.Link) bool {
		other := link.From
		return len(links) > lookAt || !kit.IsCollected(other) || other.State.Phase != "Running" || len(memoryKills(other)) > 0
	}))
}

const (
	overRequest     timeline.ClassID = "detail.over-request"
	ownStorageLimit timeline.ClassID = "ending.storage-limit"
	pastDeadline    timeline.ClassID = "ending.deadline"
)

// endingFlaw blames the part of a pod's spec for which its kubelet ended it.
func endingFlaw(t *timeline.Timeline, f *analyzer.Finding) *analyzer.Flaw {
	_, message := verdictOn(f.Object, kit.FailureSigns(f.Object))
	var flaw *analyzer.Flaw
	switch over := t.Match(overRequest, message); {
	case f.Class.ID == ownStorageLimit:
		flaw = specFlaw(f, "storage limit", "writes more to local storage than its own limit allows, so its pod was evicted: %s.",
			kit.Quoted(message))
		flaw.Fields = kit.TemplateFields(f.Object, "containers.resources.limits.ephemeral-storage", "volumes.emptyDir")
	case f.Class.ID == pastDeadline:
		limit := kit.SpecShowing(f.Object, "activeDeadlineSeconds").Get("activeDeadlineSeconds")
		flaw = specFlaw(f, "deadline", "ran for longer than its %s allows, so its pod was stopped.",
			strings.TrimSuffix("activeDeadlineSeconds of "+limit, " of "))
		flaw.Fields = kit.TemplateFields(f.Object, "activeDeadlineSeconds")
	case over.Known():
		named := over.Captures
		use := fmt.Sprintf("container %s used %s and requests %s", named.Get("container"), named.Get("used"), named.Get("request"))
		flaw = specFlaw(f, "request", "was evicted when its node ran low on %s, because %s.", named.Get("resource"), use)
		flaw.Fields = kit.ContainerFields(f.Object, named.Get("container"), "resources.requests")
	default:
		return nil
	}
	flaw.Basis, flaw.Advice = analyzer.Reported, f.Class.Advice
	return flaw
}
