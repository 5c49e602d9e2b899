package shutdown

import (
	"fmt"
	"slices"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

// Killed is the rule shutdown-killed.
var Killed = analyzer.Rule{
	ID:      "shutdown-killed",
	Object:  timeline.KindPod,
	Doc:     "A container was still running when its pod's grace period ended, and was killed.",
	Seconds: "from SIGTERM to the exit",
	Noun: analyzer.Noun{One: "pod killed at the end of its grace period",
		Many: "pods killed at the end of their grace period", CountsObjects: true},
	Harm:      3,
	InUpdate:  analyzer.ToldTogether,
	OfRollout: true,
	Needs:     kit.NeedsKubeletLog,
	Causes: []analyzer.Cause{{
		Rules: []string{"prestop-slow"}, Relation: "its own hook, which used up the grace period", Suspects: kit.Itself,
		Fits: func(effect, cause *analyzer.Finding) bool {
			overran := len(kit.Having(cause.Evidence, timeline.PreStopOverran)) > 0
			return effect.Overlaps(cause, 2*time.Second) &&
				(overran || effect.Length != nil && cause.Length.Over(effect.Length.Value+5*time.Second))
		},
	}, {
		Rules: []string{"probe-killed"}, Relation: "the probe that had it stopped", Suspects: kit.Itself,
		Fits: func(effect, cause *analyzer.Finding) bool {
			return slices.ContainsFunc(effect.Object.Between(effect.Start.Add(-5*time.Second),
				effect.Start.Add(2*time.Second), timeline.ProbeRestart),
				func(restart *timeline.Entry) bool {
					return restart.Container == effect.Container
				}) && effect.Overlaps(cause, 5*time.Second)
		},
	}, heldByOutage},
	Questions: kit.Asking(killedFlaw),
	Run: func(p *analyzer.Pass) {
		for runs := range containerShutdowns(p.Timeline) {
			if killed := slices.DeleteFunc(runs, func(run *timeline.Span) bool { return !wasKilled(run) }); len(killed) > 0 {
				p.Report(killedContainers(killed))
			}
		}
		for terminating := range kit.SpansOf(p.Timeline, timeline.KindPod, timeline.PhaseTerminating) {
			if exit := killedWhileTerminating(terminating); exit != nil {
				p.Report(killedPod(terminating, exit))
			}
		}
	},
	Conclude: func(t *timeline.Timeline, f *analyzer.Finding) {
		if hook := kit.CauseOf(f, "prestop-slow"); hook != nil && !hook.Start.IsZero() {
			f.Explanation += fmt.Sprintf(" With its preStop hook before, the pod took %s to stop.",
				wording.Length(f.End.Sub(hook.Start)))
			f.Advice = hook.Advice + " Then see why the process did not exit on SIGTERM."
		}
		concludeOutage(f)
		concludeBackground(t, f)
	},
}

// killedCode is the exit code of SIGKILL.
const killedCode = "137"

func exitedOnSigkill(exit *timeline.Entry) bool {
	return exit != nil && exit.Field("code") == killedCode && exit.Field("reason") != "OOMKilled" &&
		exit.Field("reason") != "ContainerStatusUnknown"
}

// wasKilled reports whether the container outlasted its grace period. Exit code 137 alone does not
// say so, nor does a kill that a forced deletion asked for.
func wasKilled(run *timeline.Span) bool {
	length, _ := run.Length()
	grace, exit := kit.GraceOf(run), run.First(timeline.ContainerExited)
	ranOut := length >= grace-2*time.Second
	switch {
	case run.First(timeline.ContainerOOM) != nil:
		return false
	case run.First(timeline.ContainerSigkill) != nil:
		return length > time.Second && (ranOut || run.First(timeline.ContainerSigkill).Source != timeline.SourceRuntime)
	case exit != nil && exit.Field("code") != "":
		return exitedOnSigkill(exit) && ranOut && run.Bound == timeline.Exact
	}
	// With no exit code, a process that goes just as its grace period ends was killed.
	return run.Bound != timeline.AtLeast && run.First(timeline.ShutdownFinished) == nil && grace > 0 && length >= grace &&
		length < grace+5*time.Second
}

func killedContainers(runs []*timeline.Span) analyzer.Finding {
	run := runs[0]
	f := kit.FromSpan(run)
	f.Severity, f.Related = analyzer.Warning, []*timeline.Object{run.Object.Node()}
	f.Evidence = append(f.Evidence, run.First(timeline.ContainerSigkill))
	if exit := run.First(timeline.ContainerExited); exit != nil {
		f.Evidence = append(f.Evidence, exit.WithWitnesses()...)
	}
	var containers []string
	for _, killed := range runs {
		if killed.Container != "" {
			containers = append(containers, killed.Container)
		}
	}
	f.Facts["containers"] = analyzer.List(containers)
	period := "its grace period"
	if grace := kit.GraceOf(run); grace > 0 {
		f.Grace = grace
		f.Facts["graceSeconds"], period = kit.Seconds(grace), "its "+wording.Length(grace)+" of grace"
	}
	f.Summary = fmt.Sprintf("%s%s was killed %s after SIGTERM", run.Object.Ref, whichContainer(run), f.Length.InWords())
	f.Brief = fmt.Sprintf("%s outlasted %s and was killed", process(run), period)

	var text kit.Sentences
	switch kill := run.First(timeline.ContainerSigkill); {
	case kill != nil && kill.Source == timeline.SourceJournal:
		f.Brief = process(run) + " was killed by systemd"
		text.Say("%s was still running when systemd's stop timeout ended, and got SIGKILL.", processToOpen(run))
	case kill == nil && !exitedOnSigkill(run.First(timeline.ContainerExited)):
		f.Summary = fmt.Sprintf("%s was probably killed at the end of %s", run.Object.Ref, period)
		f.Brief = fmt.Sprintf("%s went just as %s ended, so it was probably killed", process(run), period)
		text.Say("%s went just as %s ended. No line shows SIGKILL: the runtime's log would.", processToOpen(run), period)
	default:
		text.Say("%s was still running when %s ended, and got SIGKILL; this is not a lack of memory.", processToOpen(run), period)
	}
	if len(containers) > 1 {
		text.Say("The same befell %s.", wording.ShortList(containers[1:]))
	}
	tellShutdown(run, &f, &text)
	f.Explanation = text.String()
	f.Advice = "Make it exit on SIGTERM, or raise terminationGracePeriodSeconds if it needs the time."
	if analyzer.DetailOf[waitedForConnections](&f) {
		f.Advice = connectionsAdvice(run.Object) + " Or give it a grace period well over its delay plus 60s."
		f.Likeness = "waiting for open connections"
	}
	return f
}

// killedWhileTerminating finds the kill of a pod whose SIGTERM no source saw: exit code 137, just as its grace period ended.
func killedWhileTerminating(terminating *timeline.Span) *timeline.Entry {
	grace := kit.PodGrace(terminating.Object)
	for _, exit := range kit.Having(terminating.Entries, timeline.ContainerExited) {
		if exitedOnSigkill(exit) && grace > 0 && exit.Time.Sub(terminating.Start.Time) >= grace-2*time.Second {
			return exit
		}
	}
	return nil
}

func killedPod(terminating *timeline.Span, exit *timeline.Entry) analyzer.Finding {
	pod, grace := terminating.Object, kit.PodGrace(terminating.Object)
	f := kit.FromSpan(terminating)
	f.Severity = analyzer.Warning
	f.Container = exit.Container
	f.End = exit.Time
	f.Ongoing = false
	f.Length = &analyzer.Length{Value: exit.Time.Sub(f.Start), Bound: timeline.AtMost}
	f.Evidence = []*timeline.Entry{terminating.Start.Witness, exit}
	f.Grace = grace
	f.Facts["graceSeconds"] = kit.Seconds(grace)
	f.Summary = fmt.Sprintf("%s was killed at the end of its %s of grace", pod.Ref, wording.Length(grace))
	f.Brief = fmt.Sprintf("%s outlasted its %s of grace and was killed", pod.Ref.Name, wording.Length(grace))
	f.Explanation = fmt.Sprintf("Container %s ended with exit code 137 just as the grace period did. "+
		"Whether a preStop hook or the process used the time is unknown, because the kubelet's log is not in the input.",
		exit.Container)
	f.Advice = "Make it exit on SIGTERM, or raise terminationGracePeriodSeconds if it needs the time."
	return f
}
