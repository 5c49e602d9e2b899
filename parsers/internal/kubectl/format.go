// Package kubectl reads what people paste from a terminal: descriptions, tables and whole sessions.
package kubectl

import (
	"io"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

// Format reads kubectl's output.
var Format = intake.Format{
	Name:  "kubectl output",
	Sniff: func([]byte, intake.Origin) bool { return false },
	Read:  func(*intake.Sheet, io.Reader) error { return nil },
}
