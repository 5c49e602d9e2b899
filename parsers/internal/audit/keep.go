package audit

import (
	"bytes"
	"strconv"

	"github.com/aftwake/aftwake/parsers/internal/store"
	"github.com/aftwake/aftwake/timeline"
)

// keep notes the object that the request at hand names, and puts the request into the store unless it is routine.
// Of the routine ones it keeps the first that shows an object, for a later write to be compared with.
func (a *analysis) keep() {
	var mention *store.Mention
	if len(a.Name) > 0 {
		mention = a.mention(a.keys.object, a.Name)
	}
	isWrite, readsBody := a.writes(), mention != nil && a.response != nil && a.does("get")
	if !isWrite && !readsBody || !a.tookEffect() || !a.concernsObject() {
		return
	}
	switch {
	case a.collector.FocusOnly:
		if isWrite || a.readsNews() {
			a.store(mention, a.Verb, a.request, a.response)
		}
	case isWrite && !a.isRoutineWrite():
		answer := a.response
		if mention != nil && mention.IsShown() && a.does("delete") && a.isCore("pods") {
			answer = nil // it differs from the last body only in status, and pods go often
		}
		a.store(mention, a.Verb, a.sentInBrief(), answer)
	case mention != nil && a.isKeptKind():
		mention.LacksRoutine = mention.LacksRoutine || isWrite
		if !mention.IsShown() && !a.isLease() && a.showsObject() {
			a.store(mention, []byte("get"), nil, a.response)
		}
	}
}

func (a *analysis) mention(key key, name []byte) *store.Mention {
	mention, isNew := a.mentions.put(key)
	if isNew {
		object := a.target()
		object.Name = a.intern(name)
		*mention = a.kept.Mention(InScope(object))
	}
	return *mention
}

// InScope takes an object out of the namespace in which audit logs place some that have none.
func InScope(object timeline.Ref) timeline.Ref {
	if timeline.ClusterScoped(object.Kind) && object.Kind != timeline.KindNode {
		object.Namespace = ""
	}
	return object
}

func (a *analysis) store(mention *store.Mention, verb, sent, answer []byte) {
	sender := a.sender()
	request := timeline.Request{
		Place: timeline.Place{Line: a.Line}, Time: a.Received, Ended: a.Received.Add(a.Took()), Object: InScope(a.written()),
		ID: string(a.ID), Verb: a.intern(verb), Subresource: a.intern(a.Subresource),
		Actor: sender.actor, Client: sender.name, Agent: sender.agent, Author: sender.author,
	}
	if mention == nil && request.Object.Name != "" {
		mention = a.mention(a.keys.collection.andText(request.Object.Name), []byte(request.Object.Name))
	}
	if mention == nil {
		answer = nil // no history will ask for it
	}
	a.kept.Add(mention, &request, sent, answer)
}

// tookEffect reports whether the request has read or written what it asked for.
func (r *Record) tookEffect() bool {
	return r.succeeded() && !r.Unfinished() && !r.LongRunning() && !r.DryRun()
}

// concernsObject leaves out the subresources that neither show nor change their object, such as a token.
func (r *Record) concernsObject() bool {
	switch string(r.Subresource) {
	case "", "status", "scale", "finalize", "approval", "resize", "ephemeralcontainers", "binding", "eviction":
		return len(r.Resource) > 0
	}
	return false
}

// isKeptKind leaves out events, tokens, whose names are secret, and reviews, which are questions.
func (r *Record) isKeptKind() bool {
	return string(r.Resource) != "events" && !bytes.HasSuffix(r.Resource, []byte("tokens")) &&
		!bytes.HasSuffix(r.Resource, []byte("reviews"))
}

// isRoutineWrite reports whether the write only tells how things stand, or that its client is alive.
func (a *analysis) isRoutineWrite() bool {
	switch {
	case !a.isKeptKind():
		return true
	case a.isLease():
		return !a.does("delete") && !a.does("deletecollection")
	case string(a.Subresource) == "status":
		return a.sender().author != timeline.ByPerson
	case a.does("update") && (a.isCore("configmaps") || a.isCore("endpoints")):
		return a.request.mentions("control-plane.alpha.kubernetes.io/leader") && a.sender().author != timeline.ByPerson
	}
	return false
}

// showsObject reports whether the answer is the whole object.
func (r *Record) showsObject() bool {
	if r.object() == nil || len(r.Subresource) > 0 && string(r.Subresource) != "status" {
		return false
	}
	kind := r.response.get("kind")
	return !kind.is("Table") && !kind.is("PartialObjectMetadata")
}

// sentInBrief cuts an object that the answer repeats down to the version that it replaces.
func (r *Record) sentInBrief() []byte {
	if !r.does("create") && !r.does("update") || !r.showsObject() {
		return r.request
	}
	if r.does("create") {
		return nil
	}
	return []byte(`{"metadata":{"resourceVersion":` + strconv.Quote(versionOf(r.request)) + `}}`)
}

func versionOf(body value) string {
	for name, member := range body.from("metadata").members() {
		if string(name) == "resourceVersion" {
			return member.String()
		}
	}
	return ""
}

// readsNews reports whether a read shows more than the one before it. A client that polls gets the same
// answer again and again.
func (a *analysis) readsNews() bool {
	version := versionOf(a.response)
	return version == "" || !a.showsObject() || a.changed(a.keys.object.andText("version read"), version)
}
