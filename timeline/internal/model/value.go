package model

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Value is an object or a part of one, in the API's shape, whatever form it was written in.
// A nil Value stands for one that is absent or null, and every method accepts it.
// All readers share one tree, so none may change it.
type Value struct {
	Name  string // its key in its parent, unless that is a list
	Text  string // of a scalar
	File  string
	Line  int
	Type  ValueType
	Parts []Value // of a map or a list, in the order written
}

// ValueType is a value's type in JSON.
type ValueType uint8

// The types of values.
const (
	TextValue    ValueType = iota
	LiteralValue           // a number, true or false
	NullValue
	MapValue
	ListValue
)

// At returns the value at a path of keys joined by dots. The empty path is the value itself.
func (v *Value) At(path string) *Value {
	for more := path != ""; more && v != nil; {
		var key string
		key, path, more = strings.Cut(path, ".")
		v = v.Key(key)
	}
	return v
}

// Key returns the value under one key, which may hold dots, as that of a label does.
func (v *Value) Key(key string) *Value {
	if v == nil {
		return nil
	}
	for i := range v.Parts {
		if part := &v.Parts[i]; part.Name == key && part.Type != NullValue {
			return part
		}
	}
	return nil
}

// First returns the first value at the paths that is not empty.
func (v *Value) First(paths ...string) *Value {
	for _, path := range paths {
		if found := v.At(path); found != nil && (found.Text != "" || len(found.Parts) > 0) {
			return found
		}
	}
	return nil
}

// Get returns the first text that it finds at the paths.
func (v *Value) Get(paths ...string) string { return v.First(paths...).String() }

// String returns a scalar's text, and "" for any other value.
func (v *Value) String() string {
	if v == nil {
		return ""
	}
	return v.Text
}

// Place returns where the value is written.
func (v *Value) Place() Place {
	if v == nil {
		return Place{}
	}
	return Place{File: v.File, Line: v.Line}
}

// Int returns the first whole number at the paths. It returns 0 when there is none, as the API leaves zeros out.
func (v *Value) Int(paths ...string) int {
	whole, fraction, _ := strings.Cut(v.Get(paths...), ".")
	if whole == "" || strings.Trim(fraction, "0") != "" {
		return 0
	}
	number, _ := strconv.Atoi(whole)
	return number
}

// Bool reports whether the value at a path is true, in any letter case.
func (v *Value) Bool(path string) bool { return strings.EqualFold(v.Get(path), "true") }

// Items returns the list at a path. Any other value counts as a list of one, since a description shows them alike.
func (v *Value) Items(path string) []Value {
	switch found := v.First(path); {
	case found == nil:
		return nil
	case found.Type == ListValue:
		return found.Parts
	default:
		return []Value{*found}
	}
}

// Texts returns the scalars of the list at a path.
func (v *Value) Texts(path string) []string {
	var texts []string
	for _, item := range v.Items(path) {
		texts = append(texts, item.Text)
	}
	return texts
}

// Map returns the keys of the map at a path with their texts, or nil if it has none.
func (v *Value) Map(path string) map[string]string {
	found := v.At(path)
	if found == nil || found.Type == ListValue || len(found.Parts) == 0 {
		return nil
	}
	texts := make(map[string]string, len(found.Parts))
	for _, part := range found.Parts {
		texts[part.Name] = part.Text
	}
	return texts
}

// Decode fills in a Go value, such as a type of k8s.io/api, as [json.Unmarshal] does. Nil changes nothing.
func (v *Value) Decode(target any) error {
	if v == nil {
		return nil
	}
	return json.Unmarshal(v.JSON(), target)
}

// JSON returns the value on one line, unmasked.
func (v *Value) JSON() []byte { return v.appendJSON(nil) }

func (v *Value) appendJSON(out []byte) []byte {
	switch {
	case v == nil || v.Type == NullValue:
		return append(out, "null"...)
	case v.Type == LiteralValue:
		return append(out, v.Text...)
	case v.Type == ListValue:
		return append(v.appendParts(append(out, '[')), ']')
	case v.Type == MapValue:
		return append(v.appendParts(append(out, '{')), '}')
	}
	return appendQuoted(out, v.Text)
}

func (v *Value) appendParts(out []byte) []byte {
	for i := range v.Parts {
		if i > 0 {
			out = append(out, ',')
		}
		if v.Type == MapValue {
			out = append(appendQuoted(out, v.Parts[i].Name), ':')
		}
		out = v.Parts[i].appendJSON(out)
	}
	return out
}

func appendQuoted(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // it replaces invalid UTF-8, which is its only error
	return out
}
