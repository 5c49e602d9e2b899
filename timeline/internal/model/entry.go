package model

import (
	"cmp"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/signals"
	"github.com/aftwake/aftwake/timeline/quick"
)

// Source is the kind of witness that an entry comes from.
type Source string

// The sources.
const (
	SourceAudit     Source = "audit"
	SourceEvent     Source = "event"
	SourceObject    Source = "object" // a dump, a description or a table row
	SourceKubelet   Source = "kubelet"
	SourceRuntime   Source = "runtime" // CRI-O or containerd
	SourceJournal   Source = "journal" // any other unit of a node, and its kernel
	SourceDrain     Source = "drain"   // kubectl drain, the machine-config operator or another drainer
	SourceContainer Source = "container"
	SourceClient    Source = "client" // kubectl -v
)

// Place is a line of a file, counted from 1 in the decompressed text.
type Place struct {
	File string
	Line int
}

// Line is a quoted line of evidence. Its text is not masked.
type Line struct {
	Place
	Time  time.Time
	Text  string
	Level Level // in a stream's tail, where the text has lost its header
}

// Level is how grave a logger says that a line is: "debug", "info", "warning" or one of the constants.
// It is empty where the line has none.
type Level string

// The levels of a failure.
const (
	LevelError Level = "error"
	LevelFatal Level = "fatal"
)

// logHeader is the level, time and source line with which klog opens a message, or a leading timestamp.
var logHeader = quick.New(`^(?:[IWEF]\d{4} [\d:.]+ +\d+ \S+\] |\d{4}[-/]\d\d[-/]\d\d[T ][\d:.,]+(?:Z|[+-][\d:]+)?\s+)`)

// Message returns the text without the header that a logger puts before it.
func (l Line) Message() string {
	if spans := logHeader.Find(l.Text); spans != nil {
		return l.Text[spans[1]:]
	}
	return l.Text
}

// Entry is one thing that one source says happened.
//
// An entry from a parser names its object as the source does: by a pod's UID or a container's ID alone,
// without a namespace, or as a node without a name when a program speaks of the node that it runs on.
type Entry struct {
	Place
	Time        time.Time     // UTC; zero when the source gives none, and then Place gives the order
	Precision   time.Duration // how coarse Time is: 0 for a millisecond or finer, a second for API objects
	Approximate bool          // Time was worked out from an age

	// CountIsLeast is set where sources overlap in a way that leaves only the least possible count known.
	CountIsLeast bool
	Count        int       // occurrences folded into this entry; 0 means 1
	LastTime     time.Time // of the last occurrence, when there are several
	LastLine     int       // of the last occurrence, when it is in the same file

	Object      Ref
	Container   string
	ContainerID string // hexadecimal, without the runtime's prefix

	Signal   signals.Signal
	Source   Source
	Actor    string // the user or component that acted
	Host     string // the node whose journal, kubelet or API server wrote the line
	Reporter *Ref   // the pod whose log holds the line
	Process  int    // the ID of the process that wrote the line, where klog's header gives it
	Fields   Fields

	Summary string // what happened, in a few words that read well after the object's name
	Text    string // the line as written, less its wrappers; for audit and objects, a one-line rendering

	// Witnesses are the other entries that tell of the same fact. [Correlate] fills them in.
	Witnesses []*Entry
	// Repeats are the entries that [Correlate] folded into this one, the first included.
	Repeats []*Entry

	// RotatedTo is the file in which its log goes on, if its own was rotated. [Correlate] fills it in.
	RotatedTo string
}

// Last returns the time of the last occurrence.
func (e *Entry) Last() time.Time {
	if e.LastTime.After(e.Time) {
		return e.LastTime
	}
	return e.Time
}

// Times returns how often it happened.
func (e *Entry) Times() int { return max(e.Count, 1) }

// Field returns a field of the entry, or else of the first witness that has it.
func (e *Entry) Field(key string) string {
	if value := e.Fields.Get(key); value != "" {
		return value
	}
	for _, witness := range e.Witnesses {
		if value := witness.Fields.Get(key); value != "" {
			return value
		}
	}
	return ""
}

// Duration reads a field that holds a Go duration or a number of seconds.
func (e *Entry) Duration(key string) (time.Duration, bool) { return parseDuration(e.Field(key)) }

// From returns the entry or its first witness that comes from source, or nil.
func (e *Entry) From(source Source) *Entry {
	if e.Source == source {
		return e
	}
	for _, witness := range e.Witnesses {
		if witness.Source == source {
			return witness
		}
	}
	return nil
}

// WithWitnesses returns the entry and the first line of each other source that tells the same. A nil entry has none.
func (e *Entry) WithWitnesses() []*Entry {
	if e == nil {
		return nil
	}
	found := []*Entry{e}
	for _, witness := range e.Witnesses {
		if e.From(witness.Source) == witness {
			found = append(found, witness)
		}
	}
	return found
}

// SameMoment is how far apart two sources may place one fact. PLEG polls once a second.
const SameMoment = 1500 * time.Millisecond

// HolderName returns the host name in a lease holder's identity, which is HOST or HOST_UUID.
func HolderName(identity string) string {
	host, _, _ := strings.Cut(identity, "_")
	return host
}

// Log names the log that holds the entry: its file or, if that was rotated, the file in which the log goes on.
func (e *Entry) Log() string { return cmp.Or(e.RotatedTo, e.File) }
