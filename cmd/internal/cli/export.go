package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/aftwake/aftwake/cmd/internal/export"
	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/cmd/internal/view"
)

type exportFlags struct {
	input         inputFlags
	format        choiceFlag
	scrubber      scrub.Scrubber
	folder, label string
	requests      bool
}

func newExportCommand() *cobra.Command {
	f := exportFlags{format: choiceFlag{choices: export.Formats, value: export.Formats[0]}}
	cmd := &cobra.Command{
		Use:   "export [PATH...] --out-dir FOLDER",
		Short: "Write entries, spans and findings as rows for a query engine",
		Long: `Write a bundle's entries, spans and findings, one file each, for DuckDB, ClickHouse, BigQuery or Spark.
Every row holds the run's label and the cluster's version, so that many runs can be queried as one.

` + pathHelp,
		Example: `  aftwake export ./must-gather --out-dir runs/1234 --run 1234 -o parquet
  aftwake export audit.log.gz --out-dir rows --requests -o csv`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.folder, "out-dir", "", "the `folder` to write into")
	flags.StringVar(&f.label, "run", "", "the run's `label` (default: the name of the first PATH)")
	flags.BoolVar(&f.requests, "requests", false, "also write every request in the audit logs")
	f.format.register(cmd, "output", "o", "the `format`")
	registerNoRedact(cmd, &f.scrubber)
	f.input.register(cmd)
	return cmd
}

// prepare fails before the bundle is read, which may take minutes.
func (f *exportFlags) prepare(paths []string) error {
	switch {
	case f.folder == "":
		return errors.New("name a folder to write into with --out-dir FOLDER")
	case f.requests && slices.Contains(paths, "-"):
		return errors.New("--requests reads the audit logs twice, which standard input does not allow; save it to a file")
	case f.label == "":
		path, err := filepath.Abs(paths[0])
		if err != nil {
			return err
		}
		f.label = filepath.Base(path)
	}
	return os.MkdirAll(f.folder, 0o777)
}

func (f *exportFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.prepare(bundlePaths(args)); err != nil {
		return err
	}
	bundle, t, err := f.input.read(cmd, args, nil)
	if err != nil {
		return err
	}
	defer bundle.Close()
	ctx, format := cmd.Context(), f.format.value
	result := f.input.config.analyze(cmd, t, nil)
	warnOfLosses(cmd, result.Problems)
	run := view.Run{Label: f.label, Platform: result.Cluster.Platform, Version: result.Cluster.Version}
	type table struct {
		name  string
		write func(io.Writer) error
	}
	tables := []table{
		{"entries", func(w io.Writer) error { return export.Write(ctx, w, format, view.EntryRows(run, t, f.scrubber)) }},
		{"spans", func(w io.Writer) error { return export.Write(ctx, w, format, view.SpanRows(run, t, f.scrubber)) }},
		{"findings", func(w io.Writer) error {
			return export.Write(ctx, w, format, view.FindingRows(run, result.Findings, f.scrubber))
		}},
	}
	if f.requests {
		options, done := f.input.parserOptions(cmd)
		defer done()
		requests := export.Requests{Paths: bundlePaths(args), Options: options, Timeline: t, Run: run, Scrubber: f.scrubber}
		if !requests.Exist() {
			warn(cmd, "the bundle has no audit log, so there are no requests")
		}
		tables = append(tables, table{"requests", func(w io.Writer) error { return requests.Write(ctx, w, format) }})
	}
	for _, table := range tables {
		path := filepath.Join(f.folder, table.name+"."+format)
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := writeWhole(path, table.write); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
	}
	return nil
}
