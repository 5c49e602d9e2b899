package objects

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

// Value is a part of an object, whatever form it was written in.
type Value = timeline.Value

// arena holds the parts of the values that a decoder makes. Little of them outlives the noting of their
// object, so one object's room serves the next.
type arena struct {
	open []Value // of the collections that the decoder is within
	done []Value
}

// close returns the open parts from base on, as those of one collection.
func (a *arena) close(base int) []Value {
	parts := a.open[base:]
	if a.open = a.open[:base]; len(parts) == 0 {
		return nil
	}
	if len(parts) > cap(a.done)-len(a.done) {
		const least, most = 64, 64 << 10 // the most holds a whole batch, whose room then serves the next
		a.done = make([]Value, 0, max(len(parts), min(2*cap(a.done), most), least))
	}
	a.done = append(a.done, parts...)
	return slices.Clip(a.done[len(a.done)-len(parts):])
}

// reuse gives up all values that were made so far.
func (a *arena) reuse() { a.done = a.done[:0] }

// detached returns a copy of the value that lies in no arena, and takes no more room than it needs.
func detached(value Value) Value {
	room := make([]Value, 0, countParts(&value))
	var move func(*Value)
	move = func(v *Value) {
		if len(v.Parts) == 0 {
			return
		}
		room = append(room, v.Parts...)
		v.Parts = slices.Clip(room[len(room)-len(v.Parts):])
		for i := range v.Parts {
			move(&v.Parts[i])
		}
	}
	move(&value)
	return value
}

func countParts(v *Value) int {
	count := len(v.Parts)
	for i := range v.Parts {
		count += countParts(&v.Parts[i])
	}
	return count
}

// Scalar returns the value of a text that is written without quotes, and so may be a number, true or false.
func Scalar(text string) Value {
	isNumber := text != "" && (text[0] == '-' || text[0] >= '0' && text[0] <= '9') && isDecimal(text) && json.Valid([]byte(text))
	if isNumber || text == "true" || text == "false" {
		return Value{Text: text, Type: timeline.LiteralValue}
	}
	return Value{Text: text}
}

func isDecimal(text string) bool {
	for _, c := range text[1:] {
		if (c < '0' || c > '9') && c != '.' && c != 'e' && c != '+' {
			return false
		}
	}
	return true
}

func secondsAt(v *Value, path string) time.Duration { return time.Duration(v.Int(path)) * time.Second }

func readAnnotationsOf(metadata *Value) map[string]string {
	annotations := metadata.Map("annotations")
	maps.DeleteFunc(annotations, func(key, _ string) bool { return !isReadAnnotation(key) })
	return annotations
}

// isNull also accepts the quoted "null", which some collectors write.
func isNull(text string) bool { return text == "null" }
