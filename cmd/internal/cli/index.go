package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/aftwake/aftwake/cmd/internal/investigation"
	"github.com/aftwake/aftwake/cmd/internal/report"
	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/parsers"
)

type indexFlags struct {
	input             inputFlags
	output            outputFlags[view.Indexes]
	list, remove, all bool
}

func newIndexCommand() *cobra.Command {
	var f indexFlags
	cmd := &cobra.Command{
		Use:   "index [PATH...]",
		Short: "Keep what was read, so that the next question is answered at once",
		Long: `Read a bundle once and keep the result in your cache folder, where only you can read it. It holds the
bundle's text unmasked, until you remove it. Other commands use it while the files, the configuration,
the flags for reading and aftwake itself stay the same, and otherwise read the bundle again.

PATH is a folder, an archive or a file. Several are read as one bundle. With none, it is
$AFTWAKE_BUNDLE, or else the current folder.`,
		Example: `  aftwake index ./must-gather
  aftwake index --list
  aftwake index --remove ./must-gather
  aftwake index --remove --all`,
		RunE: func(cmd *cobra.Command, args []string) error {
			indexes, err := f.run(cmd, args)
			if err != nil {
				return err
			}
			return f.output.write(cmd.Context(), cmd, indexes)
		},
	}
	cmd.Flags().BoolVar(&f.list, "list", false, "list the indexes, or those that hold PATH")
	cmd.Flags().BoolVar(&f.remove, "remove", false, "remove the indexes that hold PATH")
	cmd.Flags().BoolVar(&f.all, "all", false, "with --remove, remove every index")
	f.output.register(cmd, report.Indexes)
	cmd.Flags().Var(&f.output.zone, "tz", "the `zone` that text shows times in (default UTC)")
	f.input.register(cmd)
	return cmd
}

func (f *indexFlags) run(cmd *cobra.Command, args []string) (*view.Indexes, error) {
	indexes, err := userIndexes()
	switch {
	case err != nil:
		return nil, fmt.Errorf("there is no cache folder: %w", err)
	case f.list && f.remove:
		return nil, errors.New("--list and --remove do not go together")
	case f.all && (!f.remove || len(args) > 0):
		return nil, errors.New("--all goes with --remove, and with no PATH")
	case f.list:
		return investigation.ListIndexes(cmd.Context(), indexes, args)
	case f.all:
		return investigation.RemoveIndexes(indexes, nil)
	case f.remove:
		return investigation.RemoveIndexes(indexes, bundlePaths(args))
	}
	options, err := f.input.investigationOptions(cmd.Context(), cmd, args, investigation.Options{})
	if err != nil {
		return nil, err
	}
	return investigation.MakeIndex(cmd.Context(), options)
}

func userIndexes() (parsers.Indexes, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return parsers.Indexes(filepath.Join(cache, "aftwake")), nil
}

// slowRead is the wait from which an index is worth its disk space.
const slowRead = 3 * time.Second

// suggestIndex speaks only to a terminal, so that a program gets the same output with and without an index.
func suggestIndex(cmd *cobra.Command, args []string, took time.Duration) {
	if took < slowRead || terminalWidth(cmd.ErrOrStderr()) == 0 || slices.Contains(bundlePaths(args), "-") {
		return
	}
	why := ""
	if indexes, err := userIndexes(); err == nil {
		if unfit, _ := indexes.List(bundlePaths(args)); len(unfit) > 0 {
			why = ", since the index is of other files, flags or another aftwake"
		}
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Reading took %s%s. To skip it next time: %s\n", took.Round(time.Second), why, commandLine(cmd, "index", args))
}
