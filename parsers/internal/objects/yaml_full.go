package objects

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"
)

// troubleshoot.sh writes its mask over any value, where YAML would take it for an alias.
const (
	mask      = "***HIDDEN***"
	plainMask = "___HIDDEN___"
)

var errAliases = errors.New("its aliases expand to far more than its own size")

// decodeYAML takes the quick way where the chunk is written as Kubernetes' tools write it.
func decodeYAML(c *chunk) (Value, error) {
	if value, ok := decodeBlockYAML(c); ok {
		return value, nil
	}
	return c.decodeAnyYAML(c.text, objectShape, c.number)
}

// yamlErrorPrefix goes, because its line is not the file's.
var yamlErrorPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

func (c *chunk) decodeAnyYAML(text []byte, wanted *shape, number func(index int) int) (Value, error) {
	if err := c.limits.CheckYAML(text); err != nil {
		return Value{}, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(bytes.ReplaceAll(text, []byte(mask), []byte(plainMask)), &document); err != nil {
		return Value{}, errors.New(yamlErrorPrefix.ReplaceAllString(err.Error(), ""))
	}
	if len(document.Content) == 0 {
		return Value{}, nil
	}
	const slack = 1000
	walk := nodeWalk{number: number, budget: len(text) + slack}
	value, _ := walk.value(document.Content[0], wanted)
	if walk.budget < 0 {
		return Value{}, errAliases
	}
	return value, nil
}

// nodeWalk keeps the wanted parts of yaml.v3's tree. The shape bounds its depth, and the budget its steps.
type nodeWalk struct {
	number func(index int) int
	budget int
}

func (w *nodeWalk) value(node *yaml.Node, wanted *shape) (value Value, present bool) {
	value.Line = w.number(node.Line - 1)
	node = cmp.Or(node.Alias, node)
	if w.budget -= len(node.Content); w.budget < 0 {
		return value, false
	}
	switch node.Kind {
	case yaml.MappingNode:
		value.Parts = w.mapping(nil, node, wanted, true)
	case yaml.SequenceNode:
		value.List = true
		for _, item := range node.Content {
			if cmp.Or(item.Alias, item).Kind == yaml.SequenceNode {
				continue
			}
			if part, present := w.value(item, wanted); present {
				value.Parts = append(value.Parts, part)
			}
		}
	default:
		value.Text = strings.ReplaceAll(node.Value, plainMask, mask)
		return value, node.Tag != "!!null" && !isNull(value.Text)
	}
	return value, true
}

// mapping puts merged keys last, so that a lookup finds the mapping's own.
func (w *nodeWalk) mapping(parts []Value, node *yaml.Node, wanted *shape, merge bool) []Value {
	var merged []*yaml.Node
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, content := node.Content[i], node.Content[i+1]
		if key.Tag == "!!merge" && merge {
			merged = append(append(merged, content), content.Content...)
		} else if partShape, name := wanted.part([]byte(key.Value)); partShape != nil {
			if part, present := w.value(content, partShape); present {
				part.Key, part.Line = strings.ReplaceAll(name, plainMask, mask), w.number(key.Line-1)
				parts = append(parts, part)
			}
		}
	}
	for _, other := range merged {
		other = cmp.Or(other.Alias, other)
		if w.budget -= len(other.Content); other.Kind == yaml.MappingNode && w.budget >= 0 {
			parts = w.mapping(parts, other, wanted, false)
		}
	}
	return parts
}
