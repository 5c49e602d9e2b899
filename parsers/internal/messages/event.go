package messages

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

// Event names what an event says. base holds the involved object, the container of its field path, the
// host of its source, and the fields reason, type and message. There is always at least one entry.
func (s *Set) Event(base timeline.Entry) []*timeline.Entry {
	matches := s.matchEvent(base)
	entries := make([]*timeline.Entry, len(matches))
	for i, match := range matches {
		entries[i] = match.Entry
	}
	return entries
}

func (s *Set) matchEvent(base timeline.Entry) []Match {
	reason := base.Fields.Get("reason")
	line := &Line{
		Base:    base,
		Message: strings.TrimSpace(strings.TrimPrefix(base.Fields.Get("message"), "(combined from similar events): ")),
		Values:  base.Fields,
	}
	var matches []Match
	for _, i := range s.byReason[reason] {
		matches = s.patterns[i].apply(line, matches)
	}
	named := len(matches) > 0
	for _, i := range s.anyEvent.find([]byte(line.Message), nil) {
		matches = s.patterns[i].apply(line, matches)
	}
	if named || slices.ContainsFunc(matches, func(m Match) bool { return m.Entry.Object == base.Object }) {
		return matches
	}
	headline, _, _ := strings.Cut(line.Message, "\n")
	base.Signal, base.Summary = timeline.ObjectEvent, strings.Trim(reason+": "+headline, ": ")
	return append(matches, Match{Entry: &base, Fold: true})
}

// loggedEvent stands among a line's candidates when the line may be an event that its recorder logged.
const loggedEvent = -1

var (
	loggedEventLiterals = []string{"event(v1.objectreference{", "event(&v1.objectreference{", "event occurred"}
	loggedEventHead     = regexp.MustCompile(`^Event\(&?v1\.ObjectReference\{Kind:"([^"]*)", Namespace:"([^"]*)", ` +
		`Name:"([^"]*)", UID:"([^"]*)", APIVersion:"([^"]*)", ResourceVersion:"[^"]*", FieldPath:"([^"]*)"\}\): ` +
		`type: '([^']*)' reason: '([^']*)' ?`)
)

func readLoggedEvent(line *Line) (timeline.Entry, bool) {
	var kind, namespace, name, uid, version, fieldPath, eventType, reason, message string
	if parts := loggedEventHead.FindStringSubmatch(line.Message); parts != nil {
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
	event.Object = timeline.Ref{Kind: intake.Quote(strings.ToLower(kind)), Name: intake.Quote(name)}
	if !timeline.ClusterScoped(event.Object.Kind) {
		event.Object.Namespace = intake.Quote(namespace)
	}
	if uid != name {
		event.Object.UID = intake.Quote(uid)
	}
	if group, _, ok := strings.Cut(version, "/"); ok {
		event.Object.Group = intake.Quote(group)
	}
	_, container, _ := strings.Cut(strings.TrimSuffix(fieldPath, "}"), "{")
	event.Container, event.ContainerID = intake.Quote(container), ""
	event.Fields = timeline.Fields{
		{Key: "reason", Value: intake.Quote(reason)},
		{Key: "type", Value: intake.Quote(eventType)},
		{Key: "message", Value: intake.Quote(message)},
	}
	return event, true
}
