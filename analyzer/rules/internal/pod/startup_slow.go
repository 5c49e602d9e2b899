package pod

import (
	"fmt"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

var slowStart = analyzer.Threshold{Name: "over", Default: 2 * time.Minute, Doc: "how long a pod may take from scheduled to ready"}

// StartupSlow is the rule startup-slow.
var StartupSlow = analyzer.Rule{
	ID:         "startup-slow",
	Object:     timeline.KindPod,
	Doc:        "A pod took over 120 s from being scheduled to being ready for the first time.",
	Seconds:    "from scheduled to ready",
	Noun:       analyzer.Noun{One: "slow start", Many: "slow starts"},
	Harm:       3,
	InUpdate:   analyzer.RoutineIfBegun,
	Thresholds: []analyzer.Threshold{slowStart},
	Needs:      kit.NeedsPods,
	Causes: []analyzer.Cause{{
		Rules: []string{
			"volume-stuck", "image-pull-failed", "sandbox-failed", "container-not-created", "crash-loop", "pod-unready",
		},
		Relation: "the same pod",
		Suspects: kit.Itself,
		Fits:     explainsStart,
	}, {
		Rules: []string{"node-not-ready"}, Relation: "its node", Suspects: kit.ItsNode, Fits: explainsStart,
	}},
	Undecided: "The pod's events and log, and its kubelet's, would decide.",
	Run: func(p *analyzer.Pass) {
		for starting := range kit.SpansOf(p.Timeline, timeline.KindPod, timeline.PhaseStarting) {
			if length, _ := starting.Length(); length <= p.Threshold(slowStart) {
				continue // nearly all, for which to begin a finding is too much work
			}
			if f := kit.FromSpan(starting); f.Length.Over(p.Threshold(slowStart)) {
				p.Report(explainSlowStart(f, starting))
			}
		}
	},
	Conclude: func(_ *timeline.Timeline, f *analyzer.Finding) {
		if len(f.Causes) > 0 {
			f.Advice = f.Causes[0].Advice
		}
	},
}

// harmfulStart is how long a start that did end must take to be a warning.
const harmfulStart = 5 * time.Minute

// explainsStart leaves out a failure that cleared at once: it does not account for minutes.
func explainsStart(effect, cause *analyzer.Finding) bool {
	brief := cause.Length != nil && cause.Length.Value < effect.Length.Value/10 && cause.Length.Bound != timeline.AtLeast
	return effect.Overlaps(cause, 2*time.Second) && !brief
}

func explainSlowStart(f analyzer.Finding, starting *timeline.Span) analyzer.Finding {
	pod := starting.Object
	f.Related = []*timeline.Object{pod.Node()}
	f.Summary = fmt.Sprintf("%s took %s to become ready", pod.Ref, f.Length.InWords())
	switch {
	case starting.Open:
		f.Severity = analyzer.Warning
		f.Summary = fmt.Sprintf("%s is still not ready %s after it was scheduled", pod.Ref, wording.Length(f.Length.Value))
		f.Evidence = append(f.Evidence, analyzer.CiteState(pod, "not ready"))
	case f.Length.Over(harmfulStart):
		f.Severity = analyzer.Warning
	}
	stage := longestStage(starting)
	if held := unmadeContainer(pod); held != nil && starting.Open && stage.witness == nil {
		stage = stageUnmade
		stage.length = f.Length.Value
		stage.witness = analyzer.CiteState(pod, held.Waiting+": "+held.Message)
		stage.witness.Fields = stage.witness.Fields.With("message", held.Message)
	}
	f.Evidence = append(f.Evidence, stage.witness)
	f.Facts["longestStage"] = analyzer.Text(stage.doing)
	f.Brief = fmt.Sprintf("%s was slow to start, mostly %s", pod.Ref.Name, stage.doing)
	f.Likeness = "mostly " + stage.doing
	var text kit.Sentences
	text.Say("It spent %s of that %s.", wording.Length(stage.length), stage.doing)
	if stage.witness != nil && stage.witness.Field("message") != "" && stage.witness.Signal != timeline.ImagePulling &&
		stage.witness.Signal != timeline.ContainerStarted {
		text.Say("The error was %s.", kit.Quoted(stage.witness.Field("message")))
	}
	f.Explanation, f.Advice = text.String(), stage.advice
	return f
}

// stage is what a starting pod is doing after an entry.
type stage struct {
	doing, advice string
	length        time.Duration
	witness       *timeline.Entry
}

var (
	stageUnknown = stage{doing: "before its containers started, for a reason that the input does not show",
		advice: "Collect the kubelet's log of its node, and the pod's events."}
	stagePulling = stage{doing: "pulling its image",
		advice: "Check the registry's speed from that node, and the size of the image."}
	stageRunning = stage{doing: "running but not ready",
		advice: "See in its log what it waits for before it passes its readiness probe."}
	stageUnmade = stage{doing: "failing to create a container",
		advice: "Supply what the error names, or correct the pod's spec."}
	stageCrashes = stage{doing: "crashing and backing off", advice: "See in its previous log why it exited."}

	stageAfter = map[timeline.Signal]stage{
		timeline.VolumeFailed: {doing: "waiting for a volume",
			advice: "Make sure that what it mounts exists, and is free, before the pod is created."},
		timeline.SandboxFailed: {doing: "waiting for its network", advice: "Check the network plugin on that node."},
		timeline.ImagePulling:  stagePulling,
		timeline.ImagePullFailed: {doing: "failing to pull its image",
			advice: "Check the image's name, and that node's way to the registry."},
		timeline.ContainerUnmade:  stageUnmade,
		timeline.ContainerStarted: stageRunning,
		timeline.ProbeFailed:      stageRunning,
		timeline.ContainerBackOff: stageCrashes,
	}
)

// longestStage divides a start by what the pod last reported, and returns the stage that took most of it.
func longestStage(starting *timeline.Span) stage {
	current, since := stageUnknown, starting.Start.Time
	totals := map[string]stage{}
	longest := current
	closeAt := func(at time.Time) {
		total, ok := totals[current.doing]
		if !ok {
			total = current
		}
		total.length += max(at.Sub(since), 0)
		if totals[current.doing] = total; total.length > longest.length {
			longest = total
		}
		since = at
	}
	for _, entry := range starting.Entries {
		next, begins := stageAfter[entry.Signal]
		if code := entry.Field("code"); entry.Signal == timeline.ContainerExited && code != "" && code != "0" {
			next, begins = stageCrashes, true
		}
		switch {
		case !begins || entry.Time.Before(starting.Start.Time.Add(-time.Second)):
			continue
		case entry.Signal == timeline.ImagePulling && current.witness != nil &&
			current.witness.Signal == timeline.ImagePullFailed:
			continue // a retry
		case entry.Signal == timeline.ImagePullFailed && current.witness != nil &&
			current.witness.Signal == timeline.ImagePulling:
			current = next // the pull that just failed
			current.witness = entry
		case entry.Signal == timeline.ContainerStarted && kit.IsInit(starting.Object, entry.Container):
			next = stage{doing: "in init container " + entry.Container, advice: "See in that container's log what it waits for."}
		}
		closeAt(entry.Time)
		current = next
		current.witness = entry
	}
	closeAt(starting.End.Time)
	return longest
}
