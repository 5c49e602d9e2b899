package kit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

// Absent is an object, or one key of it, that a pod's spec names and that is not there.
type Absent struct {
	Ref  timeline.Ref
	Key  string
	Said *timeline.Entry // a component's word for it; nil where it is worked out from dumps
}

// FindAbsent returns the first thing that the object cannot do without and that the dumps show not to be there.
func FindAbsent(t *timeline.Timeline, object *timeline.Object, counts func(*timeline.Dependency) bool) (Absent, bool) {
	for _, need := range object.Dependencies(timeline.Uses, timeline.RunsAs) {
		switch {
		case need.Optional || !counts(need):
		case t.Missing(need.ToRef()) != nil:
			return Absent{Ref: need.ToRef()}, true
		case need.Key != "" && lacksKey(need.To, need.Key):
			return Absent{Ref: need.ToRef(), Key: need.Key}, true
		}
	}
	return Absent{}, false
}

func keysOf(object *timeline.Object) []string {
	body := object.Body()
	return slices.Concat(slices.Sorted(maps.Keys(body.Map("data"))), slices.Sorted(maps.Keys(body.Map("binaryData"))))
}

// lacksKey takes an object with no keys at all for one whose data a collector took out.
func lacksKey(object *timeline.Object, key string) bool {
	if object == nil || !IsCollected(object) || !object.State.Shows("data") {
		return false
	}
	keys := keysOf(object)
	return len(keys) > 0 && !slices.Contains(keys, key)
}

// Collected returns the object that bore the name when the dumps were taken, or nil.
func Collected(t *timeline.Timeline, ref timeline.Ref) *timeline.Object {
	for _, object := range slices.Backward(t.Named(ref)) {
		if IsCollected(object) {
			return object
		}
	}
	return nil
}

// Flaw blames the reference for a finding about a pod or a workload. What failed follows "cannot": "create pods".
func (a Absent) Flaw(t *timeline.Timeline, f *analyzer.Finding, failed string) *analyzer.Flaw {
	flaw := &analyzer.Flaw{
		Object: a.Ref, Kind: "absent", Basis: analyzer.Misfit, Fields: []analyzer.FlawedField{{Object: a.Ref}},
		Evidence: Cited(a.Said),
	}
	if a.Said != nil {
		flaw.Certainty = analyzer.Proven
	}
	holder := Collected(t, a.Ref)
	cameLater := holder != nil && (a.Key == "" || slices.Contains(keysOf(holder), a.Key))
	flaw.Lasting = f.Ongoing && !cameLater
	does := "does"
	if !flaw.Lasting {
		does = "did"
	}
	user := "it needs"
	if need := a.reference(f.Object); need != nil {
		user = describeUse(need)
		flaw.Evidence = append(flaw.Evidence, Cited(need.Cite())...)
		flaw.Fields = append(flaw.Fields, TemplateFields(f.Object, withinSpec(need.Field))...)
	}
	lack := fmt.Sprintf("%s, which %s not exist", a.Ref, does)
	flaw.Advice = fmt.Sprintf("Create %s, or correct the name.%s", a.Ref, namesakes(t, a.Ref))
	if a.Key != "" {
		flaw.Kind = "key " + a.Key
		flaw.Fields = append(flaw.Fields, analyzer.FlawedField{Object: a.Ref, Path: "data." + a.Key})
		lack = fmt.Sprintf("the key %s of %s, which %s not have that key", a.Key, a.Ref, does)
		flaw.Advice = fmt.Sprintf("Add the key %s, or name one that is there.", a.Key)
		if keys := keysOf(holder); len(keys) > 0 {
			flaw.Advice += fmt.Sprintf(" It has %s.", wording.ShortList(keys))
			flaw.Evidence = append(flaw.Evidence, analyzer.CiteState(holder, "has the keys "+wording.ShortList(keys)))
		}
	}
	if cameLater {
		flaw.Advice = "It is there now. Create it before the workload that needs it."
	}
	flaw.Summary = fmt.Sprintf("%s %s %s: %s %s.", f.Object.Workload().Ref, Could(f), failed, user, lack)
	return flaw
}

func (a Absent) reference(object *timeline.Object) *timeline.Dependency {
	for _, need := range object.Dependencies(timeline.Uses, timeline.RunsAs) {
		if timeline.KeyOf(need.ToRef()) == timeline.KeyOf(a.Ref) && (a.Key == "" || need.Key == a.Key) {
			return need
		}
	}
	return nil
}

// withinSpec cuts a reference's field down to its path in a pod's spec, without the name's own key.
func withinSpec(field string) string {
	for _, kind := range []string{"cronjob", "deployment", timeline.KindPod} {
		if rest, found := strings.CutPrefix(field, templatePath(kind)+"."); found {
			return strings.TrimSuffix(rest, ".name")
		}
	}
	return field
}

func describeUse(need *timeline.Dependency) string {
	switch {
	case need.Container != "" && need.Item != "":
		return fmt.Sprintf("the variable %s comes from", need.Item)
	case need.Container != "":
		return "its environment comes from"
	case need.Item != "":
		return fmt.Sprintf("its volume %s comes from", need.Item)
	}
	return fmt.Sprintf("its %s names", withinSpec(need.Field))
}

// namesakes points to an object that was put into the wrong namespace.
func namesakes(t *timeline.Timeline, ref timeline.Ref) string {
	var elsewhere []string
	for _, other := range t.Namesakes(ref.Kind, ref.Name) {
		if other.Ref.Namespace != ref.Namespace && IsCollected(other) {
			elsewhere = append(elsewhere, cmp.Or(other.Ref.Namespace, "another namespace"))
		}
	}
	if len(elsewhere) == 0 {
		return ""
	}
	return fmt.Sprintf(" There is one of that name in %s, but a pod can use only those of its own namespace.",
		wording.ShortList(elsewhere))
}

const (
	absentObject timeline.ClassID = "detail.absent-object"
	absentKey    timeline.ClassID = "detail.absent-key"
)

// AbsentIn returns what an error about a pod or a workload says is not there.
func AbsentIn(t *timeline.Timeline, object *timeline.Object, said *timeline.Entry) (Absent, bool) {
	named := t.Match(absentKey, ErrorOf(said))
	if !named.Known() {
		named = t.Match(absentObject, ErrorOf(said))
	}
	if !named.Known() {
		return Absent{}, false
	}
	ref := timeline.Ref{Kind: timeline.KindOf(named.Captures.Get("kind")), Name: named.Captures.Get("name")}
	if !timeline.ClusterScoped(ref.Kind) {
		ref.Namespace = cmp.Or(object.Ref.Namespace, named.Captures.Get("namespace"))
	}
	absent := Absent{Ref: ref, Key: named.Captures.Get("key"), Said: said}
	if ref.Name != "" {
		return absent, true
	}
	// Of a volume's key, the kubelet does not say whose it is.
	for _, need := range object.Dependencies(timeline.Uses) {
		if need.Key == absent.Key && need.Container == "" && (need.Item == said.Field("volume") || said.Field("volume") == "") {
			absent.Ref = need.ToRef()
			return absent, true
		}
	}
	return Absent{}, false
}
