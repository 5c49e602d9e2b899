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
	literals literals
	openings *openings // if it has no prefix and is not anchored
}

type step struct {
	syntax.Inst
	first asciiSet   // what the text can go on with, if it is to match from here
	run   *[256]bool // the ASCII that it takes, if it is the greedy repeat of one character, which is the step at Out
	word  string     // the fixed ASCII text that it and the steps after it take, if any
	after uint32     // the step that follows its word or character
}

const longestWord = 64

// asciiSet has a bit for each ASCII character. Wider ones are left to [syntax.Inst.MatchRune].
type asciiSet [2]uint64

var anyASCII = asciiSet{^uint64(0), ^uint64(0)}

func (s *asciiSet) has(c byte) bool { return s[c>>6&1]>>(c&63)&1 != 0 }

func (s *asciiSet) or(other asciiSet) asciiSet { return asciiSet{s[0] | other[0], s[1] | other[1]} }

// table is the set in a form that is larger, and quicker to look up.
func (s asciiSet) table() *[256]bool {
	var table [256]bool
	for c := range byte(utf8.RuneSelf) {
		table[c] = s.has(c)
	}
	return &table
}

func compile(expression string) *program {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		panic(err)
	}
	p := &program{names: tree.CapNames(), literals: literalsOf(tree)}
	compiled, _ := syntax.Compile(tree.Simplify()) // what parses compiles
	p.start, p.anchored = uint32(compiled.Start), compiled.StartCond()&syntax.EmptyBeginText != 0
	p.prefix, _ = compiled.Prefix()
	p.steps = make([]step, len(compiled.Inst))
	for i, inst := range compiled.Inst {
		body := compiled.Inst[inst.Out]
		p.steps[i] = step{Inst: inst, first: anyASCII, after: inst.Out}
		if inst.Op == syntax.InstAlt && body.Op >= syntax.InstRune && int(body.Out) == i {
			p.steps[i].run = takenBy(&body).table()
		}
	}
	// A step's successor comes later in the program, so words are spelled from their ends.
	for i := len(p.steps) - 1; i >= 0; i-- {
		if s := &p.steps[i]; s.Op == syntax.InstRune1 && s.Rune[0] < utf8.RuneSelf {
			s.word = string(s.Rune[0])
			if next := &p.steps[s.Out]; next.word != "" && len(next.word) < longestWord {
				s.word, s.after = s.word+next.word, next.after
			}
		}
	}
	p.narrow(p.start, make([]bool, len(p.steps)))
	if !p.anchored && p.prefix == "" {
		p.openings = p.newOpenings()
	}
	return p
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
