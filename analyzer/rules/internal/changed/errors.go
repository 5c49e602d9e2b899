package changed

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// complaint is an error of the victim's.
type complaint struct {
	entry *timeline.Entry
	words []string // less the victim's own names, which every message about it has
}

// complaints returns the errors that the finding and its flaw cite, and the last ones in the pod's logs.
func (v victim) complaints(flaw *analyzer.Flaw) []complaint {
	entries := slices.Clone(v.finding.Evidence)
	if flaw != nil {
		entries = slices.Concat(flaw.Evidence, entries)
	}
	entries = append(entries, v.lastErrors()...)
	if v.finding.Object != v.pod {
		entries = slices.Concat(v.podWarnings(), entries) // they say more than a controller that waits for the pod
	}
	own := []string{v.workload.Ref.Name, v.workload.Ref.Namespace, v.finding.Container, v.finding.Object.Ref.Name}
	var all []complaint
	for _, entry := range entries {
		if entry == nil || entry.Signal == timeline.ContainerBackOff {
			continue
		}
		if entry.Signal == timeline.LogLine && kit.ErrorOf(entry) == "" {
			entry = kit.Saying(entry, entry.Text)
		}
		if text := kit.ErrorOf(entry); text != "" {
			all = append(all, complaint{entry, without(wordsOf(text), own)})
		}
	}
	return all
}

// podWarnings returns the last that the kubelet said against the pod, if it said anything.
func (v victim) podWarnings() []*timeline.Entry {
	if v.pod == nil {
		return nil
	}
	return []*timeline.Entry{v.pod.Last(warningSigns...)}
}

// warningSigns are the signals of a step that failed for a pod. A healthy one may give them as it starts.
var warningSigns = []timeline.Signal{
	timeline.ProbeFailed, timeline.ContainerUnmade, timeline.ImagePullFailed, timeline.VolumeFailed, timeline.PodUnschedulable,
}

func (v victim) lastErrors() []*timeline.Entry {
	const lastLines, mostLogs = 12, 64 // only a pod that was collected again and again has more logs
	if v.pod == nil {
		return nil
	}
	var entries []*timeline.Entry
	for _, log := range v.pod.Logs[max(len(v.pod.Logs)-mostLogs, 0):] {
		for _, line := range slices.Backward(log.Tail()[max(log.TailLength()-lastLines, 0):]) {
			if entry := v.pod.Cite(log, line); kit.IsAbout(entry, v.finding.Container) && kit.IsErrorLine(v.t, line.Text) {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// commonWords stand in errors and in settings alike, so that a match means nothing.
var commonWords = strings.Fields("true false yes no on off none null error warn warning info debug fatal json " +
	"http https tcp udp the and for not name value data key file path default container")

// jsonKey is a key within a value that is shown whole.
var jsonKey = regexp.MustCompile(`"\w+":`)

// wordsOf splits a text into names, numbers, hosts and addresses, in lower case.
func wordsOf(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	})
	for i, word := range words {
		words[i] = strings.Trim(word, "-.")
	}
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < 2 || slices.Contains(commonWords, word) })
}

func without(words, others []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return slices.Contains(others, word) })
}

// serviceIn returns the name that opens a Service's host name, or else the word itself.
func serviceIn(word string) string {
	if strings.Contains(word, ".svc") {
		word, _, _ = strings.Cut(word, ".")
	}
	return word
}

// naming returns the first error that has one of the words, or nil. A name may open a longer host name.
func naming(complaints []complaint, words []string) *timeline.Entry {
	for _, c := range complaints {
		if slices.ContainsFunc(c.words, func(said string) bool {
			return slices.Contains(words, said) || slices.Contains(words, serviceIn(said))
		}) {
			return c.entry
		}
	}
	return nil
}

// newWords returns the words that a change brought in.
func newWords(c timeline.Change) []string {
	of := func(value timeline.FieldValue) []string {
		if value.IsJSON {
			return wordsOf(jsonKey.ReplaceAllString(value.Text, " "))
		}
		return wordsOf(value.Text)
	}
	return without(of(c.To), of(c.From))
}

// nameWords returns the name of the variable, key, volume, taint, file or unit that a change is to.
func nameWords(c timeline.Change) []string {
	names := []string{c.Item("env"), c.Item("volumes"), c.Item("units"), path.Base(c.Item("files"))}
	if taint, _, _ := strings.Cut(c.Item("taints"), ":"); taint != "" {
		names = append(names, path.Base(taint))
	}
	if keys := c.Keys(); len(keys) == 2 && isData(keys[0]) {
		names = append(names, keys[1])
	}
	return wordsOf(strings.Join(names, " "))
}

func isData(key string) bool { return key == "data" || key == "binaryData" || key == "stringData" }

// isNetworkError reports whether one of the errors is that of a call that did not get through.
func (v victim) isNetworkError(complaints []complaint) bool {
	return slices.ContainsFunc(complaints, func(c complaint) bool {
		return c.entry.Signal != timeline.ProbeFailed && v.t.Classify("network", kit.ErrorOf(c.entry)).Known()
	})
}
