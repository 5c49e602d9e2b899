package objects

import (
	"strconv"
	"strings"
)

// Value is a part of an object, whatever form it was written in. A nil Value stands for one that is
// absent or null, and every method accepts it.
type Value struct {
	Key   string // in its parent, unless that is a list
	Text  string // of a scalar
	Line  int
	List  bool
	Parts []Value
}

// takeParts moves the top of a decoder's stack into a slice of just its size, in one allocation.
func takeParts(stack *[]Value, base int) []Value {
	parts := append([]Value(nil), (*stack)[base:]...)
	*stack = (*stack)[:base]
	return parts
}

// At returns the value at a path of keys joined by dots.
func (v *Value) At(path string) *Value {
	for more := true; more && v != nil; {
		var key string
		key, path, more = strings.Cut(path, ".")
		v = v.child(key)
	}
	return v
}

func (v *Value) child(key string) *Value {
	if v == nil {
		return nil
	}
	for i := range v.Parts {
		if v.Parts[i].Key == key {
			return &v.Parts[i]
		}
	}
	return nil
}

// Get returns the first text that it finds at the paths.
func (v *Value) Get(paths ...string) string { return v.first(paths...).text() }

func (v *Value) first(paths ...string) *Value {
	for _, path := range paths {
		if found := v.At(path); found != nil && (found.Text != "" || len(found.Parts) > 0) {
			return found
		}
	}
	return nil
}

func (v *Value) text() string {
	if v == nil {
		return ""
	}
	return v.Text
}

func (v *Value) int(paths ...string) int {
	number, _ := strconv.Atoi(v.Get(paths...))
	return number
}

func (v *Value) isTrue(path string) bool { return strings.EqualFold(v.Get(path), "true") }

// items returns the list at a path. A description shows a list of one as that one alone.
func (v *Value) items(path string) []Value {
	switch found := v.first(path); {
	case found == nil:
		return nil
	case found.List:
		return found.Parts
	default:
		return []Value{*found}
	}
}

func (v *Value) texts(path string) []string {
	var texts []string
	for _, item := range v.items(path) {
		texts = append(texts, item.Text)
	}
	return texts
}

// textMap returns those entries of a mapping whose keys are wanted.
func (v *Value) textMap(wanted func(key string) bool) map[string]string {
	if v == nil || v.List || len(v.Parts) == 0 {
		return nil
	}
	texts := make(map[string]string, len(v.Parts))
	for _, part := range v.Parts {
		if wanted(part.Key) {
			texts[part.Key] = part.Text
		}
	}
	return texts
}

// isNull also accepts the quoted "null", which some collectors write.
func isNull(text string) bool { return text == "null" }
