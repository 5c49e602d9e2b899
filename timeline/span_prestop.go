package timeline

import (
	"slices"
	"time"
)

// derivePreStops gives a pod a span for each preStop hook that ran.
func derivePreStops(pod *Object, runs []*Span) {
	logged := map[string]bool{}
	for _, started := range pod.With(PreStopStarted) {
		logged[started.Container] = true
		pod.addSpan(loggedPreStop(pod, started))
	}
	for _, run := range runs {
		if !logged[run.Container] {
			if span := impliedPreStop(pod, run, runs); span != nil {
				pod.addSpan(span)
			}
		}
	}
}

// loggedPreStop follows a hook whose start the kubelet logged, which it does at -v=3.
func loggedPreStop(pod *Object, started *Entry) *Span {
	span := &Span{Phase: PhasePreStop, Container: started.Container, Start: edgeAt(started), End: edgeAt(started), Bound: AtLeast}
	for _, entry := range pod.Entries[slices.Index(pod.Entries, started)+1:] {
		if entry.Container != started.Container {
			continue
		}
		switch entry.Signal {
		case PreStopStarted:
			return span
		case PreStopFailed, PreStopOverran, PreStopFinished, ContainerSigterm:
			span.Entries = append(span.Entries, entry)
			if span.Bound == AtLeast {
				span.End, span.Bound = edgeAt(entry), Exact
			}
		}
	}
	return span
}

// impliedPreStop finds a hook that nothing logged: it runs between the order to stop and SIGTERM.
func impliedPreStop(pod *Object, run *Span, runs []*Span) *Span {
	sigterm := run.Start.Witness
	var begun *Entry
	span := &Span{Phase: PhasePreStop, Container: run.Container, End: run.Start}
	for _, entry := range pod.Between(sigterm.Time.Add(-time.Hour), run.End.Time.Add(sameMoment),
		PodStopping, ProbeRestart, ContainerStopping, ContainerStarted, PreStopFailed, PreStopOverran) {
		own := entry.Container == run.Container
		switch {
		case entry.Signal == PreStopFailed || entry.Signal == PreStopOverran:
			if own {
				span.Entries = append(span.Entries, entry)
			}
		case entry.Time.After(sigterm.Time.Add(sameMoment)):
		case entry.Signal == ContainerStarted:
			begun = nil // the kubelet was still busy starting it, or an earlier run was meant
			span.Entries = nil
		case own || entry.Signal == PodStopping && begun == nil && !pod.Static:
			begun = entry
		}
	}
	if begun == nil || sigterm.Time.Sub(begun.Time) <= sameMoment+begun.Precision {
		return nil
	}
	spec := pod.Container(run.Container)
	certain := len(span.Entries) > 0 || spec != nil && spec.PreStop
	if !certain && (spec != nil && pod.Model() == pod.State || waitedForOthers(run, runs) || kubeletWasAway(pod, begun, sigterm)) {
		return nil
	}
	if !certain && spec != nil && begun.Signal == PodStopping {
		return nil
	}
	span.Start = edgeAt(begun)
	return span
}

// waitedForOthers reports whether the container is a sidecar, whose turn comes when the others have exited.
func waitedForOthers(run *Span, runs []*Span) bool {
	return slices.ContainsFunc(runs, func(other *Span) bool {
		return other != run && other.Start.Time.Before(run.Start.Time.Add(-sameMoment)) && run.Start.Time.Sub(other.End.Time).Abs() <= 2*sameMoment
	})
}

func kubeletWasAway(pod *Object, from, to *Entry) bool {
	return pod.Node() != nil && len(pod.Node().Between(from.Time, to.Time, KubeletStarted, NodeBooted, NodeRebooted)) > 0
}
