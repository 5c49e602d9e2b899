package report

import (
	"fmt"

	"github.com/aftwake/aftwake/cmd/internal/view"
)

func duration(seconds float64) string { return view.Length{Seconds: &seconds}.Figure() }

// tenthsBelow is the length, in seconds, from which tenths are noise.
const tenthsBelow = 120

// preciseDuration also gives the tenths of a short length.
func preciseDuration(seconds float64) string {
	if seconds < tenthsBelow {
		return fmt.Sprintf("%.1fs", seconds)
	}
	return duration(seconds)
}
