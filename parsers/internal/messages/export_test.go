package messages

import (
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/aftwake/aftwake/timeline"
)

// Examples are what a pattern carries for the tests.
type Examples struct {
	Place            string
	Signal           timeline.Signal
	Logs, Filtered   bool
	Dumps            bool
	From             []string
	Alone            *Set // the pattern without the others
	Samples, Rejects *yaml.Node
}

func (s *Set) Examples() []Examples {
	var all []Examples
	for _, p := range s.patterns {
		filtered := p.literals() != nil || !p.logs && p.dumped == nil && !slices.Contains(p.reasons, anyReason)
		all = append(all, Examples{p.place, p.signal, p.logs, filtered, p.dumped != nil && p.reasons == nil, p.from, newSet([]*pattern{p}), p.samples, p.rejects})
	}
	return all
}
