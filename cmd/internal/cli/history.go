package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/cmd/internal/changes"
	"github.com/aftwake/aftwake/parsers"
	"github.com/aftwake/aftwake/timeline"
)

// annotate gives the objects their changes. Others are those that were not in focus, and cost a second pass.
func annotate(cmd *cobra.Command, history *changes.History, bundle *parsers.Bundle, t *timeline.Timeline, objects, others []*timeline.Object, withStatus bool) {
	err := history.Revisit(cmd.Context(), bundle, others)
	done := map[*timeline.Object]bool{}
	for _, object := range slices.Concat(objects, others) {
		if !done[object] && err == nil {
			done[object], err = true, history.Annotate(t, object, withStatus)
		}
	}
	if err != nil && cmd.Context().Err() == nil {
		warn(cmd, "some changes are left out: "+err.Error())
	}
}

// changesInIncidents tells what was written to the objects of the first incidents.
func (f *displayFlags) changesInIncidents(cmd *cobra.Command, bundle *parsers.Bundle, result *analyzer.Report) *changes.History {
	const most = 200
	var objects []*timeline.Object
	for _, incident := range result.Incidents {
		for _, finding := range incident.Findings {
			objects = append(append(objects, finding.Object), finding.Related...)
		}
	}
	history := changes.NewHistory(f.scrubber)
	defer history.Close()
	annotate(cmd, history, bundle, result.Timeline, nil, objects[:min(len(objects), most)], false)
	return history
}
