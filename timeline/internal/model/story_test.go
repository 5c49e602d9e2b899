package model

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/signals"
)

func storySecond(second int) time.Time { return time.Date(2021, 11, 30, 2, 0, second, 0, time.UTC) }

// storyEntry adds an entry to the object. Its second is its line, too.
func storyEntry(o *Object, second int, signal signals.Signal) *Entry {
	entry := &Entry{Place: Place{o.Ref.Name, second}, Time: storySecond(second), Object: o.Ref, Signal: signal}
	o.Entries = append(o.Entries, entry)
	return entry
}

func storySpan(o *Object, phase Phase, start, end *Entry) {
	o.Spans = append(o.Spans, &Span{Phase: phase, Object: o, Start: Edge{start.Time, start}, End: Edge{end.Time, end}})
}

// drainedPod shuts down from second 10 to 80, in the first of its node's two drains.
func drainedPod() *Object {
	pod, node := &Object{Ref: PodRef("shop", "api")}, &Object{Ref: NodeRef("n1")}
	AddLink(pod, RunsOn, node, false)
	AddLink(pod, DrainedBy, node, false)
	storySpan(node, PhaseDrain, storyEntry(node, 5, signals.DrainStarted), storyEntry(node, 90, signals.DrainFinished))
	storySpan(node, PhaseDrain, storyEntry(node, 500, signals.DrainStarted), storyEntry(node, 510, signals.DrainFinished))
	storyEntry(pod, 1, signals.ObjectRead)
	storySpan(pod, PhaseShutdown, storyEntry(pod, 10, signals.ContainerSigterm), storyEntry(pod, 80, signals.ObjectRemoved))
	log := &Stream{First: Line{Time: storySecond(0)}}
	for second, text := range []string{"got SIGTERM", "closing", "waiting for 3", "waiting for 2", "waiting for 1"} {
		log.Last = Line{Place: Place{"api", 10 + second}, Time: storySecond(10 + second), Text: "I1130 02:00:10.000000 1 main.go:1] " + text}
		log.Summary = &LogSummary{Tail: append(log.Tail(), log.Last)}
	}
	pod.Logs = []*Stream{log}
	return pod
}

func outline(story *Story) string {
	var steps []string
	for _, entry := range story.Entries {
		step := fmt.Sprint(entry.Line, " ", entry.Signal)
		if entry.Times() > 1 {
			step += fmt.Sprint(" x", entry.Times())
		}
		if silence := story.Silences[entry]; silence > 0 {
			step += fmt.Sprint(" then ", silence)
		}
		steps = append(steps, step)
	}
	return strings.Join(steps, ", ")
}

func TestStory(t *testing.T) {
	const shutdown = "10 container.sigterm, 11 log.line, 12 log.line x3 then 1m6s, 80 object.removed"
	pod := drainedPod()
	for name, test := range map[string]struct {
		options StoryOptions
		want    string
		omitted int
	}{
		"short":   {StoryOptions{}, "5 drain.started, " + shutdown + ", 90 drain.finished", 1},
		"related": {StoryOptions{Related: true}, "5 drain.started, " + shutdown + ", 90 drain.finished, 500 drain.started, 510 drain.finished", 1},
		"window":  {StoryOptions{Window: Window{storySecond(13), storySecond(85)}}, "12 log.line x3 then 1m6s, 80 object.removed", 0},
		"all": {StoryOptions{All: true, LogLines: map[*Stream][]Line{pod.Logs[0]: pod.Logs[0].Tail()}},
			"1 object.read, 5 drain.started, 10 container.sigterm, 11 log.line, 12 log.line, 13 log.line, 14 log.line then 1m6s, " +
				"80 object.removed, 90 drain.finished", 0},
	} {
		if story := pod.Story(test.options); outline(story) != test.want || story.Omitted != test.omitted {
			t.Errorf("%s: got %s, with %d omitted\nwant %s", name, outline(story), story.Omitted, test.want)
		}
	}
}

func TestStoryClaimsNoSilenceAtTheEndOfALogThatWasCut(t *testing.T) {
	pod := drainedPod()
	pod.Logs[0].Partial = true
	if story := pod.Story(StoryOptions{}); len(story.Silences) > 0 {
		t.Error(outline(story))
	}
}

func TestStoryDropsMinorStepsOnlyWhenLong(t *testing.T) {
	pod := &Object{Ref: PodRef("shop", "api")}
	for second := range shortStory {
		if story := pod.Story(StoryOptions{}); story.Omitted != 0 {
			t.Fatalf("omitted %d of %d", story.Omitted, second)
		}
		storyEntry(pod, second, signals.ImagePulled)
	}
	storyEntry(pod, 50, signals.PodReady)
	if story := pod.Story(StoryOptions{}); outline(story) != "50 pod.ready" || story.Omitted != shortStory {
		t.Errorf("got %s, with %d omitted", outline(story), story.Omitted)
	}
}

func TestClusterStoryLeavesOutWhatMerelyWentOn(t *testing.T) {
	lease := &Object{Ref: Ref{Kind: KindLease, Name: "scheduler"}}
	storyEntry(lease, 1, signals.LeaseHolder).LastTime = storySecond(20)
	storyEntry(lease, 25, signals.LeaseHolder)
	cluster := Timeline{Objects: []*Object{lease}}
	if got := outline(cluster.Story(StoryOptions{Window: Window{Since: storySecond(10)}})); got != "25 lease.holder" {
		t.Error(got)
	}
}

func TestNodeStoryHoldsWhatHeldUpItsDrain(t *testing.T) {
	pod := drainedPod()
	storyEntry(pod, 6, signals.EvictionRefused)
	story := pod.Node().Story(StoryOptions{Window: Window{Until: storySecond(100)}})
	if got := outline(story); got != "5 drain.started, 6 eviction.refused, 90 drain.finished" || len(story.Spans) != 2 {
		t.Errorf("got %s, with %d spans", got, len(story.Spans))
	}
}
