package identity

import (
	"fmt"
	"maps"
	"slices"

	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/internal/signals"
)

// skewedClocks returns the clocks that were off at some time, by node.
func skewedClocks(entries []*model.Entry) map[string]model.Clock {
	clocks, skewed := map[string]model.Clock{}, map[string]bool{}
	for _, entry := range entries {
		if entry.Signal != signals.NodeClockOffset {
			continue
		}
		if offset, proven := entry.ClockOffset(); proven {
			node := entry.Object.Name
			clocks[node], skewed[node] = append(clocks[node], entry), skewed[node] || offset.Abs() > model.ClockTolerance
		}
	}
	maps.DeleteFunc(clocks, func(node string, _ model.Clock) bool { return !skewed[node] })
	return clocks
}

// AlignClocks moves what nodes with a wrong clock wrote onto the API server's clock, so that
// no length is measured between two clocks.
func AlignClocks(t *model.Timeline, evidence *model.Evidence) {
	evidence.Entries = append(evidence.Entries, offsetsFromEvents(evidence.Entries)...)
	clocks := skewedClocks(evidence.Entries)
	if len(clocks) == 0 {
		return
	}
	nodes := podNodes(evidence)
	for _, entry := range evidence.Entries {
		if clock := clocks[stampedOn(entry, nodes)]; clock != nil {
			entry.Time, entry.LastTime = clock.Align(entry.Time), clock.Align(entry.LastTime)
		}
	}
	for _, stream := range evidence.Streams {
		if clock := clocks[streamStampedOn(stream, nodes)]; clock != nil {
			align(stream, clock)
		}
	}
	model.SortEntries(evidence.Entries)
	for _, node := range slices.Sorted(maps.Keys(clocks)) {
		t.Problems = append(t.Problems, model.Problem{
			Message: fmt.Sprintf("the clock of node %s was off, so its times were moved onto the API server's clock; quoted lines keep their own", node),
		})
	}
}

// stampedOn returns the node whose clock gave the entry its time, or "".
func stampedOn(e *model.Entry, podNodes map[model.Key]string) string {
	switch {
	case e.Source == model.SourceAudit || e.Signal == signals.NodeClockOffset:
		return ""
	case e.Reporter != nil:
		return podNodes[model.KeyOf(*e.Reporter)]
	case e.Source == model.SourceKubelet || e.Source == model.SourceRuntime || e.Source == model.SourceJournal:
		return e.Host
	case isKubeletEvent(e):
		return e.Host
	case e.Source == model.SourceEvent && e.Actor == "kubelet", e.Source == model.SourceObject && isKubeletStatus(e):
		if model.IsNode(e.Object) {
			return e.Object.Name
		}
		return podNodes[model.KeyOf(e.Object)]
	}
	return ""
}

// isKubeletStatus reports whether an entry from a dump is of a part of the status that a kubelet writes.
func isKubeletStatus(e *model.Entry) bool {
	return signals.Has(e.Signal, signals.KubeletStatus) ||
		e.Signal == signals.NodeNotReady && e.Fields.Get("status") == "False"
}

func streamStampedOn(s *model.Stream, podNodes map[model.Key]string) string {
	if owner := owner(s); owner.Kind == model.KindNode {
		return owner.Name
	}
	return podNodes[model.KeyOf(s.Pod)]
}

func align(s *model.Stream, clock model.Clock) {
	model.SetClock(s, clock) // which moves its tail and templates
	lines := []*model.Line{&s.First, &s.Last}
	for i := range s.Silences {
		lines = append(lines, &s.Silences[i].Before, &s.Silences[i].After)
	}
	for _, line := range lines {
		line.Time = clock.Align(line.Time)
	}
}
