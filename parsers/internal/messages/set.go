// Package messages turns the wordings of log lines and events into signals. The wordings are data:
// see docs/messages.md.
package messages

import "github.com/aftwake/aftwake/timeline"

// Set is a compiled list of patterns. It is safe for concurrent use.
type Set struct{}

// Builtin returns the patterns that ship with the program.
func Builtin() *Set { return &Set{} }

// Event names what an event says. base holds the involved object, the container of its field path, the
// host of its source, and the fields reason, type and message. There is always at least one entry.
func (*Set) Event(base timeline.Entry) []*timeline.Entry {
	base.Signal = timeline.ObjectEvent
	return []*timeline.Entry{&base}
}
