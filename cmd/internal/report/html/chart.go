package html

import (
	"fmt"
	"strings"
	"time"

	"github.com/aftwake/aftwake/cmd/internal/view"
)

// percent is a position along a chart's axis.
type percent float64

func (p percent) String() string { return fmt.Sprintf("%.2f%%", float64(p)) }

// drawing is a chart with its positions worked out, for SVG that scales with the page.
type drawing struct {
	view.Chart
	Ticks   []tick
	Lines   []line
	LimitAt percent
}

type tick struct {
	At    percent
	Label string
}

// line is a row of a chart. Only the first of an object's lines names it.
type line struct {
	view.ChartRow
	Kind, Label string
	Bars        []bar
}

type bar struct {
	view.Span
	At, Width percent
	Label     string
	LabelAt   percent
	LabelSide string // inside, after or before
}

// roomForFigure is the share of the axis that a figure needs.
const roomForFigure = 9

func (c *content) layOut(chart view.Chart) drawing {
	length := max(chart.End.Sub(chart.Start), time.Second)
	at := func(t time.Time) percent { return percent(float64(t.Sub(chart.Start)) / float64(length) * 100) }
	d := drawing{Chart: chart, Ticks: c.ticks(chart.Start, length, at)}
	if chart.Limit != nil {
		d.LimitAt = at(chart.Limit.At)
	}
	for i, row := range chart.Rows {
		l := line{ChartRow: row}
		if i == 0 || chart.Rows[i-1].Object != row.Object {
			l.Kind, _, _ = strings.Cut(row.Object, "/")
			l.Label = row.Object[strings.LastIndex(row.Object, "/")+1:]
		}
		for _, span := range row.Spans {
			l.Bars = append(l.Bars, newBar(span, at(span.Start), at(span.End), len(row.Spans) == 1))
		}
		d.Lines = append(d.Lines, l)
	}
	return d
}

// newBar puts the figure beside a bar that is too short for it, unless it might cover another bar there.
func newBar(span view.Span, from, to percent, alone bool) bar {
	const thinnest = 0.4
	b := bar{Span: span, At: min(from, 100-thinnest), Width: max(to-from, thinnest), Label: span.Figure()}
	switch {
	case b.Width >= roomForFigure:
		b.LabelAt, b.LabelSide = from, "inside"
	case !alone:
		b.Label = ""
	case to <= 100-roomForFigure:
		b.LabelAt, b.LabelSide = b.At+b.Width, "after"
	default:
		b.LabelAt, b.LabelSide = b.At, "before"
	}
	return b
}

// ticks marks round times, about six of them.
func (c *content) ticks(start time.Time, length time.Duration, at func(time.Time) percent) []tick {
	const most, day = 7, 24 * time.Hour
	step, layout := (length/most/day+1)*day, "Jan 02"
	for _, seconds := range []time.Duration{1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200} {
		if seconds*time.Second*most >= length {
			step, layout = seconds*time.Second, "15:04"
			break
		}
	}
	if step < time.Minute {
		layout = time.TimeOnly
	}
	offset := time.Duration(c.ZoneOffset) * time.Second
	var ticks []tick
	for t := start.Add(offset).Truncate(step).Add(step - offset); at(t) < 97; t = t.Add(step) {
		if at(t) > 3 {
			ticks = append(ticks, tick{at(t), c.format(t, layout)})
		}
	}
	return ticks
}
