package said

import (
	"slices"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// ProcessCrashed is the rule process-crashed.
var ProcessCrashed = analyzer.Rule{
	ID:     "process-crashed",
	Object: timeline.KindPod,
	Doc: "A fatal line, a panic or a stack trace ends a container's log or one of its runs. " +
		"It is routine when the container came up again, or was being stopped.",
	Noun:    analyzer.Noun{One: "container that crashed", Many: "containers that crashed", CountsObjects: true},
	Harm:    4,
	General: true,
	Run: func(p *analyzer.Pass) {
		a := accountOf(p)
		for _, pod := range p.Timeline.OfKind(timeline.KindPod) {
			if a.hasFinding(pod, "crash-loop", "pod-failed", "oom-killed", "probe-killed") || isLeftToLease(a, pod) {
				continue
			}
			if crash := crashOf(p.Timeline, pod, ""); crash != nil && !a.isTold(crash.entry) && !isStillRunning(crash) {
				p.Report(explainCrash(a, crash))
			}
		}
	},
}

// isLeftToLease reports whether the pod gave up leading, which leader-lost judges. An excerpt may name no lease for it.
func isLeftToLease(a *account, pod *timeline.Object) bool {
	return pod.First(timeline.LeadershipEnded) != nil &&
		(!a.excerpt || len(a.Timeline.OfKind(timeline.KindLease)) > 0 || pod.First(timeline.ContainerSigterm) != nil)
}

// crashOf returns the last words of the pod's latest crash, or nil.
func crashOf(t *timeline.Timeline, pod *timeline.Object, container string) *statement {
	crashes := kit.OfContainer(pod.With(timeline.ContainerCrashed), container)
	if len(crashes) == 0 && isReady(pod) || pod.Ref.Kind != timeline.KindPod {
		return nil
	}
	for _, log := range slices.Backward(kit.LogsOf(pod, container)) {
		switch words := kit.LastWords(t, log.Tail()); {
		case words == nil || words.Gravity < kit.Traced || words.Following > lastLines(words):
		case words.Gravity == kit.Fatal:
			return newStatement(t, pod, words.Cite(pod, log), words.Message, "exits with")
		case len(crashes) > 0 || hasFrames(log) && !repeats(t, log, words):
			return newStatement(t, pod, words.Cite(pod, log), words.Message, "ends its log with")
		}
	}
	if len(crashes) == 0 {
		return nil
	}
	last := kit.LastOf(crashes)
	for _, log := range kit.LogsOf(pod, container) {
		// The lines after it may hold what it announces with a colon, or show that it was another program's.
		at := slices.IndexFunc(log.Tail(), func(line timeline.Line) bool { return line.Place == last.Place })
		if at < 0 {
			continue
		}
		switch logged := kit.ErrorsIn(t, log.Tail()[at:]); {
		case len(logged) == 0:
		case log.Tail()[at].Level == timeline.LevelFatal && logged[0].Gravity < kit.Fatal:
			return nil
		case strings.HasSuffix(last.Field("message"), ":"):
			last = kit.Saying(last, logged[0].Message)
		}
	}
	return newStatement(t, pod, last, last.Field("message"), "exits with")
}

var stackFrame = quick.New(`^\s*(?:at \S|File "|goroutine \d|#?\d+:? +\S)|^\s+(?:from )?\S+\.\w+:\d+`)

// hasFrames tells a stack trace from an error that only has indented lines under it.
func hasFrames(log *timeline.Stream) bool {
	return slices.ContainsFunc(log.Tail(), func(line timeline.Line) bool { return stackFrame.MatchString(line.Text) })
}

// repeats reports whether the log holds the same error earlier, which shows that the program outlives it.
func repeats(t *timeline.Timeline, log *timeline.Stream, words *kit.LoggedError) bool {
	return slices.ContainsFunc(kit.ErrorsIn(t, log.Tail()), func(earlier *kit.LoggedError) bool {
		return earlier.Message == words.Message && earlier.Line.Line < words.Line.Line && !earlier.Line.Time.IsZero()
	})
}

// lastLines is how many lines may follow an error that ends a run. A program outlives many a stack trace.
func lastLines(words *kit.LoggedError) int {
	if words.Gravity == kit.Fatal {
		return 3
	}
	return 0
}

// isStillRunning reports whether a dump shows that the container has never exited, so its stack trace was no crash.
func isStillRunning(crash *statement) bool {
	pod := crash.object
	return kit.IsCollected(pod) && pod.State.Phase == "Running" && crash.entry.Signal == timeline.LogLine &&
		len(pod.With(timeline.ContainerExited)) == 0 && !slices.ContainsFunc(containersOf(pod), func(c timeline.ContainerState) bool {
		return c.Restarts > 0 || c.Waiting != ""
	})
}

func explainCrash(a *account, crash *statement) analyzer.Finding {
	t, pod := a.Timeline, crash.object
	f := crash.finding(t, "crashed", logAdvice)
	runsAgain := a.hasFinding(pod, "pod-unready") // that finding tells of the pod as it is now
	if !runsAgain && !isReady(pod) && !isLeaving(t, pod) && !ranOn(crash) && (a.excerpt || kit.IsRecent(t, crash.entry)) {
		stillBroken(&f, analyzer.Error)
	}
	return f
}

// ranOn reports whether the container's log goes on well after the crash, in the same file or in that of a later run.
func ranOn(crash *statement) bool {
	const stack = 200 // lines that a dump of all goroutines may take, in a log whose end shows no crash
	at := crash.entry
	return slices.ContainsFunc(kit.LogsOf(crash.object, at.Container), func(log *timeline.Stream) bool {
		if !at.Time.IsZero() && !log.Last.Time.IsZero() {
			return log.Last.Time.Sub(at.Last()) > kit.SameFailure
		}
		return at.Signal == timeline.ContainerCrashed && log.Last.File == at.File && log.Last.Line > max(at.Line, at.LastLine)+stack
	})
}
