package messages

import (
	"slices"

	"github.com/aftwake/aftwake/timeline"
)

// Dumped reads the message of what a dump shows: a condition, a container's exit, a pod's end. A pattern
// that has shown's own signal adds its fields to it; the entries of the others are returned. A nil set reads nothing.
func (s *Set) Dumped(shown *timeline.Entry) (told []*timeline.Entry) {
	message := shown.Fields.Get("message")
	if s == nil || message == "" {
		return nil
	}
	candidates := s.dumps.find([]byte(message), nil)
	if len(candidates) == 0 {
		return nil
	}
	line := &Line{Base: *shown, Message: message, Values: shown.Fields}
	// Even in the body of an audited request it is the object that speaks, and not the request.
	line.Base.Source, line.Base.Actor, line.Base.Fields = timeline.SourceObject, "", nil
	line.begin()
	for _, i := range candidates {
		if p := s.patterns[i]; slices.Contains(p.dumped, shown.Signal) {
			p.apply(line)
		}
	}
	var added timeline.Fields
	for _, match := range line.matches {
		if match.Entry.Signal == shown.Signal {
			added = joinFields(added, match.Entry.Fields)
		} else {
			told = append(told, new(match.Entry))
		}
	}
	for _, field := range added {
		shown.Fields = shown.Fields.With(field.Key, field.Value)
	}
	return told
}

// joinFields puts a blank between the values that the matches of "each" give to one field.
func joinFields(fields, more timeline.Fields) timeline.Fields {
	for _, field := range more {
		if earlier := fields.Get(field.Key); earlier != "" {
			field.Value = earlier + " " + field.Value
		}
		fields = fields.With(field.Key, field.Value)
	}
	return fields
}
