package audit

import (
	"strconv"
	"strings"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/objects"
	"github.com/aftwake/aftwake/timeline"
)

// noteState notes what the bodies of a write say about the state of the kinds that the rules follow.
func (a *analysis) noteState(object timeline.Ref) {
	switch {
	case a.isCore("pods"):
		a.notePodWrite(object)
	case a.does("delete"):
	case a.isCore("nodes"):
		a.noteNodeWrite(object)
	case object.Kind == timeline.KindBudget:
		a.noteBudgetWrite(object)
	case strings.HasSuffix(object.Kind, "webhookconfiguration"):
		a.noteBody(object)
	case object.Group == "apps" && string(a.Subresource) == "status":
		// Workloads are written too often to read every body, so they are followed from their first trouble.
		_, followed := a.snapshots[refKey(object)]
		if status := a.request.getLast("status"); followed || status.mentions("ProgressDeadlineExceeded") || status.mentions("ReplicaFailure") {
			a.noteBody(object)
		}
	}
}

func refKey(object timeline.Ref) key {
	return key(0).andText(object.Kind, object.Namespace, object.Name, object.UID)
}

// bodyOf returns the object as the request left it, or else the patch.
func (a *analysis) bodyOf(object timeline.Ref) (value, objects.Carrier) {
	body, carrier := a.body(), a.carrier(object)
	if body == nil && a.does("patch") {
		body, carrier.Patch = a.request, true
	}
	return body, carrier
}

func (a *analysis) carrier(object timeline.Ref) objects.Carrier {
	return objects.Carrier{Line: a.Line, Source: timeline.SourceAudit, Time: a.Received, Object: object, Actor: a.client()}
}

// decode returns what the reader of objects makes of a body. It is valid until the next call.
func (a *analysis) decode(body value, carrier objects.Carrier) *intake.Sheet {
	found := a.found
	found.Entries, found.Snapshots = found.Entries[:0], found.Snapshots[:0]
	if !body.isObject() {
		return found
	}
	if err := a.bodies.Body(body, carrier); err != nil && a.changed(key(0).andText("unreadable body"), "reported") {
		a.sheet.Lose(carrier.Line, "the body of this request, and perhaps of later ones, cannot be read: %v", err)
	}
	return found
}

// noteBody keeps the object's latest state, and the entries that earlier bodies have not given.
func (a *analysis) noteBody(object timeline.Ref) {
	a.catchUp(object)
	body, carrier := a.bodyOf(object)
	a.takeBody(body, carrier, a.Host)
}

func (a *analysis) takeBody(body value, carrier objects.Carrier, host string) {
	object, found := carrier.Object, a.decode(body, carrier)
	if len(found.Snapshots) > 0 {
		a.unread.supersede(refKey(object), carrier.Time)
	}
	a.keepLatest(object, found.Snapshots)
	for _, entry := range found.Entries {
		// A request may have told of the signal already, and more exactly.
		fact := refKey(object).andText(string(entry.Signal))
		if a.told[fact] || !fromStatus(entry) {
			continue
		}
		if fact = fact.andText(entry.Container, entry.ContainerID, entry.Summary); !entry.Time.Equal(carrier.Time) {
			fact = fact.mix(uint64(entry.Time.Unix())) // else it is a state, with no time of its own
		}
		if !a.told[fact] {
			a.told[fact] = true
			a.adopt(entry, host, uint64(fact))
		}
	}
}

func (a *analysis) keepLatest(object timeline.Ref, snapshots []*timeline.Snapshot) {
	for _, snapshot := range snapshots {
		if i, known := a.snapshots[refKey(object)]; !known {
			a.snapshots[refKey(object)] = len(a.sheet.Snapshots)
			a.sheet.Snapshots = append(a.sheet.Snapshots, snapshot)
		} else if !snapshot.Seen.Before(a.sheet.Snapshots[i].Seen) {
			a.sheet.Snapshots[i] = snapshot
		}
	}
}

// fromStatus leaves out what the requests themselves tell better, and a pod's lesser conditions.
func fromStatus(entry *timeline.Entry) bool {
	switch entry.Signal {
	case timeline.ObjectCreated, timeline.ObjectDeleting, timeline.NodeCordoned, timeline.NodeUncordoned,
		timeline.BudgetSpent, timeline.BudgetAvailable:
		return false
	case timeline.ObjectCondition:
		return entry.Object.Kind != timeline.KindPod && entry.Object.Kind != timeline.KindBudget
	}
	return true
}

func (a *analysis) adopt(entry *timeline.Entry, host string, identity uint64) {
	if entry.Host == "" && entry.Source == timeline.SourceAudit {
		entry.Host = host
	}
	entry.Summary = a.internText(entry.Summary)
	a.newNote(entry, identity)
}

func (a *analysis) noteEvent() {
	body := a.body()
	if body == nil || a.does("delete") {
		return
	}
	// These are most events, and each repeats a request that the log holds anyway.
	switch string(body.get("reason").text()) {
	case "Scheduled", "SuccessfulCreate", "SuccessfulDelete", "ScalingReplicaSet":
		return
	}
	// Each write to an event holds the whole count so far, so it replaces the one before.
	event := a.keys.object.andText("event")
	for i, entry := range a.decode(a.bodyOf(a.written())).Entries {
		switch earlier := a.open[event.mix(uint64(i))]; {
		case earlier == nil || len(a.Name) == 0:
			a.adopt(entry, a.Host, a.identity())
			a.open[event.mix(uint64(i))] = a.notes[len(a.notes)-1]
		case entry.Times() >= earlier.Times():
			earlier.Entry, earlier.requests[0] = entry, a.identity()
		}
	}
}

// changed records a state, and reports whether it differs from the one recorded before.
func (a *analysis) changed(what key, state string) bool {
	before := a.states[what]
	a.states[what] = state
	return before != state
}

func (a *analysis) noteBudgetWrite(budget timeline.Ref) {
	a.noteBody(budget)
	status := a.body().get("status")
	if status == nil || string(a.Subresource) != "status" {
		return
	}
	signal, summary := timeline.BudgetAvailable, "allows a disruption"
	if status.get("disruptionsAllowed").number() <= 0 {
		signal, summary = timeline.BudgetSpent, "allows no disruption"
	}
	first := a.states[a.keys.object] == ""
	if a.changed(a.keys.object, string(signal)) {
		healthy, desired := strconv.Itoa(status.get("currentHealthy").number()), strconv.Itoa(status.get("desiredHealthy").number())
		a.add(signal, budget, summary+": "+healthy+" healthy, "+desired+" needed", "healthy", healthy, "desired", desired,
			"already", flag(first)) // the file shows no earlier state, so this one may be older
	}
}

const machineConfig = "machineconfiguration.openshift.io/"

func (a *analysis) noteNodeWrite(node timeline.Ref) {
	a.noteBody(node)
	if cordoned, changed := a.sets("spec", "unschedulable"); changed && cordoned == "true" {
		a.addEffect(timeline.NodeCordoned, node, "cordoned"+a.by(), "agent", a.sender().agent)
	} else if changed {
		a.addEffect(timeline.NodeUncordoned, node, "uncordoned"+a.by(), "agent", a.sender().agent)
	}
	annotation := func(name string) string {
		return a.intern(a.body().get("metadata", "annotations", machineConfig+name).text())
	}
	switch state, changed := a.sets("metadata", "annotations", machineConfig+"state"); {
	case !changed:
	case state == "Working":
		a.addEffect(timeline.NodeUpdateStarted, node, "update started", "from", annotation("currentConfig"), "to", annotation("desiredConfig"))
	case state == "Done":
		a.addEffect(timeline.NodeUpdateFinished, node, "update finished", "to", annotation("currentConfig"))
	case state == "Degraded" || state == "Unreconcilable":
		reason, _ := patched(a.request, "metadata", "annotations", machineConfig+"reason")
		a.addEffect(timeline.ObjectCondition, node, "update is "+strings.ToLower(state),
			"condition", "MachineConfigDegraded", "status", "True", "reason", state, "message", intake.Quote(reason.text()))
	}
	if wish, changed := a.sets("metadata", "annotations", machineConfig+"desiredDrain"); changed && strings.HasPrefix(wish, "drain-") {
		a.addEffect(timeline.DrainRequested, node, "drain requested"+a.by())
	}
}

// sets returns what the request sets a field to, and whether that is a change. An update holds every
// field, so the first one in a file shows no change.
func (a *analysis) sets(path ...string) (to string, changed bool) {
	member, present := patched(a.request, path...)
	if !present && (a.does("patch") || a.request == nil) {
		return "", false
	}
	if to = member.String(); string(member) == "true" {
		to = "true"
	}
	field := a.keys.object.andText(path...)
	_, known := a.states[field]
	changed = a.changed(field, to)
	return to, known && changed || !known && a.does("patch")
}
