// Package messages turns the wordings of log lines, events and dumps into signals. The wordings are
// data: see docs/messages.md.
package messages

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"gopkg.in/yaml.v3"
)

//go:embed patterns/*.yaml
var patternFiles embed.FS

func patternNames() []string {
	names, _ := fs.Glob(patternFiles, "patterns/*.yaml")
	return names
}

// Set is a compiled list of patterns. It is safe for concurrent use.
type Set struct {
	patterns []*pattern
	lines    *prefilter       // finds the patterns that a log line may match
	anyEvent *prefilter       // the same for the patterns of any reason
	dumps    *prefilter       // the same for the messages in a dump
	byReason map[string][]int // the patterns that name an event's reason
}

// Builtin returns the patterns that ship with the program.
func Builtin() *Set { return builtin() }

var builtin = sync.OnceValue(loadBuiltin)

func loadBuiltin() *Set {
	names := patternNames()
	lists := make([][]*pattern, len(names))
	var group sync.WaitGroup
	for i, name := range names {
		group.Go(func() {
			text, _ := patternFiles.ReadFile(name)
			var err error
			if lists[i], err = readPatterns(name, text); err != nil {
				panic(err) // the tests load every file
			}
		})
	}
	group.Wait()
	return newSet(slices.Concat(lists...))
}

// With returns the set with the patterns of a YAML list, which may stand under the key "messages", before
// its own. Errors start with name and a line.
func (s *Set) With(name string, text []byte) (*Set, error) {
	added, err := readPatterns(name, text)
	if err != nil {
		return nil, err
	}
	return newSet(slices.Concat(added, s.patterns)), nil
}

func readPatterns(name string, text []byte) ([]*pattern, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	list := document.Content[0]
	if top := list; top.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(top.Content, 2) {
			if pair[0].Value == "messages" {
				list = cmp.Or(pair[1].Alias, pair[1])
			}
		}
	}
	return decodePatterns(name, list)
}

func newSet(patterns []*pattern) *Set {
	set := &Set{patterns: patterns, lines: new(prefilter), anyEvent: new(prefilter), dumps: new(prefilter), byReason: map[string][]int{}}
	for i, p := range patterns {
		if p.logs {
			set.lines.add(i, p.literals())
		}
		if p.dumped != nil {
			set.dumps.add(i, p.literals())
		}
		for _, reason := range p.reasons {
			if reason == anyReason {
				set.anyEvent.add(i, p.literals())
			} else {
				set.byReason[reason] = append(set.byReason[reason], i)
			}
		}
	}
	set.lines.add(loggedEvent, loggedEventLiterals)
	return set
}
