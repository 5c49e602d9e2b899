package model

import (
	"time"

	"github.com/aftwake/aftwake/timeline/internal/signals"
)

// Phase names a span.
type Phase string

// The phases.
const (
	PhasePending      Phase = "pending"       // a pod, from its creation until it has a node
	PhaseStarting     Phase = "starting"      // from then until it is first ready
	PhaseEvictionWait Phase = "eviction-wait" // from the first request to evict it to the accepted one
	PhasePreStop      Phase = "prestop"
	PhaseShutdown     Phase = "shutdown" // from SIGTERM to the exit of its last container
	PhaseCleanup      Phase = "cleanup"  // from then until it leaves the API
	// PhaseTerminating is from a deletion or accepted eviction until the pod is gone. It is derived
	// only where no SIGTERM was witnessed, so that the three phases above cannot be told apart.
	PhaseTerminating Phase = "terminating"

	PhaseDrain        Phase = "drain" // a node, from the first attempt's start to the end
	PhaseDrainAttempt Phase = "drain-attempt"
	PhaseReboot       Phase = "reboot"
	PhaseNotReady     Phase = "not-ready"

	PhaseBudgetSpent Phase = "budget-spent" // a budget that allows no disruption
	PhaseRequest     Phase = "request"      // an API request that failed or was slow
	PhaseUpdate      Phase = "update"       // an install or upgrade, or one operator's, pool's or node's part of it
	// PhaseUnavailable is an outage of [APIService], or the time from the stop of an API server or an etcd
	// member to its next start. An outage has the servers' spans as its parts if they left none serving.
	PhaseUnavailable Phase = "unavailable"
)

// Bound says how a figure stands to the truth.
type Bound string

// The bounds.
const (
	Exact   Bound = ""
	AtLeast Bound = "atLeast"
	AtMost  Bound = "atMost"
)

// Edge is one end of a span.
type Edge struct {
	Time    time.Time
	Witness *Entry // the best there is; nil where the edge is the end of the evidence
}

// Span is a phase of an object's life, whether or not anything was wrong.
type Span struct {
	Phase      Phase
	Object     *Object
	Container  string
	Start, End Edge
	Bound      Bound
	Open       bool // it still held at the last evidence
	Underway   bool // it had begun before the evidence does
	Accepted   bool // an eviction-wait is known to have ended with the eviction accepted

	// Entries are what happened in it and bears on it: an eviction's refusals, a shutdown's steps.
	Entries []*Entry
	// Parts are the spans that it waited for: a drain's attempts and its pods' eviction-waits, the
	// shutdowns of a pod's containers when there are several, an update's operators and pools.
	Parts []*Span
}

// Length returns how long the span lasted, and false when the evidence does not give the figure.
func (s *Span) Length() (time.Duration, bool) {
	if s.Start.Time.IsZero() || s.End.Time.IsZero() {
		return 0, false
	}
	return max(s.End.Time.Sub(s.Start.Time), 0), true
}

// Precision returns how far off the length may be, because a witness gives whole seconds or tells of an end
// after the fact. It is 0 when both ends are known to a millisecond.
func (s *Span) Precision() (precision time.Duration) {
	for _, witness := range []*Entry{s.Start.Witness, s.End.Witness} {
		switch {
		case witness == nil:
		case witness.Fields.Get("noticed") != "":
			precision = max(precision, witness.Precision, time.Second)
		default:
			precision = max(precision, witness.Precision)
		}
	}
	return precision
}

// Overlaps reports whether the span shares a moment with the stretch from start to end.
func (s *Span) Overlaps(start, end time.Time) bool {
	return !s.Start.Time.After(end) && !s.End.Time.Before(start)
}

// First returns the span's first entry with one of the signals, or nil.
func (s *Span) First(signals ...signals.Signal) *Entry { return firstWith(s.Entries, signals) }

// In returns the span's parts of one phase.
func (s *Span) In(phase Phase) []*Span { return spansIn(s.Parts, phase) }

// EdgeAt returns the end of a span that an entry witnesses.
func EdgeAt(entry *Entry) Edge { return Edge{entry.Time, entry} }

// Weaken records that one more end of the span is only a bound. Opposite bounds leave no figure at all.
func Weaken(s *Span, bound Bound) {
	if s.Bound != Exact && s.Bound != bound {
		s.End.Time, bound = s.Start.Time, AtLeast
	}
	s.Bound = bound
}
