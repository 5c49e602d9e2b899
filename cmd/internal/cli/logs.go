package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/aftwake/aftwake/cmd/internal/investigation"
	"github.com/aftwake/aftwake/cmd/internal/report"
	"github.com/aftwake/aftwake/cmd/internal/view"
)

type logsFlags struct {
	input    inputFlags
	output   outputFlags[view.Logs]
	level    choiceFlag
	question investigation.LogsQuestion
}

func newLogsCommand() *cobra.Command {
	f := logsFlags{level: choiceFlag{choices: investigation.Levels}}
	cmd := &cobra.Command{
		Use:   "logs [PATH...]",
		Short: "Merge, search and group every log",
		Long: `Print the lines of every container's log, journal and pasted log, merged by time and labelled by writer.

A line is selected together with those that continue it, so a stack trace stays whole. --grep sees the
text after credentials are masked. -o json writes JSON Lines: an object for each line or pattern.

` + pathHelp + "\n\n" + timeHelp,
		Example: `  aftwake logs ./must-gather --since 02:09 --until 02:10
  aftwake logs ./must-gather --grep 'no leader|lost lease' -i -C 2
  aftwake logs ./must-gather --object deploy/api -n shop --level warning
  aftwake logs ./must-gather --node master-2 --patterns
  aftwake logs ./must-gather --new --since 10m --level error`,
		RunE: f.run,
	}
	flags, q := cmd.Flags(), &f.question
	flags.StringVar(&q.Object, "object", "", "only the pods of this `REF`, and their nodes' lines about them; for a node, its journal")
	flags.StringVarP(&q.Namespace, "namespace", "n", "", "only the pods in this `namespace`")
	flags.StringVar(&q.Node, "node", "", "only the journal and the pods of the node of this `name`")
	registerPeriod(cmd, &q.Period)
	f.level.register(cmd, "level", "", "only lines of at least this `level`")
	flags.StringArrayVar(&q.Grep.Expressions, "grep", nil, "only lines that match this regular `expression`, or any of several")
	flags.BoolVarP(&q.Grep.Fixed, "fixed-strings", "F", false, "take --grep as plain text")
	flags.BoolVarP(&q.Grep.IgnoreCase, "ignore-case", "i", false, "let --grep match in any letter case")
	flags.BoolVarP(&q.Grep.Invert, "invert-match", "v", false, "only lines that --grep does not match")
	flags.IntVarP(&q.Context, "context", "C", 0, "add this `number` of lines of the same log on either side")
	flags.BoolVar(&q.Patterns, "patterns", false, "count the lines that differ only in figures, addresses and IDs")
	flags.BoolVar(&q.New, "new", false, "count only the patterns that were first seen from --since on")
	flags.BoolVar(&f.output.all, "all", false, "list every pattern")
	f.output.register(cmd, report.Logs)
	cmd.Flag("jq").Usage = "run a jq `expression` on each line or pattern; strings are printed raw"
	f.output.displayFlags.register(cmd)
	f.input.register(cmd)
	return cmd
}

func (f *logsFlags) run(cmd *cobra.Command, args []string) error {
	f.question.Level = f.level.value
	if err := f.question.Validate(); err != nil {
		return err
	}
	if i := slices.IndexFunc(args, func(path string) bool { return !exists(path) }); i >= 0 {
		return fmt.Errorf("%[1]s is no file or folder; for an object's logs write --object %[1]s, and to seek text, --grep", args[i])
	}
	options := f.output.answerOptions()
	options.OnlyLogs = &f.question
	inv, err := f.input.open(cmd.Context(), cmd, args, options)
	if err != nil {
		return err
	}
	defer inv.Close()
	document, err := inv.Logs(cmd.Context(), f.question)
	if err != nil {
		return err
	}
	isEmpty := len(document.Patterns) == 0
	if lines := document.Lines; lines != nil {
		document.Lines = func(yield func(view.LogLine, error) bool) {
			lines(func(line view.LogLine, err error) bool {
				isEmpty = false
				return yield(line, err)
			})
		}
	}
	if err = f.write(cmd, document); err == nil && isEmpty {
		cmd.PrintErrln(f.question.IfEmpty(document, f.output.location()))
	}
	return err
}

// write runs --jq on each record, where other commands run it on the whole document.
func (f *logsFlags) write(cmd *cobra.Command, document *view.Logs) error {
	program := f.output.jq.program
	if program == nil {
		return f.output.write(cmd.Context(), cmd, document)
	}
	return buffered(cmd, func(w io.Writer) error { return program.WriteRead(cmd.Context(), w, document.Records()) })
}
