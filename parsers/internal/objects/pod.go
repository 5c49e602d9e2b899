package objects

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

func (o object) readPod() {
	spec, status := o.At("spec"), o.At("status")
	pod := &timeline.PodState{
		Node:          spec.Get("nodeName"),
		StaticUID:     o.state.Annotations["kubernetes.io/config.mirror"],
		Scheduler:     spec.Get("schedulerName"),
		RestartPolicy: spec.Get("restartPolicy"), Reason: status.Get("reason"), Message: status.Get("message"),
		GracePeriod:  secondsAt(spec, "terminationGracePeriodSeconds"),
		NodeSelector: spec.Map("nodeSelector"),
	}
	o.state.Pod = pod
	// A mirror pod's start time may be that of an earlier revision.
	if admitted := momentAt(status, "startTime"); !admitted.IsZero() && pod.StaticUID == "" {
		o.tellOf(&timeline.Entry{Signal: timeline.PodAdmitted, Summary: "taken on by its kubelet"}, admitted, status.At("startTime"))
	}
	o.readContainers(spec.Items("initContainers"), status.Items("initContainerStatuses"), true)
	o.readContainers(spec.Items("containers"), status.Items("containerStatuses"), false)
	o.readOutcome()
}

func (o object) readContainers(specs, statuses []Value, isInit bool) {
	pod := o.state.Pod
	first := len(pod.Containers)
	for _, spec := range specs {
		pod.Containers = append(pod.Containers, timeline.ContainerState{
			Name: spec.Get("name"), Image: spec.Get("image"),
			Init:        isInit && spec.Get("restartPolicy") != "Always",
			MemoryLimit: spec.Get("resources.limits.memory"), PreStop: spec.At("lifecycle.preStop") != nil,
			ShutdownDelay: shutdownDelay(append(spec.Texts("command"), spec.Texts("args")...)...),
		})
	}
	for _, status := range statuses {
		name := status.Get("name")
		i := slices.IndexFunc(pod.Containers[first:], func(c timeline.ContainerState) bool { return c.Name == name })
		if i < 0 {
			i = len(pod.Containers) - first
			pod.Containers = append(pod.Containers, timeline.ContainerState{Name: name, Init: isInit})
		}
		container := &pod.Containers[first+i]
		container.ID, container.Ready = intake.BareContainerID(status.Get("containerID")), status.Bool("ready")
		container.Restarts = status.Int("restartCount")
		container.Waiting, container.Message = status.Get("state.waiting.reason"), status.Get("state.waiting.message")

		lastID := ""
		if container.Waiting != "" {
			lastID = container.ID // until the next one starts
		}
		o.readRun(status.At("lastState.terminated"), name, lastID)
		o.readRun(status.First("state.running", "state.terminated"), name, container.ID)
		o.readWait(status.At("state.waiting"), container)
	}
}

var delayOption = quick.New(`shutdown-delay-duration["'\\]*[=: ][\s"'\\\[-]*((?:[\d.]+(?:ms|[hms]))+)`)

// shutdownDelay finds the option in a command, a script, or a configuration in JSON or YAML.
func shutdownDelay(words ...string) time.Duration {
	text := strings.Join(words, " ")
	if match := delayOption.Submatches(text); match != nil {
		delay, _ := time.ParseDuration(match[1])
		return delay
	}
	return 0
}

// readRun notes the start of a container's run and, if it is over, its end.
func (o object) readRun(run *Value, container, id string) {
	if run == nil {
		return
	}
	id = cmp.Or(intake.BareContainerID(run.Get("containerID")), id)
	about := func(signal timeline.Signal, summary string) *timeline.Entry {
		return &timeline.Entry{Signal: signal, Summary: summary, Container: container, ContainerID: id}
	}
	name := joined(" ", "container", container)
	started := momentAt(run, "startedAt")
	if !started.IsZero() {
		o.tellOf(about(timeline.ContainerStarted, name+" started"), started, run.At("startedAt"))
	}
	code, reason := run.Get("exitCode"), run.Get("reason")
	// The kubelet makes up an exit for a container that it cannot find.
	if run.Name != "terminated" || reason == "ContainerStatusUnknown" {
		return
	}
	finished, line := momentAt(run, "finishedAt"), cmp.Or(run.At("finishedAt"), run).Line
	exit := about(timeline.ContainerExited, joined(" with code ", name+" exited", code)+inBrackets(reason))
	exit.Fields = fieldsOf("code", code, "reason", reason, "message", run.Get("message"))
	if !started.exact().IsZero() {
		exit.Fields = exit.Fields.With("startedAt", started.Format(time.RFC3339))
	}
	exit.Text = joined(": ", name+" terminated", joined(", exit code ", reason, code), run.Get("message"))
	o.tell(exit, finished, line)
	if reason == "OOMKilled" {
		kill := about(timeline.ContainerOOM, name+" was killed for memory")
		kill.Text = exit.Text
		o.tell(kill, finished, cmp.Or(run.At("reason"), run).Line)
	}
}

// readWait notes why a container waits. A dump does not say since when.
func (o object) readWait(wait *Value, container *timeline.ContainerState) {
	if container.Waiting == "" {
		return
	}
	name := joined(" ", "container", container.Name)
	entry := &timeline.Entry{
		Container: container.Name,
		Text:      joined(": ", name+" waiting", container.Waiting, container.Message),
		Fields:    fieldsOf("reason", container.Waiting, "message", container.Message),
	}
	switch container.Waiting {
	case "CrashLoopBackOff":
		entry.Signal, entry.Summary = timeline.ContainerBackOff, name+" is in CrashLoopBackOff"
	case "ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "ImageInspectError",
		"RegistryUnavailable", "SignatureValidationFailed":
		entry.Signal, entry.Summary = timeline.ImagePullFailed, "cannot pull "+cmp.Or(container.Image, "its image")
		entry.Fields = entry.Fields.With("image", container.Image)
	default:
		return
	}
	o.tell(entry, moment{}, wait.At("reason").Line)
}

// readOutcome notes a final phase, which has no time of its own: it takes that of the last exit.
func (o object) readOutcome() {
	pod, phase := o.state.Pod, o.state.Phase
	if phase != "Failed" && phase != "Succeeded" {
		return
	}
	at, line := o.lastExit(), o.At("status.phase").Line
	text := joined(": ", "phase "+phase, pod.Reason, pod.Message)
	if phase == "Succeeded" {
		o.tell(&timeline.Entry{Signal: timeline.PodSucceeded, Summary: "completed", Text: text}, at, line)
		return
	}
	fields := fieldsOf("reason", pod.Reason, "message", pod.Message)
	if pod.Reason == "Evicted" {
		o.tell(&timeline.Entry{Signal: timeline.PodEvicted, Summary: "evicted by its kubelet", Text: text, Fields: fields}, at, line)
	}
	o.tell(&timeline.Entry{Signal: timeline.PodFailed, Summary: "failed" + inBrackets(pod.Reason), Text: text, Fields: fields}, at, line)
}

// lastExit falls back on the conditions, for a pod whose containers left no exit.
func (o object) lastExit() moment {
	var last moment
	for _, status := range slices.Concat(o.Items("status.initContainerStatuses"), o.Items("status.containerStatuses")) {
		if at := momentAt(&status, "state.terminated.finishedAt"); at.After(last.Time) {
			last = at
		}
	}
	for _, conditionType := range []string{"DisruptionTarget", "Ready"} {
		if condition := o.state.Condition(conditionType); last.IsZero() && condition != nil && !condition.Since.IsZero() {
			last = moment{Time: condition.Since, precision: time.Second}
		}
	}
	return last
}
