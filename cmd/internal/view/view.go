// Package view turns results into documents: the JSON contract, and all that a renderer may read.
//
// Every constructor ends in seal, which scrubs each string that the document holds, so a new field is
// masked without anyone remembering to.
package view

import (
	"math"
	"reflect"
	"strconv"
	"time"

	"github.com/aftwake/aftwake/cmd/internal/scrub"
)

// SchemaVersion rises only when a field is renamed or dropped.
const SchemaVersion = 1

// seal scrubs the document in place. A field's max tag gives the length that its strings are cut to.
// The document must share no slice or map with the model.
func seal[Document any](document *Document, scrubber scrub.Scrubber) *Document {
	scrubValue(reflect.ValueOf(document), scrubber, 0)
	return document
}

func scrubValue(value reflect.Value, scrubber scrub.Scrubber, limit int) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(scrubber.Line(value.String(), limit))
	case reflect.Pointer:
		scrubValue(value.Elem(), scrubber, limit)
	case reflect.Slice:
		for i := range value.Len() {
			scrubValue(value.Index(i), scrubber, limit)
		}
	case reflect.Interface:
		if !value.IsNil() {
			value.Set(scrubbedCopy(value.Elem(), scrubber, limit))
		}
	case reflect.Map:
		for _, key := range value.MapKeys() {
			value.SetMapIndex(key, scrubbedCopy(value.MapIndex(key), scrubber, limit))
		}
	case reflect.Struct:
		if value.Type() == reflect.TypeFor[time.Time]() {
			return
		}
		for i := range value.NumField() {
			limit := 0
			if tag, ok := value.Type().Field(i).Tag.Lookup("max"); ok {
				limit, _ = strconv.Atoi(tag)
			}
			scrubValue(value.Field(i), scrubber, limit)
		}
	}
}

// scrubbedCopy serves for what a map or an interface holds, which cannot be changed in place.
func scrubbedCopy(value reflect.Value, scrubber scrub.Scrubber, limit int) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	scrubValue(copied, scrubber, limit)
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
