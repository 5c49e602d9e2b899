package config

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/cmd/internal/jq"
	"github.com/aftwake/aftwake/timeline"
)

// expression is a jq expression over an entry, with a record of how it fared in one run.
type expression struct {
	place string
	holds func(entry map[string]any) (bool, error)

	matched bool
	failure error
}

// expression compiles the expression under a key. It returns nil if the key was left out.
func (r *reader) expression(ctx context.Context, key string, keys map[string]*yaml.Node) *expression {
	node := keys[key]
	if node == nil {
		return nil
	}
	program, err := jq.Compile(r.text(node))
	if err != nil && node.Kind == yaml.ScalarNode {
		r.fail(node, "%s: %v", key, err)
	}
	return &expression{
		place: fmt.Sprintf("%s:%d: %s", r.name, node.Line, key),
		holds: func(entry map[string]any) (bool, error) { return program.Holds(ctx, entry) },
	}
}

func (t *expression) start() *expression { return &expression{place: t.place, holds: t.holds} }

// accepts reports whether the expression holds for the entry, or for another witness of the same fact.
func (t *expression) accepts(entry *timeline.Entry) bool {
	holds, err := t.holds(asJSON(entry))
	if t.matched = t.matched || holds; t.failure == nil {
		t.failure = err
	}
	return holds || slices.ContainsFunc(entry.Witnesses, t.accepts)
}

// report tells of an expression that may be broken. One that matches some entries and fails on others has
// only met a field that those lack.
func (t *expression) report(p *analyzer.Pass) {
	if t.failure != nil && !t.matched {
		problem, _, _ := strings.Cut(t.failure.Error(), ` ("`) // jq cuts a value short, which the mask might not know again
		p.Note(fmt.Sprintf("%s matched no entry, and failed on some: %s", t.place, problem))
	}
}

// asJSON gives an entry the keys that it has in the JSON of the timeline command, and its object's parts.
func asJSON(entry *timeline.Entry) map[string]any {
	fields := make(map[string]any, len(entry.Fields))
	for _, field := range entry.Fields {
		fields[field.Key] = field.Value
	}
	ref := entry.Object
	value := map[string]any{
		"object": ref.String(), "kind": ref.Kind, "namespace": ref.Namespace, "name": ref.Name, "container": entry.Container,
		"source": string(entry.Source), "signal": string(entry.Signal), "summary": entry.Summary, "actor": entry.Actor,
		"file": entry.File, "line": entry.Line, "text": entry.Text, "fields": fields, "count": entry.Times(),
	}
	if !entry.Time.IsZero() {
		value["time"] = entry.Time.Format(time.RFC3339Nano)
	}
	return value
}
