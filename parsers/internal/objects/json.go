package objects

import (
	"bytes"
	"errors"
	"io"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

var errCutShort = errors.New("it is cut short")

// jsonDecoder keeps the wanted parts of a JSON text.
type jsonDecoder struct {
	tokens  jsontext.Decoder
	text    []byte
	number  func(index int) int
	counted int // how far line feeds have been counted
	feeds   int
	parts   *arena
	strings intake.Strings
}

var jsonDecoders = sync.Pool{New: func() any { return new(jsonDecoder) }}

func decodeJSON(text []byte, wanted *shape, parts *arena, number func(index int) int) (Value, error) {
	d, _ := jsonDecoders.Get().(*jsonDecoder)
	defer jsonDecoders.Put(d)
	d.text, d.number, d.counted, d.feeds, d.parts = text, number, 0, 0, parts
	parts.open = parts.open[:0]
	d.tokens.Reset(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	value, _, err := d.value(wanted)
	var syntax *jsontext.SyntacticError
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = errCutShort
	case errors.As(err, &syntax):
		err = syntax.Err
	}
	return value, err
}

// line returns that of the token just read.
func (d *jsonDecoder) line() int {
	offset := int(d.tokens.InputOffset())
	d.feeds += bytes.Count(d.text[d.counted:offset], []byte("\n"))
	d.counted = offset
	return d.number(d.feeds)
}

func (d *jsonDecoder) value(wanted *shape) (value Value, present bool, err error) {
	if d.tokens.PeekKind() == '"' {
		quoted, err := d.tokens.ReadValue()
		if err != nil {
			return value, false, err
		}
		return unlessNull(Value{Line: d.line(), Text: d.strings.Of(unquote(quoted))}, wanted, nil)
	}
	token, err := d.tokens.ReadToken()
	if err != nil {
		return value, false, err
	}
	value.Line = d.line()
	switch token.Kind() {
	case '{':
		value.Type = timeline.MapValue
		value.Parts, err = d.object(wanted)
	case '[':
		value.Type = timeline.ListValue
		value.Parts, err = d.array(wanted)
	case '0':
		value.Type, value.Text = timeline.LiteralValue, intake.WholeNumber(token.String())
	default:
		value.Type, value.Text = timeline.LiteralValue, token.String()
	}
	return unlessNull(value, wanted, err)
}

func unlessNull(value Value, wanted *shape, err error) (_ Value, present bool, _ error) {
	if isNull(value.Text) {
		return Value{Line: value.Line, Type: timeline.NullValue}, wanted == wholeShape, err
	}
	return value, true, err
}

func (d *jsonDecoder) object(wanted *shape) ([]Value, error) {
	base := len(d.parts.open)
	for d.tokens.PeekKind() != '}' {
		key, err := d.tokens.ReadValue()
		if err != nil {
			return nil, err
		}
		partShape, name := wanted.part(unquote(key), &d.strings)
		if partShape == nil {
			if _, err := d.tokens.ReadValue(); err != nil {
				return nil, err
			}
			continue
		}
		part, present, err := d.value(partShape)
		if err != nil {
			return nil, err
		}
		if part.Name = name; present {
			d.parts.open = append(d.parts.open, part)
		}
	}
	_, err := d.tokens.ReadToken()
	return d.parts.close(base), err
}

func (d *jsonDecoder) array(wanted *shape) ([]Value, error) {
	base := len(d.parts.open)
	for d.tokens.PeekKind() != ']' {
		if d.tokens.PeekKind() == '[' && wanted != wholeShape {
			if _, err := d.tokens.ReadValue(); err != nil {
				return nil, err
			}
			continue
		}
		part, present, err := d.value(wanted)
		if err != nil {
			return nil, err
		}
		if present {
			d.parts.open = append(d.parts.open, part)
		}
	}
	_, err := d.tokens.ReadToken()
	return d.parts.close(base), err
}

func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 && utf8.Valid(quoted) {
		return quoted[1 : len(quoted)-1]
	}
	unquoted, _ := jsontext.AppendUnquote(nil, quoted) // it replaces invalid UTF-8, which is its only error here
	return unquoted
}
