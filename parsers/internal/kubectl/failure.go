package kubectl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/logs"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

const toolErrors = `Error from server|Unable to connect to the server|The connection to the server |error: You must be logged in|` +
	`error execution phase |Error: (?:UPGRADE|INSTALLATION) FAILED`

var (
	// toolError is an error that only kubectl, kubeadm or Helm prints.
	toolError = quick.New(`^\s*(?:` + toolErrors + `)`)
	// errorStart is how programs mark the error that ends them.
	errorStart = quick.New(`^[\s│]*(?:` + toolErrors + `|\[[\w/-]+\] FATAL: |(?i:error|fatal)(?: [\w ./"-]{1,60})?:(?: |$)|(?:ERROR|FATAL?|ERRO)\b|` +
		`\[(?:ERROR|FATAL)\b|[✗✘❌X] |The \w+ "[^"]+" is invalid|Job for \S+ failed|level=(?:error|fatal) )`)
	// failedStep is how an error that was copied out of a longer line often starts.
	failedStep  = quick.New(`^(?:\[[\w/-]+\] )?(?i:failed|unable|cannot|could not|couldn't|error|rpc error|x509)\b.*\S: \S`)
	failureWord = quick.New(`(?i)\b(?:fail(?:ed|ure|s)|error|unable to|cannot|can't|could not|couldn't|denied|refused|forbidden|` +
		`timed out|deadline exceeded|no such|not found|is invalid|unauthorized|i/o timeout|x509|nodes are available)\b`)
	firstPerson = quick.New(`\b(?:I|[Ww]e|[Mm]y|[Oo]ur)[ ']`)
	// slip is an error that only answers a question, tells of a mistyped command, or is a bare heading.
	slip = quick.New(`^Error from server \(NotFound\): \S+ "[^"]*" not found$|doesn't have a resource type|is waiting to start|` +
		`previous terminated container|a container name must be specified|command not found|^[Ee]rror: unknown (?:command|shorthand)|` +
		`^(?i:error|fatal):?$|^(?:ls|cat|grep|tail|cd|-?bash|zsh): `)
	clusterWord = quick.New(`(?i)kube|k8s|\b(?:k[03]s|rke2?|openshift|okd|helm|etcd|containerd?|cri-?o|crictl|runc|cni|pods?|` +
		`namespaces?|cluster|ingress|deployment|statefulset|daemonset|configmap|pvc|rpm-ostree|api.?server|rpc error|evict(?:ed|ing|ions?))\b|persistentvolume|` +
		`\bdrain\w* (?:the |a )?node|\bnodes? (?:\S+ ){0,3}drain|\bcordon|machineconfig|` +
		`admission webhook|nodes are available|CrashLoop|ImagePull|(?:Mount|Attach)Volume|OCI runtime|:6443|\.svc\b|` + toolErrors)
)

// isOutrightError tells a line that is an error even where it stands among prose.
func isOutrightError(content []byte) bool {
	return errorStart.Match(content) || failedStep.Match(content) && !firstPerson.Match(content)
}

// failure is an error that is held to the end of the paste, which may show it to be mended or told elsewhere.
type failure struct {
	entry   *timeline.Entry
	command string // as typed
	lines   int
	// mayBeProse marks a sentence that counted only as nothing above it showed the text to be a ticket.
	mayBeProse bool
}

func (s *session) noticeCluster(text []byte) {
	const looked = 2 << 10
	s.ofCluster = s.ofCluster || clusterWord.Match(text[:min(len(text), looked)])
}

// holdFailure looks for the error with which an output ends. isCode says that no person wrote the lines.
func (s *session) holdFailure(lines []heldText, isCode bool) {
	const most = 50
	c := s.command
	isBare := c.program == "" || c.printsFile() || s.answer.shown
	if isBare && s.sheet.Origin.ByHand {
		lines = s.withoutDebugLines(lines)
	}
	if len(s.failures) == most || c.showsNode() || isBare && (!s.sheet.Origin.ByHand || slices.ContainsFunc(lines, isLogged)) {
		return
	}
	said := s.lastError(lines, isCode, isBare || c.verb != "get" && c.verb != "describe")
	if len(said) == 0 || s.isToldByPattern(said) || isBare && s.holdsCrash(lines) {
		return
	}
	var texts []string
	for _, line := range said {
		text := strings.Trim(line.text, " \t│")
		texts = append(texts, strings.Join(strings.Fields(cmp.Or(logs.Failure(text), taskFailure(text), text)), " "))
	}
	if slip.MatchString(texts[0]) && (len(texts) == 1 || !strings.HasSuffix(texts[0], ":")) {
		return
	}
	message := intake.Shorten(strings.Join(texts, "\n"))
	s.noticeCluster([]byte(message))
	entry := &timeline.Entry{
		Place: timeline.Place{Line: said[0].number}, Time: said[0].printed, Object: s.standIn(timeline.KindOutput, said[0].number),
		Signal: timeline.CommandFailed, Source: timeline.SourceClient, Summary: "fails: " + texts[0],
		Text: strings.ReplaceAll(message, "\n", " "), Fields: timeline.Fields{}.With("message", message),
	}
	held := failure{entry: entry, lines: len(said)}
	held.mayBeProse = isBare && !s.isTicket && indentOf(said[0].text) == 0 && isProse([]byte(texts[0])) && !s.soundsLikeError(texts[0], false)
	if !isBare {
		entry.Object, entry.Fields = timeline.StandIn(timeline.KindCommand, c.label()), entry.Fields.With("command", c.label())
		held.command = c.text
		s.forgetFailure(c.text)
	}
	s.failures = append(s.failures, held)
}

var failedTask = quick.New(`^fatal: \[[^\]]+\]: [A-Z]+! => (\{.*\})$`)

// taskFailure returns what a failed task of Ansible says, or "".
func taskFailure(text string) string {
	result := failedTask.Submatches(text)
	if result == nil {
		return ""
	}
	return cmp.Or(gjson.Get(result[1], "stderr").Str, gjson.Get(result[1], "msg").Str)
}

// withoutDebugLines leaves what a tool printed itself, if the lines with a time are those of its -v flag.
func (s *session) withoutDebugLines(lines []heldText) []heldText {
	isOfServer := func(log *timeline.Stream) bool { return log.Source != timeline.SourceClient }
	if !slices.ContainsFunc(lines, isLogged) || slices.ContainsFunc(s.tryAsLog(lines).Streams, isOfServer) {
		return lines
	}
	return slices.DeleteFunc(slices.Clone(lines), isLogged)
}

// forgetFailure drops the error of a command that has run again.
func (s *session) forgetFailure(command string) {
	s.failures = slices.DeleteFunc(s.failures, func(f failure) bool { return f.command == command && command != "" })
}

// lastError returns the last error near the end of the lines, with those that go on from it.
// Where none is marked as one, mayGuess lets a line count by its words.
func (s *session) lastError(lines []heldText, isCode, mayGuess bool) []heldText {
	const near = 12 // lines, less those of stack traces and lists
	marked, guessed, seen := -1, -1, 0
	for i := len(lines) - 1; i >= 0 && seen < near && (marked < 0 || isDetail(lines, marked)); i-- {
		text := strings.TrimSpace(lines[i].text)
		if errorStart.MatchString(text) {
			marked = i
		} else if mayGuess && (guessed < 0 || namesFault(s.messages, text) && !namesFault(s.messages, lines[guessed].text)) && s.soundsLikeError(text, isCode) {
			guessed = i
		}
		if !isDetail(lines, i) && strings.Contains(text, " ") {
			seen++
		}
	}
	if marked < 0 {
		marked = s.innermost(lines, guessed)
	}
	if marked < 0 {
		return nil
	}
	return withContinuation(lines[marked:])
}

// namesFault tells an error whose class says more than that something failed.
func namesFault(set *messages.Set, text string) bool {
	found := set.Classifier().OfFamily(timeline.General, text, 1)
	return len(found) > 0 && found[0].Course != timeline.Harmless && found[0].Breadth == timeline.Particular
}

var goFunction = quick.New(`^[\w.-]+/\S+\.\S+$`)

// innermost goes up from an error that has a Go stack under it: that form prints each wrapper below its cause.
func (s *session) innermost(lines []heldText, i int) int {
	if i < 0 || i+1 == len(lines) || !goFunction.MatchString(lines[i+1].text) {
		return i
	}
	for i > 0 && lines[i-1].number == lines[i].number-1 && s.soundsLikeError(lines[i-1].text, true) {
		i--
	}
	return i
}

// isDetail tells a line that is indented under another.
func isDetail(lines []heldText, i int) bool { return indentOf(lines[i].text) > indentOf(lines[0].text) }

var notAnError = quick.New(`(?i)^\W*(?:warn|info|debug|note|[IW]\d{4} )|^[\w.-]+[:=] ?\S*$`)

func (s *session) soundsLikeError(text string, isCode bool) bool {
	if isCode && logs.Failure(text) != "" {
		return true
	}
	if notAnError.MatchString(text) || firstPerson.MatchString(text) {
		return false
	}
	if isCode && strings.ContainsAny(text, `:"`) && failureWord.MatchString(text) || failedStep.MatchString(text) {
		return true
	}
	if !isCode {
		return false
	}
	found := s.messages.Classifier().OfFamily(timeline.General, text, 1)
	return len(found) > 0 && found[0].Course != timeline.Harmless
}

// withContinuation returns the first line, and those after it that are indented, listed, or announced by a colon.
func withContinuation(lines []heldText) []heldText {
	const most = 12
	end := 1
	for ; end < min(len(lines), most); end++ {
		above, text := strings.TrimSpace(lines[end-1].text), strings.TrimSpace(lines[end].text)
		isListed := strings.HasPrefix(text, "* ") || strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "│")
		isAdjacent := lines[end].number == lines[end-1].number+1
		if goesOn := isAdjacent && (isListed || isDetail(lines, end)); !goesOn && !strings.HasSuffix(above, ":") {
			break
		}
	}
	return lines[:end]
}

// isToldByPattern tells whether the error gives an entry of its own about an object, as that of a drain does.
func (s *session) isToldByPattern(lines []heldText) bool {
	return slices.ContainsFunc(s.tryAsLog(lines).Entries, func(entry *timeline.Entry) bool {
		return entry.Object.Name != "" || entry.Source != timeline.SourceContainer || entry.Signal == timeline.ContainerCrashed
	})
}

func (s *session) holdsCrash(lines []heldText) bool {
	return slices.ContainsFunc(s.tryAsLog(lines).Entries, func(entry *timeline.Entry) bool { return entry.Signal == timeline.ContainerCrashed })
}

// noteFailures notes the errors that nothing else in the paste tells of, if it is about a cluster at all.
func (s *session) noteFailures() {
	if !s.ofCluster && len(s.sheet.Snapshots)+len(s.sheet.Entries) == 0 {
		return
	}
	s.failures = slices.DeleteFunc(s.failures, func(f failure) bool { return f.mayBeProse && s.isTicket })
	// One that is whole and has its command comes before a quotation of it.
	slices.SortStableFunc(s.failures, func(a, b failure) int { return len(b.entry.Text) + len(b.command) - len(a.entry.Text) - len(a.command) })
	for _, held := range s.failures {
		tellsIt := func(other *timeline.Entry) bool {
			return other.Line != held.entry.Line && strings.Contains(other.Text, held.entry.Text)
		}
		if !slices.ContainsFunc(s.sheet.Entries, tellsIt) {
			s.sheet.Add(held.entry, 0)
			s.sheet.Understood = min(s.sheet.Understood+held.lines, s.sheet.Lines)
		}
	}
}
