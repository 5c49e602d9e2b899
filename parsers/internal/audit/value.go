package audit

import (
	"bytes"
	"encoding/json"
	"iter"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

// value is JSON that has not been decoded. What is absent, damaged or of another type reads as empty.
type value []byte

// cursor walks over the members of one object.
type cursor struct {
	text []byte
	at   int // negative once the text has proved incomplete or malformed
	key  []byte
}

// next moves from the object's opening brace, or the end of a value, to the start of the next value.
func (c *cursor) next() bool {
	text, i := c.text, c.at
	if i < 0 {
		return false
	}
	// An API server writes no blanks, and no escapes in keys.
	if i+1 < len(text) && text[i+1] == '"' && (text[i] == ',' || text[i] == '{') {
		if end := findSpecial(text, i+2); end+2 < len(text) && text[end] == '"' && text[end+1] == ':' && text[end+2] > ' ' {
			c.key, c.at = text[i+2:end], end+2
			return true
		}
	}
	if i < len(text) && text[i] == '}' {
		c.at++
		return false
	}
	return c.nextSpaced()
}

func (c *cursor) nextSpaced() bool {
	text, i := c.text, c.at
	if i = skipSpace(text, i); i < len(text) && (text[i] == ',' || text[i] == '{') {
		i = skipSpace(text, i+1)
	}
	switch {
	case i >= len(text):
		c.at = incomplete
		return false
	case text[i] == '}':
		c.at = i + 1
		return false
	case text[i] != '"':
		c.at = malformed
		return false
	}
	end, plain := skipString(text, i)
	if end < 0 {
		c.at = end
		return false
	}
	if c.key = text[i+1 : end-1]; !plain {
		c.key = unescape(text[i:end])
	}
	if i = skipSpace(text, end); i < len(text) && text[i] != ':' {
		c.at = malformed
		return false
	}
	if c.at = skipSpace(text, i+1); c.at >= len(text) {
		c.at = incomplete
	}
	return c.at >= 0
}

// take returns the value at the cursor, and moves past it.
func (c *cursor) take() value {
	start := c.at
	if c.at = skipValue(c.text, start); c.at < 0 || c.text[start] == 'n' {
		return nil
	}
	return c.text[start:c.at]
}

// takeText is take for a string, which it decodes.
func (c *cursor) takeText() []byte {
	start := c.at
	if c.text[start] != '"' {
		c.take()
		return nil
	}
	if end := findSpecial(c.text, start+1); end < len(c.text) && c.text[end] == '"' {
		c.at = end + 1
		return c.text[start+1 : end]
	}
	end, plain := skipString(c.text, start)
	switch c.at = end; {
	case plain:
		return c.text[start+1 : end-1]
	case end < 0:
		return nil
	}
	return unescape(c.text[start:end])
}

// enter reports whether the value at the cursor is an object, and otherwise moves past it.
func (c *cursor) enter() bool {
	if c.text[c.at] == '{' {
		return true
	}
	c.take()
	return false
}

func unescape(quoted []byte) []byte {
	text, err := jsontext.AppendUnquote(nil, quoted)
	if err != nil && !json.Valid(quoted) { // invalid UTF-8 is an error too, but is replaced
		return nil
	}
	return text
}

func (v value) isObject() bool { return len(v) > 0 && v[0] == '{' }

// get returns the value under a path of keys. It reads no further than it must.
func (v value) get(path ...string) value {
	if v = v.from(path...); v == nil {
		return nil
	}
	c := cursor{text: v}
	return c.take()
}

// from is get without the search for the value's end, which members, elements and get do not need.
func (v value) from(path ...string) value {
	if len(path) == 0 {
		return v
	}
	for c := (cursor{text: v}); v.isObject() && c.next(); c.take() {
		if string(c.key) == path[0] {
			return v[c.at:].from(path[1:]...)
		}
	}
	return nil
}

// getLast is get for an object that is usually the last member, as a status is, and then reads only that.
func (v value) getLast(name string) value {
	// The search goes by the rare brace, which is far quicker than bytes.LastIndex.
	opening := `,"` + name + `":`
	for start := bytes.LastIndexByte(v, '{'); start > len(opening); start = bytes.LastIndexByte(v[:start], '{') {
		if string(v[start-len(opening):start]) != opening {
			continue
		}
		if skipNested(v, start) == len(v)-1 {
			return v[start : len(v)-1]
		}
		break
	}
	return v.get(name)
}

func (v value) members() iter.Seq2[[]byte, value] {
	return func(yield func([]byte, value) bool) {
		c := cursor{text: v}
		for v.isObject() && c.next() {
			if !yield(c.key, c.take()) {
				return
			}
		}
	}
}

func (v value) elements() iter.Seq[value] {
	return func(yield func(value) bool) {
		if len(v) == 0 || v[0] != '[' {
			return
		}
		for i := 0; i < len(v) && v[i] != ']'; {
			start := skipSpace(v, i+1)
			end := skipValue(v, start)
			if end < 0 || !yield(v[start:end]) {
				return
			}
			i = skipSpace(v, end)
		}
	}
}

// text returns a string's content, which shares the value's memory unless it has escapes.
func (v value) text() []byte {
	if len(v) == 0 {
		return nil
	}
	c := cursor{text: v}
	return c.takeText()
}

func (v value) String() string { return string(v.text()) }

func (v value) is(text string) bool { return string(v.text()) == text }

func (v value) strings() (list []string) {
	for element := range v.elements() {
		list = append(list, element.String())
	}
	return list
}

// number also reads 200.0 and "200", which log pipelines make of 200.
func (v value) number() int {
	if len(v) == 0 {
		return 0
	}
	if n, err := strconv.Atoi(string(v)); err == nil {
		return n
	}
	n, _ := strconv.ParseFloat(string(bytes.Trim(v, `"`)), 64)
	return int(n)
}

func (v value) time() time.Time { return parseTime(v.text()) }

// mentions is a cheap test that spares decoding.
func (v value) mentions(word string) bool { return bytes.Contains(v, []byte(word)) }

// mentionsJoined is mentions for a word in two parts. A search is quick if it starts with a rare byte, as a capital is.
func (v value) mentionsJoined(head, rare string) bool {
	for from := len(head); from < len(v); from++ {
		skip := bytes.IndexByte(v[from:], rare[0])
		if skip < 0 {
			break
		}
		if from += skip; v[from-1] == head[len(head)-1] && bytes.HasPrefix(v[from:], []byte(rare)) && bytes.HasSuffix(v[:from], []byte(head)) {
			return true
		}
	}
	return false
}

func parseTime(text []byte) time.Time { return intake.ParseTime(string(text)) }
