package quick

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

type program struct {
	steps    []step
	start    uint32
	names    []string
	prefix   string // of every match
	anchored bool
	// seconds holds what can follow each first character of a match. Few pairs in a line can start one.
	seconds *[utf8.RuneSelf]asciiSet
}

type step struct {
	syntax.Inst
	first  asciiSet // what the text can go on with, if it is to match from here
	repeat bool     // it is the greedy repeat of one character, which is the step at Out
}

// asciiSet has a bit for each ASCII character. Wider ones are left to [syntax.Inst.MatchRune].
type asciiSet [2]uint64

var anyASCII = asciiSet{^uint64(0), ^uint64(0)}

func (s *asciiSet) has(c byte) bool { return s[c>>6&1]>>(c&63)&1 != 0 }

func (s *asciiSet) or(other asciiSet) asciiSet { return asciiSet{s[0] | other[0], s[1] | other[1]} }

func compile(expression string) *program {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		panic(err)
	}
	p := &program{names: tree.CapNames()}
	compiled, _ := syntax.Compile(tree.Simplify()) // what parses compiles
	p.start, p.anchored = uint32(compiled.Start), compiled.StartCond()&syntax.EmptyBeginText != 0
	p.prefix, _ = compiled.Prefix()
	p.steps = make([]step, len(compiled.Inst))
	for i, inst := range compiled.Inst {
		body := compiled.Inst[inst.Out]
		p.steps[i] = step{inst, anyASCII, inst.Op == syntax.InstAlt && body.Op >= syntax.InstRune && int(body.Out) == i}
	}
	p.narrow(p.start, make([]bool, len(p.steps)))
	if !p.anchored && p.prefix == "" {
		p.seconds = new([utf8.RuneSelf]asciiSet)
		p.pair(p.start, make([]bool, len(p.steps)))
	}
	return p
}

// pair fills in seconds from the steps that a match can start with.
func (p *program) pair(at uint32, seen []bool) {
	if seen[at] {
		return
	}
	seen[at] = true
	switch s := &p.steps[at]; s.Op {
	case syntax.InstAlt, syntax.InstAltMatch:
		p.pair(s.Out, seen)
		p.pair(s.Arg, seen)
	case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
		p.pair(s.Out, seen)
	default:
		next := anyASCII
		if s.Op >= syntax.InstRune {
			next = p.steps[s.Out].first
		}
		for c := range byte(utf8.RuneSelf) {
			if s.first.has(c) {
				p.seconds[c] = p.seconds[c].or(next)
			}
		}
	}
}

// narrow works out the first characters of a step and of all that follow it. In a ring of steps that
// take no character, they stay any.
func (p *program) narrow(at uint32, seen []bool) asciiSet {
	s := &p.steps[at]
	if seen[at] {
		return s.first
	}
	seen[at] = true
	switch s.Op {
	case syntax.InstMatch, syntax.InstFail:
	case syntax.InstAlt, syntax.InstAltMatch:
		one := p.narrow(s.Out, seen)
		s.first = one.or(p.narrow(s.Arg, seen))
	case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
		s.first = p.narrow(s.Out, seen)
	default:
		s.first = takenBy(&s.Inst)
		p.narrow(s.Out, seen)
	}
	return s.first
}

func takenBy(inst *syntax.Inst) (set asciiSet) {
	add := func(c rune) {
		if c < utf8.RuneSelf {
			set[c>>6] |= 1 << (c & 63)
		}
	}
	if len(inst.Rune) == 1 {
		c := inst.Rune[0]
		add(c)
		for other := unicode.SimpleFold(c); other != c && syntax.Flags(inst.Arg)&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
			add(other)
		}
		return set
	}
	for ends := range slices.Chunk(inst.Rune, 2) {
		for c := ends[0]; c <= min(ends[1], unicode.MaxASCII); c++ {
			add(c)
		}
	}
	return set
}
