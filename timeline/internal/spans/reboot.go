package spans

import (
	"slices"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/internal/signals"
)

const (
	// bootTime is how long a node may take from its kernel's first line to its kubelet's report.
	bootTime = 10 * time.Minute
	// downTime is how long a node may take to come back from a reboot that it announced.
	downTime = time.Hour
)

// deriveReboots gives a node a span for each reboot, from its last line before to its first line after.
func deriveReboots(t *model.Timeline, node *model.Object) {
	var announced *model.Entry
	var last *model.Span
	var lastBoot time.Time
	for _, entry := range node.With(signals.NodeRebooting, signals.NodeBooted, signals.NodeRebooted, signals.KubeletStarted, signals.NodeReady, signals.NodeUpdateFinished) {
		if announced != nil && entry.Time.Sub(announced.Time) > downTime {
			announced = nil
		}
		booted := entry.Signal == signals.NodeBooted || entry.Signal == signals.NodeRebooted
		if entry.Signal == signals.NodeBooted {
			if repeatsBoot(node, entry, lastBoot) {
				continue
			}
			lastBoot = entry.Time
		}
		switch {
		case entry.Signal == signals.NodeRebooting:
			if announced == nil {
				announced = entry
			}
		case booted && announced == nil && last != nil && last.First(entry.Signal) == nil && entry.Time.Sub(last.End.Time) < bootTime:
			last.Entries = append(last.Entries, entry)
		case booted || announced != nil:
			if span := reboot(t, node, announced, entry); span != nil {
				last = model.AddSpan(node, span)
			}
			announced = nil
		}
	}
}

// repeatsBoot reports whether the entry tells of a boot already counted. Each unit's journal marks a
// boot at that unit's own first line, which may come minutes later.
func repeatsBoot(node *model.Object, entry *model.Entry, lastBoot time.Time) bool {
	for _, log := range node.Logs {
		for _, silence := range log.Silences {
			if silence.After.Place == entry.Place {
				return silence.Before.Time.Before(lastBoot)
			}
		}
	}
	wasWriting := func(log *model.Stream) bool {
		return log.First.Time.Before(entry.Time) && log.Last.Time.After(entry.Time) && !log.First.Time.IsZero() &&
			!slices.ContainsFunc(log.Silences, func(s model.Silence) bool {
				return s.Before.Time.Before(entry.Time) && !s.After.Time.Before(entry.Time)
			})
	}
	return entry.Time.Sub(lastBoot) < bootTime || slices.ContainsFunc(node.Logs, wasWriting)
}

// reboot returns the span that ends with the node's being back, or nil for its first boot in the evidence.
func reboot(t *model.Timeline, node *model.Object, announced, back *model.Entry) *model.Span {
	span := &model.Span{Phase: model.PhaseReboot, Start: model.EdgeAt(back), End: model.EdgeAt(back), Entries: []*model.Entry{back}}
	if announced != nil {
		span.Entries = []*model.Entry{announced, back}
	}
	before, after := linesAround(node, back)
	switch {
	case before != nil && (announced == nil || !before.Time.Before(announced.Time.Add(-model.SameMoment))):
		span.Start, span.End = model.EdgeAt(before), model.EdgeAt(after)
		if back.Field("kernel") == "" && !hasKubeletLogAcross(node, span) || livedDuring(t, node, span) {
			span.Bound = model.AtMost
		}
	case announced != nil:
		span.Start, span.Bound = model.EdgeAt(announced), model.AtMost
	case back.Signal == signals.NodeBooted:
		return nil
	default:
		span.Bound = model.AtLeast
	}
	return span
}

// livedDuring reports whether another source shows the node at work while its own logs are silent, so that
// they have lost lines.
func livedDuring(t *model.Timeline, node *model.Object, reboot *model.Span) bool {
	within := func(at time.Time) bool {
		return at.Sub(reboot.Start.Time) > model.SameMoment && reboot.End.Time.Sub(at) > model.SameMoment
	}
	for _, lease := range t.Named(model.Ref{Kind: model.KindLease, Namespace: "kube-node-lease", Name: node.Ref.Name}) {
		if slices.ContainsFunc(lease.With(signals.LeaseGap), func(gap *model.Entry) bool { return within(gap.Time) }) {
			return true
		}
	}
	for _, pod := range node.Pods() {
		if slices.ContainsFunc(pod.Logs, func(log *model.Stream) bool { return within(log.Last.Time) || within(log.First.Time) }) {
			return true
		}
		for _, entry := range pod.Between(reboot.Start.Time, reboot.End.Time, signals.PodReported, signals.ContainerCreated, signals.ContainerStarted, signals.PodReady) {
			if within(entry.Time) {
				return true
			}
		}
	}
	return false
}

// hasKubeletLogAcross reports whether the log of the node's most talkative unit is there on both sides of
// a reboot. Short of the whole journal, any other may have been silent long before it, and long after.
func hasKubeletLogAcross(node *model.Object, reboot *model.Span) bool {
	var before, after bool
	for _, log := range node.Logs {
		if log.Source == model.SourceKubelet {
			before, after = before || !log.First.Time.After(reboot.Start.Time), after || !log.Last.Time.Before(reboot.End.Time)
		}
	}
	return before && after
}

// linesAround returns the node's last line before the boot that the entry tells of, and its first after.
func linesAround(node *model.Object, back *model.Entry) (before, after *model.Entry) {
	boot := back.Time
	if back.Signal != signals.NodeBooted {
		if boot = endOfLongestSilence(node, back.Time); boot.IsZero() {
			return nil, nil
		}
	}
	down := boot.Add(-time.Millisecond)
	var last, first model.StreamLine
	for _, log := range node.Logs {
		consider := func(line *model.Line) {
			if line.Time.Before(down) && (last.Log == nil || line.Time.After(last.Time)) {
				last = model.StreamLine{Line: *line, Log: log}
			} else if line.Time.After(down) && (first.Log == nil || line.Time.Before(first.Time)) {
				first = model.StreamLine{Line: *line, Log: log}
			}
		}
		consider(&log.First)
		consider(&log.Last)
		for i := range log.Silences {
			consider(&log.Silences[i].Before)
			consider(&log.Silences[i].After)
		}
	}
	if first.Log == nil || last.Time.IsZero() {
		return nil, nil
	}
	return node.Cite(last.Log, last.Line), node.Cite(first.Log, first.Line)
}

// endOfLongestSilence finds where a node's logs resume shortly before it reported in. Logs that were
// all silent then agree on the boot; the first of them to resume is nearest to it.
func endOfLongestSilence(node *model.Object, reported time.Time) time.Time {
	var ends []model.Silence
	for _, log := range node.Logs {
		var longest model.Silence
		for _, silence := range log.Silences {
			if lead := reported.Sub(silence.After.Time); lead > -2*model.SameMoment && lead < bootTime/5 && silence.Length() > longest.Length() {
				longest = silence
			}
		}
		if longest.Length() > 0 {
			ends = append(ends, longest)
		}
	}
	if len(ends) == 0 {
		return time.Time{}
	}
	first := slices.MinFunc(ends, func(a, b model.Silence) int { return a.After.Time.Compare(b.After.Time) })
	// A log that was collected for the last boot alone has no silence: it begins with the boot.
	boot := first.After.Time
	for _, log := range node.Logs {
		if log.First.Time.After(first.Before.Time) && log.Last.Time.After(first.After.Time) {
			boot = model.Earliest(boot, log.First.Time)
		}
	}
	return boot
}
