package investigation

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/parsers"
	"github.com/aftwake/aftwake/timeline/quick"
)

// Grep selects lines by their masked text. The zero value selects all.
type Grep struct {
	Expressions []string // in RE2's syntax; a line may match any
	Fixed       bool     // they are plain texts
	IgnoreCase  bool
	Invert      bool
}

// matcher is a compiled [Grep].
type matcher struct {
	expression *quick.Regexp
	needles    parsers.Needles // the raw text holds one wherever the masked text matches
}

// compile returns nil for a grep without expressions.
func (g Grep) compile() (*matcher, error) {
	if len(g.Expressions) == 0 {
		if g.Fixed || g.IgnoreCase || g.Invert {
			return nil, errors.New("-F, -i and -v say how to match, so they need --grep EXPRESSION")
		}
		return nil, nil
	}
	flags := syntax.Perl
	if g.Fixed {
		flags |= syntax.Literal
	}
	if g.IgnoreCase {
		flags |= syntax.FoldCase
	}
	either := &syntax.Regexp{Op: syntax.OpAlternate}
	for _, text := range g.Expressions {
		parsed, err := syntax.Parse(text, flags)
		if err != nil {
			return nil, fmt.Errorf("cannot read --grep %q (%w); to seek it as plain text, add -F", text, err)
		}
		either.Sub = append(either.Sub, parsed)
	}
	if _, err := regexp.Compile(either.String()); err != nil {
		return nil, fmt.Errorf("cannot use --grep: %w", err)
	}
	needles := parsers.Needles{Fold: foldsCase(either)}
	if needles.Texts = needlesOf(either, needles.Fold); needles.Fold && needles.Texts != nil {
		needles.Texts = append(needles.Texts, "\u017f", "\u212a") // the long s and the kelvin sign fold to s and k
	}
	return &matcher{quick.New(either.String()), needles}, nil
}

// matches takes a masked line. It tries the text with its wrapper, as grep would, and without, as it is printed.
func (m *matcher) matches(line parsers.PassageLine) bool {
	return m.expression.MatchString(line.Text) || line.Wrapper != "" && m.expression.MatchString(line.Wrapper+line.Text)
}

func foldsCase(e *syntax.Regexp) bool {
	return e.Op == syntax.OpLiteral && e.Flags&syntax.FoldCase != 0 || slices.ContainsFunc(e.Sub, foldsCase)
}

// needlesOf returns texts of which each match holds one, or nil.
func needlesOf(e *syntax.Regexp, fold bool) (needles []string) {
	switch e.Op {
	case syntax.OpLiteral:
		return needleIn(string(e.Rune), fold)
	case syntax.OpCapture, syntax.OpPlus:
		return needlesOf(e.Sub[0], fold)
	case syntax.OpConcat:
		for _, part := range e.Sub {
			if others := needlesOf(part, fold); shortest(others) > shortest(needles) {
				needles = others
			}
		}
	case syntax.OpAlternate:
		for _, choice := range e.Sub {
			others := needlesOf(choice, fold)
			if others == nil {
				return nil
			}
			needles = append(needles, others...)
		}
	}
	return needles
}

func shortest(texts []string) int {
	if len(texts) == 0 {
		return 0
	}
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}

// needleIn returns the longest piece of a literal that masking cannot have put there, or nil. What it puts there is
// one word in brackets, at times within quotes.
func needleIn(literal string, fold bool) []string {
	longest := ""
	for piece := range strings.FieldsFuncSeq(literal, func(r rune) bool {
		return r == '[' || r == ']' || r == '"' || r == utf8.RuneError || fold && r > unicode.MaxASCII
	}) {
		if fold {
			piece = strings.ToLower(piece)
		}
		if mask := scrub.Redacted; len(piece) > len(longest) && !strings.Contains(mask, piece) {
			longest = piece
		}
	}
	if longest == "" {
		return nil
	}
	return []string{longest}
}
