package audit

import (
	"math"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

const (
	clockTolerance = time.Second
	maxClockSteps  = 16 // for one node in one file
)

// clock follows the offset of one node's clock.
type clock struct {
	stretch *note
	start   time.Duration // the offset at which the stretch began
	offset  time.Duration // its greatest: a request that is delayed can only lower it
	stray   time.Duration // the last offset, if it lay outside the stretch
	steps   int
}

const noStray = time.Duration(math.MinInt64 / 2)

// noteClock compares the time that a kubelet wrote into its lease with the time the request came in.
func (a *analysis) noteClock(renewed time.Time) {
	if renewed.IsZero() || a.does("patch") || a.kubelet() == nil {
		return
	}
	offset, node := renewed.Sub(a.Received), keyOf(a.Name)
	c := a.clocks[node]
	if c == nil {
		c = &clock{}
		a.clocks[node] = c
	}
	switch {
	case c.stretch != nil && (offset-c.start).Abs() <= clockTolerance:
		if a.Received.After(c.stretch.Last()) || a.Received.Before(c.stretch.Time) {
			a.extend(c.stretch)
		}
		if c.stray = noStray; offset > c.offset {
			c.report(offset)
		}
	case c.stretch == nil || (offset-c.stray).Abs() <= clockTolerance && c.steps < maxClockSteps:
		if c.stretch != nil && c.stretch.Count == 0 {
			c.stretch.drop() // it was the stray one
		}
		noted := a.noted
		*c = clock{stretch: a.add(timeline.NodeClockOffset, timeline.NodeRef(a.intern(a.Name)), ""), start: offset, stray: noStray, steps: c.steps + 1}
		a.noted = noted
		c.report(offset)
	default:
		c.stray = offset
	}
}

func (c *clock) report(offset time.Duration) {
	c.offset = offset
	c.stretch.set("offset", length(offset))
	switch amount := offset.Abs().Round(100 * time.Millisecond).String(); {
	case offset > clockTolerance:
		c.stretch.Summary = "its clock is " + amount + " ahead of the API server's"
	case offset < -clockTolerance:
		c.stretch.Summary = "its clock is " + amount + " behind the API server's"
	default:
		c.stretch.Summary = "its clock agrees with the API server's"
	}
}
