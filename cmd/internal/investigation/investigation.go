// Package investigation opens a bundle once and answers questions about it. A question is a plain struct,
// and an answer is a masked document of package view.
package investigation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/aftwake/aftwake/cmd/internal/config"
	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/parsers"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

// Options say how to read a bundle, and how to word the answers. Only Paths is required.
type Options struct {
	Paths    []string
	Read     parsers.Options // its Messages come from Config, and its Progress from Progress
	Indexes  parsers.Indexes // where to look for an index of the bundle; empty means nowhere
	Config   *config.Config
	Scrubber scrub.Scrubber
	Zone     *time.Location // of the times in questions that name none; nil means UTC

	// OnlyLogs, if set, is the one question that will be asked. An index may then be read only in part.
	OnlyLogs *LogsQuestion
	// OnlyText says that no analysis will be saved, so that it needs no statistics.
	OnlyText bool

	// AllowPartial makes the end of a context cut reading and analysis short, where it would fail them.
	AllowPartial bool

	// Warn is told what the user should know beside an answer. The message is not masked.
	Warn func(message string)
	// WarnOfLosses is for output that does not itself list the parts of the input that could not be read.
	WarnOfLosses bool
	// Progress is called as each reading of the files begins.
	Progress func() (update func(done, total int64), finish func())
	// Command returns the command line that runs a command on this bundle, for answers to suggest.
	Command func(name string) string
}

// Investigation is an open bundle. It takes any number of questions, one at a time, and must be closed.
type Investigation struct {
	Indexed bool // it came from an index

	options  Options
	bundle   *parsers.Bundle
	timeline *timeline.Timeline
	partial  bool // reading was cut short
}

// Open reads and correlates a bundle.
func Open(ctx context.Context, options Options) (*Investigation, error) {
	inv := &Investigation{options: options.withDefaults()}
	if inv.Indexed = inv.openIndex(ctx); inv.Indexed {
		return inv, nil
	}
	read := inv.read
	if options.AllowPartial {
		read = inv.readUntilStopped
	}
	if err := read(ctx); err != nil {
		return nil, err
	}
	return inv, nil
}

// Close removes what was spooled.
func (inv *Investigation) Close() error { return inv.bundle.Close() }

// Sources accounts for every file.
func (inv *Investigation) Sources() *view.Sources {
	return view.NewSources(inv.bundle.Files, inv.timeline, inv.options.Scrubber)
}

func (o Options) withDefaults() Options {
	o.Zone = cmp.Or(o.Zone, time.UTC)
	if o.Config == nil {
		o.Config = config.Default()
	}
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	if o.Progress == nil {
		o.Progress = func() (func(done, total int64), func()) { return nil, func() {} }
	}
	if o.Command == nil {
		o.Command = func(name string) string { return "aftwake " + name + " " + shellescape.QuoteCommand(o.Paths) }
	}
	return o
}

// parserOptions returns the options of one reading, and a function to call when it has ended.
func (inv *Investigation) parserOptions() (options parsers.Options, finish func()) {
	options = inv.options.Read
	options.Messages = inv.options.Config.Messages
	options.Progress, finish = inv.options.Progress()
	return options, finish
}

func (inv *Investigation) read(ctx context.Context) error {
	options, finish := inv.parserOptions()
	defer finish()
	bundle, err := parsers.Read(ctx, inv.options.Paths, options)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		bundle.Close()
		return err
	}
	inv.bundle, inv.timeline = bundle, bundle.Correlate()
	return nil
}

func (inv *Investigation) warnOfLosses(problems []timeline.Problem) {
	if inv.options.WarnOfLosses {
		WarnOfLosses(problems, inv.options.Warn)
	}
}

// WarnOfLosses keeps damage in the input from going unseen where the output does not tell of it, or is for a program.
func WarnOfLosses(problems []timeline.Problem, warn func(message string)) {
	const most = 5
	lost := slices.DeleteFunc(slices.Clone(problems), func(problem timeline.Problem) bool { return !problem.Lost })
	for _, problem := range lost[:min(len(lost), most)] {
		warn("not read: " + strings.TrimPrefix(wording.Place(problem.File, problem.Line)+": "+problem.Message, ": "))
	}
	if len(lost) > most {
		warn(fmt.Sprintf("%d more parts were not read; `sources --all` lists them", len(lost)-most))
	}
}
