package intake

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"
)

// ParseYAML returns the root of a document that is within the limits, or nil if it is empty.
func (l Limits) ParseYAML(text []byte) (*yaml.Node, error) {
	// A YAML library spends a hundred times their size on values. These signs can begin one, if not within a string.
	if countAll(text, ",", ":", "[", "{", "?", "- ", "-\t", "\n", "\r") > l.MaxValues() {
		return nil, l.ValuesError()
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, cmp.Or(l.NameDepth(err), errors.New(yamlErrorPrefix.ReplaceAllString(err.Error(), "")))
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	return document.Content[0], (&yamlGauge{Limits: l}).measure(document.Content[0], 1, false)
}

// yamlErrorPrefix goes, because its line is not the file's.
var yamlErrorPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

func countAll(text []byte, signs ...string) (count int) {
	for _, sign := range signs {
		count += bytes.Count(text, []byte(sign))
	}
	return count
}

// yamlGauge follows a document as its aliases expand it.
type yamlGauge struct {
	Limits
	aliased int // the values that they have added
}

func (g *yamlGauge) measure(node *yaml.Node, depth int, inAlias bool) error {
	node, inAlias = cmp.Or(node.Alias, node), inAlias || node.Alias != nil
	if inAlias {
		const valueSize = 64
		g.aliased += 1 + len(node.Value)/valueSize
	}
	switch {
	case g.aliased > g.maxAliased():
		return &LimitError{"alias-values", int64(g.maxAliased())}
	case len(node.Content) > 0 && depth > g.maxDepth():
		return g.depthError()
	}
	for _, part := range node.Content {
		if err := g.measure(part, depth+1, inAlias); err != nil {
			return err
		}
	}
	return nil
}

// CheckJSON refuses a text that nests too deep, or that holds too many values.
func (l Limits) CheckJSON(text []byte) error {
	if len(text) <= l.MaxValues() && countAll(text, "[", "{") <= l.maxDepth() {
		return nil
	}
	depth, values, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ',':
			values++
		case c == ']' || c == '}':
			depth--
		case c == '[' || c == '{':
			if depth, values = depth+1, values+1; depth > l.maxDepth() {
				return l.depthError()
			}
		}
	}
	if values > l.MaxValues() {
		return l.ValuesError()
	}
	return nil
}

// NameDepth returns the limit's error if a library gave up at [DeepestLimit], and otherwise nil.
func (l Limits) NameDepth(err error) error {
	if err != nil && strings.Contains(err.Error(), "exceeded max depth") { // neither library has a value for it
		return l.depthError()
	}
	return nil
}
