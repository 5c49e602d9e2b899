package objects

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

const kindEvent = "event"

// object is one object while it is being noted.
type object struct {
	*Value
	*Reader
	carrier Carrier
	state   *timeline.Snapshot
}

// Note notes an object, an event, or a list of them.
func (r *Reader) Note(value *Value, carrier Carrier) {
	if carrier.Object.Name == "" && value.Get("metadata.name") == "" {
		ofItems := r.carrierOfItems(value, carrier)
		for _, item := range value.Items("items") {
			r.Note(&item, ofItems)
		}
	}
	ref := r.refOf(value, carrier.Object)
	switch {
	case ref.Kind == kindEvent:
		r.event.Object = ref
		object{value, r, carrier, &r.event}.noteEvent()
	case ref.Name == "":
		if carrier.Source == "" && value.At("status.conditions") != nil {
			r.sheet.Lose(value.Line, "the object that starts here has no metadata.name")
		}
	case ref.Kind == "":
		r.sheet.Lose(value.Line, "the object %s does not say its kind, and nor does the file's name", ref.Name)
	default:
		object{value, r, carrier, &timeline.Snapshot{Object: ref}}.noteObject()
	}
}

// NewRef returns the kind and group for an object's apiVersion and kind. Another group's Node or Pod
// keeps the group in its kind, so that it is never taken for one of the cluster's.
func NewRef(apiVersion, kind string) timeline.Ref {
	ref := timeline.Ref{Kind: strings.ToLower(kind)}
	if group, _, found := strings.Cut(apiVersion, "/"); found && group != "core" {
		ref.Group = group
	}
	if (ref.Kind == timeline.KindNode || ref.Kind == timeline.KindPod) && ref.Group != "" {
		ref.Kind += "." + ref.Group
	}
	return ref
}

// kindsByPart names a kind by a part that no other has.
var kindsByPart = [][2]string{
	{"involvedObject", kindEvent}, {"regarding", kindEvent}, {"lastTimestamp", kindEvent},
	{"spec.containers", timeline.KindPod}, {"status.nodeInfo", timeline.KindNode},
	{"status.disruptionsAllowed", timeline.KindBudget},
}

func (r *Reader) refOf(value *Value, known timeline.Ref) timeline.Ref {
	ref := NewRef(value.Get("apiVersion"), value.Get("kind"))
	if ref.Kind == "" {
		ref.Kind, ref.Group = known.Kind, cmp.Or(ref.Group, known.Group)
		for _, sign := range kindsByPart {
			if ref.Kind == "" && value.At(sign[0]) != nil {
				ref.Kind = sign[1]
			}
		}
		ref.Kind = cmp.Or(ref.Kind, r.sheet.Origin.Kind)
	}
	ref.Name = cmp.Or(value.Get("metadata.name"), known.Name)
	ref.UID = cmp.Or(value.Get("metadata.uid"), known.UID)
	if !timeline.ClusterScoped(ref.Kind) || value.Get("metadata.namespace") != "" {
		ref.Namespace = cmp.Or(value.Get("metadata.namespace", "namespace"), known.Namespace)
	}
	return ref
}

// reference reads a reference to another object, which shares this one's namespace unless it says otherwise.
func (o object) reference(value *Value, defaultKind string) timeline.Ref {
	ref := NewRef(value.Get("apiVersion"), cmp.Or(value.Get("kind"), defaultKind))
	ref.Name, ref.UID = value.Get("name"), value.Get("uid")
	if !timeline.ClusterScoped(ref.Kind) {
		ref.Namespace = cmp.Or(value.Get("namespace"), o.state.Object.Namespace)
	}
	return ref
}

func (o object) noteObject() {
	state := o.state
	state.Place = timeline.Place{File: o.sheet.File, Line: o.Value.Line}
	state.Source, state.Seen = cmp.Or(o.carrier.Source, timeline.SourceObject), o.carrier.Time
	state.Sparse, state.Form, state.Shown = o.carrier.Sparse, o.carrier.Form, o.carrier.Shown
	state.Phase, state.Cells = o.Get("status.phase"), o.carrier.Cells
	o.readMetadata()
	o.readDetails()
	o.readConditions()
	switch state.Object.Kind {
	case timeline.KindPod:
		o.readPod()
	case timeline.KindNode:
		o.readNode()
	}
	if o.carrier.Patch {
		return
	}
	o.readReferences()
	if o.carrier.text != nil {
		state.SetBody(&keptBody{o.carrier.text, state.Place, timeline.KeyOf(state.Object)})
	} else if state.Form != timeline.FormWhole {
		state.SetBody(&rebuiltBody{o.Value, state})
	}
	if o.isManifest() {
		o.sheet.Manifests = append(o.sheet.Manifests, state)
		return
	}
	o.sheet.Snapshots = append(o.sheet.Snapshots, state)
	if o.dump == nil && state.Source == timeline.SourceObject {
		o.dump = &timeline.Stream{Source: timeline.SourceObject}
		o.dump.First.Place = state.Place
		o.sheet.Streams = append(o.sheet.Streams, o.dump)
	}
	if o.dump != nil {
		o.dump.Last.Place = state.Place
		o.dump.Lines++
	}
}

func (o object) readMetadata() {
	state, metadata := o.state, o.At("metadata")
	state.Labels = o.sharedLabels(metadata.At("labels"))
	state.Annotations = readAnnotationsOf(metadata)
	state.Finalizers = append(metadata.Texts("finalizers"), o.Texts("spec.finalizers")...)
	for i, owner := range metadata.Items("ownerReferences") {
		if i == 0 || owner.Bool("controller") {
			state.Owner = o.reference(&owner, "")
		}
	}
	if created := momentAt(metadata, "creationTimestamp"); !created.IsZero() {
		o.setTime(&state.Created, created)
		entry := &timeline.Entry{Signal: timeline.ObjectCreated, Summary: "created"}
		if state.Owner.Name != "" {
			entry.Fields = entry.Fields.With("owner", state.Owner.String())
			entry.Summary += " for " + state.Owner.Kind + "/" + state.Owner.Name
		}
		o.tellOf(entry, created, metadata.At("creationTimestamp"))
	}
	if deadline := metadata.At("deletionTimestamp"); deadline != nil {
		o.readDeletion(deadline)
	}
}

// readDeletion works back from deletionTimestamp, which is the end of the grace period.
func (o object) readDeletion(deadline *Value) {
	asked := parseMoment(deadline.Text)
	entry := &timeline.Entry{Signal: timeline.ObjectDeleting, Summary: "deletion asked for"}
	if o.state.Grace = secondsAt(o.Value, "metadata.deletionGracePeriodSeconds"); o.state.Grace > 0 {
		grace := o.Get("metadata.deletionGracePeriodSeconds") + "s"
		entry.Fields = entry.Fields.With("grace", grace)
		entry.Summary += ", with " + grace + " of grace"
	}
	if !asked.IsZero() {
		asked.Time = asked.Add(-o.state.Grace)
		o.setTime(&o.state.Deleting, asked)
	}
	entry.Text = "deletionTimestamp: " + deadline.Text
	if len(o.state.Finalizers) > 0 {
		entry.Text += ", finalizers: " + strings.Join(o.state.Finalizers, ", ")
	}
	o.tell(entry, asked, deadline.Line)
}

func (o object) setTime(target *time.Time, at moment) {
	*target = at.Time
	o.sheet.Settle(target, at.lacks, o.Value.Line, "")
}

// tellOf notes an entry that one scalar bears out.
func (o object) tellOf(entry *timeline.Entry, at moment, proof *Value) {
	entry.Text = proof.Name + ": " + proof.Text
	if at.lacks != 0 {
		entry.Text = "age: " + proof.Text
	}
	o.tell(entry, at, proof.Line)
}

// tell notes an entry about the object.
func (o object) tell(entry *timeline.Entry, at moment, line int) {
	if at.IsZero() {
		at.Time = o.carrier.Time
	}
	entry.Object, entry.Source = o.state.Object, o.state.Source
	entry.Line, entry.Text = line, oneLine(entry.Text)
	if at.Sub(o.carrier.Time).Abs() < 2*time.Second {
		entry.Actor = o.carrier.Actor // a body also repeats what others did earlier
	}
	o.add(entry, at)
	for _, told := range o.messages.Dumped(entry) {
		o.add(told, at)
	}
}

func (r *Reader) add(entry *timeline.Entry, at moment) {
	entry.Time, entry.Precision, entry.Approximate = at.Time, at.precision, at.lacks != 0
	r.sheet.Add(entry, at.lacks)
	r.sawDate(at)
}

func (r *Reader) sawDate(at moment) {
	if at.exact().After(r.sheet.Dated) {
		r.sheet.Dated = at.Time
	}
}

func oneLine(text string) string {
	text = intake.Shorten(text)
	if strings.Contains(text, "\n") {
		return strings.Join(strings.Fields(text), " ")
	}
	return text
}

// joined joins the parts that are not empty.
func joined(separator string, parts ...string) string {
	kept := parts[:0]
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

// fieldsOf takes keys and values in turn, and leaves out the empty values.
func fieldsOf(pairs ...string) timeline.Fields {
	fields := make(timeline.Fields, 0, 8)
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			fields = append(fields, timeline.Field{Key: pairs[i], Value: pairs[i+1]})
		}
	}
	return slices.Clone(fields) // with no room to spare, as there are millions
}
