package timeline

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
)

// InPool links a node to its machine config pool.
const InPool Relation = "in pool"

const (
	currentConfig = "machineconfiguration.openshift.io/currentConfig"
	desiredConfig = "machineconfiguration.openshift.io/desiredConfig"
)

func (t *Timeline) linkPools() {
	pools := t.OfKind(KindPool)
	if len(pools) == 0 {
		return
	}
	for _, node := range t.OfKind(KindNode) {
		if named := t.Named(Ref{Kind: KindPool, Name: poolOfConfig(node)}); len(named) > 0 {
			link(node, InPool, named[len(named)-1], false)
		} else if pool := selectingPool(node, pools); pool != nil {
			link(node, InPool, pool, true)
		}
	}
}

// poolOfConfig reads the pool out of the name of the node's config, rendered-POOL-HASH.
func poolOfConfig(node *Object) string {
	config := ""
	if node.State != nil {
		config = node.State.Annotations[desiredConfig]
	}
	if entry := node.Last(NodeUpdateStarted, NodeUpdateFinished); config == "" && entry != nil {
		config = entry.Field("to")
	}
	config = strings.TrimPrefix(config, "rendered-")
	return config[:max(strings.LastIndexByte(config, '-'), 0)]
}

// selectingPool returns the pool that selects the node. The worker pool yields to any other.
func selectingPool(node *Object, pools []*Object) *Object {
	var found *Object
	for _, pool := range pools {
		if node.State != nil && pool.State != nil && (found == nil || found.Ref.Name == "worker") &&
			compileSelector(pool.State.Selector).Matches(labels.Set(node.State.Labels)) {
			found = pool
		}
	}
	return found
}

func (t *Timeline) deriveNodeUpdates(node *Object) {
	for _, span := range t.stateSpans(node, PhaseUpdate, NodeUpdateStarted, NodeUpdateFinished, NodeUncordoned) {
		if state := node.State; span.Open && state != nil && state.Annotations[desiredConfig] != state.Annotations[currentConfig] {
			t.leaveOpen(span, node)
		} else {
			span.Open = false // the daemon's log ends at the reboot, however the update went on
		}
		node.addSpan(span)
	}
}

// poolPart returns a pool's share of the update, or nil. An upgrade counts as complete without its workers,
// so their part may outlast it.
func (t *Timeline) poolPart(pool *Object, update *Span) *Span {
	if running := t.runningPoolUpdate(pool); running != nil && update.Overlaps(running.Start.Time, running.Start.Time) {
		return running
	}
	part := &Span{Phase: PhaseUpdate, Start: Edge{Time: update.Start.Time}, Bound: AtMost}
	if update.Start.Witness.Field("from") == "" {
		part.Bound = Exact
	}
	if updated := turned(pool, update, "Updated", "True"); len(updated) > 0 {
		part.End = edgeAt(updated[0])
	}
	if part.Parts = nodeUpdates(pool, update); len(part.Parts) > 0 {
		// Later nodes belong to the same round when they go to the same config.
		config := part.Parts[0].Start.Witness.Field("to")
		for _, span := range nodeUpdates(pool, &Span{Start: update.End, End: Edge{Time: t.End}}) {
			if span.Start.Witness.Field("to") == config && !slices.Contains(part.Parts, span) {
				part.Parts = append(part.Parts, span)
			}
		}
		last := slices.MaxFunc(part.Parts, func(a, b *Span) int { return a.End.Time.Compare(b.End.Time) })
		part.Start, part.Bound = part.Parts[0].Start, Exact
		if last.End.Time.After(part.End.Time) {
			part.End = last.End
		}
		if last.Bound != Exact || len(part.Parts) < len(pool.Referrers(InPool)) {
			part.Bound = AtLeast
		}
	}
	if part.End.Time.IsZero() {
		return nil
	}
	return part
}

// runningPoolUpdate returns the update that the pool's dump shows under way, or nil.
func (t *Timeline) runningPoolUpdate(pool *Object) *Span {
	updating := pool.State.Condition("Updating")
	if updating == nil || updating.Status != "True" || updating.Since.IsZero() {
		return nil
	}
	span := &Span{Phase: PhaseUpdate, Start: edgeAt(conditionEntry(pool, updating))}
	t.leaveOpen(span, pool)
	span.Parts = nodeUpdates(pool, span)
	return span
}

// nodeUpdates returns the updates of the pool's nodes that began during the span, oldest first.
func nodeUpdates(pool *Object, during *Span) []*Span {
	var spans []*Span
	for _, node := range pool.Referrers(InPool) {
		for _, span := range node.In(PhaseUpdate) {
			if during.Overlaps(span.Start.Time, span.Start.Time.Add(sameMoment)) {
				spans = append(spans, span)
			}
		}
	}
	slices.SortStableFunc(spans, func(a, b *Span) int { return compareTimes(a.Start.Time, b.Start.Time) })
	return spans
}
