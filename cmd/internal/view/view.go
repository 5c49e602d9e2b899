// Package view turns results into documents: the JSON contract, and all that a renderer may read.
//
// Every constructor ends in seal, which scrubs each string that the document holds, so a new field is
// masked without anyone remembering to.
package view

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// SchemaVersion rises only when a field is renamed or dropped.
const SchemaVersion = 1

// seal scrubs the document in place. A field's max tag gives the length that its strings are cut to.
// The document must share no slice or map with the model. Its distinct strings are scrubbed on all cores.
func seal[Document any](document *Document, scrubber scrub.Scrubber) *Document {
	done := map[sealed]string{}
	rewriter(func(text string, limit int) string {
		done[sealed{text, limit}] = ""
		return text
	}).visit(reflect.ValueOf(document), 0)
	texts := slices.Collect(maps.Keys(done))
	for i, scrubbed := range parallel.Map(texts, func(s sealed) string { return scrubber.Line(s.text, s.limit) }) {
		done[texts[i]] = scrubbed
	}
	rewriter(sealer{scrubber, done}.scrub).visit(reflect.ValueOf(document), 0)
	return document
}

type sealer struct {
	scrubber scrub.Scrubber
	done     map[sealed]string // names, advice and the lines that several findings cite all repeat
}

type sealed struct {
	text  string
	limit int
}

func (s sealer) scrub(text string, limit int) string {
	scrubbed, known := s.done[sealed{text, limit}]
	if !known {
		scrubbed = s.scrubber.Line(text, limit)
		s.done[sealed{text, limit}] = scrubbed
	}
	return scrubbed
}

// rewriter gives the text that is to stand for a string.
type rewriter func(text string, limit int) string

func (s rewriter) visit(value reflect.Value, limit int) {
	switch value.Kind() {
	case reflect.String:
		if text := value.String(); !isID(text) {
			value.SetString(s(text, limit))
		}
	case reflect.Pointer:
		s.visit(value.Elem(), limit)
	case reflect.Slice:
		for i := range value.Len() {
			s.visit(value.Index(i), limit)
		}
	case reflect.Interface:
		if !value.IsNil() {
			value.Set(s.scrubbedCopy(value.Elem(), limit))
		}
	case reflect.Map:
		for _, key := range value.MapKeys() {
			value.SetMapIndex(key, s.scrubbedCopy(value.MapIndex(key), limit))
		}
	case reflect.Struct:
		if value.Type() == reflect.TypeFor[time.Time]() {
			return
		}
		for i, limit := range limitsOf(value.Type()) {
			s.visit(value.Field(i), limit)
		}
	}
}

// isID tells the ID of a finding, which needs no scrubbing. Links repeat them up to millions of times.
func isID(text string) bool {
	return len(text) == 8 && !strings.ContainsFunc(text, func(c rune) bool { return (c < '0' || c > '9') && (c < 'a' || c > 'f') })
}

var limitsByType sync.Map

// limitsOf returns the max tag of each field. To read tags anew for each of a million findings is slow.
func limitsOf(structure reflect.Type) []int {
	cached, _ := limitsByType.Load(structure)
	limits, known := cached.([]int)
	if !known {
		for field := range structure.Fields() {
			limit, _ := strconv.Atoi(field.Tag.Get("max"))
			limits = append(limits, limit)
		}
		limitsByType.Store(structure, limits)
	}
	return limits
}

// scrubbedCopy serves for what a map or an interface holds, which cannot be changed in place.
func (s rewriter) scrubbedCopy(value reflect.Value, limit int) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	s.visit(copied, limit)
	return copied
}

// each converts a list. The result is never nil, so that JSON shows [].
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func seconds(length time.Duration) float64 { return math.Round(length.Seconds()*1000) / 1000 }
