package exports

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/quick"
)

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func newDecoder(text io.Reader) *jsontext.Decoder { return jsontext.NewDecoder(text, lenient) }

func startsJSON(line []byte) bool {
	line = bytes.TrimLeft(line, " \t")
	rest := bytes.TrimLeft(line, "[{ \t\r\n")
	return len(rest) < len(line) && (len(rest) == 0 || rest[0] == '"')
}

// exportMark stands near the start of every form, so most other JSON is spared the trial.
var exportMark = quick.New(`essage"|"(?:[lL]og|line"|values"|_raw"|AuditId"|_source"|result"|kubernetes"|event"|MESSAGE"|objectRef\.|@timestamp")|Payload"`)

func likelyJSON(head []byte) bool {
	return slices.ContainsFunc(firstLines(head), startsJSON) && exportMark.Match(head)
}

// envelopes are the keys under which the services put their records.
var envelopes = setOf("events logevents results records data result values hits _source entries tables rows value")

// splitter finds the rows in JSON of any size, holding one at a time.
type splitter struct {
	decoder *jsontext.Decoder
	text    *counter
	start   int64 // where in the text the decoder began
	yield   func(*row) bool
	rows    int
}

var errEnough = errors.New("no more rows are wanted")

func splitJSON(sheet *intake.Sheet, text io.Reader, yield func(*row) bool) error {
	const maxReported = 10
	s := &splitter{text: newCounter(sheet, text), yield: yield}
	for failures := 0; s.skipToJSON(); {
		s.decoder, s.start = newDecoder(s.text), s.text.offset
		var err error
		for err == nil && (s.decoder.PeekKind() == '{' || s.decoder.PeekKind() == '[') {
			err = s.value(nil, "")
		}
		if errors.Is(err, errEnough) {
			return nil
		}
		if why := s.explain(err); why != nil {
			if failures++; failures <= maxReported {
				sheet.Lose(s.line(), "record is %v", why)
			}
		}
		// The rest of this line is text or damage, and a later one may start anew.
		unread := s.decoder.UnreadBuffer()
		s.text.unread(unread)
		if s.text.offset == s.start || err != nil {
			s.text.skipLine()
		}
	}
	return s.text.Err()
}

var errBadRecord = errors.New("cut short or not valid JSON")

// explain returns what is wrong with a record, or nil if nothing is but the text around it.
func (s *splitter) explain(err error) error {
	if _, bad := errors.AsType[*jsontext.SyntacticError](err); bad && s.text.Err() == nil {
		return cmp.Or(s.text.sheet.Limits.NameDepth(err), errBadRecord)
	}
	return nil
}

// skipToJSON passes titles, prompts and damage.
func (s *splitter) skipToJSON() bool {
	for {
		const enough = 256
		start := s.text.peek(enough)
		if len(start) == 0 {
			return false
		}
		if line, _, _ := bytes.Cut(start, []byte{'\n'}); startsJSON(line) {
			return true
		}
		s.text.skipLine()
	}
}

// line returns the line of the last token that was read.
func (s *splitter) line() int { return s.text.lineAt(s.start + s.decoder.InputOffset()) }

// value reads what stands under an envelope's key, or at the top if there is none.
func (s *splitter) value(outer map[string]field, key string) error {
	switch s.decoder.PeekKind() {
	case '{':
		return s.object(outer, key)
	case '[':
		_, err := s.decoder.ReadToken()
		for err == nil && s.decoder.PeekKind() != ']' {
			if s.decoder.PeekKind() == '[' {
				err = s.tuple(outer)
			} else {
				err = s.value(outer, key)
			}
		}
		if err == nil {
			_, err = s.decoder.ReadToken()
		}
		return err
	}
	return s.decoder.SkipValue()
}

// object reads a row, or an envelope whose other members hold for all the rows in it.
func (s *splitter) object(outer map[string]field, key string) error {
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}
	r, rowsBefore := newRow(s.line(), outer), s.rows
	firstLine := r.line
	r.wrapped, r.whole = key != "", []byte{'{'}
	valuesLine := 0 // of Loki's lines, if they stand before their labels and have to wait for them
	for s.decoder.PeekKind() != '}' {
		token, err := s.decoder.ReadToken()
		if err != nil {
			return err
		}
		name, kind := token.String(), s.decoder.PeekKind()
		switch {
		case name == "values" && !r.has("stream"):
			err = s.member(r, name)
			valuesLine = s.line() - bytes.Count(r.fields[name].data, []byte{'\n'})
		case (kind == '{' || kind == '[') && envelopes[keyOf(name)] && !r.has(payloadKeys...) && !r.has("kind"):
			err = s.value(r.fields, name)
		default:
			err = s.member(r, name)
		}
		if err != nil {
			return err
		}
	}
	if _, err := s.decoder.ReadToken(); err != nil || s.rows > rowsBefore {
		return err
	}
	if valuesLine > 0 && r.has("stream") && !r.has(payloadKeys...) {
		text := newCounter(&intake.Sheet{Limits: s.text.sheet.Limits}, bytes.NewReader(r.fields["values"].data))
		text.passed = valuesLine - 1
		return (&splitter{decoder: newDecoder(text), text: text, yield: s.take}).value(r.fields, "values")
	}
	r.whole = append(bytes.TrimSuffix(r.whole, []byte{','}), '}')
	if err := s.text.sheet.Limits.CheckJSON(r.whole); err != nil {
		s.text.sheet.Lose(firstLine, "record is %v", err)
		s.rows++ // so that its envelope is not taken for a row
		s.text.endRow()
		return nil
	}
	r.spread = s.line() > firstLine || s.decoder.StackDepth() > 0
	if r.has("_index") && !r.has(payloadKeys...) {
		r.liftFields()
	}
	return s.emit(r)
}

func (s *splitter) member(r *row, name string) error {
	value, err := s.decoder.ReadValue()
	if err != nil {
		return err
	}
	r.whole, _ = jsontext.AppendQuote(r.whole, name) // the decoder has mended it
	r.whole = append(append(append(r.whole, ':'), value...), ',')
	end := len(r.whole) - 1
	r.set(name, field{r.whole[end-len(value) : end : end], true})
	if value.Kind() == '"' && slices.Contains(payloadKeys, keyOf(name)) {
		r.line = s.line() // where a search for the text finds it
	} else if key := bytes.Index(value, []byte(`"message":`)); key >= 0 && (name == "fields" || name == "attributes") {
		text := key + len(`"message":`)
		text += max(bytes.IndexByte(value[text:], '"'), 0)
		r.line = s.line() - bytes.Count(value[text:], []byte{'\n'})
	}
	return nil
}

// tuple reads a row that is an array: Logs Insights' fields, a table's cells, or Loki's time and line.
func (s *splitter) tuple(outer map[string]field) error {
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}
	r := newRow(s.line(), outer)
	r.wrapped = true
	columns := columnsOf(outer)
	for i := 0; s.decoder.PeekKind() != ']'; i++ {
		cell, err := s.decoder.ReadValue()
		if err != nil {
			return err
		}
		name, value := "", field{slices.Clone(cell), true}
		if pair := newRow(0, nil); columns == nil && pair.setMembers("", value.data) && pair.has("field") {
			name, value = pair.get("field"), pair.fields["value"]
		} else if i < len(columns) {
			name = columns[i]
		}
		if r.set(name, value); slices.Contains(payloadKeys, keyOf(name)) {
			r.line = s.line()
		}
	}
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}
	return s.emit(r)
}

func columnsOf(envelope map[string]field) (names []string) {
	if _, loki := envelope["stream"]; loki {
		return []string{"tsns", "line", "labels"}
	}
	var columns []struct {
		Name string `json:"name"`
	}
	if json.Unmarshal(envelope["columns"].data, &columns, lenient) != nil {
		_ = json.Unmarshal(envelope["fields"].data, &names, lenient) // Splunk's, or else there are none
	}
	for _, column := range columns {
		names = append(names, column.Name)
	}
	return names
}

func (s *splitter) take(r *row) bool {
	s.rows++
	s.text.endRow()
	return s.yield(r)
}

func (s *splitter) emit(r *row) error {
	if !s.take(r) {
		return errEnough
	}
	return nil
}
