package resources

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

func eventColumns(isWide bool) []column {
	columns := []column{
		eventAge("LAST SEEN", "lastTimestamp"), text("TYPE", "type", ""), text("REASON", "reason", ""),
		computed("OBJECT", "", func(i *item) string {
			return strings.TrimSuffix(strings.ToLower(i.Get("involvedObject.kind"))+"/"+i.Get("involvedObject.name"), "/")
		}),
		wide(text("SUBOBJECT", "involvedObject.fieldPath", "")),
		wide(computed("SOURCE", "", func(i *item) string {
			return strings.TrimSuffix(i.Get("source.component")+", "+i.Get("source.host"), ", ")
		})),
		text("MESSAGE", "message", ""),
	}
	if isWide {
		columns = append(columns, eventAge("FIRST SEEN", "firstTimestamp"), text("COUNT", "count", unknown), nameColumn)
	}
	return columns
}

func eventAge(heading, path string) column {
	return computed(heading, "", func(i *item) string { return i.since(timeAt(i.Value, path)) })
}

// eventRef puts an event that does not say its namespace into that of its object.
func eventRef(event *timeline.Event) timeline.Ref {
	ref := event.Ref
	ref.Namespace = cmp.Or(ref.Namespace, event.Involved.Namespace)
	return ref
}

// events returns each once, the latest last.
func (l *lister) events(k *kind) []*item {
	events := slices.DeleteFunc(distinct(l.t.Events()), func(event *timeline.Event) bool {
		return !l.inNamespace(eventRef(event)) || !l.At.IsZero() && event.First.After(l.At)
	})
	now := cmp.Or(l.At, l.t.End)
	for n, event := range events {
		if !l.At.IsZero() && event.Last.After(now) { // only its first time is known to lie before
			then := *event
			then.Last, then.Count = event.First, 0
			events[n] = &then
		}
	}
	slices.SortStableFunc(events, func(a, b *timeline.Event) int { return a.Last.Compare(b.Last) })
	items := make([]*item, len(events))
	for n, event := range events {
		items[n] = &item{
			Value: eventBody(event), kind: k, ref: eventRef(event), place: event.Place, now: now, scrubber: l.Scrubber,
			shown: func(path string) bool { return path != "metadata.labels" },
		}
	}
	return items
}

// distinct keeps the latest copy of each event. One without a name is known by what it says.
func distinct(events []*timeline.Event) []*timeline.Event {
	type saying struct {
		about           timeline.Key
		reason, message string
	}
	sayingOf := func(e *timeline.Event) saying { return saying{timeline.KeyOf(e.Involved), e.Reason, e.Message} }
	var kept []*timeline.Event
	byName, saidIn := map[timeline.Key]int{}, map[saying]*timeline.Event{}
	for _, event := range events {
		if event.Ref.Name == "" {
			continue
		}
		n, seen := byName[timeline.KeyOf(event.Ref)]
		if !seen {
			n, kept = len(kept), append(kept, event)
		} else if event.Count > kept[n].Count {
			kept[n] = event
		}
		byName[timeline.KeyOf(event.Ref)], saidIn[sayingOf(event)] = n, event
	}
	for _, event := range events {
		earlier := saidIn[sayingOf(event)]
		// Two rows of one table are two events, unless they are of one time.
		isCopy := earlier != nil && (earlier.Ref.Name != "" || earlier.Last.Sub(event.Last).Abs() <= time.Minute)
		if event.Ref.Name == "" && !isCopy {
			kept, saidIn[sayingOf(event)] = append(kept, event), event
		}
	}
	return kept
}

func eventBody(e *timeline.Event) *timeline.Value {
	count := timeline.Value{Name: "count", Type: timeline.LiteralValue}
	if e.Count > 0 {
		count.Text = strconv.Itoa(e.Count)
	}
	return new(object("", scalar("apiVersion", "v1"), scalar("kind", "Event"), object("metadata", scalar("uid", e.Ref.UID)),
		object("involvedObject", scalar("kind", cmp.Or(e.Kind, e.Involved.Kind)), scalar("namespace", e.Involved.Namespace),
			scalar("name", e.Involved.Name), scalar("uid", e.Involved.UID), scalar("fieldPath", e.FieldPath)),
		object("source", scalar("component", e.Source), scalar("host", e.Host)),
		scalar("type", e.Type), scalar("reason", e.Reason), scalar("message", e.Message),
		count, stamp("firstTimestamp", e.First), stamp("lastTimestamp", e.Last)))
}
