package quick

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// literals are fixed texts that every match has. To look for them rules out most texts sooner than a search would.
type literals struct {
	inner  string // the longest that is neither the start nor the suffix
	suffix string // of the whole text
}

func literalsOf(tree *syntax.Regexp) (found literals) {
	parts := sequence(tree, nil)
	if last := len(parts) - 1; last > 0 && parts[last].Op == syntax.OpEndText {
		found.suffix, parts = fixedText(parts[last-1]), parts[:last-1]
	}
	const shortest = 3
	for i, part := range parts {
		isStart := i == 0 || i == 1 && parts[0].Op == syntax.OpBeginText // a search begins by looking for that
		if text := fixedText(part); !isStart && len(text) >= shortest && len(text) > len(found.inner) {
			found.inner = text
		}
	}
	return found
}

// sequence appends the parts that a match takes one after another.
func sequence(tree *syntax.Regexp, parts []*syntax.Regexp) []*syntax.Regexp {
	if tree.Op != syntax.OpConcat && tree.Op != syntax.OpCapture {
		return append(parts, tree)
	}
	for _, part := range tree.Sub {
		parts = sequence(part, parts)
	}
	return parts
}

func fixedText(part *syntax.Regexp) string {
	// The replacement character also matches any byte that is not UTF-8.
	if text := string(part.Rune); part.Op == syntax.OpLiteral && part.Flags&syntax.FoldCase == 0 && !strings.ContainsRune(text, utf8.RuneError) {
		return text
	}
	return ""
}

// mayBeIn takes a long text on trust, since an expression may need to look only at its start.
func (l *literals) mayBeIn(text string) bool {
	const long = 4 << 10
	return strings.HasSuffix(text, l.suffix) && (len(text) > long || strings.Contains(text, l.inner))
}
