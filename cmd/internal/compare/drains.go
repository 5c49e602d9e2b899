package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/timeline"
)

// phaseOrder lists a drain's phases as they follow one another, each with the words for time spent in it.
var phaseOrder = []struct{ name, spent string }{
	{string(timeline.PhaseEvictionWait), "waiting for its eviction to be accepted"},
	{string(timeline.PhasePreStop), "in its preStop hook"},
	{string(timeline.PhaseShutdown), "shutting down"},
	{string(timeline.PhaseCleanup), "being cleaned up"},
	{string(timeline.PhaseTerminating), "terminating"},
	{view.RetryWait, ""},
}

// drainChanges accounts for each role whose drains got slower. It follows each run's slowest drain,
// since that is the one that meets a timeout, and its phases add up as those of a median drain do not.
func drainChanges(before, after []Run) []view.DrainChange {
	changes := []view.DrainChange{}
	for k, drains := range gather(before, after, slowestDrains) {
		span := spanChange(k, sampled(drains, func(drain view.Drain) view.Length { return drain.Length }))
		if span.Change != nil && *span.Change > 0 && hasMoved(span) {
			span.Significant = span.P != nil && *span.P <= falseDiscoveryRate
			changes = append(changes, drainChange(span, drains))
		}
	}
	slices.SortFunc(changes, func(a, b view.DrainChange) int { return furthestFirst(a.SpanChange, b.SpanChange) })
	return changes
}

func slowestDrains(run Run) map[key]view.Drain {
	slowest := map[key]view.Drain{}
	for _, drain := range run.Drains {
		k := key{string(timeline.PhaseDrain), drain.Role}
		if known, ok := slowest[k]; drain.Seconds != nil && (!ok || byLength(drain, known) > 0) {
			slowest[k] = drain
		}
	}
	return slowest
}

func byLength(a, b view.Drain) int { return cmp.Compare(*a.Seconds, *b.Seconds) }

// sampled takes one length from each drain that has it.
func sampled(drains sides[[]view.Drain], lengthOf func(view.Drain) view.Length) sides[[]view.Sample] {
	of := func(drains []view.Drain) (samples []view.Sample) {
		for _, drain := range drains {
			if length := lengthOf(drain); length.Seconds != nil {
				samples = append(samples, length.Sample())
			}
		}
		return samples
	}
	return sides[[]view.Sample]{of(drains.before), of(drains.after)}
}

func phaseLength(drain view.Drain, name string) view.Length {
	for _, phase := range drain.Phases {
		if phase.Name == name {
			return phase.Length
		}
	}
	return view.Length{}
}

func drainChange(span view.SpanChange, drains sides[[]view.Drain]) view.DrainChange {
	slowest := slices.MaxFunc(drains.after, byLength)
	change := view.DrainChange{SpanChange: span, LastPod: slowest.LastPod, LastWorkload: slowest.LastWorkload, Phases: []view.SpanChange{}}
	var grown []string
	for _, phase := range phaseOrder {
		samples := sampled(drains, func(drain view.Drain) view.Length { return phaseLength(drain, phase.name) })
		if len(samples.before)+len(samples.after) == 0 {
			continue
		}
		moved := spanChange(key{name: phase.name}, samples)
		if max(moved.Before.Max, moved.After.Max) == 0 {
			continue
		}
		moved.P = nil // the drain's own test speaks for its parts
		change.Phases = append(change.Phases, moved)
		if moved.After.Median-moved.Before.Median < *span.Change*leastShare || moved.Change == nil && phase.name != string(timeline.PhasePreStop) {
			continue
		}
		length := fmt.Sprintf("%s (before: %s)", moved.After.Figure(moved.After.Median), cmp.Or(moved.Before.Figure(moved.Before.Median), "none"))
		if phase.spent == "" {
			grown = append(grown, "the drain waited "+length+" for its next attempt")
		} else {
			grown = append(grown, "the last pod spent "+length+" "+phase.spent)
		}
	}
	change.Summary = summarize(change, slices.MaxFunc(drains.before, byLength), grown)
	return change
}

func summarize(change view.DrainChange, slowestBefore view.Drain, grown []string) string {
	if change.LastPod == "" {
		return "Which pod held it up is unknown: the runs after show no evictions."
	}
	summary := fmt.Sprintf("It waited longest for %s, of %s", change.LastPod, change.LastWorkload)
	switch slowestBefore.LastWorkload {
	case "":
		summary += "."
	case change.LastWorkload:
		summary += ", the same workload as before."
	default:
		summary += "; before, it was " + slowestBefore.LastWorkload + "."
	}
	if len(grown) == 0 {
		return summary + " No phase that both sides show accounts for the difference."
	}
	return summary + " What grew: " + strings.Join(grown, ", and ") + "."
}
