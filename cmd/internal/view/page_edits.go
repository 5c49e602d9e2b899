package view

import (
	"cmp"
	"slices"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

// PageEdit is an edit, with its lane and its words.
type PageEdit struct {
	Edit
	Lane    int    `json:"lane,omitempty"`
	Who     string `json:"who,omitempty"`
	Summary string `json:"summary,omitempty" max:"400"`
}

// chooseEdits returns what the changes command lists, oldest first. Where room is short, people's and the latest stay.
func (b *pageBuilder) chooseEdits() []*timeline.Edit {
	t := b.Report.Timeline
	var kept []*timeline.Edit
	builtIn := 0
	for _, edit := range timeline.Edits(t, b.editable()...) {
		switch {
		case !b.Window.Touches(edit.Time, edit.Time):
		case edit.BuiltIn:
			builtIn++
		default:
			kept = append(kept, edit)
		}
	}
	if builtIn > 0 {
		b.page.BuiltInEdits = Omission{wording.Count(builtIn, "change") + " by Kubernetes itself", b.Command("changes") + " --all"}
	}
	rank := func(edit *timeline.Edit) int {
		return slices.Index([]string{ByPerson, ByUnknown, ByController}, makerOf(edit))
	}
	slices.SortStableFunc(kept, func(x, y *timeline.Edit) int { return cmp.Or(rank(x)-rank(y), y.Time.Compare(x.Time)) })
	kept = first(b, kept, b.left.edits, "earlier changes", "changes", "--all")
	slices.SortStableFunc(kept, func(x, y *timeline.Edit) int { return x.Time.Compare(y.Time) })
	return kept
}

// editable returns the objects whose edits the page lists.
func (b *pageBuilder) editable() []*timeline.Object {
	var objects []*timeline.Object
	for _, story := range b.Stories {
		if story.Object != nil {
			objects = append(append(objects, story.Object, story.Object.Workload()), story.Object.Needs()...)
		}
	}
	if objects == nil {
		return b.Report.Timeline.Objects
	}
	return distinct(objects)
}

func (b *pageBuilder) newEdit(edit *timeline.Edit) PageEdit {
	t := b.Report.Timeline
	converted := newEdit(t, edit, b.Scrubber)
	return PageEdit{Edit: converted, Lane: b.laneOf(t.At(edit.Object, edit.Time)),
		Who: cmp.Or(converted.Client, converted.Program), Summary: converted.Brief}
}
