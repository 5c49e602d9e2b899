package cli

import (
	"github.com/spf13/cobra"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules"
	"github.com/aftwake/aftwake/cmd/internal/report"
	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/timeline"
)

type analyzeFlags struct {
	input  inputFlags
	output outputFlags[view.Analysis]
}

func newAnalyzeCommand() *cobra.Command {
	var f analyzeFlags
	cmd := &cobra.Command{Use: "analyze [PATH...]", Short: "Say what went wrong, and why", RunE: f.run}
	f.output.register(cmd, report.Analysis)
	f.output.displayFlags.register(cmd)
	f.input.register(cmd)
	return cmd
}

func (f *analyzeFlags) run(cmd *cobra.Command, args []string) error {
	bundle, t, err := f.input.read(cmd, args, nil)
	if err != nil {
		return err
	}
	defer bundle.Close()
	result := analyzer.Analyze(cmd.Context(), t, rules.All(), analyzer.Options{})
	return f.output.write(cmd, view.NewAnalysis(result, timeline.Ref.String, f.output.scrubber))
}
