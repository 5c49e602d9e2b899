// Package objects reads Kubernetes objects and events, in YAML or JSON, into snapshots and entries.
package objects

import (
	"io"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

// Format reads dumps of objects and events.
var Format = intake.Format{
	Name:  "objects",
	Sniff: func([]byte, intake.Origin) bool { return false },
	Read:  func(sheet *intake.Sheet, text io.Reader) error { return ReadAt(sheet, text, 1) },
}

// ReadAt reads a dump that begins at a line of the sheet's file.
func ReadAt(_ *intake.Sheet, _ io.Reader, _ int) error { return nil }

// Carrier is the record, of an audit log or an export, that holds an object.
type Carrier struct {
	Line   int
	Source timeline.Source // SourceAudit for a request's body; else empty
	Time   time.Time       // when the object was so; zero for "at collection"
	Object timeline.Ref    // supplies what the body leaves out, as a patch does
	Actor  string
	Patch  bool // the body is a part of the object, so it gives entries but no snapshot
}

// ReadBody notes one object, event or status patch, in JSON. All that it yields cites the carrier's line.
func ReadBody(_ *intake.Sheet, _ []byte, _ Carrier) error { return nil }
