package cli

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/aftwake/aftwake/cmd/internal/investigation"
	"github.com/aftwake/aftwake/parsers"
)

// inputFlags say how to read a bundle.
type inputFlags struct {
	options parsers.Options
	zone    zoneFlag
	config  configFlag
}

func (f *inputFlags) register(cmd *cobra.Command) {
	f.config.register(cmd)
	f.registerWithoutConfig(cmd)
}

func (f *inputFlags) registerWithoutConfig(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var((*yearFlag)(&f.options.Year), "year", "the `year` of lines that have none (default: from the bundle)")
	flags.Var(&f.zone, "input-tz", "the `zone` of lines that have none (default: from the bundle, else UTC)")
	flags.IntVar(&f.options.Workers, "workers", 0, "`number` of files read at once (default: one for each core)")
	registerLimits(cmd, &f.options.Limits)
}

// bundlePaths returns the paths that the arguments stand for.
func bundlePaths(args []string) []string {
	if len(args) > 0 {
		return args
	}
	return []string{cmp.Or(os.Getenv("AFTWAKE_BUNDLE"), ".")}
}

func (f *inputFlags) parserOptions(cmd *cobra.Command) parsers.Options {
	options := f.options
	options.Zone, options.Stdin = f.zone.location, cmd.InOrStdin()
	return options
}

// open reads the bundle that the arguments name, which the caller must close.
func (f *inputFlags) open(ctx context.Context, cmd *cobra.Command, args []string,
	options investigation.Options) (*investigation.Investigation, error) {
	options, err := f.investigationOptions(ctx, cmd, args, options)
	if err != nil {
		return nil, err
	}
	start := time.Now()
	mayLoadIndex.Store(true) // until it is loaded, or a reading begins in its place
	inv, err := investigation.Open(ctx, options)
	mayLoadIndex.Store(false)
	if err == nil && !inv.Indexed && ctx.Err() == nil {
		suggestIndex(cmd, args, time.Since(start))
	}
	return inv, err
}

// investigationOptions adds the flags and the command's streams to the options.
func (f *inputFlags) investigationOptions(ctx context.Context, cmd *cobra.Command, args []string,
	options investigation.Options) (investigation.Options, error) {
	options.Indexes, _ = userIndexes() // without a cache folder there is no index
	options.Paths, options.Read = bundlePaths(args), f.parserOptions(cmd)
	if err := f.config.load(ctx, cmd, options.Paths); err != nil {
		return options, err
	}
	options.Config, options.Warn = f.config.Config, warner(cmd)
	options.Progress = func() (func(done, total int64), func()) { return notingProgress(newProgress(cmd.ErrOrStderr())) }
	options.Command = func(name string) string { return commandLine(cmd, name, args) }
	return options, nil
}

const pathHelp = `PATH is a folder, an archive, a file, or - for standard input. Several are read as one bundle.
With none, it is $AFTWAKE_BUNDLE, or else the current folder.`
