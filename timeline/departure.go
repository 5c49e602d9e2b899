package timeline

import (
	"cmp"
	"slices"
	"time"
)

// LastEviction returns the eviction-wait of a drain's last pod, among those still there at the given time, or nil.
func (s *Span) LastEviction(stillThere time.Time) *Span {
	waits := slices.DeleteFunc(s.In(PhaseEvictionWait), func(wait *Span) bool { return wait.HeldUntil().Before(stillThere) })
	if len(waits) == 0 {
		return nil
	}
	stayed := func(wait *Span) int {
		if wait.Open && wait.First(EvictionRefused, EvictionFailed) != nil {
			return 1
		}
		return 0
	}
	return slices.MaxFunc(waits, func(a, b *Span) int {
		return cmp.Or(cmp.Compare(stayed(a), stayed(b)), a.HeldUntil().Compare(b.HeldUntil()),
			cmp.Compare(a.Entries[len(a.Entries)-1].Line, b.Entries[len(b.Entries)-1].Line))
	})
}

// Accepted reports whether an eviction-wait is known to have ended with the eviction accepted.
func (s *Span) Accepted() bool { return s.accepted }

// Gone returns the witness that the pod of an eviction-wait went, or nil. A pod that went long after
// a drain had given up on it went for another reason.
func (s *Span) Gone() *Entry {
	gone := s.Object.Gone()
	if gone == nil || s.accepted {
		return gone
	}
	waits := s.Object.In(PhaseEvictionWait)
	if waits[len(waits)-1] != s || gone.Time.Sub(s.End.Time) > stopReach {
		return nil
	}
	return gone
}

// HeldUntil returns the last time at which the drain of an eviction-wait is known to have waited for its pod.
func (s *Span) HeldUntil() time.Time {
	until := s.Entries[len(s.Entries)-1].Last()
	if gone := s.Gone(); gone != nil {
		return latest(until, gone.Time)
	}
	return until
}

// Departure returns an eviction-wait and its pod's spans from then on. Of hooks that ran at once, it has the longest.
func (s *Span) Departure() []*Span {
	phases := []*Span{s}
	if !s.accepted && s.Gone() == nil {
		return phases
	}
	for _, span := range s.Object.In(PhasePreStop, PhaseShutdown, PhaseCleanup, PhaseTerminating) {
		i := slices.IndexFunc(phases, func(other *Span) bool { return other.Phase == span.Phase })
		switch {
		case span.End.Time.Before(s.Start.Time):
		case i < 0:
			phases = append(phases, span)
		case span.End.Time.After(phases[i].End.Time):
			phases[i] = span
		}
	}
	return phases
}
