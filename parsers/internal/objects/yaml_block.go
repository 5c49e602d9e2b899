package objects

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

// blockDecoder reads YAML in the block style that Kubernetes' tools write. It skips what is not wanted by
// indentation alone, which is where the speed comes from. It hands a value in another style to yaml.v3,
// and gives up on a structure that it does not know. A test holds it to yaml.v3's result.
type blockDecoder struct {
	*chunk
	at     int // the next line
	failed bool

	strings intake.Strings
	folded  []byte // room for a scalar of several lines
}

var blockDecoders = sync.Pool{New: func() any { return new(blockDecoder) }}

func decodeBlockYAML(c *chunk, wanted *shape) (Value, bool) {
	c.parts.open = c.parts.open[:0]
	d, _ := blockDecoders.Get().(*blockDecoder)
	defer blockDecoders.Put(d)
	d.chunk, d.at, d.failed = c, 0, false
	if !d.more() {
		return Value{}, false
	}
	value := d.collection(wanted)
	return value, !d.more() && !d.failed
}

func (d *blockDecoder) content(at int) []byte {
	line := &d.lines[at]
	return d.text[line.start+line.indent : line.end]
}

// more moves over blank lines and comments, and tells whether there is a line left to read.
func (d *blockDecoder) more() bool {
	for d.at < len(d.lines) && isBlankOrComment(d.content(d.at)) {
		d.at++
	}
	return d.at < len(d.lines) && !d.failed
}

// extent returns the end of the value that starts on the current line, under a key or dash at indent.
// A list may stand at the same indent as its key.
func (d *blockDecoder) extent(indent int, mayBeList bool) int {
	end := d.at + 1
	for at := end; at < len(d.lines); at++ {
		if d.lines[at].indent <= indent {
			content := d.content(at)
			if isBlankOrComment(content) {
				continue
			}
			if !mayBeList || d.lines[at].indent < indent || !isItem(content) {
				break
			}
		}
		end = at + 1
	}
	return end
}

func (d *blockDecoder) collection(wanted *shape) Value {
	if isItem(d.content(d.at)) {
		return d.sequence(wanted)
	}
	return d.mapping(wanted)
}

func (d *blockDecoder) sequence(wanted *shape) Value {
	first, base := d.lines[d.at], len(d.parts.open)
	for d.more() && d.lines[d.at].indent == first.indent && isItem(d.content(d.at)) {
		content := d.content(d.at)
		offset := 1 + indentOf(content[1:])
		rest := content[offset:]
		if isBlankOrComment(rest) || isItem(rest) {
			d.failed = true
		} else if _, _, isKey := cutKey(rest); isKey {
			d.lines[d.at].indent += offset
			item := d.mapping(wanted)
			d.parts.open = append(d.parts.open, item)
		} else {
			d.scalar("", rest, wanted, first.indent)
		}
	}
	return Value{Line: first.number, Type: timeline.ListValue, Parts: d.parts.close(base)}
}

func (d *blockDecoder) mapping(wanted *shape) Value {
	first, base := d.lines[d.at], len(d.parts.open)
	for d.more() && d.lines[d.at].indent == first.indent {
		key, rest, isKey := cutKey(d.content(d.at))
		if !isKey {
			d.failed = true
			break
		}
		nested := isBlankOrComment(rest)
		switch partShape, name := wanted.part(key, &d.strings); {
		case partShape == nil:
			d.at = d.extent(first.indent, nested)
		case nested:
			d.nested(name, partShape, first.indent)
		default:
			d.scalar(name, rest, partShape, first.indent)
		}
	}
	return Value{Line: first.number, Type: timeline.MapValue, Parts: d.parts.close(base)}
}

func (d *blockDecoder) nested(key string, wanted *shape, indent int) {
	number, end := d.lines[d.at].number, d.extent(indent, true)
	if d.at++; !d.more() || d.at >= end {
		d.null(key, number, wanted)
		return
	}
	part := d.collection(wanted)
	part.Name, part.Line = key, number
	d.parts.open = append(d.parts.open, part)
	d.failed = d.failed || d.more() && d.at < end
}

// scalar reads the value that starts with rest, on the current line.
func (d *blockDecoder) scalar(key string, rest []byte, wanted *shape, indent int) {
	start, end := d.at, d.extent(indent, false)
	d.at = end
	var value Value
	text, simple := d.simpleScalar(rest, start, end)
	switch {
	case simple && isNull(text):
		d.null(key, d.lines[start].number, wanted)
		return
	case simple && strings.IndexByte(`"'|`, rest[0]) < 0:
		value = Scalar(text)
	case simple:
		value.Text = text
	case end == start+1 && string(rest) == "{}":
		value.Type = timeline.MapValue
	case end == start+1 && string(rest) == "[]":
		value.Type = timeline.ListValue
	default:
		d.more() // a block scalar may keep the blank lines after it
		fragment := slices.Concat(bytes.Repeat([]byte(" "), indent), []byte("value: "), rest,
			d.text[d.lines[start].end:d.lines[d.at-1].end+1])
		holder := &shape{parts: map[string]*shape{"value": wanted}}
		decoded, err := d.decodeAnyYAML(fragment, holder, func(index int) int { return d.number(start + index) })
		d.failed = d.failed || err != nil
		if len(decoded.Parts) == 0 {
			return
		}
		value = decoded.Parts[0]
	}
	value.Name, value.Line = key, d.lines[start].number
	d.parts.open = append(d.parts.open, value)
}

func (d *blockDecoder) null(key string, number int, wanted *shape) {
	if wanted == wholeShape {
		d.parts.open = append(d.parts.open, Value{Name: key, Line: number, Type: timeline.NullValue})
	}
}

// simpleScalar reads a plain, quoted or literal scalar that has no escapes, comments or anchors.
func (d *blockDecoder) simpleScalar(rest []byte, start, end int) (string, bool) {
	if string(rest) == "|" || string(rest) == "|-" {
		return d.literal(len(rest) == 1, start+1, end)
	}
	quote := rest[0]
	if strings.IndexByte("|>[{&*!%@`~?", quote) >= 0 && !bytes.HasPrefix(rest, []byte(mask)) {
		return "", false
	}
	text := d.fold(rest, start, end)
	if quote != '"' && quote != '\'' {
		return intake.WholeNumber(text), !strings.Contains(text, "#") && text != "Null" && text != "NULL"
	}
	if len(text) < 2 || text[len(text)-1] != quote {
		return "", false
	}
	text = text[1 : len(text)-1]
	if quote == '"' {
		return text, !strings.ContainsAny(text, `\"`)
	}
	return strings.ReplaceAll(text, "''", "'"), strings.Count(text, "'") == 2*strings.Count(text, "''")
}

// literal reads the lines of a block scalar that neither begins nor ends with a blank one.
func (d *blockDecoder) literal(keepsBreak bool, start, end int) (string, bool) {
	if start == end || len(d.content(start)) == 0 || d.content(start)[0] == '\t' || len(d.content(end-1)) == 0 {
		return "", false
	}
	var text strings.Builder
	text.Grow(d.lines[end-1].end - d.lines[start].start)
	indent := d.lines[start].indent
	for _, line := range d.lines[start:end] {
		if line.indent < indent && line.start+line.indent < line.end {
			return "", false
		}
		text.Write(d.text[min(line.start+indent, line.end) : line.end+1])
	}
	if keepsBreak {
		return text.String(), true
	}
	return text.String()[:text.Len()-1], true
}

// fold joins a scalar's lines: a line break is a space, unless blank lines follow it.
func (d *blockDecoder) fold(rest []byte, start, end int) string {
	if end == start+1 {
		return d.strings.Of(trimBlanks(rest))
	}
	text := d.folded[:0]
	text = append(text, trimBlanks(rest)...)
	afterBlank := false
	for at := start + 1; at < end; at++ {
		content := trimBlanks(d.content(at))
		if len(content) == 0 {
			text = append(text, '\n')
		} else if !afterBlank {
			text = append(text, ' ')
		}
		text = append(text, content...)
		afterBlank = len(content) == 0
	}
	d.folded = text
	return d.strings.Of(text)
}

// cutKey splits "key: rest". It knows plain keys, and quoted ones without escapes.
func cutKey(content []byte) (key, rest []byte, ok bool) {
	from := 0
	switch content[0] {
	case '"', '\'':
		from = 2 + bytes.IndexByte(content[1:], content[0])
		if from < 2 || !bytes.HasPrefix(content[from:], []byte(":")) || bytes.IndexByte(content[:from], '\\') >= 0 {
			return nil, nil, false
		}
	case '[', '{', '&', '*', '!', '|', '>', '?', '%', '@', '`', '<', '\t':
		return nil, nil, false
	}
	for i := from; i < len(content); i++ {
		switch c := content[i]; {
		case c == '#' || c == '\t':
			return nil, nil, false
		case c == ':' && (i+1 == len(content) || content[i+1] == ' '):
			if key = trimBlanks(content[:i]); from > 0 {
				key = content[1 : from-1]
			}
			return key, trimBlanks(content[i+1:]), len(key) > 0 && !isItem(content)
		}
	}
	return nil, nil, false
}

func isItem(content []byte) bool {
	return len(content) > 0 && content[0] == '-' && (len(content) == 1 || content[1] == ' ')
}

func isBlankOrComment(content []byte) bool { return len(content) == 0 || content[0] == '#' }

func trimBlanks(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	for len(text) > 0 && (text[len(text)-1] == ' ' || text[len(text)-1] == '\t') {
		text = text[:len(text)-1]
	}
	return text
}
