package objects

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

// troubleshoot.sh writes its mask over any value, where YAML would take it for an alias.
const (
	mask      = "***HIDDEN***"
	plainMask = "___HIDDEN___"
)

// decodeYAML takes the quick way where the chunk is written as Kubernetes' tools write it.
func decodeYAML(c *chunk, wanted *shape) (Value, error) {
	if value, ok := decodeBlockYAML(c, wanted); ok {
		return value, nil
	}
	return c.decodeAnyYAML(c.text, wanted, c.number)
}

func (c *chunk) decodeAnyYAML(text []byte, wanted *shape, number func(index int) int) (Value, error) {
	root, err := c.limits.ParseYAML(bytes.ReplaceAll(text, []byte(mask), []byte(plainMask)))
	if root == nil || err != nil {
		return Value{}, err
	}
	value, _ := (&nodeWalk{number}).value(root, wanted)
	return value, nil
}

// nodeWalk keeps the wanted parts of yaml.v3's tree.
type nodeWalk struct{ number func(index int) int }

func (w *nodeWalk) value(node *yaml.Node, wanted *shape) (value Value, present bool) {
	value.Line = w.number(node.Line - 1)
	node = cmp.Or(node.Alias, node)
	switch node.Kind {
	case yaml.MappingNode:
		value.Type, value.Parts = timeline.MapValue, w.mapping(nil, node, wanted, true)
	case yaml.SequenceNode:
		value.Type = timeline.ListValue
		for _, item := range node.Content {
			if cmp.Or(item.Alias, item).Kind == yaml.SequenceNode && wanted != wholeShape {
				continue
			}
			if part, present := w.value(item, wanted); present {
				value.Parts = append(value.Parts, part)
			}
		}
	default:
		value.Text = strings.ReplaceAll(node.Value, plainMask, mask)
		if node.Tag == "!!float" {
			value.Text = intake.WholeNumber(value.Text)
		}
		if node.Tag == "!!null" || isNull(value.Text) {
			return Value{Line: value.Line, Type: timeline.NullValue}, wanted == wholeShape
		}
		if node.Style == 0 {
			value.Type = Scalar(value.Text).Type
		}
	}
	return value, true
}

// mapping adds the merged keys that the mapping does not have itself.
func (w *nodeWalk) mapping(parts []Value, node *yaml.Node, wanted *shape, merge bool) []Value {
	var merged []*yaml.Node
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, content := node.Content[i], node.Content[i+1]
		if key.Tag == "!!merge" && merge {
			merged = append(append(merged, content), content.Content...)
		} else if partShape, name := wanted.part([]byte(key.Value), nil); partShape != nil {
			if !merge && slices.ContainsFunc(parts, func(own Value) bool { return own.Name == name }) {
				continue
			}
			if part, present := w.value(content, partShape); present {
				part.Name, part.Line = strings.ReplaceAll(name, plainMask, mask), w.number(key.Line-1)
				parts = append(parts, part)
			}
		}
	}
	for _, other := range merged {
		if other = cmp.Or(other.Alias, other); other.Kind == yaml.MappingNode {
			parts = w.mapping(parts, other, wanted, false)
		}
	}
	return parts
}
