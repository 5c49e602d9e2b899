package timeline

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

const (
	// clockTolerance is the offset that is left alone, since many sources give whole seconds.
	clockTolerance = 2 * time.Second
	// longestDelay is more than any request is held up on its way.
	longestDelay = 5 * time.Minute
)

// ClockOffset returns how far ahead of the API server's clock a [NodeClockOffset] entry proves its node's to be.
// A request that was held up looks like a clock that is behind, so that takes renewals that agree over some time.
func (e *Entry) ClockOffset() (time.Duration, bool) {
	offset, ok := e.Duration("offset")
	steady := e.Times() > 1 && e.Last().Sub(e.Time) >= 5*time.Second
	return offset, ok && (steady || offset >= -clockTolerance || offset < -longestDelay)
}

// nodeClock is the stretches of one node's offset, oldest first.
type nodeClock []*Entry

// align returns the API server's time for a time of this clock, by the nearest stretch.
func (c nodeClock) align(at time.Time) time.Time {
	if at.IsZero() {
		return at
	}
	aligned, nearest := at, time.Duration(-1)
	for _, stretch := range c {
		offset, _ := stretch.ClockOffset()
		if offset.Abs() <= clockTolerance {
			offset = 0
		}
		guess := at.Add(-offset)
		if distance := max(stretch.Time.Sub(guess), guess.Sub(stretch.Last()), 0); nearest < 0 || distance < nearest {
			aligned, nearest = guess, distance
		}
	}
	return aligned
}

// skewedClocks returns the clocks that were off at some time, by node.
func skewedClocks(entries []*Entry) map[string]nodeClock {
	clocks, skewed := map[string]nodeClock{}, map[string]bool{}
	for _, entry := range entries {
		if entry.Signal != NodeClockOffset {
			continue
		}
		if offset, proven := entry.ClockOffset(); proven {
			node := entry.Object.Name
			clocks[node], skewed[node] = append(clocks[node], entry), skewed[node] || offset.Abs() > clockTolerance
		}
	}
	maps.DeleteFunc(clocks, func(node string, _ nodeClock) bool { return !skewed[node] })
	return clocks
}

// alignClocks moves what nodes with a wrong clock wrote onto the API server's clock, so that
// no length is measured between two clocks.
func (t *Timeline) alignClocks(evidence *Evidence) {
	evidence.Entries = append(evidence.Entries, offsetsFromEvents(evidence.Entries)...)
	clocks := skewedClocks(evidence.Entries)
	if len(clocks) == 0 {
		return
	}
	nodes := podNodes(evidence)
	for _, entry := range evidence.Entries {
		if clock := clocks[entry.stampedOn(nodes)]; clock != nil {
			entry.Time, entry.LastTime = clock.align(entry.Time), clock.align(entry.LastTime)
		}
	}
	for _, stream := range evidence.Streams {
		if clock := clocks[stream.stampedOn(nodes)]; clock != nil {
			stream.align(clock)
		}
	}
	sortEntries(evidence.Entries)
	for _, node := range slices.Sorted(maps.Keys(clocks)) {
		t.Problems = append(t.Problems, Problem{
			Message: fmt.Sprintf("the clock of node %s was off, so its times were moved onto the API server's clock; quoted lines keep their own", node),
		})
	}
}

// stampedOn returns the node whose clock gave the entry its time, or "".
func (e *Entry) stampedOn(podNodes map[objectName]string) string {
	switch {
	case e.Source == SourceAudit || e.Signal == NodeClockOffset:
		return ""
	case e.Reporter != nil:
		return podNodes[nameOf(*e.Reporter)]
	case e.Source == SourceKubelet || e.Source == SourceRuntime || e.Source == SourceJournal:
		return e.Host
	case isKubeletEvent(e):
		return e.Host
	case e.Source == SourceEvent && e.Actor == "kubelet", e.Source == SourceObject && isKubeletStatus(e):
		if isNode(e.Object) {
			return e.Object.Name
		}
		return podNodes[nameOf(e.Object)]
	}
	return ""
}

// isKubeletStatus reports whether an entry from a dump is of a part of the status that a kubelet writes.
func isKubeletStatus(e *Entry) bool {
	switch e.Signal {
	case ContainerStarted, ContainerExited, ContainerOOM, PodReady, PodNotReady, PodFailed, PodSucceeded, NodeReady:
		return true
	}
	return e.Signal == NodeNotReady && e.Fields.Get("status") == "False"
}

func (s *Stream) stampedOn(podNodes map[objectName]string) string {
	if owner := s.owner(); owner.Kind == KindNode {
		return owner.Name
	}
	return podNodes[nameOf(s.Pod)]
}

func (s *Stream) align(clock nodeClock) {
	lines := []*Line{&s.First, &s.Last}
	for i := range s.Tail {
		lines = append(lines, &s.Tail[i])
	}
	for i := range s.Silences {
		lines = append(lines, &s.Silences[i].Before, &s.Silences[i].After)
	}
	for _, line := range lines {
		line.Time = clock.align(line.Time)
	}
}
