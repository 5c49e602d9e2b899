package messages

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

// Line is a log line taken apart.
type Line struct {
	// Base is what every entry from the line starts as. Its object and container are the writer.
	Base    timeline.Entry
	Message string
	Values  timeline.Fields
	Level   string // debug, info, warning, error or fatal; empty if the line has none
	Unit    string // the journal's name for the writer
	IsKept  bool   // all its text stays in memory with any entry, so the parts of it need no copy

	// Most matches are repeats that leave only a count, so one line's room serves the next.
	scope   scope
	matches []Match
}

// Match is an entry that a pattern yields, and how its repeats are to be treated.
type Match struct {
	Entry timeline.Entry
	Fold  bool          // repeats that are close in time become one entry
	Pause time.Duration // what close means, if the pattern says
	Once  bool          // the lines that follow it at once only restate it
}

// Candidates appends the patterns that a line may match, judging by its raw text. Most lines have none.
func (s *Set) Candidates(text []byte, level string, found []int) []int {
	if level == fatal {
		found = s.lines.find([]byte(fatalLiterals[0]), found)
	}
	return s.lines.find(text, found)
}

// Match returns what the line says, given its [Set.Candidates]. The result is valid until the line is used again.
func (s *Set) Match(candidates []int, line *Line) []Match {
	if len(candidates) > 0 && candidates[0] == loggedEvent {
		if event, ok := readLoggedEvent(line); ok {
			return s.matchEvent(event, line)
		}
		candidates = candidates[1:]
	}
	line.begin()
	for _, i := range candidates {
		p := s.patterns[i]
		source := string(line.Base.Source)
		if (p.from == nil || slices.Contains(p.from, source)) && !slices.Contains(p.notFrom, source) {
			p.apply(line)
		}
	}
	return line.matches
}

// keep returns a part of the line, for an entry to hold.
func (l *Line) keep(text string) string {
	if l.IsKept {
		return intake.Shorten(text)
	}
	return intake.Quote(text)
}

func (l *Line) begin() {
	l.scope, l.matches = scope{line: l, captures: l.scope.captures[:0]}, l.matches[:0]
}

// scope is where a pattern's names are looked up.
type scope struct {
	line     *Line
	captures timeline.Fields // later ones hide earlier ones
	text     string          // the message with its error, once a pattern has asked for that
}

// writerValues tell of a line's writer or an event's object, not of its text.
var writerValues = map[string]func(*Line) string{
	"@level":     func(l *Line) string { return l.Level },
	"@unit":      func(l *Line) string { return l.Unit },
	"@host":      func(l *Line) string { return l.Base.Host },
	"@actor":     func(l *Line) string { return l.Base.Actor },
	"@container": func(l *Line) string { return l.Base.Container },
	"@kind":      func(l *Line) string { return l.Base.Object.Kind },
	"@namespace": func(l *Line) string { return l.Base.Object.Namespace },
	"@name":      func(l *Line) string { return l.Base.Object.Name },
	"@object":    func(l *Line) string { return l.Base.Object.String() },
}

func (s *scope) get(name string) string {
	for _, capture := range slices.Backward(s.captures) {
		if capture.Key == name {
			return capture.Value
		}
	}
	switch {
	case name == "message":
		return s.line.Message
	case name == "error":
		return cmp.Or(s.line.Values.Get("err"), s.line.Values.Get("error"))
	case name == "text":
		return s.withError(s.get("error"))
	case strings.HasPrefix(name, "@") && writerValues[name] != nil:
		return writerValues[name](s.line)
	}
	return s.line.Values.Get(name)
}

func (s *scope) withError(failure string) string {
	if failure == "" {
		return s.line.Message
	}
	if len(s.text) != len(s.line.Message)+len(": ")+len(failure) || !strings.HasSuffix(s.text, failure) {
		s.text = s.line.Message + ": " + failure
	}
	return s.text
}

// maxEach bounds the entries that one line yields.
const maxEach = 1000

// apply notes what the pattern makes of the line, unless an earlier pattern gave the same signal.
func (p *pattern) apply(line *Line) {
	for i := range line.matches {
		if line.matches[i].Entry.Signal == p.signal {
			return
		}
	}
	values := &line.scope
	if values.captures = values.captures[:0]; !p.accepts(values) {
		return
	}
	if p.each == nil {
		p.yield(values)
		return
	}
	shared, text, item := values.captures, values.get(p.each[0].key), p.each[0].value
	for _, spans := range item.FindAll(text, maxEach) {
		values.captures = item.appendGroups(shared, text, spans)
		p.yield(values)
	}
}

func (p *pattern) accepts(values *scope) bool {
	if p.fatal && values.line.Level != fatal {
		return false
	}
	ok := p.match == nil
	for i := 0; !ok && i < len(p.match); i++ {
		values.captures, ok = p.match[i].capture(values.line.Message, values.captures)
	}
	for i := 0; ok && i < len(p.where); i++ {
		values.captures, ok = p.where[i].value.capture(values.get(p.where[i].key), values.captures)
	}
	return ok
}

func (p *pattern) yield(values *scope) {
	for _, test := range p.unless {
		if test.value.MatchString(values.get(test.key)) {
			return
		}
	}
	entry := values.line.Base
	entry.Fields = append(slices.Grow(timeline.Fields(nil), len(entry.Fields)+len(p.fields)), entry.Fields...)
	for _, field := range p.fields {
		if value, complete := field.value.render(values); complete && value != "" {
			entry.Fields = setField(entry.Fields, field.key, values.line.keep(value))
			values.captures = append(values.captures, timeline.Field{Key: field.key, Value: value})
		}
	}
	for _, floor := range p.over {
		if length, _ := parseDuration(values.get(floor.key)); length <= floor.value {
			return
		}
	}
	if !p.aim(&entry, values) {
		return
	}
	if actor, complete := p.actor.render(values); complete && actor != "" {
		entry.Actor = values.line.keep(actor)
	}
	if quote, complete := p.quote.render(values); complete && quote != "" {
		entry.Text = values.line.keep(quote)
	}
	values.captures = append(values.captures, timeline.Field{Key: "container", Value: entry.Container})
	summary, _ := p.summary.render(values)
	entry.Signal, entry.Source, entry.Summary = p.signal, cmp.Or(p.source, entry.Source), values.line.keep(summary)
	values.line.matches = append(values.line.matches, Match{Entry: entry, Fold: p.fold || p.foldWithin > 0, Pause: p.foldWithin, Once: p.once})
}

// setField is [timeline.Fields.With] in place.
func setField(fields timeline.Fields, key, value string) timeline.Fields {
	for i := range fields {
		if fields[i].Key == key {
			fields[i].Value = value
			return fields
		}
	}
	return append(fields, timeline.Field{Key: key, Value: value})
}

// aim points the entry at the object that the pattern names, and tells whether the line names one.
func (p *pattern) aim(entry *timeline.Entry, values *scope) bool {
	if p.object != nil {
		name, _ := p.object.render(values)
		object, ok := resolveObject(values.line.keep(name), values.line)
		if !ok {
			return false
		}
		if object != entry.Object || object.Name == "" {
			entry.Object, entry.Container, entry.ContainerID = object, "", ""
		}
	}
	pick := func(given template, current *string, usual ...string) {
		var value string
		if given != nil {
			value, _ = given.render(values)
		} else if entry.Object.Kind == timeline.KindPod && (p.object != nil || !p.logs) {
			for _, name := range usual {
				value = cmp.Or(value, values.get(name))
			}
		}
		if value != "" {
			*current = values.line.keep(value)
		}
	}
	pick(p.uid, &entry.Object.UID, "podUID", "podID")
	pick(p.container, &entry.Container, "containerName")
	pick(p.containerID, &entry.ContainerID, "containerID")
	entry.ContainerID = intake.BareContainerID(entry.ContainerID)
	if entry.Object.Kind == timeline.KindPod {
		entry.Object.UID = strings.ReplaceAll(entry.Object.UID, "_", "-") // as a systemd slice spells it
	}
	return true
}
