package quick

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

const (
	stepsPerByte = 32   // what a search may take before it is handed over, so that it stays linear
	maxDepth     = 4096 // of the recursion
)

// search is one run of a program over a text.
type search struct {
	steps  []step
	text   string
	spans  []int
	budget int
}

// find is settled unless the search was given up.
func (p *program) find(room []int, text string, from int) (spans []int, settled bool) {
	s := search{steps: p.steps, text: text, spans: room[:0], budget: stepsPerByte * (len(text) + len(p.steps))}
	if p.anchored && !s.mayMatch(p.start, from) || !p.literals.mayBeIn(text[from:]) { // most texts end here, before the spans are set up
		return nil, true
	}
	for range 2 * len(p.names) {
		s.spans = append(s.spans, -1)
	}
	for at := p.nextStart(text, from); at <= len(text) && s.budget >= 0; {
		if s.mayMatch(p.start, at) && s.matches(p.start, at, 0) {
			s.spans[0] = at
			return s.spans, true
		}
		if p.anchored {
			break
		}
		_, width := utf8.DecodeRuneInString(text[at:])
		at = p.nextStart(text, at+max(width, 1))
	}
	return nil, s.budget >= 0
}

// nextStart skips to where a match may start, or past the end.
func (p *program) nextStart(text string, at int) int {
	if p.prefix != "" && at <= len(text) {
		if skip := strings.Index(text[at:], p.prefix); skip >= 0 {
			return at + skip
		}
		return len(text) + 1
	}
	if p.openings != nil {
		return p.openings.next(text, at)
	}
	return at
}

// mayMatch rules out most ways by their first character, without a call.
func (s *search) mayMatch(next uint32, at int) bool {
	return at >= len(s.text) || s.text[at] >= utf8.RuneSelf || s.steps[next].first.has(s.text[at])
}

// matches tries the ways on from a step in order of preference. Once the budget is spent, all fail.
func (s *search) matches(next uint32, at, depth int) bool {
	if depth > maxDepth {
		s.budget = -1
	}
	for s.budget--; s.budget >= 0; s.budget-- {
		step := &s.steps[next]
		switch next = step.Out; step.Op {
		case syntax.InstMatch:
			s.spans[1] = at
			return true
		case syntax.InstFail:
			return false
		case syntax.InstNop:
		case syntax.InstAlt, syntax.InstAltMatch:
			if step.run != nil {
				return s.repeats(step, at, depth)
			}
			if s.mayMatch(step.Out, at) && s.matches(step.Out, at, depth+1) {
				return true
			}
			next = step.Arg
		case syntax.InstCapture:
			before := s.spans[step.Arg]
			if s.spans[step.Arg] = at; s.matches(next, at, depth+1) {
				return true
			}
			s.spans[step.Arg] = before
			return false
		case syntax.InstEmptyWidth:
			if !step.MatchEmptyWidth(s.byteAt(at-1), s.byteAt(at)) {
				return false
			}
		default:
			width := step.takes(s.text[at:])
			if width == 0 {
				return false
			}
			next, at = step.after, at+width
		}
	}
	return false
}

// takes returns how many bytes of the text's start a step for a word or a character takes; 0 if it fails.
func (s *step) takes(text string) int {
	if s.word != "" {
		if !strings.HasPrefix(text, s.word) {
			return 0
		}
		return len(s.word)
	}
	c, width := utf8.DecodeRuneInString(text)
	if c < utf8.RuneSelf && !s.first.has(byte(c)) || c >= utf8.RuneSelf && !s.MatchRune(c) {
		return 0
	}
	return width
}

// repeats takes all of a run such as [^"]* in one loop, and then gives back as little as it must.
func (s *search) repeats(step *step, at, depth int) bool {
	text, taken, end := s.text, step.run, at
	for end < len(text) && taken[text[end]] {
		end++
	}
	s.budget -= end - at
	if end < len(text) && text[end] >= utf8.RuneSelf && s.matches(step.Out, end, depth+1) {
		return true
	}
	for ; end >= at && s.budget >= 0; end-- {
		if s.mayMatch(step.Arg, end) && s.matches(step.Arg, end, depth+1) {
			return true
		}
	}
	return false
}

// byteAt is all that the tests for the edge of a text, line or word need of a character.
func (s *search) byteAt(at int) rune {
	if at < 0 || at >= len(s.text) {
		return -1
	}
	return rune(s.text[at])
}
