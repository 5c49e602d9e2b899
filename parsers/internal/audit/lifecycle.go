package audit

import (
	"bytes"
	"cmp"
	"net/http"
	"strings"

	"github.com/aftwake/aftwake/timeline"
)

// noteWrite notes what a successful write did.
func (a *analysis) noteWrite() {
	switch {
	case a.does("deletecollection"):
		a.noteCollection()
		return
	case string(a.Resource) == "events" && (len(a.Group) == 0 || string(a.Group) == "events.k8s.io"):
		a.noteEvent()
		return
	}
	object := a.written()
	if object.Name == "" {
		return
	}
	whole := len(a.Subresource) == 0
	switch {
	case a.does("delete") && whole:
		a.noteDelete(object)
	case whole && (a.does("create") || a.Code == http.StatusCreated):
		delete(a.deleting, a.keys.object)
		if a.notable() {
			a.addEffect(timeline.ObjectCreated, object, "created"+a.by(),
				"owner", a.owner(a.body(), object), "agent", a.sender().agent)
		}
	case a.does("update") || a.does("patch"):
		a.noteFinalizers(object)
		a.noteWriter(object)
	}
	a.noteState(object)
}

// body returns the whole object as the request left it, or as it sent it.
func (r *Record) body() value {
	if object := r.object(); object != nil || !r.does("create") && !r.does("update") {
		return object
	}
	return r.request
}

// written is target, with the name and UID that only a body may hold.
func (a *analysis) written() timeline.Ref {
	if a.subject.Kind == "" {
		a.subject = a.findWritten()
	}
	return a.subject
}

func (a *analysis) findWritten() timeline.Ref {
	object := a.target()
	if object.Name != "" && object.UID != "" {
		return object
	}
	if len(a.Subresource) == 0 || string(a.Subresource) == "status" {
		hasUID := false
		for name, member := range a.body().from("metadata").members() {
			if string(name) == "name" && object.Name == "" {
				object.Name = a.intern(member.text())
			} else if string(name) == "uid" {
				object.UID, hasUID = a.intern(member.text()), true
			}
			if hasUID && object.Name != "" {
				break
			}
		}
	}
	if object.UID == "" && a.does("delete") {
		object.UID = cmp.Or(a.intern(a.details.get("uid").text()), a.intern(a.request.get("preconditions", "uid").text()))
	}
	return object
}

// notable reports whether creating or deleting an object of this kind is worth an entry.
func (r *Record) notable() bool {
	switch string(r.Resource) {
	case "pods", "nodes", "namespaces", "deployments", "replicasets", "statefulsets", "daemonsets", "jobs", "cronjobs",
		"replicationcontrollers", "customresourcedefinitions", "persistentvolumes", "persistentvolumeclaims", "services",
		"poddisruptionbudgets", "mutatingwebhookconfigurations", "validatingwebhookconfigurations":
		return true
	}
	// The names of tokens are secret, and a review is a question rather than an object.
	if bytes.HasSuffix(r.Resource, []byte("tokens")) || bytes.HasSuffix(r.Resource, []byte("reviews")) {
		return false
	}
	builtIn := bytes.HasSuffix(r.Group, []byte(".k8s.io")) && !bytes.HasPrefix(r.Group, []byte("gateway.")) &&
		!bytes.HasPrefix(r.Group, []byte("snapshot."))
	return bytes.ContainsRune(r.Group, '.') && !builtIn
}

func (a *analysis) owner(body value, object timeline.Ref) string {
	var owner timeline.Ref
	for reference := range body.get("metadata", "ownerReferences").elements() {
		if owner.Name == "" || string(reference.get("controller")) == "true" {
			owner = timeline.Ref{Kind: strings.ToLower(reference.get("kind").String()), Name: reference.get("name").String()}
		}
	}
	if !timeline.ClusterScoped(owner.Kind) {
		owner.Namespace = object.Namespace
	}
	return a.internText(owner.String())
}
