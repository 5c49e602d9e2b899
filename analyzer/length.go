package analyzer

import (
	"fmt"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

// Length is a finding's figure.
type Length struct {
	Value time.Duration
	Bound timeline.Bound
}

// LengthOf returns a span's length, or nil when the evidence does not give one.
func LengthOf(span *timeline.Span) *Length {
	value, ok := span.Length()
	if !ok || value == 0 && span.Bound != timeline.Exact {
		return nil
	}
	return &Length{value, span.Bound}
}

// Over reports whether the length is known to be over the limit. A nil length is not.
func (l *Length) Over(limit time.Duration) bool {
	return l != nil && l.Bound != timeline.AtMost && l.Value > limit
}

// String returns the length for a table: 0.7s, 70s, ≥90s, ≤12m05s.
func (l Length) String() string {
	return map[timeline.Bound]string{timeline.AtLeast: "≥", timeline.AtMost: "≤"}[l.Bound] + l.figure()
}

// InWords returns the length for a sentence: 70s, at least 90s, up to 12m05s.
func (l Length) InWords() string {
	return map[timeline.Bound]string{timeline.AtLeast: "at least ", timeline.AtMost: "up to "}[l.Bound] + l.figure()
}

// figure keeps to seconds for as long as people compare them with timeouts that are set in seconds.
func (l Length) figure() string {
	const day = 24 * time.Hour
	switch v := l.Value.Round(time.Second); {
	case l.Value < 9950*time.Millisecond && l.Value%time.Second != 0:
		return fmt.Sprintf("%.1fs", l.Value.Seconds())
	case v < 10*time.Minute:
		return fmt.Sprintf("%ds", v/time.Second)
	case v < time.Hour:
		return fmt.Sprintf("%dm%02ds", v/time.Minute, v%time.Minute/time.Second)
	case v < 2*day:
		return fmt.Sprintf("%dh%02dm", v/time.Hour, v%time.Hour/time.Minute)
	default:
		return fmt.Sprintf("%dd%02dh", v/day, v%day/time.Hour)
	}
}
