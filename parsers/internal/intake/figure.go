package intake

import "regexp"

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
	if r.Cut() {
		return WithoutLastFigure(r.line)
	}
	return r.line
}
