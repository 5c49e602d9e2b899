package shutdown

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

// containerShutdowns yields each pod's shutdown with those of its containers, the longest first.
func containerShutdowns(t *timeline.Timeline) iter.Seq[[]*timeline.Span] {
	return func(yield func([]*timeline.Span) bool) {
		for shutdown := range kit.SpansOf(t, timeline.KindPod, timeline.PhaseShutdown) {
			runs := slices.Clone(shutdown.Parts)
			if len(runs) == 0 {
				runs = append(runs, shutdown)
			}
			slices.SortStableFunc(runs, func(a, b *timeline.Span) int { return b.End.Time.Compare(a.End.Time) })
			if !yield(runs) {
				return
			}
		}
	}
}

// isOneOfSeveral reports whether other containers of the pod stopped too, so that this one needs naming.
func isOneOfSeveral(run *timeline.Span) bool {
	sigterms := run.Object.Between(run.Start.Time.Add(-time.Hour), run.End.Time.Add(time.Hour), timeline.ContainerSigterm)
	return run.Container != "" &&
		slices.ContainsFunc(sigterms, func(entry *timeline.Entry) bool { return entry.Container != run.Container })
}

// process names who shut down: the container, when the pod has several.
func process(run *timeline.Span) string {
	if !isOneOfSeveral(run) {
		return run.Object.Ref.Name
	}
	return fmt.Sprintf("container %s of %s", run.Container, run.Object.Ref.Name)
}

// whichContainer follows a pod's name in a headline, when it has several containers.
func whichContainer(run *timeline.Span) string {
	if !isOneOfSeveral(run) {
		return ""
	}
	return " (container " + run.Container + ")"
}

// processToOpen is process at the start of a sentence. A name keeps its case.
func processToOpen(run *timeline.Span) string {
	if isOneOfSeveral(run) {
		return kit.Capitalized(process(run))
	}
	return run.Object.Ref.Name
}

// witnessOfExit says what shows the end of a shutdown whose exit nobody logged.
func witnessOfExit(end *timeline.Entry) string {
	switch {
	case end.Signal == timeline.ObjectRemoved && end.Source == timeline.SourceAudit:
		return "the kubelet's DELETE"
	case end.Signal == timeline.ObjectRemoved:
		return "the pod's removal"
	case end.Signal == timeline.ObjectMissing:
		return "the drainer's 404"
	case end.Signal == timeline.EvictionConfirmed:
		return "the drainer's report"
	case end.Source == timeline.SourceRuntime:
		return "the runtime"
	case end.Source == timeline.SourceKubelet:
		return "the kubelet"
	}
	return "the pod's status"
}

// shutdownLines returns what the process said from SIGTERM on, and whether that is all that it said.
func shutdownLines(run *timeline.Span) (lines []*timeline.Entry, complete bool) {
	lines = slices.Clone(run.Entries)
	log := run.Object.LogOf(run)
	if log != nil && log.TailLength() > 0 {
		complete = !log.Tail()[0].Time.After(run.Start.Time) || log.TailLength() >= log.Lines
		for _, line := range log.Tail() {
			known := slices.ContainsFunc(run.Entries, func(entry *timeline.Entry) bool {
				return entry.Place == line.Place || slices.ContainsFunc(entry.Witnesses, func(w *timeline.Entry) bool {
					return w.Place == line.Place
				})
			})
			if !known && !line.Time.Before(run.Start.Time) && !line.Time.After(run.End.Time) {
				lines = append(lines, run.Object.Cite(log, line))
			}
		}
	}
	if !slices.Contains(lines, run.End.Witness) {
		lines = append(lines, run.End.Witness)
	}
	slices.SortStableFunc(lines, timeline.CompareEntries)
	return lines, complete
}

// tellShutdown says what the process did with its time: what it kept repeating, or where it was longest silent.
// It returns the same in a few words, or "" if the evidence does not say.
func tellShutdown(run *timeline.Span, f *analyzer.Finding, text *kit.Sentences) string {
	lines, complete := shutdownLines(run)
	if repeated := mostRepeated(lines); len(repeated) > 0 &&
		repeated[len(repeated)-1].Time.Sub(repeated[0].Time) > run.End.Time.Sub(run.Start.Time)/3 {
		message := kit.Quoted(repeated[0].Summary)
		if repeated[0].Summary != repeated[len(repeated)-1].Summary {
			message = "lines from " + message + " to " + kit.Quoted(repeated[len(repeated)-1].Summary)
		}
		f.Facts["repeatedMessage"] = analyzer.Text(repeated[0].Summary)
		f.Evidence = append(f.Evidence, repeated[0], repeated[len(repeated)-1])
		text.Say("It kept logging %s (%s).", message, wording.Times(len(repeated)))
		return "kept logging " + message
	}
	var before, after *timeline.Entry
	for i, line := range lines[1:] {
		// The wait for a configured delay is no news.
		if line.Signal != timeline.ShutdownDelayOver &&
			(before == nil || line.Time.Sub(lines[i].Time) > after.Time.Sub(before.Time)) {
			before, after = lines[i], line
		}
	}
	saidAnything := run.First(timeline.ShutdownStep, timeline.ShutdownDelayOver) != nil
	if before == nil || !complete && !saidAnything {
		if run.Object.LogOf(run) == nil {
			text.Say("What it was doing is unknown, because its log is not in the input.")
		}
		return ""
	}
	silence := after.Time.Sub(before.Time)
	f.Facts["longestSilenceSeconds"] = kit.Seconds(silence)
	f.Evidence = append(f.Evidence, before, after)
	what := "silence"
	if !complete {
		what = "step"
	}
	if before.Signal == timeline.ContainerSigterm && after == run.End.Witness {
		text.Say("It logged nothing after SIGTERM.")
		return "logged nothing after SIGTERM"
	}
	text.Say("Its longest %s was %s, between %s and %s.", what, wording.Length(silence), stepName(before), stepName(after))
	if isRequestTimeoutWait(run, silence) {
		text.Say("That fits the minute for which an API server waits for open connections, such as watches, to close.")
		f.Detail = waitedForConnections(true)
		f.Facts["waitedForConnections"] = analyzer.Flag(true)
	}
	return fmt.Sprintf("%s passed after %s", wording.Length(silence), stepName(before))
}

func stepName(entry *timeline.Entry) string {
	switch entry.Signal {
	case timeline.ContainerSigterm:
		return "SIGTERM"
	case timeline.ContainerSigkill:
		return "SIGKILL"
	case timeline.ContainerExited:
		return "its exit"
	case timeline.ObjectRemoved, timeline.ObjectMissing, timeline.EvictionConfirmed:
		return witnessOfExit(entry)
	}
	return kit.Quoted(entry.Summary)
}

// isRequestTimeoutWait recognises the minute for which open connections hold an API server's last step.
func isRequestTimeoutWait(run *timeline.Span, silence time.Duration) bool {
	return run.First(timeline.ShutdownDelayOver) != nil && (silence-time.Minute).Abs() < 2500*time.Millisecond
}

// mostRepeated returns the largest set of ordinary lines that differ only in their numbers, if it has three or more.
func mostRepeated(lines []*timeline.Entry) []*timeline.Entry {
	var most []*timeline.Entry
	alike := map[string][]*timeline.Entry{}
	for _, line := range kit.Having(lines, timeline.LogLine) {
		shape := strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return -1
			}
			return r
		}, line.Summary)
		if alike[shape] = append(alike[shape], line); len(alike[shape]) > max(len(most), 2) {
			most = alike[shape]
		}
	}
	return most
}

// waitedForConnections is the detail of a finding: open connections held an API server's last step.
type waitedForConnections bool
