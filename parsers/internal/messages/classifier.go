package messages

import (
	"embed"
	"io/fs"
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
	indexes func() map[question]func() *classIndex // each is built when it is first needed
}

// question asks for the classes of a family, or for one class.
type question struct {
	family timeline.Family
	id     timeline.ClassID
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
	return classifier{own, sync.OnceValue(func() map[question]func() *classIndex {
		classes, ranks := slices.Concat(own, builtinClasses()), map[question][]int{}
		for rank, class := range classes {
			answered := []question{{id: class.id}, {family: class.id.Family()}}
			if class.general {
				answered = append(answered, question{family: timeline.General})
			}
			for _, q := range answered {
				ranks[q] = append(ranks[q], rank)
			}
		}
		indexes := map[question]func() *classIndex{}
		for q, ranks := range ranks {
			indexes[q] = sync.OnceValue(func() *classIndex { return newClassIndex(classes, ranks) })
		}
		return indexes
	})}
}

func newClassIndex(classes []*class, ranks []int) *classIndex {
	index := &classIndex{classes: classes}
	for _, rank := range ranks {
		for _, wording := range classes[rank].match {
			index.filter.add(len(index.wordings), wording.literals)
			index.wordings = append(index.wordings, rankedWording{wording, rank})
		}
	}
	return index
}

var builtinClassifier = newClassifier(nil)

// BuiltinClassifier returns the error classes that ship with the program.
func BuiltinClassifier() timeline.Classifier { return &builtinClassifier }

// Classifier returns the set's error classes.
func (s *Set) Classifier() timeline.Classifier { return &s.classes }

func (c classifier) OfFamily(family timeline.Family, text string, enough int) []timeline.Class {
	return c.answer(question{family: family}, text, enough)
}

func (c classifier) OfClass(id timeline.ClassID, text string, enough int) []timeline.Class {
	if id == "" {
		return nil
	}
	return c.answer(question{id: id}, text, enough)
}

func (c classifier) answer(q question, text string, enough int) []timeline.Class {
	if index := c.indexes()[q]; index != nil {
		return index().find(text, enough)
	}
	return nil
}

func (x *classIndex) find(text string, enough int) (found []timeline.Class) {
	const usual = 16 // so few need no memory but the stack
	candidates := x.filter.find([]byte(text), make([]int, 0, usual))
	for len(candidates) > 0 && len(found) < enough {
		rank, wordings := x.wordings[candidates[0]].rank, make([]*expression, 0, usual)
		for ; len(candidates) > 0 && x.wordings[candidates[0]].rank == rank; candidates = candidates[1:] {
			wordings = append(wordings, x.wordings[candidates[0]].expression)
		}
		found = append(found, x.classes[rank].matches(text, wordings, rank)...)
	}
	return found
}
