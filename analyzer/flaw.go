package analyzer

import (
	"time"

	"github.com/aftwake/aftwake/timeline"
)

// Flaw is the thing to change, and why. An incident's cause is the flaw at the end of its chain.
type Flaw struct {
	Object timeline.Ref // it may be one that does not exist
	// Summary stands alone, in one or two sentences and at most [LongestSummary] characters: the thing, what is
	// wrong with it, and who made it so. It may quote the bundle, unmasked.
	Summary   string
	Advice    string // if set, it takes the place of the incident's
	Caveat    string // follows the incident's advice: what the bundle shows about acting on it
	Certainty Certainty
	Basis     Basis
	// Kind tells the flaws of one object apart, as in "selector". Incidents whose flaws have one object and
	// kind are one incident. Without a kind, none are joined.
	Kind string
	// Lasting is set for what cannot mend by itself. A finding that still holds for such a flaw is never routine.
	Lasting bool
	// Fields are those whose values make the flaw, on any object. Only a write to one of them is blamed for it.
	Fields   []FlawedField
	Change   *Change
	Evidence []*timeline.Entry

	symptom *Finding // the finding that it only names
}

// LongestSummary is the room that outputs give a flaw's summary.
const LongestSummary = 400

// Certainty says how far the evidence bears a flaw out.
type Certainty int

// The certainties, least first.
const (
	Likely Certainty = iota
	Proven           // the evidence leaves no other reading
)

func (c Certainty) String() string { return [...]string{Likely: "likely", Proven: "proven"}[c] }

// Basis is the question that a flaw answers. A later one says more than an earlier one.
type Basis int

// The bases.
const (
	Symptom  Basis = iota // it only names the deepest thing that was broken
	Quoted                // what a component said, with no known meaning
	Reported              // what a component said, whose meaning is known
	Changed               // a change that could do this, on the way to what failed
	Misfit                // specs that disagree, or a reference to what is not there
)

// FlawedField is a field of an object. An empty path stands for the object's existence.
type FlawedField struct {
	Object timeline.Ref
	Path   string // keys with dots between, from the object's root; it covers all that lies below it
}

// Change is the write that made a flaw. What the evidence does not give is empty.
type Change struct {
	Time     time.Time
	Actor    string
	Field    string
	From, To string
	Secret   bool // the values are credentials by their place, and must not be shown
}

// Question is a way to find the flaw behind a finding. Give it Ask, Amend or both.
// Questions are asked of unrelated findings at the same time.
type Question struct {
	Rules []string // those whose findings it is asked of; none means all
	// Ask returns the flaw that explains the finding, or nil.
	Ask func(*timeline.Timeline, *Finding) *Flaw
	// Amend sees the best flaw that any question found, which may be nil, and returns it or a better one.
	Amend func(*timeline.Timeline, *Finding, *Flaw) *Flaw
}
