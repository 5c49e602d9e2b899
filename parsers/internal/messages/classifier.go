package messages

import (
	"embed"
	"io/fs"
	"iter"
	"slices"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/aftwake/aftwake/timeline"
)

//go:embed classes/*.yaml
var classFiles embed.FS

var builtinClasses = sync.OnceValue(func() (classes []*class) {
	names, _ := fs.Glob(classFiles, "classes/*.yaml")
	for _, name := range names {
		text, _ := classFiles.ReadFile(name)
		var document yaml.Node
		if err := yaml.Unmarshal(text, &document); err != nil {
			panic(name + ": " + err.Error()) // the tests load every file
		}
		more, err := decodeClasses(name, document.Content[0], nil)
		if err != nil {
			panic(err)
		}
		classes = append(classes, more...)
	}
	slices.SortStableFunc(classes, byBreadth)
	return classes
})

// classifier holds a user's classes before the built-in ones, which it loads when it is first asked.
type classifier struct {
	own     []*class
	all     func() []*class
	indexes *sync.Map // a *classIndex by question
}

// question asks for the classes of a family, or for one class.
type question struct {
	family timeline.Family
	id     timeline.ClassID
}

func (q question) wants(c *class) bool {
	switch {
	case q.id != "":
		return c.id == q.id
	case q.family == timeline.General:
		return c.general
	}
	return c.id.Family() == q.family
}

// classIndex finds the wordings that a text may have, of the classes that one question wants.
type classIndex struct {
	classes  []*class
	wordings []rankedWording // by rank
	filter   prefilter
}

type rankedWording struct {
	*expression
	rank int // the index of its class
}

func newClassifier(own []*class) classifier {
	return classifier{own, sync.OnceValue(func() []*class { return slices.Concat(own, builtinClasses()) }), new(sync.Map)}
}

func (c classifier) indexFor(q question) *classIndex {
	known, _ := c.indexes.Load(q)
	if index, isKnown := known.(*classIndex); isKnown {
		return index
	}
	index := &classIndex{classes: c.all()}
	for rank, class := range index.classes {
		for _, wording := range class.match {
			if q.wants(class) {
				index.filter.add(len(index.wordings), wording.literals)
				index.wordings = append(index.wordings, rankedWording{wording, rank})
			}
		}
	}
	c.indexes.Store(q, index)
	return index
}

var builtinClassifier = newClassifier(nil)

// BuiltinClassifier returns the error classes that ship with the program.
func BuiltinClassifier() timeline.Classifier { return &builtinClassifier }

// Classifier returns the set's error classes.
func (s *Set) Classifier() timeline.Classifier { return &s.classes }

func (c classifier) OfFamily(family timeline.Family, text string) iter.Seq[timeline.Class] {
	return c.indexFor(question{family: family}).find(text)
}

func (c classifier) OfClass(id timeline.ClassID, text string) iter.Seq[timeline.Class] {
	if id == "" {
		return noClass
	}
	return c.indexFor(question{id: id}).find(text)
}

func noClass(func(timeline.Class) bool) {}

func (x *classIndex) find(text string) iter.Seq[timeline.Class] {
	found := x.filter.find([]byte(text), nil)
	if len(found) == 0 {
		return noClass
	}
	return func(yield func(timeline.Class) bool) {
		candidates := found
		for len(candidates) > 0 {
			rank := x.wordings[candidates[0]].rank
			var wordings []*expression
			for ; len(candidates) > 0 && x.wordings[candidates[0]].rank == rank; candidates = candidates[1:] {
				wordings = append(wordings, x.wordings[candidates[0]].expression)
			}
			for _, found := range x.classes[rank].matches(text, wordings, rank) {
				if !yield(found) {
					return
				}
			}
		}
	}
}
