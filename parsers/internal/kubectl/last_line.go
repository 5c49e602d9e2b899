package kubectl

import (
	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline/quick"
)

var (
	// usualEnd is how whole output ends: with a count in an object's status, or with a table's last column.
	usualEnd = quick.New(`^ {0,4}\w+: \d+$|\S  +\S.*  \S+$`)
	neverEnd = quick.New(`(?:Seconds|restartCount): \d+$`)
)

// certain returns the current line without a last figure that may be cut short. A paste often lacks only
// its last line break, and there a missing count would read as zero.
func certain(lines *intake.LineReader) []byte {
	if line := lines.Bytes(); !lines.Cut() || len(intake.WithoutLastFigure(line)) == len(line) || usualEnd.Match(line) && !neverEnd.Match(line) {
		return line
	}
	return lines.Certain()
}
