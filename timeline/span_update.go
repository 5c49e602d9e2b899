package timeline

import (
	"slices"
	"time"
)

// Kinds of OpenShift's updaters.
const (
	KindClusterVersion  = "clusterversion"
	KindClusterOperator = "clusteroperator"
	KindPool            = "machineconfigpool"
)

// Updating reports whether an OpenShift install or upgrade was running at that time.
func (t *Timeline) Updating(at time.Time) bool {
	for _, version := range t.OfKind(KindClusterVersion) {
		for _, span := range version.Spans {
			if span.Phase == PhaseUpdate && span.Overlaps(at, at) {
				return true
			}
		}
	}
	return false
}

func (t *Timeline) deriveUpdates() {
	t.linkPools()
	for _, node := range t.OfKind(KindNode) {
		t.deriveNodeUpdates(node)
	}
	for _, version := range t.OfKind(KindClusterVersion) {
		if version.State == nil {
			continue
		}
		from := ""
		for _, release := range slices.Backward(version.State.Releases) {
			if !release.Started.IsZero() {
				t.deriveRelease(version, release, from)
			}
			from = release.Version
		}
		slices.SortStableFunc(version.Entries, CompareEntries)
	}
	for _, pool := range t.OfKind(KindPool) {
		// A change of configuration updates a pool outside any release.
		if span := t.runningPoolUpdate(pool); span != nil && !slices.ContainsFunc(pool.Spans, func(s *Span) bool { return s.Open }) {
			pool.addSpan(span)
		}
	}
}

func (t *Timeline) deriveRelease(version *Object, release Release, from string) {
	what := "upgrade to " + release.Version
	if from == "" {
		what = "install of " + release.Version
	}
	edge := func(signal Signal, at time.Time, says string) Edge {
		entry := stateEntry(version, release.Line, signal, at, what+says)
		entry.Fields = Fields{}.With("from", from).With("to", release.Version).With("state", release.State)
		version.Entries = append(version.Entries, entry)
		return edgeAt(entry)
	}
	update := version.addSpan(&Span{Phase: PhaseUpdate, Start: edge(UpdateStarted, release.Started, " starts")})
	switch {
	case release.Completed.IsZero():
		t.leaveOpen(update, version)
	case release.State == "Partial":
		update.End = edge(UpdateFinished, release.Completed, " is given up for another")
	default:
		update.End = edge(UpdateFinished, release.Completed, " is complete")
	}
	for _, operator := range t.OfKind(KindClusterOperator) {
		if part := t.operatorPart(operator, update); part != nil {
			update.Parts = append(update.Parts, operator.addSpan(part))
		}
	}
	for _, pool := range t.OfKind(KindPool) {
		if part := t.poolPart(pool, update); part != nil {
			update.Parts = append(update.Parts, pool.addSpan(part))
		}
	}
	slices.SortStableFunc(update.Parts, func(a, b *Span) int { return compareTimes(a.End.Time, b.End.Time) })
}

// operatorPart returns an operator's share of the update, or nil if nothing shows it. The cluster version
// operator waits until an operator reports the new version and is available.
func (t *Timeline) operatorPart(operator *Object, update *Span) *Span {
	to, installing := update.Start.Witness.Field("to"), update.Start.Witness.Field("from") == ""
	part := &Span{Phase: PhaseUpdate, Start: Edge{Time: update.Start.Time}}
	if started := turned(operator, update, "Progressing", "True"); !installing && len(started) > 0 {
		part.Start = edgeAt(started[0])
	} else if !installing {
		part.Bound = AtMost // an upgrade takes the operators in turn
	}
	if state := operator.State; update.Open && state != nil {
		version, available := state.Fields.Get("version"), state.Condition("Available")
		if version != to && (version != "" || installing) || available != nil && available.Status != "True" {
			if part.Bound == AtMost && (available == nil || available.Status == "True") {
				return nil // its turn has not come
			}
			t.leaveOpen(part, operator)
			return part
		}
	}
	done := slices.DeleteFunc(operator.Between(update.Start.Time, update.End.Time, OperatorVersion), func(entry *Entry) bool {
		return entry.Field("to") != to
	})
	done = done[:min(len(done), 1)]
	if installing {
		done = append(done, turned(operator, update, "Available", "True")...)
	} else if len(done) == 0 {
		// Operators progress again as nodes reboot, and a dump keeps only the last time.
		done, part.Bound = turned(operator, update, "Progressing", "False"), AtMost
		done = done[:min(len(done), 1)]
	}
	if len(done) == 0 {
		return nil
	}
	if part.End = edgeAt(slices.MaxFunc(done, CompareEntries)); part.Start.Time.After(part.End.Time) {
		part.Start, part.Bound = Edge{Time: update.Start.Time}, AtMost
	}
	return part
}

// turned returns the times, oldest first, at which the object's condition took that status during the span.
func turned(object *Object, during *Span, conditionType, status string) []*Entry {
	found := slices.DeleteFunc(object.With(OperatorCondition), func(entry *Entry) bool {
		return entry.Field("condition") != conditionType || entry.Field("status") != status
	})
	if condition := object.State.Condition(conditionType); condition != nil && condition.Status == status {
		found = append(found, conditionEntry(object, condition))
	}
	slices.SortStableFunc(found, CompareEntries)
	return slices.DeleteFunc(found, func(entry *Entry) bool { return !during.Overlaps(entry.Time, entry.Time) })
}

func (t *Timeline) leaveOpen(span *Span, object *Object) {
	span.End, span.Open = Edge{Time: t.SeenAt(object.State)}, true
	if span.Bound == Exact {
		span.Bound = AtLeast
	}
}

func conditionEntry(object *Object, condition *Condition) *Entry {
	return stateEntry(object, condition.Line, ObjectCondition, condition.Since, condition.Type+"="+condition.Status)
}

// stateEntry makes an entry of a line in the object's dump.
func stateEntry(object *Object, line int, signal Signal, at time.Time, summary string) *Entry {
	return &Entry{
		Place: Place{object.State.File, line}, Time: at, Precision: time.Second, Object: object.Ref, Signal: signal,
		Source: object.State.Source, Summary: summary, Text: object.Ref.String() + ": " + summary,
	}
}

// updateMilestones tells when each part of the object's updates ended.
func (o *Object) updateMilestones() []*Entry {
	var entries []*Entry
	for _, update := range o.In(PhaseUpdate) {
		for _, part := range update.Parts {
			entries = append(entries, part.End.Witness)
		}
	}
	return entries
}
