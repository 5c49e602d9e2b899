package messages

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/aftwake/aftwake/timeline"
)

const (
	anyReason = "*"
	fatal     = "fatal"
)

var fatalLiterals = []string{"level=fatal", `"level":"fatal"`}

// pattern is one item of a YAML list; docs/messages.md describes the keys.
type pattern struct {
	place  string
	signal timeline.Signal

	logs, fatal   bool
	reasons       []string
	dumped        []timeline.Signal
	from, notFrom []string
	match         []*expression
	where, unless []keyed[*expression]
	each          []keyed[*expression]
	over          []keyed[time.Duration]

	object, uid, container, containerID, actor, summary, quote template

	fields     []keyed[template]
	source     timeline.Source
	fold, once bool
	foldWithin time.Duration

	samples, rejects *yaml.Node
}

type keyed[T any] struct {
	key   string
	value T
}

// literals returns what the prefilter looks for.
func (p *pattern) literals() []string {
	if p.fatal {
		return fatalLiterals
	}
	var best []string
	for _, wording := range p.match {
		if wording.literals == nil {
			best = nil
			break
		}
		best = append(best, wording.literals...)
	}
	for _, test := range slices.Concat(p.where, p.each) {
		if _, ofWriter := writerValues[test.key]; !ofWriter && shortest(best) < 2*minLiteral {
			best = rarer(best, test.value.literals)
		}
	}
	return best
}

func decodePatterns(name string, list *yaml.Node) ([]*pattern, error) {
	if list.Kind != yaml.SequenceNode {
		return nil, fmt.Errorf("%s:%d: expected a list of patterns", name, list.Line)
	}
	patterns := make([]*pattern, len(list.Content))
	var mistakes []error
	for i, item := range list.Content {
		before := len(mistakes)
		p := &pattern{place: fmt.Sprintf("%s:%d", name, item.Line)}
		for pair := range slices.Chunk(item.Content, 2) {
			if item.Kind != yaml.MappingNode {
				break
			}
			if err := p.set(pair[0].Value, cmp.Or(pair[1].Alias, pair[1])); err != nil {
				mistakes = append(mistakes, fmt.Errorf("%s:%d: %s: %w", name, pair[0].Line, pair[0].Value, err))
			}
		}
		p.logs = p.logs || p.reasons == nil && p.dumped == nil
		if err := p.check(); err != nil && len(mistakes) == before {
			mistakes = append(mistakes, fmt.Errorf("%s: %w", p.place, err))
		}
		patterns[i] = p
	}
	return patterns, errors.Join(mistakes...)
}

func (p *pattern) check() error {
	switch {
	case p.signal == "":
		return errors.New("a pattern needs a signal")
	case p.summary == nil && !p.onlyAddsFields():
		return errors.New("a pattern needs a summary")
	case p.logs && !p.fatal && len(p.match)+len(p.where)+len(p.each) == 0:
		return errors.New("a pattern for logs needs match, where or each")
	case len(p.each) > 1:
		return errors.New("each takes one value")
	}
	return nil
}

func (p *pattern) onlyAddsFields() bool {
	return !p.logs && p.reasons == nil && slices.Equal(p.dumped, []timeline.Signal{p.signal})
}

func (p *pattern) set(key string, node *yaml.Node) (err error) {
	anywhere := func(text string) (*expression, error) { return parseExpression(text, false) }
	switch key {
	case "signal":
		p.signal, err = scalar(node, asWritten[timeline.Signal])
	case "event":
		p.reasons, err = list(node, asWritten[string])
	case "dump":
		p.dumped, err = list(node, asWritten[timeline.Signal])
	case "logs":
		err = node.Decode(&p.logs)
	case "fatal":
		err = node.Decode(&p.fatal)
	case "from":
		p.from, err = list(node, parseSource[string])
	case "notFrom":
		p.notFrom, err = list(node, parseSource[string])
	case "match":
		p.match, err = list(node, func(text string) (*expression, error) { return parseExpression(text, true) })
	case "where":
		p.where, err = mapping(node, anywhere)
	case "unless":
		p.unless, err = mapping(node, anywhere)
	case "each":
		p.each, err = mapping(node, anywhere)
	case "over":
		p.over, err = mapping(node, time.ParseDuration)
	case "object":
		p.object, err = scalar(node, parseTemplate)
	case "uid":
		p.uid, err = scalar(node, parseTemplate)
	case "container":
		p.container, err = scalar(node, parseTemplate)
	case "containerID":
		p.containerID, err = scalar(node, parseTemplate)
	case "actor":
		p.actor, err = scalar(node, parseTemplate)
	case "summary":
		p.summary, err = scalar(node, parseTemplate)
	case "quote":
		p.quote, err = scalar(node, parseTemplate)
	case "fields":
		p.fields, err = mapping(node, parseTemplate)
	case "source":
		p.source, err = scalar(node, parseSource[timeline.Source])
	case "fold":
		err = node.Decode(&p.fold)
	case "foldWithin":
		p.foldWithin, err = scalar(node, time.ParseDuration)
	case "once":
		err = node.Decode(&p.once)
	case "samples":
		p.samples = node
	case "rejects":
		p.rejects = node
	default:
		err = errors.New("unknown key")
	}
	return err
}

func asWritten[T ~string](text string) (T, error) { return T(text), nil }

var logSources = []string{
	string(timeline.SourceKubelet), string(timeline.SourceRuntime), string(timeline.SourceJournal),
	string(timeline.SourceDrain), string(timeline.SourceContainer), string(timeline.SourceClient),
}

func parseSource[T ~string](text string) (T, error) {
	if !slices.Contains(logSources, text) {
		return "", fmt.Errorf("unknown source %q: use %s", text, strings.Join(logSources, ", "))
	}
	return T(text), nil
}

func scalar[T any](node *yaml.Node, parse func(string) (T, error)) (value T, err error) {
	if node = cmp.Or(node.Alias, node); node.Kind != yaml.ScalarNode {
		return value, errors.New("expected text; put it in quotes if it starts with { or [")
	}
	return parse(node.Value)
}

func list[T any](node *yaml.Node, parse func(string) (T, error)) ([]T, error) {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	var values []T
	for _, item := range items {
		value, err := scalar(item, parse)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

func mapping[T any](node *yaml.Node, parse func(string) (T, error)) ([]keyed[T], error) {
	if node.Kind != yaml.MappingNode {
		return nil, errors.New("expected names with values")
	}
	var values []keyed[T]
	for pair := range slices.Chunk(node.Content, 2) {
		value, err := scalar(pair[1], parse)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", pair[0].Value, err)
		}
		values = append(values, keyed[T]{pair[0].Value, value})
	}
	return values, nil
}
