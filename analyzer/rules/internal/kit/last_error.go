package kit

import (
	"slices"
	"strings"

	"github.com/aftwake/aftwake/timeline"
)

// IsAbout reports whether the entry is about the container, or may be, as one of the two has no name.
func IsAbout(entry *timeline.Entry, container string) bool {
	return container == "" || entry.Container == "" || entry.Container == container
}

// OfContainer returns the entries that may be about the container.
func OfContainer(entries []*timeline.Entry, container string) Series {
	return slices.DeleteFunc(slices.Clone(entries), func(entry *timeline.Entry) bool { return !IsAbout(entry, container) })
}

// ContainerName writes "container api", or "its container" when no input names it.
func ContainerName(container string) string {
	if container == "" {
		return "its container"
	}
	return "container " + container
}

// SoundsLikeError reports whether a text has the words of an error. That picks a line to quote, and proves nothing.
func SoundsLikeError(t *timeline.Timeline, text string) bool {
	return t.Match("trait.sounds-like-error", text).Known()
}

// IsErrorLine is [SoundsLikeError] for a line of a log. It leaves out the frames of a stack.
func IsErrorLine(t *timeline.Timeline, text string) bool {
	return SoundsLikeError(t, text) && !t.Match("trait.stack-frame", text).Known()
}

// Saying returns a copy of the entry with that message.
func Saying(entry *timeline.Entry, message string) *timeline.Entry {
	said := *entry
	said.Fields = entry.Fields.With("message", timeline.Line{Text: message}.Message())
	return &said
}

// LastError returns the last words of a container's run that ended with the exit, as evidence with a message, or nil.
// It reads the run's log, the termination message, and then the log of any other run that crashed. The exit may be nil.
func LastError(t *timeline.Timeline, pod *timeline.Object, container string, exit *timeline.Entry) *timeline.Entry {
	var logged *LoggedError
	log := endedLog(pod, container, exit)
	if log != nil {
		if logged = LastWords(t, log.Tail()); logged != nil && logged.Gravity >= Traced {
			return logged.Cite(pod, log)
		}
	}
	for _, crash := range slices.Backward(OfContainer(pod.With(timeline.ContainerCrashed), container)) {
		if exit == nil || crash.Time.IsZero() || exit.Time.Sub(crash.Last()).Abs() < SameFailure {
			return crash
		}
	}
	if logged != nil {
		return logged.Cite(pod, log)
	}
	if exit != nil {
		if words := TerminationWords(t, exit); words != "" {
			return Saying(exit, words)
		}
	}
	for _, log := range slices.Backward(LogsOf(pod, container)) {
		if logged := LastWords(t, log.Tail()); logged != nil && logged.Following == 0 && logged.Gravity >= Labeled {
			return logged.Cite(pod, log)
		}
	}
	return nil
}

// TerminationWords returns the error in an exit's termination message. A message of one line is the error,
// whatever its words; a longer one is the end of the log.
func TerminationWords(t *timeline.Timeline, exit *timeline.Entry) string {
	lines := LinesOf(strings.TrimSpace(exit.Field("message")))
	if logged := LastWords(t, lines); logged != nil {
		return logged.Message
	}
	if len(lines) == 1 && exit.Field("code") != "0" {
		return lines[0].Text
	}
	return ""
}

// LogsOf returns the pod's logs that have lines and may be the container's.
func LogsOf(pod *timeline.Object, container string) []*timeline.Stream {
	return slices.DeleteFunc(slices.Clone(pod.Logs), func(log *timeline.Stream) bool {
		return log.TailLength() == 0 || container != "" && log.Container != "" && log.Container != container
	})
}

// endedLog returns the log of the run that ended with the exit or, without one, of the last run known to have ended.
func endedLog(pod *timeline.Object, container string, exit *timeline.Entry) *timeline.Stream {
	var found *timeline.Stream
	for _, log := range LogsOf(pod, container) {
		ended := log.Previous || !log.Partial && (WaitingFor(pod, "CrashLoopBackOff") != nil || HasEnded(pod))
		if exit != nil && !exit.Time.IsZero() && !log.Last.Time.IsZero() {
			ended = exit.Time.Sub(log.Last.Time).Abs() < SameFailure
		}
		if ended && (found == nil || log.Last.Time.After(found.Last.Time)) {
			found = log
		}
	}
	return found
}

// FailingPeers returns some other pods of the pod's owner that are failing too.
func FailingPeers(pod *timeline.Object) (peers []*timeline.Object) {
	const lookAt = 100 // keeps a workload of very many pods linear
	owner := pod.Owner()
	if owner == nil || owner.Ref.Kind == timeline.KindNode {
		return nil
	}
	for _, link := range owner.Links[max(len(owner.Links)-lookAt, 0):] {
		if peer := link.From; peer != pod && peer.Ref.Kind == timeline.KindPod && isFailing(peer) {
			peers = append(peers, peer)
		}
	}
	return peers
}

func isFailing(pod *timeline.Object) bool {
	if pod.State == nil || pod.State.Pod == nil {
		return pod.First(timeline.ContainerBackOff, timeline.ContainerCrashed, timeline.ContainerUnmade,
			timeline.ImagePullFailed, timeline.PodUnschedulable, timeline.SandboxFailed, timeline.VolumeFailed) != nil
	}
	return pod.State.Phase == "Failed" || pod.State.Phase == "Pending" ||
		slices.ContainsFunc(pod.State.Pod.Containers, func(c timeline.ContainerState) bool { return c.Waiting != "" })
}
