package cli

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules"
	"github.com/aftwake/aftwake/cmd/internal/report"
	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/timeline"
)

type analyzeFlags struct {
	input     inputFlags
	output    outputFlags[view.Analysis]
	selection selectionFlags
	failOn    choiceFlag
}

func newAnalyzeCommand() *cobra.Command {
	f := analyzeFlags{failOn: choiceFlag{choices: severities}}
	cmd := &cobra.Command{
		Use:     "analyze [PATH...]",
		Aliases: []string{"analyse"},
		Short:   "Say what went wrong, and why",
		Long: `Report the incidents in a bundle, the most harmful first, each with its chain of causes, what to do
next, and the lines that prove it.

` + pathHelp + "\n\n" + timeHelp,
		Example: `  aftwake analyze ./must-gather
  aftwake analyze must-gather.tar.gz audit.log.gz --since 30m -n shop
  aftwake analyze ./must-gather --rule drain-slow --jq '.findings[] | [.object, .seconds] | @tsv'
  kubectl describe pod api-1 | aftwake analyze -
  aftwake analyze ./must-gather --fail-on error`,
		RunE: f.run,
	}
	cmd.Flags().BoolVar(&f.output.all, "all", false, "show every incident and routine finding, with its evidence")
	f.selection.register(cmd, rules.All())
	f.failOn.register(cmd, "fail-on", "", "exit with 1 if a reported finding has at least this `severity`")
	f.output.register(cmd, report.Analysis)
	f.output.displayFlags.register(cmd)
	f.input.register(cmd)
	return cmd
}

func (f *analyzeFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.selection.validate(rules.All()); err != nil {
		return err
	}
	bundle, t, err := f.input.read(cmd, args, nil)
	if err != nil {
		return err
	}
	defer bundle.Close()
	window, err := f.selection.window.resolve(t.End, f.output.location())
	if err != nil {
		return err
	}
	result := analyzer.Analyze(cmd.Context(), t, rules.All(), analyzer.Options{Keep: f.selection.keep(window)})
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	result.NotChecked = slices.DeleteFunc(result.NotChecked, func(rule analyzer.NotChecked) bool {
		return !f.selection.reports(rule.Rule)
	})
	document := view.NewAnalysis(result, timelineCommand(cmd, args), f.output.scrubber)
	document.Page = func() *view.Page { return view.NewPage(document, f.output.pageOptions(cmd, args, bundle, result)) }
	f.output.warnOfLosses(cmd, document.Problems)
	if err := f.output.write(cmd, document); err != nil && !isClosedPipe(err) {
		return err
	}
	if i := slices.IndexFunc(result.Findings, func(finding *analyzer.Finding) bool { return reaches(finding, f.failOn) }); i >= 0 {
		return fmt.Errorf("%w %s: %s", errFailOn, f.failOn.value, result.Findings[i].Summary)
	}
	return nil
}

// timelineCommand returns a function that writes the command line for an object's timeline.
func timelineCommand(cmd *cobra.Command, args []string) func(timeline.Ref) string {
	prefix := commandLine(cmd, "timeline", args) + " --object "
	return func(ref timeline.Ref) string { return prefix + shellescape.Quote(ref.String()) }
}

// commandLine writes a command for the same bundle, with the flags that change what times mean.
func commandLine(cmd *cobra.Command, command string, args []string) string {
	words := []string{command}
	for _, path := range args {
		if path != "-" && strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		words = append(words, path)
	}
	for _, name := range []string{"year", "input-tz", "tz"} {
		if flag := cmd.Flag(name); flag.Changed {
			words = append(words, "--"+name+"="+flag.Value.String())
		}
	}
	return cmd.Root().DisplayName() + " " + shellescape.QuoteCommand(words)
}
