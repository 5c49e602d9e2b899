package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/aftwake/aftwake/cmd/internal/jq"
	"github.com/aftwake/aftwake/cmd/internal/report"
	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/cmd/internal/view"
)

// pipeWidth is what text is wrapped to when it does not go to a terminal.
const pipeWidth = 100

// displayFlags say how to show what a bundle holds, in any format.
type displayFlags struct {
	scrubber scrub.Scrubber
	zone     zoneFlag
}

func (f *displayFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var(&f.zone, "tz", "the `zone` that text shows times in (default UTC)")
	registerNoRedact(cmd, &f.scrubber)
}

func registerNoRedact(cmd *cobra.Command, scrubber *scrub.Scrubber) {
	cmd.Flags().BoolVar(&scrubber.KeepSecrets, "no-redact", false, "show tokens, keys and passwords unmasked")
}

func (f *displayFlags) location() *time.Location { return cmp.Or(f.zone.location, time.UTC) }

// jqFlag is a jq expression, compiled at once so that a mistake is reported before a bundle is read.
type jqFlag struct{ program *jq.Program }

func (*jqFlag) Type() string   { return "expression" }
func (*jqFlag) String() string { return "" }

func (f *jqFlag) Set(expression string) (err error) {
	f.program, err = jq.Compile(expression)
	return err
}

// choiceFlag is one of a few words.
type choiceFlag struct {
	choices []string
	value   string
}

func (*choiceFlag) Type() string     { return "string" }
func (f *choiceFlag) String() string { return f.value }

func (f *choiceFlag) Set(text string) error {
	if !slices.Contains(f.choices, text) {
		return fmt.Errorf("use one of %s", strings.Join(f.choices, ", "))
	}
	f.value = text
	return nil
}

// register adds the flag, with its choices in its help and its completion.
func (f *choiceFlag) register(cmd *cobra.Command, name, shorthand, usage string) {
	cmd.Flags().VarP(f, name, shorthand, usage+": "+strings.Join(f.choices, ", "))
	complete(cmd, name, f.choices)
}

func complete(cmd *cobra.Command, flag string, choices []string) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// outputFlags choose how a document is written.
type outputFlags[Document any] struct {
	displayFlags
	formats []report.Format[Document]
	format  choiceFlag
	jq      jqFlag
	all     bool
}

func (f *outputFlags[Document]) register(cmd *cobra.Command, formats []report.Format[Document]) {
	f.formats, f.format.value = formats, formats[0].Name
	for _, format := range formats {
		f.format.choices = append(f.format.choices, format.Name)
	}
	f.format.register(cmd, "output", "o", "the `format`")
	cmd.Flags().Var(&f.jq, "jq", "filter the JSON with a jq `expression`; strings are printed raw")
}

// write renders the document on standard output.
func (f *outputFlags[Document]) write(cmd *cobra.Command, document *Document) error {
	out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
	err := f.render(cmd, out, document)
	if flushErr := out.Flush(); flushErr != nil {
		return fmt.Errorf("cannot write the output: %w", flushErr)
	}
	return err
}

// warnOfLosses keeps damage in the input from going unseen where the output is for a program. Text tells of it itself.
func (f *outputFlags[Document]) warnOfLosses(cmd *cobra.Command, problems []view.Problem) {
	lost := slices.DeleteFunc(slices.Clone(problems), func(problem view.Problem) bool { return !problem.Lost })
	if len(lost) > 0 && !f.isText() {
		first := strings.TrimPrefix(lost[0].File+": "+lost[0].Message, ": ")
		warn(cmd, fmt.Sprintf("part of the input could not be read (1 of %d): %s", len(lost), first))
	}
}

func (f *outputFlags[Document]) render(cmd *cobra.Command, w io.Writer, document *Document) error {
	if f.jq.program != nil {
		encoded, err := json.Marshal(document)
		if err != nil {
			return err
		}
		return f.jq.program.Write(cmd.Context(), w, encoded)
	}
	options := f.fileOptions()
	if width := terminalWidth(cmd.OutOrStdout()); width > 0 {
		options.Width, options.Color = width, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return f.formats[slices.Index(f.format.choices, f.format.value)].Write(w, document, options)
}

// fileOptions are those for what is no terminal.
func (f *outputFlags[Document]) fileOptions() report.Options {
	return report.Options{All: f.all, Zone: f.location(), Width: pipeWidth}
}

// isText reports whether standard output is for people rather than for a program.
func (f *outputFlags[Document]) isText() bool { return f.jq.program == nil && f.format.value == "text" }

// terminalWidth returns 0 for what is not a terminal.
func terminalWidth(w io.Writer) int {
	file, isFile := w.(*os.File)
	if !isFile {
		return 0
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	return width
}
