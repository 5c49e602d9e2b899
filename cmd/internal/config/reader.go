package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/aftwake/aftwake/analyzer"
)

// reader takes values out of YAML nodes, and goes on after a mistake so that all are reported at once.
// A nil node stands for a key that was left out.
type reader struct {
	name     string
	mistakes []mistake
}

type mistake struct {
	error
	line int
}

func (r *reader) fail(node *yaml.Node, format string, args ...any) {
	r.mistakes = append(r.mistakes, mistake{fmt.Errorf("%s:%d: %s", r.name, node.Line, fmt.Sprintf(format, args...)), node.Line})
}

func (r *reader) err() error {
	slices.SortStableFunc(r.mistakes, func(a, b mistake) int { return a.line - b.line })
	var all []error
	for _, found := range r.mistakes {
		all = append(all, found.error)
	}
	return errors.Join(all...)
}

var syntaxError = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)

// document returns the top of the file's one document.
func (r *reader) document(text []byte) (*yaml.Node, bool) {
	root := &yaml.Node{Kind: yaml.MappingNode, Line: 1}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for first := true; ; first = false {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, len(r.mistakes) == 0
		case err != nil:
			line, problem := 1, err.Error()
			if parts := syntaxError.FindStringSubmatch(problem); parts != nil {
				line, _ = strconv.Atoi(parts[1])
				problem = parts[2]
			}
			r.fail(&yaml.Node{Line: max(line, 1)}, "not valid YAML: %s", problem)
			return nil, false
		case isEmpty(document.Content[0]):
		case first:
			root = document.Content[0]
		default:
			r.fail(&document, "a second document starts here: put all settings in one")
		}
	}
}

func isEmpty(node *yaml.Node) bool { return node == nil || node.ShortTag() == "!!null" }

// pairs yields the keys and values of a mapping.
func (r *reader) pairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(*yaml.Node, *yaml.Node) bool) {
		if isEmpty(node) {
			return
		}
		if node.Kind != yaml.MappingNode {
			r.fail(node, "expected names with values, as NAME: VALUE")
			return
		}
		seen := map[string]int{}
		for pair := range slices.Chunk(node.Content, 2) {
			key := pair[0]
			if line, repeated := seen[key.Value]; repeated {
				r.fail(key, "%s is already set on line %d", key.Value, line)
			} else if seen[key.Value] = key.Line; !yield(key, cmp.Or(pair[1].Alias, pair[1])) {
				return
			}
		}
	}
}

// keys returns the values of a mapping that may have only the known keys.
func (r *reader) keys(node *yaml.Node, known ...string) map[string]*yaml.Node {
	values := map[string]*yaml.Node{}
	for key, value := range r.pairs(node) {
		if !slices.Contains(known, key.Value) {
			r.fail(key, "unknown key %q%s: use %s", key.Value, suggest(key.Value, known), strings.Join(known, ", "))
		} else if !isEmpty(value) {
			values[key.Value] = value
		}
	}
	return values
}

func (r *reader) list(node *yaml.Node) []*yaml.Node {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		r.fail(node, "expected a list, with - before each item")
		return nil
	}
	items := make([]*yaml.Node, len(node.Content))
	for i, item := range node.Content {
		items[i] = cmp.Or(item.Alias, item)
	}
	return items
}

func (r *reader) text(node *yaml.Node) string {
	if node == nil {
		return ""
	}
	if node.Kind != yaml.ScalarNode {
		r.fail(node, "expected text; put it in quotes if it starts with { or [")
	}
	return strings.TrimSpace(node.Value)
}

func (r *reader) duration(node *yaml.Node) time.Duration {
	length, err := time.ParseDuration(node.Value)
	if err != nil || length < 0 {
		r.fail(node, "%q is not a length of time: write it with a unit, as in 90s, 5m or 1h30m", node.Value)
	}
	return length
}

func (r *reader) severity(node *yaml.Node) analyzer.Severity {
	severity, err := analyzer.ParseSeverity(node.Value)
	if err != nil {
		r.fail(node, "%v", err)
	}
	return severity
}
