package report

import (
	"fmt"

	"github.com/aftwake/aftwake/cmd/internal/view"
)

func duration(seconds float64) string { return view.Length{Seconds: &seconds}.Figure() }

// preciseDuration also gives the tenths of a length under two minutes.
func preciseDuration(seconds float64) string {
	if seconds < 120 {
		return fmt.Sprintf("%.1fs", seconds)
	}
	return duration(seconds)
}

// latency also gives the milliseconds of a length under a second. It is empty when not known.
func latency(seconds *float64) string {
	switch {
	case seconds == nil:
		return ""
	case *seconds < 0.00995:
		return fmt.Sprintf("%.1fms", *seconds*1000)
	case *seconds < 0.9995:
		return fmt.Sprintf("%.0fms", *seconds*1000)
	}
	return preciseDuration(*seconds)
}
