package objects

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

// noteEvent reads an event of either API.
func (o object) noteEvent() {
	reason, eventType := o.Get("reason"), o.Get("type")
	said := o.First("message", "note", "reason")
	if said == nil {
		return
	}
	message := strings.TrimSpace(strings.TrimPrefix(o.Get("message", "note"), "(combined from similar events): "))
	text := oneLine(joined(": ", joined(" ", eventType, reason), message))
	first, last := o.eventTimes()
	involved := o.First("involvedObject", "regarding")
	base := timeline.Entry{
		Object: o.involvedRef(involved), Container: containerOf(involved.Get("fieldPath")),
		Source: timeline.SourceEvent,
		Actor:  o.Get("source.component", "deprecatedSource.component", "reportingComponent", "reportingController"),
		Host:   o.Get("source.host", "deprecatedSource.host"),
		Text:   text,
		Fields: fieldsOf("reason", reason, "type", eventType, "message", intake.EndOf(text, message),
			"event", cmp.Or(o.state.Object.UID, o.state.Object.Name)),
	}
	base.Line = said.Line
	if base.Host == "" && base.Actor == "kubelet" {
		base.Host = o.Get("reportingInstance")
	}
	if count := o.Int("series.count", "count", "deprecatedCount"); count > 1 {
		base.Count = count
	}
	// Late delivery explains an event that is stored after it happened, but only clocks one stored before.
	if stored := momentAt(o.Value, "metadata.creationTimestamp"); !stored.IsZero() && first.exact().Sub(stored.Time) > 2*time.Second {
		base.Fields = base.Fields.With("stored", stored.Format(time.RFC3339))
	}
	for _, entry := range o.nameEvent(base, involved != nil) {
		o.add(entry, first)
		if last.lacks != first.lacks || last.After(first.Time) {
			entry.LastTime, entry.Approximate = last.Time, entry.Approximate || last.lacks != 0
			o.sheet.Settle(&entry.LastTime, last.lacks, entry.Line, "")
		}
	}
	o.sawDate(last)
	if o.carrier.Source != timeline.SourceAudit {
		o.keepEvent(&base, involved, first, last)
		o.coverEvent(timeline.Line{Place: timeline.Place{File: o.sheet.File, Line: base.Line}, Time: last.Time, Text: base.Text}, last.lacks)
	}
}

func (o object) keepEvent(base *timeline.Entry, involved *Value, first, last moment) {
	event := &timeline.Event{
		Place: timeline.Place{File: o.sheet.File, Line: base.Line}, Ref: o.state.Object, Involved: base.Object,
		Kind: involved.Get("kind"), FieldPath: involved.Get("fieldPath"), Type: o.Get("type"), Reason: o.Get("reason"),
		Message: intake.EndOf(base.Text, strings.TrimSpace(o.Get("message", "note"))), Source: base.Actor, Count: base.Times(),
		Host: o.Get("source.host", "deprecatedSource.host", "reportingInstance"),
	}
	o.setTime(&event.First, first)
	o.setTime(&event.Last, last)
	o.sheet.Events.Add(event, len(o.sheet.Unsettled) == 0)
}

// nameEvent gives no signal to an event without an object, which could only be pinned on the wrong one.
func (o object) nameEvent(base timeline.Entry, hasObject bool) []*timeline.Entry {
	if hasObject {
		return o.messages.Event(base)
	}
	base.Signal, base.Summary = timeline.ObjectEvent, base.Fields.Get("reason")
	return []*timeline.Entry{&base}
}

func (o object) involvedRef(involved *Value) timeline.Ref {
	if involved == nil {
		return timeline.Ref{Kind: timeline.KindNamespace, Name: cmp.Or(o.state.Object.Namespace, o.sheet.Origin.Namespace)}
	}
	ref := o.reference(involved, "")
	if ref.UID == ref.Name {
		ref.UID = ""
	}
	// Events about objects without a namespace are kept in default.
	if ref.Namespace == "default" && involved.Get("namespace") == "" && ref.Kind != timeline.KindPod && o.state.Object.UID != "" {
		ref.Namespace = ""
	}
	return ref
}

// containerOf reads a field path such as spec.initContainers{setup}.
func containerOf(fieldPath string) string {
	_, name, _ := strings.Cut(fieldPath, "ontainers{")
	return strings.TrimSuffix(name, "}")
}

func (o object) eventTimes() (first, last moment) {
	for _, path := range []string{"eventTime", "firstTimestamp", "deprecatedFirstTimestamp", "metadata.creationTimestamp"} {
		if first.IsZero() {
			first = momentAt(o.Value, path)
		}
	}
	last = momentAt(o.Value, "series.lastObservedTime", "lastTimestamp", "deprecatedLastTimestamp")
	if first.IsZero() {
		first = last
	}
	single := last.IsZero() || last == first
	named := TimeInName(o.state.Object.Name)
	if !named.IsZero() && (first.lacks != 0 || first.precision > 0 && named.Sub(first.Time).Abs() <= time.Second) {
		first = moment{Time: named}
	}
	if single {
		last = first
	}
	return first, last
}

// TimeInName returns when an event first happened, which recorders put at the end of its name, or zero.
func TimeInName(name string) time.Time {
	const digits = 16
	suffix := name[strings.LastIndexByte(name, '.')+1:]
	nanoseconds, err := strconv.ParseInt(suffix, 16, 64)
	if err != nil || len(suffix) != digits || suffix[0] != '1' {
		return time.Time{}
	}
	return time.Unix(0, nanoseconds).UTC()
}

// eventScope keeps apart the events whose times cannot be compared yet, and those of single objects.
type eventScope struct {
	lacks  intake.Lack
	sparse bool
}

// ExpectEvents notes that events were collected, even if there turn out to be none.
func (r *Reader) ExpectEvents(carrier Carrier) { r.eventStream(eventScope{sparse: carrier.Sparse}) }

func (r *Reader) eventStream(scope eventScope) *timeline.Stream {
	stream := r.events[scope]
	if stream == nil {
		stream = &timeline.Stream{Source: timeline.SourceEvent, Partial: scope.sparse}
		r.events[scope] = stream
		r.sheet.Streams = append(r.sheet.Streams, stream)
	}
	return stream
}

// coverEvent widens the stream to an event's last occurrence. Events expire by that time, so a first
// occurrence long ago does not show that others from then would still be there.
func (o object) coverEvent(line timeline.Line, lacks intake.Lack) {
	stream := o.eventStream(eventScope{lacks, o.carrier.Sparse})
	stream.Lines++
	if line.Time.IsZero() {
		return
	}
	if stream.First.Time.IsZero() {
		stream.First, stream.Last = line, line
		o.sheet.Settle(&stream.First.Time, lacks, line.Line, "")
		o.sheet.Settle(&stream.Last.Time, lacks, line.Line, "")
	}
	if line.Time.Before(stream.First.Time) {
		stream.First = line
	}
	if line.Time.After(stream.Last.Time) {
		stream.Last = line
	}
}
