package model

import (
	"cmp"
	"slices"
	"time"
)

// Evidence is all that the parsers found, with years, zones and ages settled.
type Evidence struct {
	Entries   []*Entry
	Snapshots []*Snapshot
	Manifests []*Snapshot // what somebody meant to exist, which proves nothing about the cluster
	Events    EventList
	Streams   []*Stream
	Listings  []Listing
	Checks    []*Check
	Pastes    []*Paste
	Problems  []Problem
	Store     Store // reaches the rest; may be nil

	Classifier Classifier // nil: no error has a class

	Collected   time.Time // when the collector ran, if the bundle says
	YearUnknown bool      // no input has a year, so all times lie in 2000
	AgesOnly    bool      // no input has a time: Collected is a stand-in, and only the distance from it is true
}

// Stream is what one writer put into one file or, in a timeline, into all the files that its log was
// rotated into. Outside its range, no entry means "unknown".
// A journal of three nodes has a stream for each node and source; a list of events or objects has one.
type Stream struct {
	Source      Source
	Host        string
	Pod         Ref // whose log it is, for a container's
	Container   string
	ContainerID string
	Previous    bool // of a container that had ended when it was collected
	Partial     bool // damaged, filtered or cut by its collector, so its end is not the writer's

	First, Last Line
	Lines       int
	Silences    []Silence // of a node's or an audit log: the longest ones, and each at a boot; oldest first

	// Summary is for a parser to fill in. Read it through [Stream.Tail] and [Stream.Templates].
	Summary *LogSummary

	Rotated []string // the older files of a log that [Correlate] joined

	clock     Clock              // nil if it was right
	tail      *packed[Line]      `graph:"bulky"`
	templates *packed[*Template] `graph:"bulky"`
	loud      *packed[*Template] `graph:"bulky"`
}

// Silence is a stretch of a stream with no line.
type Silence struct{ Before, After Line }

// Length returns how long it lasted.
func (s Silence) Length() time.Duration { return s.After.Time.Sub(s.Before.Time) }

// Problem is something that could not be read, or had to be assumed. Its place may be empty.
type Problem struct {
	Place
	Message string
	Lost    bool // evidence was lost there
	Minor   bool // whole bundles have such losses too: a dangling link, a table of an unknown kind
	// Members are the files that were read from an archive that is corrupt or cut short.
	Members []string
}

// CastsDoubt reports whether an incident may have gone unseen because of it.
func (p Problem) CastsDoubt() bool { return p.Lost && !p.Minor }

// Files returns the files that hold the stream, oldest first.
func (s *Stream) Files() []string {
	return append(slices.Clip(s.Rotated), cmp.Or(s.Last.File, s.First.File))
}
