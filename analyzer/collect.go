package analyzer

import (
	"slices"
	"strings"

	"github.com/aftwake/aftwake/timeline"
)

// Collection is evidence that the input lacks, and a command that fetches it and changes nothing.
type Collection struct {
	What    string // "the pod's log"
	Command string // with its names filled in
}

// Collector returns what to collect to learn why a finding came about, the most telling first.
type Collector func(t *timeline.Timeline, f *Finding, onOpenShift bool) []Collection

// toCollect returns what would take an incident beyond the last finding that the input explains.
func (a *analysis) toCollect(incident *Incident) (wanted []Collection) {
	const few = 3
	end := incident.source()
	switch {
	case end == nil:
		end = incident.Lead
	case incident.Cause.Basis > Quoted:
		return nil
	}
	collect := a.rules[end.Rule].Collect
	if collect == nil {
		return nil
	}
	a.guard(end.Rule, func() { wanted = collect(a.Timeline, end, a.Cluster.Platform == openShift) })
	advice := incident.Lead.Advice
	if incident.Cause != nil && incident.Cause.Advice != "" {
		advice = incident.Cause.Advice
	}
	wanted = slices.DeleteFunc(wanted, func(c Collection) bool { return strings.Contains(advice, "`"+c.Command+"`") })
	return wanted[:min(len(wanted), few)]
}
