package parsers

import (
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/timeline"
)

// Messages are the built-in message patterns and error classes, with a user's before them.
type Messages struct {
	set  *messages.Set
	text string
}

// ParseMessages reads patterns as docs/messages.md describes them: a YAML list, alone or under the key
// "messages". It also reads error classes under the key "classes", as docs/classes.md describes them.
// Its error has a line for each mistake, which starts with name and the line's number.
func ParseMessages(name string, text []byte) (*Messages, error) {
	set, err := messages.Builtin().With(name, text)
	if err != nil {
		return nil, err
	}
	return &Messages{set, string(text)}, nil
}

// Warnings lists the signals and fields in the user's patterns that look like misspelt built-in ones.
func (m *Messages) Warnings() []string {
	if m == nil {
		return nil
	}
	return m.set.Warnings
}

func (m *Messages) patterns() *messages.Set {
	if m == nil {
		return messages.Builtin()
	}
	return m.set
}

func (m *Messages) source() string {
	if m == nil {
		return ""
	}
	return m.text
}

// classifier reaches the error classes without loading the patterns, which an indexed bundle does not need.
type classifier struct{ messages *Messages }

func (c *classifier) classes() timeline.Classifier {
	if c.messages == nil {
		return messages.BuiltinClassifier()
	}
	return c.messages.set.Classifier()
}

func (c *classifier) OfFamily(family timeline.Family, text string, enough int) []timeline.Class {
	return c.classes().OfFamily(family, text, enough)
}

func (c *classifier) OfClass(id timeline.ClassID, text string, enough int) []timeline.Class {
	return c.classes().OfClass(id, text, enough)
}
