package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/cmd/internal/report"
	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/timeline"
)

type timelineFlags struct {
	input  inputFlags
	output outputFlags[view.Timeline]
	object string
}

func newTimelineCommand() *cobra.Command {
	var f timelineFlags
	cmd := &cobra.Command{Use: "timeline [PATH...] --object REF", Short: "Tell one object's story", RunE: f.run}
	cmd.Flags().StringVar(&f.object, "object", "", "the object")
	f.output.register(cmd, report.Timeline)
	f.output.displayFlags.register(cmd)
	f.input.register(cmd)
	return cmd
}

func (f *timelineFlags) run(cmd *cobra.Command, args []string) error {
	want := timeline.ParseRef(f.object)
	matches := func(ref timeline.Ref) bool { return ref.Kind == want.Kind && strings.Contains(ref.Name, want.Name) }
	bundle, t, err := f.input.read(cmd, args, matches)
	if err != nil {
		return err
	}
	defer bundle.Close()
	var stories []*timeline.Story
	for _, object := range t.Objects {
		if matches(object.Ref) {
			stories = append(stories, &timeline.Story{Object: object, Entries: object.Entries, Spans: object.Spans})
		}
	}
	if stories == nil {
		return fmt.Errorf("no object matches %s", f.object)
	}
	return f.output.write(cmd, view.NewTimeline(&analyzer.Report{Timeline: t}, stories, f.output.scrubber))
}
