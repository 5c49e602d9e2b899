package compare

import (
	"cmp"
	"fmt"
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

// drainChanges accounts for each role whose drains got slower.
func drainChanges(before, after []Run, spans []view.SpanChange) []view.DrainChange {
	changes := []view.DrainChange{}
	for _, span := range spans {
		if span.Name == string(timeline.PhaseDrain) && span.Change != nil && *span.Change > 0 {
			changes = append(changes, drainChange(span, before, after))
		}
	}
	return changes
}

func drainChange(span view.SpanChange, before, after []Run) view.DrainChange {
	change := view.DrainChange{SpanChange: span, Phases: []view.SpanChange{}}
	slowest := slowestDrain(after, span.Workload)
	change.LastPod, change.LastWorkload = slowest.LastPod, slowest.LastWorkload
	phases := gather(before, after, func(run Run) map[key]view.Sample {
		byPhase := map[key][]view.Sample{}
		for _, drain := range run.Drains {
			for _, phase := range drain.Phases {
				if drain.Role == span.Workload && phase.Seconds != nil {
					byPhase[key{name: phase.Name}] = append(byPhase[key{name: phase.Name}], phase.Sample())
				}
			}
		}
		pooled := map[key]view.Sample{}
		for k, samples := range byPhase {
			pooled[k] = view.Pool(samples)
		}
		return pooled
	})
	var grown []string
	for _, phase := range phaseOrder {
		samples, seen := phases[key{name: phase.name}]
		if !seen {
			continue
		}
		moved := spanChange(key{name: phase.name}, samples)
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
	change.Summary = summarize(change, slowestDrain(before, span.Workload), grown)
	return change
}

func slowestDrain(runs []Run, role string) view.Drain {
	slowest := view.Drain{Length: view.Length{Seconds: new(0.0)}}
	for _, run := range runs {
		for _, drain := range run.Drains {
			if drain.Role == role && drain.Seconds != nil && *drain.Seconds > *slowest.Seconds {
				slowest = drain
			}
		}
	}
	return slowest
}

func summarize(change view.DrainChange, slowestBefore view.Drain, grown []string) string {
	if change.LastPod == "" {
		return "Which pod held them up is unknown: the runs after show no evictions."
	}
	summary := fmt.Sprintf("The slowest waited longest for %s, of %s", change.LastPod, change.LastWorkload)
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
