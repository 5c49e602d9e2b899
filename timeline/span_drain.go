package timeline

import "slices"

// deriveDrains gives each node its drain spans, from a drainer's log or else from the evictions themselves.
func (t *Timeline) deriveDrains() {
	waits := t.evictionsByNode()
	for _, node := range t.OfKind(KindNode) {
		reader := drainReader{t: t, node: node, waitOf: map[*Entry]*Span{}}
		entries := node.With(DrainRequested, DrainStarted, DrainAttempt, DrainListed, DrainFailed, DrainOngoing, DrainOverdue,
			DrainFinished, DrainOperationDone, NodeCordoned, NodeUncordoned, NodeRebooting)
		for _, wait := range waits[node] {
			for _, entry := range wait.Entries {
				reader.waitOf[entry] = wait
			}
			entries = append(entries, wait.Entries...)
		}
		slices.SortStableFunc(entries, CompareEntries)
		for _, entry := range entries {
			reader.read(entry)
		}
		reader.leaveOff()
	}
}

// evictionsByNode places each eviction on its pod's node or, for a pod that only the drainer names, on
// the node whose drain that drainer had spoken of last.
func (t *Timeline) evictionsByNode() map[*Object][]*Span {
	type mention struct {
		entry *Entry
		node  *Object
	}
	mentions := map[writer][]mention{}
	for _, node := range t.OfKind(KindNode) {
		for _, entry := range node.With(DrainStarted, DrainAttempt, DrainListed, NodeCordoned, DrainFailed, DrainFinished) {
			if own := entry.From(SourceDrain); own != nil {
				mentions[writerOf(own)] = append(mentions[writerOf(own)], mention{own, node})
			}
		}
	}
	for _, list := range mentions {
		slices.SortStableFunc(list, func(a, b mention) int { return CompareEntries(a.entry, b.entry) })
	}
	waits := map[*Object][]*Span{}
	for _, pod := range t.OfKind(KindPod) {
		for _, wait := range pod.In(PhaseEvictionWait) {
			if own := wait.fromDrainer(); own != nil && pod.Node() == nil && len(mentions[writerOf(own)]) > 0 {
				list := mentions[writerOf(own)]
				i, _ := slices.BinarySearchFunc(list, own, func(m mention, entry *Entry) int { return CompareEntries(m.entry, entry) })
				link(pod, RunsOn, list[max(i-1, 0)].node, true)
			}
			if node := pod.Node(); node != nil {
				waits[node] = append(waits[node], wait)
			}
		}
	}
	return waits
}

// fromDrainer returns the first line that a drainer logged in the span, or nil.
func (s *Span) fromDrainer() *Entry {
	for _, entry := range s.Entries {
		if own := entry.From(SourceDrain); own != nil {
			return own
		}
	}
	return nil
}
