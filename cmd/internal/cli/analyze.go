package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/aftwake/aftwake/analyzer/compare"
	"github.com/aftwake/aftwake/cmd/internal/investigation"
	"github.com/aftwake/aftwake/cmd/internal/report"
	"github.com/aftwake/aftwake/cmd/internal/view"
)

type analyzeFlags struct {
	input     inputFlags
	output    outputFlags[view.Analysis]
	selection selectionFlags
	failOn    choiceFlag
	baseline  string
	outDir    string
	github    bool
	incident  int
	timeout   time.Duration
}

func newAnalyzeCommand() *cobra.Command {
	f := analyzeFlags{failOn: choiceFlag{choices: severities}}
	cmd := &cobra.Command{
		Use:     "analyze [PATH...]",
		Aliases: []string{"analyse"},
		Short:   "Say what went wrong, and why",
		Long: `Report the incidents in a bundle, first those that are still going and then those that are over, each
with its cause, what to do next, and the lines that prove it.

` + pathHelp + "\n\n" + timeHelp,
		Example: `  aftwake analyze ./must-gather
  aftwake analyze ./must-gather --incident 2
  aftwake analyze must-gather.tar.gz audit.log.gz --since 30m -n shop
  aftwake analyze ./must-gather --rule drain-slow --jq '.findings[] | [.object, .seconds] | @tsv'
  kubectl describe pod api-1 | aftwake analyze -
  aftwake analyze ./must-gather --fail-on error --baseline last-good/findings.json
  aftwake analyze ./must-gather --out-dir "$ARTIFACT_DIR" --timeout 5m`,
		RunE: f.run,
	}
	cmd.Flags().BoolVar(&f.output.all, "all", false, "show every incident and routine finding, with its evidence")
	cmd.Flags().IntVar(&f.incident, "incident", 0, "show only the incident with this `number`, with all its findings and evidence")
	f.selection.register(cmd)
	f.failOn.register(cmd, "fail-on", "", "exit with 1 if a reported finding has at least this `severity`, else with 2 if the report is inconclusive")
	cmd.Flags().StringVar(&f.baseline, "baseline", "", "count only the findings that this `file`, an earlier run's JSON, does not have")
	cmd.Flags().StringVar(&f.outDir, "out-dir", "", "also write findings.json and every other format into this `folder`")
	cmd.Flags().BoolVar(&f.github, "github", false, "add a step summary and annotations for GitHub Actions")
	cmd.Flags().DurationVar(&f.timeout, "timeout", 0, "stop after this `duration`, and report what there is as partial")
	f.output.register(cmd, report.Analysis)
	f.output.displayFlags.register(cmd)
	f.input.register(cmd)
	return cmd
}

func (f *analyzeFlags) run(cmd *cobra.Command, args []string) error {
	var step *githubStep
	if f.github {
		step = newGitHubStep(cmd)
	}
	signals := cmd.Context()
	stop, release := context.WithTimeout(signals, cmp.Or(f.timeout, math.MaxInt64))
	defer release()
	if err := f.input.config.load(investigation.Linger(stop), cmd, bundlePaths(args)); err != nil {
		return err
	}
	selection := f.selection.value()
	if err := selection.Validate(f.input.config.Config); err != nil {
		return err
	}
	if err := f.prepare(cmd); err != nil {
		return err
	}
	// A job's first run has no baseline yet, and must still leave the reports that will be the next one.
	baseline, baselineErr := f.readBaseline(cmd)
	if baselineErr != nil && f.outDir == "" && !f.github {
		return baselineErr
	}
	options := f.output.answerOptions()
	options.AllowPartial = true
	options.OnlyText = f.output.format.value == "text" && f.output.jq.program == nil && f.outDir == ""
	inv, err := f.input.open(stop, cmd, args, options)
	if err != nil {
		return err
	}
	defer inv.Close()
	analysis, err := inv.Analyze(stop, selection)
	if err != nil {
		return err
	}
	if baseline != nil {
		analysis.SetBaseline(baseline)
	}
	return cmp.Or(f.publish(stop, cmd, analysis, step), signals.Err(), baselineErr, f.verdict(analysis.Document))
}

// prepare finds what is wrong with the flags before a long read.
func (f *analyzeFlags) prepare(cmd *cobra.Command) error {
	if f.timeout < 0 {
		return errors.New("--timeout cannot be negative")
	}
	if cmd.Flag("incident").Changed {
		if f.incident < 1 {
			return errors.New("--incident takes the number that the report gives an incident, from 1")
		}
		if !slices.Contains([]string{"text", "json", "markdown", "html"}, f.output.format.value) {
			return errors.New("--incident goes with -o text, json, markdown or html")
		}
	}
	for _, name := range []string{"baseline", "out-dir"} {
		if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty: is a variable not set?", name)
		}
	}
	if f.outDir != "" {
		if err := os.MkdirAll(f.outDir, 0o777); err != nil {
			return fmt.Errorf("--out-dir: %w", err)
		}
	}
	return nil
}

// readBaseline returns nil if none was asked for.
func (f *analyzeFlags) readBaseline(cmd *cobra.Command) (baseline *compare.Saved, err error) {
	if f.baseline == "" {
		return nil, nil
	}
	if _, err = os.Stat(f.baseline); err == nil {
		baseline, err = readSaved(f.baseline)
	}
	if err != nil {
		return nil, fmt.Errorf("--baseline: %w", err)
	}
	if baseline.Partial {
		warn(cmd, "the baseline is from a run that was stopped, so old findings may count as new")
	} else if baseline.Shortfall != nil {
		warn(cmd, "the baseline is from a run in which "+baseline.Shortfall.Summary+", so old findings may count as new")
	}
	return baseline, nil
}

// publish writes to every place that was asked for, whichever of them fails.
func (f *analyzeFlags) publish(stop context.Context, cmd *cobra.Command, analysis *investigation.Analysis, step *githubStep) error {
	var failures []error
	document := analysis.Document
	if document.Partial {
		warn(cmd, "the run was stopped, so the report is partial")
	}
	if f.outDir != "" { // first, since standard output may block
		failures = append(failures, writeArtifacts(investigation.Linger(stop), f.outDir, analysis, f.output.fileOptions()))
	}
	ctx := investigation.Linger(stop)
	if f.output.isPage() {
		analysis.AddPage(ctx)
	}
	failures = append(failures, f.write(ctx, cmd, document))
	if step != nil {
		failures = append(failures, step.publish(cmd, document, &f.output))
	}
	return errors.Join(slices.DeleteFunc(failures, isClosedPipe)...)
}

// write narrows only standard output to one incident. Files and the exit code stay those of the whole report.
func (f *analyzeFlags) write(ctx context.Context, cmd *cobra.Command, document *view.Analysis) error {
	if f.incident == 0 {
		return f.output.write(ctx, cmd, document)
	}
	only, err := document.Only(f.incident)
	if err != nil {
		return err
	}
	output := f.output
	output.all = true
	return output.write(ctx, cmd, only)
}

func (f *analyzeFlags) verdict(document *view.Analysis) error {
	if f.failOn.value == "" {
		return nil
	}
	for _, finding := range document.Findings {
		if finding.Counts(f.failOn.value) {
			return fmt.Errorf("%w %s: %s", errFailOn, f.failOn.value, finding.Summary)
		}
	}
	if document.Partial {
		return errors.New("a partial report cannot pass --fail-on; raise --timeout")
	}
	if document.Inconclusive() {
		return fmt.Errorf("--fail-on cannot pass: %s. %s", document.Shortfall.Summary, document.Shortfall.Message)
	}
	return nil
}
