package analyzer

import (
	"iter"
	"slices"
	"time"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/intervals"
)

// crowd is the findings of some rules on one object or its pods, ready to be searched by time.
type crowd struct {
	timeless []member
	dated    intervals.Index[member]
}

type member struct {
	*Finding
	rank int // the order of objects and rules, in which causes are listed
}

// forever is when what still goes on ends.
var forever = time.Unix(1<<40, 0)

func endOf(f *Finding) time.Time {
	if f.Ongoing || f.End.IsZero() {
		return forever
	}
	return f.End
}

func newCrowd(objects []*timeline.Object, way *Cause, byObject map[*timeline.Object][]*Finding) *crowd {
	var dated, timeless []member
	for _, object := range objects {
		for _, finding := range byObject[object] {
			switch m := (member{finding, len(timeless) + len(dated)}); {
			case !slices.Contains(way.Rules, finding.Rule):
			case finding.Start.IsZero():
				timeless = append(timeless, m)
			default:
				dated = append(dated, m)
			}
		}
	}
	return &crowd{timeless, intervals.New(dated, func(m member) (start, end time.Time) {
		if end = endOf(m.Finding); way.Until != nil && !end.Equal(forever) {
			end = way.Until(m.Finding)
		}
		return m.Start, end
	})}
}

// during yields the findings that were going on at some time in a stretch, oldest first, and then those with no time.
func (c *crowd) during(start, end time.Time) iter.Seq[member] {
	return func(yield func(member) bool) {
		for m := range c.dated.During(start, end) {
			if !yield(m) {
				return
			}
		}
		slices.Values(c.timeless)(yield)
	}
}
