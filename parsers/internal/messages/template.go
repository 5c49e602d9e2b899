package messages

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

// template is text with {values} and [optional parts].
type template []piece

type piece struct {
	text     string
	names    []string // the first that has a value is taken; a name in quotes is its own value
	filter   func(string) string
	optional template
}

var filters = map[string]func(string) string{
	"lower":    strings.ToLower,
	"kind":     timeline.KindOf,
	"duration": roundDuration,
	"unquote":  strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, " ").Replace,
	"true":     func(string) string { return "true" },
	"time":     normalTime,
}

func parseTemplate(text string) (template, error) {
	var pieces template
	for text != "" {
		var next piece
		var err error
		switch text[0] {
		case '{':
			next, text, err = parseValue(text[1:])
		case '[':
			inner, rest, closed := strings.Cut(text[1:], "]")
			if !closed {
				return nil, errors.New("a [ is not closed")
			}
			next.optional, err = parseTemplate(inner)
			text = rest
		default:
			end := strings.IndexAny(text+"{", "{[")
			next.text, text = text[:end], text[end:]
		}
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, next)
	}
	return pieces, nil
}

func parseValue(text string) (value piece, rest string, err error) {
	inner, rest, closed := strings.Cut(text, "}")
	if !closed {
		return value, "", errors.New("a { is not closed")
	}
	names, filter, filtered := strings.Cut(inner, ":")
	value = piece{names: strings.Split(names, "|"), filter: filters[filter]}
	if filtered && value.filter == nil {
		return value, "", fmt.Errorf("unknown filter %q: use lower, kind, duration, time, unquote or true", filter)
	}
	return value, rest, nil
}

// render fills the template in, and tells whether every value outside its optional parts was there.
func (t template) render(values *scope) (text string, complete bool) {
	if len(t) == 1 && t[0].names != nil {
		text = t[0].value(values)
		return text, text != ""
	}
	filled, complete := t.appendTo(make([]byte, 0, 256), values)
	return string(filled), complete
}

func (t template) appendTo(text []byte, values *scope) (filled []byte, complete bool) {
	complete = true
	for _, p := range t {
		switch {
		case p.optional != nil:
			if longer, ok := p.optional.appendTo(text, values); ok {
				text = longer
			}
		case p.names != nil:
			value := p.value(values)
			text, complete = append(text, value...), complete && value != ""
		default:
			text = append(text, p.text...)
		}
	}
	return text, complete
}

func (p piece) value(values *scope) string {
	for _, name := range p.names {
		value, quoted := strings.CutPrefix(name, `"`)
		if value = strings.TrimSuffix(value, `"`); !quoted {
			value = values.get(name)
		}
		if value != "" && p.filter != nil {
			return p.filter(value)
		}
		if value != "" {
			return value
		}
	}
	return ""
}

// parseDuration reads a Go duration or a number of seconds.
func parseDuration(text string) (time.Duration, bool) {
	entry := timeline.Entry{Fields: timeline.Fields{{Value: text}}}
	return entry.Duration("")
}

func roundDuration(text string) string {
	length, ok := parseDuration(text)
	switch {
	case !ok:
		return text
	case length < time.Second:
		return length.Round(time.Millisecond).String()
	case length < 10*time.Second:
		return length.Round(100 * time.Millisecond).String()
	case length < 10*time.Minute:
		return fmt.Sprintf("%.0fs", length.Seconds())
	}
	return strings.Replace(strings.Replace(length.Round(time.Minute).String(), "m0s", "m", 1), "h0m", "h", 1)
}

func normalTime(text string) string {
	text, _, _ = strings.Cut(text, " m=")
	if at := intake.ParseTime(text); !at.IsZero() {
		return at.Format(time.RFC3339Nano)
	}
	return ""
}
