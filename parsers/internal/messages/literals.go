package messages

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// maxWordings bounds how far alternatives are multiplied out.
const maxWordings = 48

// requiredLiterals returns texts of which any line that matches the expression holds one, however the line
// is quoted. It returns nil if one would be too short for the prefilter.
func requiredLiterals(re *syntax.Regexp) []string {
	if wordings := spellOut(re); wordings != nil {
		return unescapable(wordings)
	}
	switch re.Op {
	case syntax.OpCapture, syntax.OpPlus:
		return requiredLiterals(re.Sub[0])
	case syntax.OpAlternate:
		var all []string
		for _, sub := range re.Sub {
			literals := requiredLiterals(sub)
			if literals == nil {
				return nil
			}
			all = append(all, literals...)
		}
		return all
	case syntax.OpConcat:
		return requiredInSequence(re.Sub)
	default:
		return nil
	}
}

func requiredInSequence(parts []*syntax.Regexp) []string {
	var best []string
	run := []string{""}
	for _, part := range parts {
		wordings := spellOut(part)
		if joined := product(run, wordings); joined != nil {
			run = joined
			continue
		}
		best = rarer(best, unescapable(run))
		if run = wordings; run == nil {
			best, run = rarer(best, requiredLiterals(part)), []string{""}
		}
	}
	return rarer(best, unescapable(run))
}

// spellOut lists every text that the expression matches, or returns nil if there are too many.
func spellOut(re *syntax.Regexp) []string {
	switch re.Op {
	case syntax.OpLiteral:
		return []string{strings.ToLower(string(re.Rune))}
	case syntax.OpEmptyMatch, syntax.OpBeginText, syntax.OpEndText, syntax.OpWordBoundary:
		return []string{""}
	case syntax.OpCapture:
		return spellOut(re.Sub[0])
	case syntax.OpQuest:
		if wordings := spellOut(re.Sub[0]); wordings != nil {
			return append(wordings, "")
		}
	case syntax.OpCharClass:
		return spellOutClass(re.Rune)
	case syntax.OpConcat:
		all := []string{""}
		for i := 0; i < len(re.Sub) && all != nil; i++ {
			all = product(all, spellOut(re.Sub[i]))
		}
		return all
	case syntax.OpAlternate:
		var all []string
		for _, sub := range re.Sub {
			wordings := spellOut(sub)
			if wordings == nil {
				return nil
			}
			all = append(all, wordings...)
		}
		return all
	}
	return nil
}

func spellOutClass(ranges []rune) []string {
	const maxLetters = 4
	var letters []string
	for pair := range slices.Chunk(ranges, 2) {
		for letter := pair[0]; letter <= pair[1]; letter++ {
			if letters = append(letters, strings.ToLower(string(letter))); len(letters) > maxLetters {
				return nil
			}
		}
	}
	slices.Sort(letters)
	return slices.Compact(letters)
}

func product(heads, tails []string) []string {
	if len(heads)*len(tails) > maxWordings {
		return nil
	}
	var all []string
	for _, head := range heads {
		for _, tail := range tails {
			all = append(all, head+tail)
		}
	}
	return all
}

// unescapable keeps the longest stretch of each wording that no log format escapes.
func unescapable(wordings []string) []string {
	var literals []string
	for _, wording := range wordings {
		longest := ""
		for stretch := range strings.FieldsFuncSeq(wording, func(c rune) bool {
			return c < ' ' || c > '~' || strings.ContainsRune(`"\&<>`, c)
		}) {
			if len(stretch) > len(longest) {
				longest = stretch
			}
		}
		if len(longest) < minLiteral {
			return nil
		}
		literals = append(literals, longest)
	}
	slices.Sort(literals)
	return slices.Compact(literals)
}

// rarer returns the list whose shortest text is longer.
func rarer(a, b []string) []string {
	if shortest(b) > shortest(a) {
		return b
	}
	return a
}

func shortest(texts []string) int {
	if len(texts) == 0 {
		return 0
	}
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}
