// Package cli holds the commands, one to a file. A command reads its flags, calls a package and renders.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/aftwake/aftwake/cmd/internal/scrub"
)

// The exit codes.
const (
	exitOK          = 0
	exitFindings    = 1
	exitFailure     = 2
	exitInterrupted = 130
)

// errFailOn ends a run in which a finding reached --fail-on.
var errFailOn = errors.New("--fail-on")

// Main runs the program with the process's arguments and streams, and returns its exit code.
func Main() int {
	go paceCollections(context.Background())
	stops := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		stops = append(stops, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), stops...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	// A closed pipe must come back as an error, so that the spool is still removed.
	signal.Ignore(syscall.SIGPIPE)

	root, stdout := NewRoot(os.Args[0]), &standardOutput{file: os.Stdout}
	root.SetOut(stdout)
	rejectUnknownHelpTopics(root)
	cmd, err := root.ExecuteContextC(ctx)
	return exitCode(ctx, root.DisplayName(), cmp.Or(err, stdout.err), cmd.ErrOrStderr())
}

// NewRoot returns the tree of commands. program is the path of the executable, whose name may make it a plugin.
func NewRoot(program string) *cobra.Command {
	root := &cobra.Command{
		Use:   "aftwake",
		Short: "Explain a Kubernetes or OpenShift failure after the fact",
		Long: `aftwake reads a must-gather, a support bundle, audit logs or pasted output, and says what went
wrong, where the time went and why, with the lines that prove it. It never contacts a cluster.`,
		Example: `  aftwake analyze ./must-gather
  aftwake timeline ./must-gather --object pod/api-1
  aftwake sources ./must-gather`,
		Version:       buildVersion().Version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		newAnalyzeCommand(),
		newTimelineCommand(),
		newStatusCommand(), newChangesCommand(),
		newLogsCommand(),
		newShowCommand(),
		newGetCommand(),
		newAuditCommand(),
		newCompareCommand(),
		newExportCommand(),
		newSourcesCommand(),
		newIndexCommand(),
		newMCPCommand(),
		newRulesCommand(),
		newVersionCommand(),
	)
	for _, cmd := range root.Commands() {
		completeNoFiles(cmd)
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee '%s --help'", err, cmd.CommandPath())
	})
	name := strings.TrimSuffix(filepath.Base(program), ".exe")
	if host, isPlugin := strings.CutSuffix(name, "-aftwake"); isPlugin && (host == "kubectl" || host == "oc") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: host + " aftwake"}
		for _, cmd := range append(root.Commands(), root) {
			cmd.Example = strings.ReplaceAll(cmd.Example, " aftwake ", " "+root.DisplayName()+" ")
		}
	}
	return root
}

// rejectUnknownHelpTopics makes one a mistake like any other, where cobra would print it as a result.
func rejectUnknownHelpTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	if help, _, err := root.Find([]string{"help"}); err == nil {
		help.Args = func(_ *cobra.Command, topic []string) error {
			_, _, err := root.Find(topic)
			return err
		}
	}
}

func exitCode(ctx context.Context, name string, err error, stderr io.Writer) int {
	switch {
	case err == nil || isClosedPipe(err):
		return exitOK
	case ctx.Err() != nil:
		fmt.Fprintf(stderr, "%s: interrupted\n", name)
		return exitInterrupted
	}
	// An error may quote the bundle.
	lines := strings.Split(strings.TrimSpace(scrub.Scrubber{}.Mask(err.Error())), "\n")
	for i, line := range lines {
		lines[i] = scrub.Printable(line)
	}
	fmt.Fprintf(stderr, "%s: %s\n", name, strings.Join(lines, "\n"))
	if errors.Is(err, errFailOn) {
		return exitFindings
	}
	return exitFailure
}

// warn writes on standard error. The message may quote the bundle.
func warn(cmd *cobra.Command, message string) {
	fmt.Fprintln(cmd.ErrOrStderr(), "warning:", scrub.Scrubber{}.Line(message, 0))
}

func warner(cmd *cobra.Command) func(message string) {
	return func(message string) { warn(cmd, message) }
}

func isClosedPipe(err error) bool {
	const windowsPipeClosing = syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, windowsPipeClosing)
}
