package rules

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/aftwake/aftwake/timeline"
)

// diagnosis is one kind of error. Its name has no names or figures, and reads well after "because".
type diagnosis struct {
	name, advice string
	wording      *regexp.Regexp
	hints        []string // in lower case; a match holds one of them
}

func errorLike(wording, name, advice string) diagnosis {
	compiled := regexp.MustCompile(`(?is)` + wording)
	tree, _ := syntax.Parse(wording, syntax.Perl)
	return diagnosis{name, advice, compiled, hintsOf(tree)}
}

// hintsOf lets most messages be ruled out by a search for fixed text, which is far quicker than the expression.
func hintsOf(re *syntax.Regexp) (hints []string) {
	switch re.Op {
	case syntax.OpLiteral:
		return []string{strings.ToLower(string(re.Rune))}
	case syntax.OpAlternate:
		for _, way := range re.Sub {
			hints = append(hints, hintsOf(way)...)
		}
		return hints
	case syntax.OpConcat:
		// Of the parts that a match holds in turn, the one whose shortest text is longest rules out most.
		shortest := func(texts []string) int {
			return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
		}
		hints = []string{""}
		for _, part := range re.Sub {
			if texts := hintsOf(part); shortest(texts) > shortest(hints) {
				hints = texts
			}
		}
		return hints
	default:
		return []string{""}
	}
}

// diagnoses are tried in order, so the most particular comes first.
type diagnoses []diagnosis

// of returns the kind of error that most of the entries tell of, and the last that does. Where none is
// of a known kind, it returns no diagnosis, and the entry that says most.
func (d diagnoses) of(entries []*timeline.Entry) (diagnosis, *timeline.Entry) {
	const sample = 25 // from each end; days of retries say nothing more
	if len(entries) > 2*sample {
		entries = slices.Concat(entries[:sample], entries[len(entries)-sample:])
	}
	counts, lasts := make([]int, len(d)), make([]*timeline.Entry, len(d))
	kinds := map[string]int{} // retries repeat their errors
	for _, entry := range entries {
		message := errorOf(entry)
		i, known := kinds[message]
		if !known {
			i = d.index(message)
			kinds[message] = i
		}
		if i >= 0 {
			counts[i], lasts[i] = counts[i]+entry.Times(), entry
		}
	}
	if i := slices.Index(counts, slices.Max(counts)); lasts[i] != nil {
		return d[i], lasts[i]
	}
	return diagnosis{}, slices.MaxFunc(entries, func(a, b *timeline.Entry) int { return len(errorOf(a)) - len(errorOf(b)) })
}

// because writes ", because ...", or nothing without a diagnosis.
func (d diagnosis) because() string {
	if d.name == "" {
		return ""
	}
	return ", because " + d.name
}

// likeness is what findings with this diagnosis share.
func (d diagnosis) likeness() string { return strings.TrimPrefix(d.because(), ", ") }

// errorOf returns the error that an entry reports.
func errorOf(entry *timeline.Entry) string {
	if cause := entry.Field("cause"); cause != "" {
		return cause
	}
	return entry.Field("message")
}

// quote returns the gist of a message of this kind, without a long tail after the words that show it.
func (d diagnosis) quote(message string) string {
	const shortTail = 160
	if d.wording == nil {
		return gist(message)
	}
	if match := d.wording.FindStringIndex(message); match != nil && len(message)-match[1] > shortTail {
		if end := strings.IndexFunc(message[match[1]:], unicode.IsSpace); end >= 0 {
			message = message[:match[1]+end] + " …"
		}
	}
	return gist(message)
}

// gist quotes the end of a chain of wrapped errors, where the reason stands.
func gist(message string) string {
	const enough, longestLabel = 160, 64
	message = strings.Join(strings.Fields(message), " ")
	if _, inner, wrapped := strings.Cut(message, " desc = "); wrapped {
		message = inner
	}
	cut := ""
	for len(message) > enough {
		outer, inner, wrapped := strings.Cut(message, ": ")
		if !wrapped || len(inner) < enough/4 || namesSecret.MatchString(outer[max(len(outer)-longestLabel, 0):]) {
			break
		}
		message, cut = inner, "… "
	}
	return quoted(cut + message)
}

// namesSecret finds a label by which the mask on the way out knows a credential, and which must stay with it.
var namesSecret = regexp.MustCompile(`(?i)(?:pass\w*|pwd|token|secret|key|auth|authorization|credentials?|cookie)\W*$`)

// matching returns the first diagnosis that fits the message, or none.
func (d diagnoses) matching(message string) diagnosis {
	if i := d.index(message); i >= 0 {
		return d[i]
	}
	return diagnosis{}
}

func (d diagnoses) index(message string) int {
	lower := strings.ToLower(message)
	return slices.IndexFunc(d, func(kind diagnosis) bool {
		return slices.ContainsFunc(kind.hints, func(hint string) bool { return strings.Contains(lower, hint) }) &&
			kind.wording.MatchString(message)
	})
}
