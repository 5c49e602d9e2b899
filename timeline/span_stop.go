package timeline

import (
	"cmp"
	"slices"
	"time"
)

// exitSlack is how long after a process's last word its pod's removal still confirms that it exited then.
const exitSlack = 10 * time.Second

// Gone returns the best witness that a pod is no longer there, or nil: the kubelet's DELETE beats a 404 that a poll found.
func (o *Object) Gone() *Entry {
	if removed := o.First(ObjectRemoved); removed != nil {
		return removed
	}
	var last *Entry
	for _, entry := range o.With(ObjectMissing, EvictionConfirmed) {
		if last == nil || !entry.Time.IsZero() {
			last = entry
		}
	}
	return last
}

// deriveStops gives a pod its prestop, shutdown and cleanup spans or, where no SIGTERM was seen, a terminating span.
func (t *Timeline) deriveStops(pod *Object) {
	runs := containerShutdowns(pod)
	for _, run := range runs {
		t.endShutdown(pod, run)
	}
	derivePreStops(pod, runs)
	var last *Span
	for len(runs) > 0 {
		n, end := 1, runs[0].End.Time
		for ; n < len(runs) && !runs[n].Start.Time.After(end.Add(sameMoment)); n++ {
			end = latest(end, runs[n].End.Time)
		}
		last = pod.addSpan(joinShutdowns(runs[:n:n]))
		runs = runs[n:]
	}

	leaving, gone := pod.leaving(), pod.Gone()
	switch {
	case last != nil && (leaving == nil || !last.End.Time.Before(leaving.Time)):
		if gone != nil && !last.Open && last.End.Witness != gone && gone.Time.After(last.End.Time) && (leaving != nil || gone.Time.Sub(last.End.Time) < stopReach) {
			cleanup := pod.addSpan(&Span{Phase: PhaseCleanup, Start: last.End, End: edgeAt(gone)})
			if last.Bound == AtLeast || gone.Signal != ObjectRemoved {
				cleanup.Bound = AtMost
			}
		}
	case leaving != nil && !leaving.Time.IsZero():
		t.deriveTerminating(pod, leaving, gone)
	}
}

// leaving returns the entry that set the pod's deletion going, or nil.
func (o *Object) leaving() *Entry {
	found := o.First(ObjectDeleting, EvictionAccepted, PodStopping)
	for _, wait := range o.In(PhaseEvictionWait) {
		if wait.accepted && (found == nil || wait.End.Time.Before(found.Time.Add(-evictionRetry))) {
			found = wait.End.Witness
		}
	}
	return found
}

func (t *Timeline) deriveTerminating(pod *Object, leaving, gone *Entry) {
	span := &Span{Phase: PhaseTerminating, Start: edgeAt(leaving)}
	alive := pod.Last(ObjectPolled, EvictionOutlasted)
	if outlasted := pod.Last(EvictionOutlasted); outlasted != nil && outlasted.Time.After(alive.Last()) {
		alive = outlasted
	}
	switch {
	case gone != nil:
		span.End = edgeAt(gone)
		if gone.Signal != ObjectRemoved {
			span.Bound = AtMost
		}
	case pod.State != nil && pod.State.Source == SourceObject && !pod.State.Deleting.IsZero():
		span.End, span.Open, span.Bound = Edge{Time: t.SeenAt(pod.State)}, true, AtLeast
	case alive != nil && alive.Last().After(leaving.Time):
		span.End, span.Bound = Edge{alive.Last(), alive}, AtLeast
	default:
		return
	}
	span.Entries = pod.Between(span.Start.Time, span.End.Time, ContainerStopping, ContainerSigkill, ContainerExited)
	pod.addSpan(span)
}

// containerShutdowns returns a span, without an end yet, for each run of a container that was sent SIGTERM.
func containerShutdowns(pod *Object) []*Span {
	var runs []*Span
	open := map[string]*Span{}
	exited := map[string]bool{}
	for _, entry := range pod.Entries {
		key := cmp.Or(entry.Container, entry.ContainerID)
		run := open[key]
		if run != nil && !continuesRun(run, entry) {
			delete(open, key)
			run = nil
		}
		switch entry.Signal {
		case ContainerSigterm:
			if run == nil && !exited[entry.ContainerID] && !entry.Time.IsZero() {
				open[key] = &Span{Phase: PhaseShutdown, Object: pod, Container: entry.Container, Start: edgeAt(entry), Entries: []*Entry{entry}}
				runs = append(runs, open[key])
			}
		case ContainerExited, ContainerSigkill, ContainerOOM, ShutdownDelayOver, ShutdownStep, ShutdownFinished:
			if run != nil && (entry.ContainerID == "" || run.Start.Witness.ContainerID == "" || entry.ContainerID == run.Start.Witness.ContainerID) {
				run.Entries = append(run.Entries, entry)
			}
			if entry.Signal == ContainerExited && entry.ContainerID != "" {
				exited[entry.ContainerID] = true
			}
		}
	}
	return runs
}

// continuesRun reports whether the entry can still be about the process that the run began with.
func continuesRun(run *Span, entry *Entry) bool {
	sigterm := run.Start.Witness
	if entry.ContainerID != "" && sigterm.ContainerID != "" {
		return entry.ContainerID == sigterm.ContainerID || entry.Signal != ContainerSigterm && entry.Signal != ContainerStarted
	}
	if over := run.First(ContainerExited, ShutdownFinished); over != nil && entry.Signal != ContainerExited && entry.Signal != ContainerSigkill {
		return entry.Time.Sub(over.Time) <= sameMoment
	}
	grace, _ := sigterm.Duration("grace")
	return entry.Signal != ContainerStarted && entry.Signal != ServerStarted && entry.Time.Sub(sigterm.Time) <= grace+stopReach
}

// endShutdown ends a container's shutdown at the best witness of its exit.
func (t *Timeline) endShutdown(pod *Object, run *Span) {
	gone := pod.Gone()
	if gone != nil && (gone.Time.Before(run.Start.Time) || restartedAfter(pod, run)) {
		gone = nil
	}
	exit, kill, finished := run.First(ContainerExited), run.First(ContainerSigkill), run.First(ShutdownFinished)
	switch {
	case exit != nil && exit.Field("reason") != "ContainerStatusUnknown" && (kill == nil || exit.Time.Sub(kill.Time) < exitSlack):
		run.End = edgeAt(exit)
		if exit.Fields.Get("noticed") != "" && kubeletWasAway(pod, run.Start.Witness, exit) {
			run.Bound = AtMost // the kubelet found it dead on its return
		}
	case kill != nil:
		run.End = edgeAt(kill)
	case finished != nil:
		run.End = edgeAt(finished)
		if gone != nil && gone.Time.Sub(finished.Time) > exitSlack {
			run.Bound = AtLeast
		}
	case gone != nil:
		run.End, run.Bound = edgeAt(gone), AtMost
	default:
		last := run.Entries[len(run.Entries)-1]
		run.End, run.Bound = edgeAt(last), AtLeast
		if log := pod.LogOf(run); log != nil && log.Last.Time.After(last.Time) && !restartedAfter(pod, run) {
			run.End = Edge{log.Last.Time, pod.Cite(log, log.Last)}
		}
		if state := pod.State; state != nil && state.Source == SourceObject && !state.Deleting.IsZero() {
			run.Open = t.SeenAt(state).Sub(run.Start.Time) <= state.Grace
		}
		if until := t.runningUntil(run.Start.Witness); until.After(run.End.Time) && !restartedAfter(pod, run) {
			run.End, run.Open = Edge{Time: until}, true
		}
	}
}

// runningUntil returns the end of the node's log that sent a SIGTERM, if that comes within the grace
// period and so would have shown the exit.
func (t *Timeline) runningUntil(sigterm *Entry) time.Time {
	grace, _ := sigterm.Duration("grace")
	for _, source := range []Source{SourceRuntime, SourceKubelet} {
		if sent := sigterm.From(source); sent != nil {
			if log := t.StreamOf(sent); log != nil && log.Last.Time.Sub(sent.Time) < grace {
				return log.Last.Time
			}
		}
	}
	return time.Time{}
}

func restartedAfter(pod *Object, run *Span) bool {
	for _, entry := range slices.Backward(pod.Entries) {
		switch {
		case entry.Time.IsZero():
		case !entry.Time.After(run.Start.Time.Add(sameMoment)):
			return false
		case entry.Container == run.Container && (entry.Signal == ContainerStarted || entry.Signal == ServerStarted):
			return true
		}
	}
	return false
}

// LogOf returns the log of the container whose span it is, if it reaches the span's start, or nil.
func (o *Object) LogOf(span *Span) *Stream {
	var found *Stream
	for _, log := range o.Logs {
		if (log.Container == span.Container || log.Container == "" || span.Container == "") &&
			!log.First.Time.After(span.End.Time) && !log.First.Time.After(span.Start.Time.Add(sameMoment)) &&
			!log.Last.Time.Before(span.Start.Time.Add(-sameMoment)) && (found == nil || log.Last.Time.After(found.Last.Time)) {
			found = log
		}
	}
	return found
}

// joinShutdowns returns the pod's shutdown, which ends with the container that took longest.
func joinShutdowns(runs []*Span) *Span {
	if len(runs) == 1 {
		return runs[0]
	}
	// A sidecar whose exit nobody saw does not outweigh a container whose exit is known.
	slowest := slices.MaxFunc(runs, func(a, b *Span) int {
		if (a.Bound == AtMost) != (b.Bound == AtMost) && a.End.Time.Sub(b.End.Time).Abs() <= exitSlack {
			return cmp.Compare(b.Bound, a.Bound)
		}
		return a.End.Time.Compare(b.End.Time)
	})
	joined := *slowest
	joined.Start, joined.Parts = runs[0].Start, runs
	return &joined
}
