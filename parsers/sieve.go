package parsers

import (
	"cmp"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/logs"
	"github.com/aftwake/aftwake/parsers/internal/store"
	"github.com/aftwake/aftwake/timeline"
)

// A passage ends at these limits, however its lines look.
const (
	maxPassageLines = 5000
	maxPassageBytes = 4 << 20
	maxPassagePause = 10 * time.Second
)

// sieve gathers the lines of one log in one file into passages, and keeps those that a search selects.
type sieve struct {
	SearchedLog
	window timeline.Window
	around int
	finder *finder
	kept   *store.Log

	continuation logs.Continuation
	draft        *store.Draft
	borrowed     []PassageLine
	last         time.Time      // of the line above, or of the first line that has a time
	before       []*store.Draft // the latest that were not kept
	owed         int            // neighbours that are still to follow
}

func newSieve(log SearchedLog, search Search, kept *store.Log, began time.Time) *sieve {
	return &sieve{SearchedLog: log, window: search.Window, around: search.Around, finder: log.Needles.finder(),
		kept: kept, draft: new(store.Draft), last: began}
}

func (s *sieve) take(line *intake.Logged) {
	at := cmp.Or(line.Time, s.last)
	if !s.continuation.Continues(line.Text, line.Headed) || s.draft.Count == 0 || line.Unit != s.draft.Unit ||
		s.draft.Count == maxPassageLines || len(s.draft.Bytes()) > maxPassageBytes || at.Sub(s.last) > maxPassagePause {
		s.judge()
		s.draft.Begin(at, line.Unit)
	}
	s.draft.Add(line.Number, line.Wrapper, line.Text)
	s.last = at
}

// replay takes the passages that an index kept, in place of lines.
func (s *sieve) replay(all *store.Log) error {
	needles := s.finder.needles
	if s.around > 0 {
		needles = nil // any passage may be a neighbour
	}
	err := all.Replay(needles, func(draft *store.Draft) {
		if s.draft = draft; s.around > 0 {
			s.draft = draft.Clone()
		}
		s.judge()
	})
	s.draft = new(store.Draft)
	s.close()
	return err
}

func (s *sieve) judge() {
	switch {
	case s.draft.Count == 0 || !s.isInWindow():
	case s.finder.in(s.draft.Bytes()) && s.selects():
		for _, neighbour := range s.before {
			s.kept.AddPassage(neighbour, true)
		}
		s.kept.AddPassage(s.draft, false)
		s.before, s.owed = s.before[:0], s.around
	case s.owed > 0:
		s.kept.AddPassage(s.draft, true)
		s.owed--
	case len(s.before) < s.around:
		s.before, s.draft = append(s.before, s.draft), new(store.Draft)
	case s.around > 0:
		s.before, s.draft = append(s.before[1:], s.draft), s.before[0]
	}
}

func (s *sieve) selects() bool {
	if s.Selects == nil {
		return true
	}
	if s.draft.Masked { // as most in an index are, which then cost no memory
		s.borrowed = s.draft.Borrow(s.borrowed[:0])
		_, selected := s.Selects(s.borrowed, true)
		return selected
	}
	masked, selected := s.Selects(s.draft.Lines(), false)
	if selected && masked != nil {
		s.draft.Mask(masked)
	}
	return selected
}

func (s *sieve) isInWindow() bool {
	if s.window == (timeline.Window{}) {
		return true
	}
	at := s.Stream.Align(s.draft.Time)
	return !s.draft.Time.IsZero() && s.window.Touches(at, at)
}

func (s *sieve) close() {
	s.judge()
	s.kept.Close()
	s.draft, s.borrowed, s.before, s.finder = nil, nil, nil, nil
}
