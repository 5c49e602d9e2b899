package cli

import (
	"github.com/spf13/cobra"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/cmd/internal/changes"
	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/parsers"
	"github.com/aftwake/aftwake/timeline"
)

// pageOptions gathers what the HTML report is made from. The bundle must still be open.
func (f *displayFlags) pageOptions(cmd *cobra.Command, args []string, bundle *parsers.Bundle, result *analyzer.Report, annotations changes.Annotations) view.PageOptions {
	return view.PageOptions{Report: result, Files: bundle.Files, Scrubber: f.scrubber, Annotations: annotations,
		Command: func(name string) string { return commandLine(cmd, name, args) },
		Surroundings: func(places []timeline.Place, around int) (map[timeline.Place][]timeline.Line, error) {
			return bundle.Surroundings(cmd.Context(), places, around)
		}}
}

// page builds the HTML report of some stories, with the incidents that their objects had a part in.
func (f *timelineFlags) page(cmd *cobra.Command, args []string, bundle *parsers.Bundle, result *analyzer.Report,
	stories []*timeline.Story, annotations changes.Annotations, window timeline.Window) *view.Page {
	result = view.Concerning(result, stories)
	options := f.output.pageOptions(cmd, args, bundle, result, annotations)
	options.Stories, options.Window = stories, window
	return view.NewPage(view.NewAnalysis(result, timelineCommand(cmd, args), f.output.scrubber), options)
}
