package view

import (
	"path"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
)

const proofLines = 3

// framing are the signals that findings cite to show when something began, rather than what went wrong.
var framing = []timeline.Signal{
	timeline.ObjectCreated, timeline.ObjectPolled, timeline.PodScheduled, timeline.PodStopping, timeline.ContainerStarted,
	timeline.ContainerStopping, timeline.ContainerSigterm, timeline.PreStopStarted, timeline.ShutdownStep,
	timeline.ShutdownDelay, timeline.ShutdownDelayOver, timeline.LogLine, timeline.EvictionRequested, timeline.EvictionAccepted,
	timeline.DrainRequested, timeline.DrainStarted, timeline.DrainAttempt, timeline.DrainListed,
}

// causesOf returns what led to the incident's lead, the nearest first, and one finding of each rule.
func causesOf(incident *analyzer.Incident) []*analyzer.Finding {
	var causes []*analyzer.Finding
	for queue := incident.Lead.Causes; len(queue) > 0; queue = queue[1:] {
		if !slices.ContainsFunc(causes, func(known *analyzer.Finding) bool { return known.Rule == queue[0].Rule }) {
			causes, queue = append(causes, queue[0]), slices.Concat(queue, queue[0].Causes)
		}
	}
	return causes
}

// subject is the object to look at next: for a node, the nearest pod among the causes, which held it up.
func subject(incident *analyzer.Incident) timeline.Ref {
	if incident.Lead.Object.Ref.Kind == timeline.KindNode {
		for _, cause := range causesOf(incident) {
			if cause.Object.Ref.Kind == timeline.KindPod {
				return cause.Object.Ref
			}
		}
	}
	return incident.Lead.Object.Ref
}

// proof picks the most telling line of each cause, then of the lead, and fills up with the lead's others.
func proof(incident *analyzer.Incident) []*timeline.Entry {
	var candidates, picked []*timeline.Entry
	for _, finding := range append(causesOf(incident), incident.Lead) {
		if entry := mostTelling(finding); entry != nil {
			candidates = append(candidates, entry)
		}
	}
	for _, entry := range append(candidates, incident.Lead.Evidence...) {
		if len(picked) < proofLines && !slices.ContainsFunc(picked, func(other *timeline.Entry) bool {
			return other.Place == entry.Place || other.Summary == entry.Summary
		}) {
			picked = append(picked, entry)
		}
	}
	slices.SortStableFunc(picked, func(a, b *timeline.Entry) int { return a.Time.Compare(b.Time) })
	return picked
}

// mostTelling returns the first line that says what went wrong, of the finding's own object if there is one.
func mostTelling(finding *analyzer.Finding) *timeline.Entry {
	var ofAnother *timeline.Entry
	for _, entry := range finding.Evidence {
		switch {
		case slices.Contains(framing, entry.Signal):
		case entry.Object.String() == finding.Object.Ref.String():
			return entry
		case ofAnother == nil:
			ofAnother = entry
		}
	}
	return ofAnother
}

// Explain returns the lead's explanation. It says which finding is explained, where the title counts several.
func (incident Incident) Explain(lead *Finding) string {
	if len(incident.Chain.Findings) < 2 {
		return lead.Explanation
	}
	if strings.Contains(lead.Explanation, path.Base(lead.Object)) || !strings.Contains(lead.Summary, lead.Object) {
		return "In the worst case: " + lead.Explanation
	}
	if !strings.Contains(lead.Object, "/") { // a kind alone says too little
		return "The worst case: " + lead.Summary + ". " + lead.Explanation
	}
	return "The worst case is " + lead.Object + ". " + lead.Explanation
}
