package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

// LogTemplate is the error lines of one log that differ only in what varies.
type LogTemplate struct {
	Text   string    `json:"text" max:"400"`
	Lane   int       `json:"lane,omitempty"`
	Writer string    `json:"writer,omitempty"` // a container or a unit
	Count  int       `json:"count"`
	Start  time.Time `json:"start,omitzero"`
	End    time.Time `json:"end,omitzero"`
	// Buckets are the histogram: for each, its milliseconds from Start and its lines. Step is their width.
	Buckets [][2]int64 `json:"buckets"`
	Step    int64      `json:"step"`
	// The last of the lines.
	File    string `json:"file"` // an index into the page's paths
	Line    int    `json:"line"`
	Example string `json:"example" max:"600"`
}

// addTemplates adds the error templates, the most frequent first. A page about an object has only those of its lanes.
func (b *pageBuilder) addTemplates() {
	type logged struct {
		*timeline.Template
		log *timeline.Stream
	}
	lanes := map[*timeline.Stream]int{}
	for _, object := range b.Report.Timeline.Objects {
		for _, log := range object.Logs {
			lanes[log] = cmp.Or(lanes[log], b.laneOf(object))
		}
	}
	var all []logged
	for _, log := range b.Report.Timeline.Streams {
		if lanes[log] == 0 && len(b.Stories) > 0 {
			continue
		}
		for _, template := range log.LoudTemplates() {
			if template.IsError() && b.Window.Touches(template.First.Time, template.Last.Time) {
				all = append(all, logged{template, log})
			}
		}
	}
	slices.SortStableFunc(all, func(x, y logged) int { return y.Count - x.Count })
	all = first(b, all, b.left.templates, "rarer error templates", "logs", "--patterns --level error")
	b.page.Templates = each(all, func(t logged) LogTemplate {
		return LogTemplate{
			Text: b.templateText(t.Template), Lane: lanes[t.log], Writer: cmp.Or(t.Unit, t.log.Container), Count: t.Count,
			Start: t.First.Time.UTC(), End: t.Last.Time.UTC(), Step: t.Step.Milliseconds(),
			Buckets: each(t.Histogram, func(bucket timeline.Bucket) [2]int64 {
				return [2]int64{bucket.Offset.Milliseconds(), int64(bucket.Count)}
			}),
			File: b.pathKey(t.Last.File), Line: t.Last.Line, Example: t.Last.Text,
		}
	})
}

// templateText lets a whole line stand for a template that holds a credential, since a wildcard may have
// taken the place of what the mask knows it by.
func (b *pageBuilder) templateText(template *timeline.Template) string {
	for _, line := range []string{template.First.Text, template.Last.Text} {
		if b.Scrubber.Mask(line) != line {
			return line
		}
	}
	return template.Text
}
