package report

import (
	"fmt"
	"time"

	"github.com/aftwake/aftwake/cmd/internal/view"
)

// clock writes times as briefly as stays unambiguous.
type clock struct {
	zone        *time.Location
	yearUnknown bool
	date        string // the layout of the date before each time; empty while all lie in one day
}

func newClock(coverage view.Coverage, zone *time.Location) clock {
	c := clock{zone: zone, yearUnknown: coverage.YearUnknown}
	if !c.sameDay(coverage.Start, coverage.End) {
		c.date = "Jan 02 "
	}
	return c
}

func (c clock) sameDay(a, b time.Time) bool {
	return a.IsZero() || b.IsZero() || c.day(a) == c.day(b)
}

func (c clock) day(t time.Time) string {
	if c.yearUnknown {
		return t.In(c.zone).Format("Jan 02")
	}
	return t.In(c.zone).Format(time.DateOnly)
}

// moment writes a time to the second, with ~ before one that was worked out from an age.
func (c clock) moment(t time.Time, approximate bool) string {
	switch {
	case t.IsZero():
		return ""
	case approximate:
		return "~" + t.In(c.zone).Format(c.date+time.TimeOnly)
	}
	return t.In(c.zone).Format(c.date + time.TimeOnly)
}

// stretch writes a range with its date and zone.
func (c clock) stretch(start, end time.Time) string {
	if start.IsZero() || end.IsZero() {
		return ""
	}
	const minute = "15:04"
	from, to := c.day(start)+" "+start.In(c.zone).Format(minute), end.In(c.zone).Format(minute+" MST")
	if start.Truncate(time.Minute).Equal(end.Truncate(time.Minute)) {
		return c.day(end) + " " + to
	}
	if c.sameDay(start, end) {
		return from + "–" + to
	}
	return from + " – " + c.day(end) + " " + to
}

func duration(seconds float64) string { return view.Length{Seconds: &seconds}.Figure() }

// preciseDuration also gives the tenths of a length under two minutes.
func preciseDuration(seconds float64) string {
	if seconds < 120 {
		return fmt.Sprintf("%.1fs", seconds)
	}
	return duration(seconds)
}
