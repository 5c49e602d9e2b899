package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
)

// isAbout reports whether the entry is about the container, or may be, as one of the two has no name.
func isAbout(entry *timeline.Entry, container string) bool {
	return container == "" || entry.Container == "" || entry.Container == container
}

func ofContainer(entries []*timeline.Entry, container string) bout {
	return slices.DeleteFunc(slices.Clone(entries), func(entry *timeline.Entry) bool { return !isAbout(entry, container) })
}

// containerName writes "container api", or "its container" when no input names it.
func containerName(container string) string {
	if container == "" {
		return "its container"
	}
	return "container " + container
}

// lastExit returns the container's last exit whose code is known, or nil. It leaves out those after the pod was told
// to stop, and the success that ends the retries of a job or an init container.
func lastExit(pod *timeline.Object, container string) *timeline.Entry {
	stop := toldToStop(pod)
	for _, exit := range slices.Backward(pod.With(timeline.ContainerExited)) {
		done := exit.Field("code") == "0" && (hasEnded(pod) || isInit(pod, exit.Container))
		if exit.Field("code") != "" && !done && (exit.Container == container || container == "") && (stop == nil || !exit.Time.After(stop.Time)) {
			return exit
		}
	}
	return nil
}

var exitMeanings = map[string]string{
	"126": "its command cannot be run", "127": "its command was not found", "132": "an illegal instruction",
	"134": "it aborted", "137": "SIGKILL", "139": "a segmentation fault", "143": "SIGTERM",
}

// exitCode writes "code 139 (a segmentation fault)".
func exitCode(exit *timeline.Entry) string {
	code := exit.Field("code")
	if meaning := exitMeanings[code]; meaning != "" {
		return fmt.Sprintf("code %s (%s)", code, meaning)
	}
	return "code " + code
}

func noteExitCode(f *analyzer.Finding, exit *timeline.Entry) {
	if code, err := strconv.Atoi(exit.Field("code")); err == nil {
		f.Facts["exitCode"] = analyzer.Number(code)
	}
}

// soundsLikeError picks a line to quote. Nothing is concluded from it.
var soundsLikeError = regexp.MustCompile(`^[EF]\d{4} |(?i:\b(?:error|fatal|panic|failed|cannot|unable|refused|denied|no such|not found|lost)\b)|Exception\b|\wError\b`)

// lastError returns the last error of a container's run that ended with the exit, as evidence with a message, or nil.
// The exit may be nil.
func lastError(pod *timeline.Object, container string, exit *timeline.Entry) *timeline.Entry {
	const lastLines = 12
	log := endedLog(pod, container, exit)
	for _, crash := range slices.Backward(ofContainer(pod.With(timeline.ContainerCrashed), container)) {
		if exit == nil || crash.Time.IsZero() || exit.Time.Sub(crash.Last()).Abs() < blip {
			return crash
		}
	}
	if log != nil {
		for _, line := range slices.Backward(log.Tail[max(len(log.Tail)-lastLines, 0):]) {
			if isErrorLine(line.Text) {
				return saying(pod.Cite(log, line), line.Text)
			}
		}
	}
	if exit == nil {
		return nil
	}
	for _, line := range slices.Backward(strings.Split(exit.Field("message"), "\n")) {
		if isErrorLine(line) {
			return saying(exit, line)
		}
	}
	return nil
}

// isErrorLine leaves out the frames of a stack, whose paths and functions hold any word.
func isErrorLine(text string) bool {
	return soundsLikeError.MatchString(text) && strings.Contains(text, " ") && !strings.HasPrefix(text, "\t") && !strings.Contains(text, "(0x")
}

func saying(entry *timeline.Entry, message string) *timeline.Entry {
	said := *entry
	said.Fields = entry.Fields.With("message", timeline.Line{Text: message}.Message())
	return &said
}

// endedLog returns the log of the run that ended with the exit or, without one, of the last run known to have ended.
func endedLog(pod *timeline.Object, container string, exit *timeline.Entry) *timeline.Stream {
	var found *timeline.Stream
	for _, log := range pod.Logs {
		if len(log.Tail) == 0 || container != "" && log.Container != "" && log.Container != container {
			continue
		}
		ended := log.Previous || !log.Partial && (waitingFor(pod, "CrashLoopBackOff") != nil || hasEnded(pod))
		if exit != nil && !exit.Time.IsZero() && !log.Last.Time.IsZero() {
			ended = exit.Time.Sub(log.Last.Time).Abs() < blip
		}
		if ended && (found == nil || log.Last.Time.After(found.Last.Time)) {
			found = log
		}
	}
	return found
}

// tellLastError cites and quotes the container's last error, if the input holds one.
func tellLastError(f *analyzer.Finding, text *prose, exit *timeline.Entry) bool {
	said := lastError(f.Object, f.Container, exit)
	if said == nil {
		return false
	}
	f.Evidence, f.Facts["lastError"] = append([]*timeline.Entry{said}, f.Evidence...), analyzer.Text(said.Field("message"))
	text.say("Its last error was %s.", gist(said.Field("message")))
	return true
}
