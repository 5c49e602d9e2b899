package view

import (
	"reflect"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// seal scrubs the document in place. A field's max tag gives the length that its strings are cut to.
// The document must share no slice or map with the model, and hold none twice: long lists are scrubbed on all cores.
func seal[Document any](document *Document, scrubber scrub.Scrubber) *Document {
	sealer(scrubber).visit(reflect.ValueOf(document), 0)
	return document
}

type sealer scrub.Scrubber

// recentlySealed has each text in the place that its hash gives. Names, advice and the lines that several findings cite all repeat.
var recentlySealed [1 << 14]atomic.Pointer[sealed]

type sealed struct {
	by             sealer
	limit          int
	text, scrubbed string
}

func (s sealer) scrub(text string, limit int) string {
	const longestKept = 4 << 10
	place := &recentlySealed[xxh3.HashStringSeed(text, uint64(limit))%uint64(len(recentlySealed))]
	if known := place.Load(); known != nil && known.by == s && known.limit == limit && known.text == text {
		return known.scrubbed
	}
	scrubbed := scrub.Scrubber(s).Line(text, limit)
	if len(text) <= longestKept {
		place.Store(&sealed{s, limit, text, scrubbed})
	}
	return scrubbed
}

func (s sealer) visit(value reflect.Value, limit int) {
	switch value.Kind() {
	case reflect.String:
		if text := value.String(); text != "" && !isID(text) {
			value.SetString(s.scrub(text, limit))
		}
	case reflect.Pointer:
		s.visit(value.Elem(), limit)
	case reflect.Slice:
		s.visitList(value, limit)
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

func (s sealer) visitList(list reflect.Value, limit int) {
	const worthACore = 64
	if list.Len() >= worthACore && list.Type().Elem().Kind() == reflect.Struct {
		parallel.EachIndex(list.Len(), func(i int) { s.visit(list.Index(i), limit) })
		return
	}
	for i := range list.Len() {
		s.visit(list.Index(i), limit)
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
	if limits, known := cached.([]int); known {
		return limits
	}
	limits := make([]int, structure.NumField())
	for i := range limits {
		limits[i], _ = strconv.Atoi(structure.Field(i).Tag.Get("max"))
	}
	limitsByType.Store(structure, limits)
	return limits
}

// scrubbedCopy serves for what a map or an interface holds, which cannot be changed in place.
func (s sealer) scrubbedCopy(value reflect.Value, limit int) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	s.visit(copied, limit)
	return copied
}
