package intake

import (
	"fmt"
	"regexp"

	"github.com/aftwake/aftwake/timeline"
)

// lastFigure is a number or a duration that could go on, as 3 does to 30 and 12m to 12ms.
// The end of a name or an address is none.
var lastFigure = regexp.MustCompile(`(?:^|[^\w./-])(-?\d+\.?\d*(?:[hmnuµ]\d*\.?\d*)*)$`)

// WithoutLastFigure returns a half-written line without the figure at its end, which is better unknown than cut short.
func WithoutLastFigure(line []byte) []byte {
	const longest = 64
	start := max(len(line)-longest, 0)
	if at := lastFigure.FindSubmatchIndex(line[start:]); at != nil {
		return line[:start+at[2]]
	}
	return line
}

// Certain is [LineReader.Bytes] without a last figure that may be cut short.
func (r *LineReader) Certain() []byte {
	switch {
	case !r.Cut():
		return r.line
	case r.holed || r.Err() != nil:
		return WithoutLastFigure(r.line)
	}
	return r.sheet.DoubtLastFigure(r.number, r.line)
}

// DoubtLastFigure is [WithoutLastFigure] for a text that ends with no line break. That may be whole, so it says why.
func (s *Sheet) DoubtLastFigure(number int, line []byte) []byte {
	certain := WithoutLastFigure(line)
	if figure := line[len(certain):]; len(figure) > 0 {
		s.Problems = append(s.Problems, timeline.Problem{
			Place:   timeline.Place{File: s.File, Line: number},
			Message: fmt.Sprintf("the text ends in %q with no line break, so that may be cut short and is not used (add the line break if it is whole)", figure),
		})
	}
	return certain
}
