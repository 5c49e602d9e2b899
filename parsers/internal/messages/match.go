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
}

// Match is an entry that a pattern yields, and how its repeats are to be treated.
type Match struct {
	Entry *timeline.Entry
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

// Match returns what the line says, given its [Set.Candidates].
func (s *Set) Match(candidates []int, line *Line) []Match {
	if len(candidates) > 0 && candidates[0] == loggedEvent {
		if event, ok := readLoggedEvent(line); ok {
			return s.matchEvent(event)
		}
		candidates = candidates[1:]
	}
	var matches []Match
	for _, i := range candidates {
		p := s.patterns[i]
		source := string(line.Base.Source)
		if (p.from == nil || slices.Contains(p.from, source)) && !slices.Contains(p.notFrom, source) {
			matches = p.apply(line, matches)
		}
	}
	return matches
}

// scope is where a pattern's names are looked up.
type scope struct {
	line     *Line
	captures timeline.Fields // later ones hide earlier ones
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
	case name == "text" && s.get("error") != "":
		return s.line.Message + ": " + s.get("error")
	case name == "text":
		return s.line.Message
	case writerValues[name] != nil:
		return writerValues[name](s.line)
	}
	return s.line.Values.Get(name)
}

// maxEach bounds the entries that one line yields.
const maxEach = 1000

// apply appends what the pattern makes of the line, unless an earlier pattern gave the same signal.
func (p *pattern) apply(line *Line, matches []Match) []Match {
	if slices.ContainsFunc(matches, func(m Match) bool { return m.Entry.Signal == p.signal }) {
		return matches
	}
	values := &scope{line: line}
	if !p.accepts(values) {
		return matches
	}
	if p.each == nil {
		return p.yield(values, matches)
	}
	shared, text, item := values.captures, values.get(p.each[0].key), p.each[0].value
	for _, spans := range item.FindAll(text, maxEach) {
		values.captures = item.appendGroups(shared, text, spans)
		matches = p.yield(values, matches)
	}
	return matches
}

func (p *pattern) accepts(values *scope) bool {
	if p.fatal && values.line.Level != fatal {
		return false
	}
	ok := p.match == nil
	for i := 0; !ok && i < len(p.match); i++ {
		values.captures, ok = p.match[i].capture(values.line.Message, nil)
	}
	for i := 0; ok && i < len(p.where); i++ {
		values.captures, ok = p.where[i].value.capture(values.get(p.where[i].key), values.captures)
	}
	return ok
}

func (p *pattern) yield(values *scope, matches []Match) []Match {
	for _, test := range p.unless {
		if test.value.MatchString(values.get(test.key)) {
			return matches
		}
	}
	entry := values.line.Base
	entry.Fields = slices.Clone(entry.Fields)
	for _, field := range p.fields {
		if value, complete := field.value.render(values); complete && value != "" {
			entry.Fields = entry.Fields.With(field.key, intake.Quote(value))
			values.captures = append(values.captures, timeline.Field{Key: field.key, Value: value})
		}
	}
	for _, floor := range p.over {
		if length, _ := parseDuration(values.get(floor.key)); length <= floor.value {
			return matches
		}
	}
	if !p.aim(&entry, values) {
		return matches
	}
	if actor, complete := p.actor.render(values); complete && actor != "" {
		entry.Actor = intake.Quote(actor)
	}
	values.captures = append(values.captures, timeline.Field{Key: "container", Value: entry.Container})
	summary, _ := p.summary.render(values)
	entry.Signal, entry.Source, entry.Summary = p.signal, cmp.Or(p.source, entry.Source), intake.Quote(summary)
	return append(matches, Match{Entry: &entry, Fold: p.fold || p.foldWithin > 0, Pause: p.foldWithin, Once: p.once})
}

// aim points the entry at the object that the pattern names, and tells whether the line names one.
func (p *pattern) aim(entry *timeline.Entry, values *scope) bool {
	if p.object != nil {
		name, _ := p.object.render(values)
		object, ok := resolveObject(intake.Quote(name), values.line)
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
			value = piece{names: usual}.value(values)
		}
		if value != "" {
			*current = intake.Quote(value)
		}
	}
	pick(p.uid, &entry.Object.UID, "podUID", "podID")
	pick(p.container, &entry.Container, "containerName")
	pick(p.containerID, &entry.ContainerID, "containerID")
	entry.ContainerID = bareContainerID(entry.ContainerID)
	if entry.Object.Kind == timeline.KindPod {
		entry.Object.UID = strings.ReplaceAll(entry.Object.UID, "_", "-") // as a systemd slice spells it
	}
	return true
}

// bareContainerID reads cri-o://ID, and the forms in which klog prints the kubelet's struct for it.
func bareContainerID(text string) string {
	text = strings.TrimRight(text, `"}`)
	return text[strings.LastIndexAny(text, `/:" `)+1:]
}
