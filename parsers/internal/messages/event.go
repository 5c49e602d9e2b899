package messages

import (
	"slices"
	"strings"
	"sync"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// Event names what an event says. base holds the involved object, the container of its field path, the
// host of its source, and the fields reason, type and message. There is always at least one entry.
func (s *Set) Event(base timeline.Entry) []*timeline.Entry {
	line, _ := spareLines.Get().(*Line)
	defer spareLines.Put(line)
	line.IsKept = true // in the field message
	matches := s.matchEvent(base, line)
	entries := make([]*timeline.Entry, len(matches))
	for i := range matches {
		entries[i] = new(matches[i].Entry)
	}
	return entries
}

var spareLines = sync.Pool{New: func() any { return new(Line) }}

// matchEvent overwrites the line with the event.
func (s *Set) matchEvent(base timeline.Entry, line *Line) []Match {
	reason := base.Fields.Get("reason")
	line.Base, line.Values, line.Level, line.Unit = base, append(line.Values[:0], base.Fields...), "", ""
	line.Message = strings.TrimSpace(strings.TrimPrefix(base.Fields.Get("message"), "(combined from similar events): "))
	line.begin()
	for _, i := range s.byReason[reason] {
		s.patterns[i].apply(line)
	}
	named := len(line.matches) > 0
	for _, i := range s.anyEvent.find([]byte(line.Message), nil) {
		s.patterns[i].apply(line)
	}
	if !named && !slices.ContainsFunc(line.matches, func(m Match) bool { return m.Entry.Object == base.Object }) {
		headline, _, _ := strings.Cut(line.Message, "\n")
		base.Signal, base.Summary = timeline.ObjectEvent, intake.EndOf(base.Text, strings.Trim(reason+": "+headline, ": "))
		line.matches = append(line.matches, Match{Entry: base, Fold: true})
	}
	return line.matches
}

// loggedEvent stands among a line's candidates when the line may be an event that its recorder logged.
const loggedEvent = -1

var (
	loggedEventLiterals = []string{"event(v1.objectreference{", "event(&v1.objectreference{", "event occurred"}
	loggedEventHead     = quick.New(`^Event\(&?v1\.ObjectReference\{Kind:"([^"]*)", Namespace:"([^"]*)", ` +
		`Name:"([^"]*)", UID:"([^"]*)", APIVersion:"([^"]*)", ResourceVersion:"[^"]*", FieldPath:"([^"]*)"\}\): ` +
		`type: '([^']*)' reason: '([^']*)' ?`)
)

func readLoggedEvent(line *Line) (timeline.Entry, bool) {
	var kind, namespace, name, uid, version, fieldPath, eventType, reason, message string
	if parts := loggedEventHead.Submatches(line.Message); parts != nil {
		kind, namespace, name, uid, version, fieldPath = parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]
		eventType, reason, message = parts[7], parts[8], line.Message[len(parts[0]):]
	} else if line.Message == "Event occurred" {
		get := line.Values.Get
		object := timeline.ParseRef("/" + get("object"))
		kind, namespace, name, version, fieldPath = get("kind"), object.Namespace, object.Name, get("apiVersion"), get("fieldPath")
		eventType, reason, message = get("type"), get("reason"), get("message")+get("note")
	}
	event := line.Base
	if kind == "" || reason == "" {
		return event, false
	}
	event.Object = timeline.Ref{Kind: line.keep(strings.ToLower(kind)), Name: line.keep(name)}
	if !timeline.ClusterScoped(event.Object.Kind) {
		event.Object.Namespace = line.keep(namespace)
	}
	if uid != name {
		event.Object.UID = line.keep(uid)
	}
	if group, _, ok := strings.Cut(version, "/"); ok {
		event.Object.Group = line.keep(group)
	}
	_, container, _ := strings.Cut(strings.TrimSuffix(fieldPath, "}"), "{")
	event.Container, event.ContainerID = line.keep(container), ""
	event.Fields = timeline.Fields{
		{Key: "reason", Value: line.keep(reason)},
		{Key: "type", Value: line.keep(eventType)},
		{Key: "message", Value: line.keep(message)},
	}
	return event, true
}
