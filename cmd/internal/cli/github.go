package cli

import (
	"bytes"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/aftwake/aftwake/cmd/internal/report"
	"github.com/aftwake/aftwake/cmd/internal/view"
)

// stepSummaryBytes is GitHub's limit. It shows nothing of a summary that is any longer.
const stepSummaryBytes = 1 << 20

// githubStep holds the streams of a step, both of which the runner reads for commands.
type githubStep struct{ stdout, stderr *report.Defuser }

// newGitHubStep defuses all that the command writes from now on.
func newGitHubStep(cmd *cobra.Command) *githubStep {
	step := &githubStep{&report.Defuser{To: cmd.OutOrStdout()}, &report.Defuser{To: cmd.ErrOrStderr()}}
	cmd.SetOut(step.stdout)
	cmd.SetErr(step.stderr)
	return step
}

// publish adds the summary and the annotations, which keep out of output that is for a program.
func (s *githubStep) publish(cmd *cobra.Command, document *view.Analysis, output *outputFlags[view.Analysis]) error {
	if err := appendSummary(os.Getenv("GITHUB_STEP_SUMMARY"), document, output.fileOptions()); err != nil {
		warn(cmd, "no step summary was written: "+err.Error())
	}
	if err := s.stdout.Flush(); err != nil {
		return err
	}
	if output.isText() {
		return report.WriteAnnotations(s.stdout.To, document, output.fileOptions())
	}
	return report.WriteAnnotations(s.stderr.To, document, output.fileOptions())
}

func appendSummary(path string, document *view.Analysis, options report.Options) (err error) {
	if path == "" {
		return errors.New("$GITHUB_STEP_SUMMARY is not set")
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	var summary bytes.Buffer
	if info.Size() > 0 {
		summary.WriteString("\n\n")
	}
	if report.WriteMarkdownWithin(&summary, document, options, stepSummaryBytes-int(info.Size())-summary.Len()) != nil {
		return errors.New("the step has used up its 1 MiB")
	}
	_, err = summary.WriteTo(file)
	return err
}
