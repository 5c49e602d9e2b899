package audit

import (
	"bytes"
	"net/http"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

// deletion is what an object's body says about its end.
type deletion struct {
	due        time.Time // its deletionTimestamp
	grace      value
	finalizers string
}

func (a *analysis) deletionOf(body value) (d deletion) {
	var finalizers []string
	for name, member := range body.from("metadata").members() {
		switch string(name) {
		case "deletionTimestamp":
			d.due = member.time()
		case "deletionGracePeriodSeconds":
			d.grace = member
		case "finalizers":
			finalizers = member.strings()
		}
	}
	if a.isCore("namespaces") {
		finalizers = append(finalizers, body.get("spec", "finalizers").strings()...)
	}
	d.finalizers = a.internText(strings.Join(finalizers, ","))
	return d
}

func (d deletion) stays() bool { return d.finalizers != "" || d.grace.number() > 0 }

func (a *analysis) noteDelete(object timeline.Ref) {
	body := a.object()
	state := a.deletionOf(body)
	node := ""
	if a.isCore("pods") {
		node = a.intern(a.kubelet())
	}
	if node != "" && !state.stays() {
		a.addRemoved(object, a.summary(), "node", node)
		return
	}
	// Without a body, a reply that is no Status is all that shows a finalizer.
	mayStay := body == nil && !a.outcome.is("Success") && !bytes.HasSuffix(a.Resource, []byte("tokens"))
	if !a.notable() && !state.stays() && !mayStay {
		return
	}
	grace := state.grace
	if grace == nil {
		grace = a.request.get("gracePeriodSeconds")
	}
	owner := a.owner(body, object)
	if kind, _, _ := strings.Cut(owner, "/"); !a.byController(kind) {
		owner = ""
	}
	a.deleting[a.keys.object] = struct{}{}
	// Controllers ask again and again for the deletion of an object that stays.
	burst := a.burst(timeline.ObjectDeleting).andText(object.UID)
	if !state.stays() {
		delete(a.open, burst)
	}
	a.fold(burst, longPause, func() *note {
		return a.addEffect(timeline.ObjectDeleting, object, a.summary(), "grace", a.intern(grace), "agent", a.sender().agent,
			"owner", owner, "finalizers", state.finalizers, "node", node)
	})
	// The reply is a Status only when the object went at once.
	if !state.stays() && (body != nil || a.outcome.is("Success")) {
		a.addRemoved(object, "removed at once")
	}
}

// byController reports whether the built-in controller of a kind made the request. Where all of them
// share one user, the agent names it.
func (r *Record) byController(kind string) bool {
	named := func(text []byte) bool {
		return strings.HasSuffix(strings.ReplaceAll(string(text), "-", ""), kind+"controller")
	}
	return named(r.actor()) || string(r.actor()) == "system:kube-controller-manager" && named(r.Agent)
}

func (a *analysis) addRemoved(object timeline.Ref, summary string, fields ...string) {
	delete(a.deleting, a.keys.object)
	delete(a.writers, a.keys.object)
	a.addEffect(timeline.ObjectRemoved, object, summary, fields...)
}

// missesDeleted reports whether the request found an object gone whose removal the log has not shown.
func (a *analysis) missesDeleted() bool {
	if a.Code != http.StatusNotFound || len(a.Subresource) > 0 || a.isCore("pods") {
		return false
	}
	_, deleting := a.deleting[a.keys.object]
	return deleting
}

// noteFinalizers follows the writes to an object that is being deleted. The one that takes its last
// finalizer away removes it.
func (a *analysis) noteFinalizers(object timeline.Ref) {
	_, deleting := a.deleting[a.keys.object]
	body := a.body()
	if body == nil {
		switch {
		case string(a.Subresource) == "finalize":
			a.noteFinalized(object)
		case !deleting || a.isCore("pods"):
		case !a.isCore("namespaces") && clearsFinalizers(a.request):
			a.addRemoved(object, "finalized"+a.by(), "agent", a.sender().agent)
		default:
			a.noteLingering(object)
		}
		return
	}
	if !body.mentionsJoined("deletion", "Timestamp") {
		return
	}
	state := a.deletionOf(body)
	switch {
	case state.due.IsZero():
	case !state.stays():
		if string(a.Subresource) != "status" {
			a.addRemoved(object, "last finalizer removed"+a.by(), "agent", a.sender().agent)
		}
	case !deleting && state.finalizers != "":
		a.deleting[a.keys.object] = struct{}{}
		n := a.add(timeline.ObjectDeleting, object, "marked for deletion, and held by "+state.finalizers,
			"grace", a.intern(state.grace), "finalizers", state.finalizers)
		// This write only shows the deletion: someone else asked for it, earlier.
		n.Time, n.Precision, n.Actor = state.due.Add(-time.Duration(state.grace.number())*time.Second), time.Second, ""
	}
}

// noteFinalized notes a call to /finalize that has no body. It clears spec.finalizers alone, and those in
// the metadata may still hold the namespace, so later requests are watched for it.
func (a *analysis) noteFinalized(namespace timeline.Ref) {
	a.addRemoved(namespace, "finalized"+a.by(), "agent", a.sender().agent, "presumed", "true")
	a.deleting[a.keys.object] = struct{}{}
	a.told[a.finalizedKey()] = true
}

func (a *analysis) finalizedKey() key { return a.keys.object.andText("finalized") }

// findsFinalized reports whether the request found a namespace that /finalize seemed to have removed.
func (a *analysis) findsFinalized() bool {
	if !a.isCore("namespaces") || a.Code != http.StatusOK {
		return false
	}
	_, deleting := a.deleting[a.keys.object]
	return deleting && a.told[a.finalizedKey()]
}

func (a *analysis) noteLingering(object timeline.Ref) {
	a.fold(a.burst(timeline.ObjectLingers), longPause, func() *note {
		return a.add(timeline.ObjectLingers, object, "still there: "+a.summary())
	})
}

func clearsFinalizers(patch value) bool {
	finalizers, present := patched(patch, "metadata", "finalizers")
	return present && len(finalizers.strings()) == 0
}

// patched returns what a merge patch, a JSON Patch or a whole object sets a field to.
func patched(patch value, path ...string) (to value, present bool) {
	if patch.isObject() {
		last := len(path) - 1
		for name, member := range patch.from(path[:last]...).members() {
			if string(name) == path[last] {
				return member, true
			}
		}
		return nil, false
	}
	var pointer strings.Builder
	for _, step := range path {
		pointer.WriteString("/" + strings.ReplaceAll(step, "/", "~1"))
	}
	for operation := range patch.elements() {
		if operation.get("path").is(pointer.String()) && !operation.get("op").is("test") {
			to, present = operation.get("value"), true
		}
	}
	return to, present
}

func (a *analysis) noteCollection() {
	if a.kubelet() != nil { // it clears its own resource slices at every start
		return
	}
	holder := a.target()
	if holder.Namespace != "" {
		holder = timeline.Ref{Kind: timeline.KindNamespace, Name: holder.Namespace}
	}
	// The namespace controller goes through every kind, and does so again until all is gone.
	burst, what := keyOf(a.Namespace, a.actor()).andText(string(timeline.CollectionDeleted)), "its content"
	if !a.byController(timeline.KindNamespace) {
		burst, what = burst.and(a.Resource), string(a.Resource)
	}
	a.fold(burst, longPause, func() *note {
		return a.add(timeline.CollectionDeleted, holder, "bulk deletion of "+what+a.by(),
			"resource", a.intern(a.Resource), "agent", a.sender().agent)
	})
	// The items are listed as they were before the request.
	for item := range a.response.get("items").elements() {
		state, object := a.deletionOf(item), a.target()
		if !state.due.IsZero() || !a.notable() && state.finalizers == "" {
			continue
		}
		object.Name, object.UID = a.intern(item.get("metadata", "name").text()), a.intern(item.get("metadata", "uid").text())
		a.deleting[a.keys.collection.andText(object.Name)] = struct{}{}
		a.addEffect(timeline.ObjectDeleting, object, a.summary(),
			"collection", "true", "finalizers", state.finalizers, "agent", a.sender().agent)
		if state.finalizers == "" && !a.isCore("pods") {
			a.addEffect(timeline.ObjectRemoved, object, "removed at once")
		}
	}
}
