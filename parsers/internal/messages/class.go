package messages

import (
	"cmp"
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// class is one kind of error, an item of a YAML list; docs/classes.md describes the keys.
type class struct {
	place   string
	id      timeline.ClassID
	general bool
	match   []*expression
	fields  []keyed[string]
	meaning template
	advice  string
	course  timeline.Course
	breadth timeline.Breadth

	samples, rejects *yaml.Node
}

var classID = quick.New(`^[a-z][a-z0-9-]*\.[a-z0-9][a-z0-9-]*$`)

// decodeClasses reads a list. An item with the ID of a known class takes from that what it leaves out.
func decodeClasses(name string, items *yaml.Node, known []*class) ([]*class, error) {
	if items.Kind != yaml.SequenceNode {
		return nil, fmt.Errorf("%s:%d: expected a list of classes", name, items.Line)
	}
	var classes []*class
	var mistakes []error
	for _, item := range items.Content {
		c := &class{place: fmt.Sprintf("%s:%d", name, item.Line)}
		if err := c.decode(name, cmp.Or(item.Alias, item)); err != nil {
			mistakes = append(mistakes, err)
			continue
		}
		if i := slices.IndexFunc(known, func(other *class) bool { return other.id == c.id }); i >= 0 {
			c.inherit(known[i])
		}
		if err := c.check(known); err != nil {
			mistakes = append(mistakes, fmt.Errorf("%s: %w", c.place, err))
		}
		classes = append(classes, c)
	}
	return classes, errors.Join(mistakes...)
}

func (c *class) decode(name string, item *yaml.Node) error {
	if item.Kind != yaml.MappingNode {
		return fmt.Errorf("%s: expected a class, with id, match and meaning", c.place)
	}
	var mistakes []error
	for pair := range slices.Chunk(item.Content, 2) {
		if err := c.set(pair[0].Value, cmp.Or(pair[1].Alias, pair[1])); err != nil {
			mistakes = append(mistakes, fmt.Errorf("%s:%d: %s: %w", name, pair[0].Line, pair[0].Value, err))
		}
	}
	return errors.Join(mistakes...)
}

func (c *class) set(key string, node *yaml.Node) (err error) {
	switch key {
	case "id":
		c.id, err = scalar(node, asWritten[timeline.ClassID])
	case "general":
		err = node.Decode(&c.general)
	case "match":
		c.match, err = list(node, parseWording)
	case "fields":
		c.fields, err = mapping(node, asWritten[string])
	case "meaning":
		c.meaning, err = scalar(node, parseTemplate)
	case "course":
		c.course, err = scalar(node, parseCourse)
	case "breadth":
		c.breadth, err = scalar(node, parseBreadth)
	case "advice":
		c.advice, err = scalar(node, asWritten[string])
	case "samples":
		c.samples = node
	case "rejects":
		c.rejects = node
	default:
		err = errors.New("unknown key")
	}
	return err
}

func parseWording(text string) (*expression, error) {
	if text == "" {
		return nil, errors.New("an empty expression would match every error")
	}
	// The fixed texts ignore case anyway, and parsing is several times as fast without the flag.
	text = shorthands.Replace(text)
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, err
	}
	return &expression{requiredLiterals(tree), quick.New("(?is)" + text)}, nil
}

func parseCourse(text string) (timeline.Course, error) {
	course := timeline.Course(text)
	if course != timeline.Harmless && course != timeline.Passing && course != timeline.Lasting {
		return "", errors.New("use harmless, passing or lasting")
	}
	return course, nil
}

func parseBreadth(text string) (timeline.Breadth, error) {
	switch text {
	case "broad":
		return timeline.Broad, nil
	case "vague":
		return timeline.Vague, nil
	}
	return timeline.Particular, errors.New("use broad or vague, or leave it out")
}

// byBreadth puts the narrower class first.
func byBreadth(a, b *class) int {
	return cmp.Or(cmp.Compare(a.breadth, b.breadth), cmp.Compare(a.placeInBreadth(), b.placeInBreadth()))
}

// placeInBreadth lets particular noise win over the error that it quotes, and any fault win over wider noise.
func (c *class) placeInBreadth() int {
	switch {
	case c.course != timeline.Harmless:
		return 0
	case c.breadth == timeline.Particular:
		return -1
	}
	return 1
}

// explain fills the meaning in.
func (c *class) explain(captures timeline.Fields) (text string, complete bool) {
	return c.meaning.render(&scope{line: &noLine, captures: captures})
}

// noLine is the line of a meaning, which has only captures to draw on.
var noLine Line

func (c *class) inherit(from *class) {
	if c.meaning == nil {
		c.meaning = from.meaning
	}
	c.course = cmp.Or(c.course, from.course)
	c.breadth = cmp.Or(c.breadth, from.breadth)
	c.advice = cmp.Or(c.advice, from.advice)
	c.general = c.general || from.general
	if c.fields == nil {
		c.fields = from.fields
	}
}

func (c *class) check(known []*class) error {
	meaning, complete := c.explain(nil)
	switch {
	case !classID.MatchString(string(c.id)):
		return errors.New("a class needs an id of the form FAMILY.NAME, in lower case, such as pull.bad-certificate")
	case len(c.match) == 0:
		return errors.New("a class needs match")
	case !complete:
		return errors.New(`a meaning must read without its values: write [ {host}] or {host|"a host"}`)
	case meaning == "":
		return errors.New("a class needs a meaning")
	case c.general || len(known) == 0:
		return nil
	}
	// No rule would ever ask for a class of an unknown family.
	var families []timeline.Family
	for _, other := range known {
		families = append(families, other.id.Family())
	}
	if slices.Sort(families); !slices.Contains(families, c.id.Family()) {
		return fmt.Errorf("unknown family %q: use one of %v, or set general: true", c.id.Family(), slices.Compact(families))
	}
	return nil
}

// matches returns where the text has one of the wordings, the leftmost first.
func (c *class) matches(text string, wordings []*expression, rank int) []timeline.Class {
	const mostMatches = 50
	type match struct {
		wording *expression
		spans   []int
	}
	var all []match
	for _, wording := range wordings {
		for _, spans := range wording.FindAll(text, mostMatches) {
			all = append(all, match{wording, spans})
		}
	}
	if len(all) == 0 {
		return nil
	}
	slices.SortStableFunc(all, func(a, b match) int { return cmp.Compare(a.spans[0], b.spans[0]) })
	var found []timeline.Class
	meaning, _ := c.explain(nil)
	for _, m := range all {
		captures := m.wording.appendGroups(nil, text, m.spans)
		for _, field := range c.fields {
			captures = append(captures, timeline.Field{Key: field.key, Value: field.value})
		}
		detail, _ := c.explain(captures)
		found = append(found, timeline.Class{
			ID: c.id, Meaning: meaning, Detail: detail, Advice: c.advice, Course: c.course, Breadth: c.breadth,
			Captures: captures, End: m.spans[1], Rank: rank,
		})
	}
	return found
}
