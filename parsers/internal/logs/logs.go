// Package logs reads logs of containers, nodes and clients, in any nesting of wrappers and payloads.
package logs

import (
	"io"
	"iter"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/timeline"
)

// Format reads log files.
func Format(_ *messages.Set) intake.Format {
	return intake.Format{
		Name:  "log",
		Sniff: func([]byte, intake.Origin) bool { return false },
		Read:  func(*intake.Sheet, io.Reader) error { return nil },
	}
}

// Record is one line of a log, with what an export says about it.
type Record struct {
	Line   int
	Time   time.Time      // zero if the export gives none
	Origin *intake.Origin // nil for the sheet's
	Text   []byte         // not kept
}

// Reader notes on a sheet what records say.
type Reader struct{}

// NewReader returns a reader that writes to sheet.
func NewReader(*intake.Sheet, *messages.Set) *Reader { return &Reader{} }

// Read takes the next record, and tells whether it was understood. It does not count lines on the sheet.
func (*Reader) Read(Record) bool { return false }

// Close notes what is still pending, and the streams.
func (*Reader) Close() {}

// Lines yields every line of a log as an entry of [timeline.LogLine], and what its time lacks.
func Lines(io.Reader, intake.Origin) iter.Seq2[timeline.Entry, intake.Lack] {
	return func(func(timeline.Entry, intake.Lack) bool) {}
}
