package logs

import (
	"bytes"
	"cmp"
	"strings"
	"sync"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/templates"
	"github.com/aftwake/aftwake/timeline"
)

// tally counts a stream's lines under templates.
type tally struct {
	table *templates.Table[mark] // nil until it has a line
	began stamp
	said  []byte // room to join a message and its error
}

// spareTables hands one log's table, with the room of its lines, on to the next.
var spareTables = sync.Pool{New: func() any { return new(templates.Table[mark]) }}

type mark struct {
	at      stamp
	escaped bool // the text was taken from between quotes
}

func (t *tally) add(number int, words words, at stamp, unit string) {
	if len(words.message) == 0 {
		return
	}
	line := templates.Line[mark]{
		Number: number, Unit: unit, Level: words.level, Text: words.message, Mark: mark{at: at, escaped: words.escaped},
	}
	if len(words.failure) > 0 && !bytes.Equal(words.failure, words.message) {
		t.said = append(append(t.said[:0], words.message...), ": "...)
		t.said = append(t.said, words.failure...)
		line.Text = t.said
	}
	if at.known {
		t.began = cmp.Or(t.began, at)
		line.Offset = at.since(t.began)
	}
	if t.table == nil {
		t.table, _ = spareTables.Get().(*templates.Table[mark])
	}
	t.table.Add(&line)
}

// note returns the templates, whose times the sheet is to settle.
func (t *tally) note(sheet *intake.Sheet, host string) []*timeline.Template {
	if t.table == nil {
		return nil
	}
	fill := func(line *timeline.Line, from *templates.Line[mark], text string) {
		*line = timeline.Line{Place: timeline.Place{File: sheet.File, Line: from.Number}, Time: from.Mark.at.time(), Text: text}
		sheet.Settle(&line.Time, from.Mark.at.lacks, from.Number, host)
	}
	groups := t.table.Close()
	found := make([]*timeline.Template, len(groups))
	for i, group := range groups {
		template := group.Template
		text := textOf(group.First)
		fill(&template.First, group.First, text)
		if !bytes.Equal(group.Last.Text, group.First.Text) {
			text = textOf(group.Last)
		}
		fill(&template.Last, group.Last, text)
		if !group.First.Mark.at.known {
			template.Histogram = nil
		}
		if template.Level == "" {
			template.Level = levelAmong(template.First.Text)
		}
		found[i] = template
	}
	spareTables.Put(t.table)
	t.table = nil
	return found
}

func textOf(line *templates.Line[mark]) string {
	text := string(line.Text)
	if len(text) > templates.MaxText {
		text = intake.CutAtBlank(text)
	}
	if line.Mark.escaped && strings.Contains(text, `\`) {
		if unquoted, ok := unquote(`"` + text + `"`); ok {
			return unquoted
		}
	}
	return text
}

// levelAmong finds a level that follows a thread's or a logger's name, where it is in capitals or brackets.
func levelAmong(text string) string {
	const lead = 80
	for word := range strings.FieldsSeq(text[:min(len(text), lead)]) {
		bare := strings.Trim(word, "[]:")
		if level := levelOf(bare); level != "" && (word[0] == '[' || bare == strings.ToUpper(bare)) {
			return level
		}
	}
	return ""
}

// words are the parts of a line that decide its template. They point into the line.
type words struct {
	message, failure []byte
	level            string
	escaped          bool
}

// valueKeys are what stands before those parts in one syntax.
type valueKeys struct{ level, message, failure [][]byte }

func keyList(keys string) [][]byte { return bytes.Split([]byte(keys), []byte(",")) }

var (
	jsonKeys = valueKeys{keyList(`"level":,"severity":`), keyList(`"msg":,"message":`), keyList(`"error":,"err":`)}
	pairKeys = valueKeys{keyList("level=,lvl="), keyList(" msg=, message="), keyList(" err=, error=")}
)

// wordsOf meets every line, so it seeks a few keys where [parsePayload] takes the whole line apart.
func wordsOf(body []byte, h header) words {
	found := words{message: body, level: h.level}
	switch h.syntax {
	case plainSyntax:
	case klogSyntax:
		if message, rest := cutRawValue(body); len(message) > 0 && body[0] == '"' && endsMessage(rest) {
			found.message, found.failure, found.escaped = message, valueAfter(rest, pairKeys.failure), true
		}
	case consoleSyntax:
		start, end := consoleMessage(body)
		found.message, found.failure, found.escaped = body[start:end], valueAfter(body[end:], jsonKeys.failure), true
	case jsonSyntax:
		found = jsonKeys.find(body)
	case pairSyntax:
		found = pairKeys.find(body)
	}
	return found
}

// endsMessage reports whether what follows a quoted text is nothing but values.
func endsMessage(rest []byte) bool {
	if len(rest) == 0 {
		return true
	}
	key, _, found := bytes.Cut(rest[1:], []byte("="))
	return found && rest[0] == ' ' && bytes.IndexByte(key, ' ') < 0
}

func (k *valueKeys) find(body []byte) words {
	found := words{message: valueAfter(body, k.message), level: levelOf(valueAfter(body, k.level)), escaped: true}
	if len(found.message) == 0 {
		return words{message: body, level: found.level}
	}
	found.failure = valueAfter(body, k.failure)
	return found
}

// valueAfter returns the value of the first key that the text has, if that is a string or a word.
func valueAfter(text []byte, keys [][]byte) []byte {
	for _, key := range keys {
		if _, rest, found := bytes.Cut(text, key); found {
			value, _ := cutRawValue(bytes.TrimPrefix(rest, []byte(" ")))
			return value
		}
	}
	return nil
}

// cutRawValue returns what stands between quotes, with its escapes, or else a word.
func cutRawValue(text []byte) (value, rest []byte) {
	if len(text) == 0 || text[0] == '{' || text[0] == '<' || bytes.HasPrefix(text, []byte("null")) {
		return nil, text
	}
	if text[0] != '"' {
		value, rest, _ = bytes.Cut(text, []byte(" "))
		return value, rest
	}
	for end := 1; ; end++ {
		skip := bytes.IndexByte(text[end:], '"')
		if skip < 0 {
			return text[1:], nil
		}
		end += skip
		if backslashes := end - len(bytes.TrimRight(text[:end], `\`)); backslashes%2 == 0 {
			return text[1:end], text[end+1:]
		}
	}
}
