package messages

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/aftwake/aftwake/timeline"
)

// shorthands may stand in any expression.
var shorthands = strings.NewReplacer(
	"%{id}", `(?:[a-z-]+://)?(?P<containerID>[0-9a-f]+)`,
	"%{pod}", `(?P<pod>[\w.-]+(?:/[\w.-]+|\([\w-]*\)))`,
	"%{node}", `(?P<node>[\w.-]*\w)`,
	"%{duration}", `\d[\d.hmsµun]*s`,
)

// expression is a regular expression that is compiled when a line first needs it.
type expression struct {
	literals []string
	compiled func() *regexp.Regexp
	branches func() []*regexp.Regexp // its alternatives, each by itself
}

func parseExpression(text string, anchored bool) (*expression, error) {
	text = shorthands.Replace(text)
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if anchored {
		if strings.Contains(text, `\Q`) { // left open, it would swallow the bracket
			text = tree.String()
		}
		text = "^(?:" + text + ")"
	}
	return &expression{
		literals: requiredLiterals(tree),
		compiled: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s)" + text) }),
		branches: sync.OnceValue(func() []*regexp.Regexp { return compileBranches("(?s)" + text) }),
	}, nil
}

func compileBranches(text string) (branches []*regexp.Regexp) {
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil || tree.Op != syntax.OpAlternate {
		return []*regexp.Regexp{regexp.MustCompile(text)}
	}
	for _, branch := range tree.Sub {
		branches = append(branches, regexp.MustCompile(branch.String()))
	}
	return branches
}

// occursIn tries the alternatives one by one. Each can then skip ahead to its first fixed text, which
// is many times faster on a long line than trying all of them at every byte.
func (e *expression) occursIn(text string) bool {
	return slices.ContainsFunc(e.branches(), func(branch *regexp.Regexp) bool { return branch.MatchString(text) })
}

// capture appends the named groups of the first match, and tells whether there is one.
func (e *expression) capture(text string, captures timeline.Fields) (timeline.Fields, bool) {
	re := e.compiled()
	if re.NumSubexp() == 0 {
		return captures, re.MatchString(text)
	}
	spans := re.FindStringSubmatchIndex(text)
	return e.appendGroups(captures, text, spans), spans != nil
}

func (e *expression) appendGroups(captures timeline.Fields, text string, spans []int) timeline.Fields {
	names := e.compiled().SubexpNames()
	for i := 2; i < len(spans); i += 2 {
		if name := names[i/2]; name != "" && spans[i] < spans[i+1] {
			captures = append(captures, timeline.Field{Key: name, Value: text[spans[i]:spans[i+1]]})
		}
	}
	return captures
}
