package kubectl

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/logs"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// heldText is a line, with the time at which a job printed it.
type heldText struct {
	textLine
	printed time.Time
}

// looseBlock is a run of lines that are no table, description or dump, and whose writer no command names.
// It is held until it shows whether it is a pod's log, a node's, or an error.
type looseBlock struct {
	lines   []heldText
	size    int
	decided bool           // its start has been read
	writer  *intake.Origin // nil if only its lines can tell
}

func (s *session) holdLoose(line heldText) {
	const most = 256 << 10 // bytes
	block := &s.loose
	block.lines, block.size = append(block.lines, line), block.size+len(line.text)
	if block.size > most {
		s.readLoose()
	}
}

func (s *session) readLoose() {
	block := &s.loose
	if !block.decided {
		block.decided, block.writer = true, s.writerOf(block.lines)
	}
	for _, line := range block.lines {
		if s.readLog(line.number, []byte(line.text), line.printed, block.writer) {
			s.sheet.Understood++
		}
	}
	block.lines, block.size = block.lines[:0], 0
}

func (s *session) endLoose() {
	if c := s.command; c.verb == "adm" || c.verb == "" && s.isTicket {
		s.loose.lines = s.takeUpdateConditions(s.loose.lines)
	}
	if lines := s.loose.lines; len(lines) > 0 {
		if s.readLoose(); s.loose.writer == nil {
			s.holdFailure(lines, s.fenced || !s.isTicket || indentOf(lines[0].text) > 0)
		}
		s.lead = nil
	}
	s.loose = looseBlock{}
}

func (s *session) readLog(number int, line []byte, printed time.Time, writer *intake.Origin) bool {
	if s.logs == nil {
		s.logs = logs.NewReader(s.sheet, s.messages)
		s.logs.TypedOn(s.command.typedOn)
	}
	record := logs.Record{Line: number, Origin: writer, Text: line}
	// A job may print a log long after it was written.
	if !printed.IsZero() && writer == nil && !logs.IsLogged(record.Text) {
		record.Time = printed
	}
	return s.logs.Read(record)
}

// tryAsLog returns what the lines say as a log that came with no context.
func (s *session) tryAsLog(lines []heldText) *intake.Sheet {
	trial := &intake.Sheet{Limits: s.sheet.Limits}
	reader := logs.NewReader(trial, s.messages)
	for _, line := range lines {
		reader.Read(logs.Record{Line: line.number, Text: []byte(line.text)})
	}
	reader.Close()
	return trial
}

var (
	traceLine = quick.New(`(?m)^\s*(?:Traceback \(|File ".*", line \d+|Caused by: |goroutine \d+ \[|panic: |at \S+ ?\(.*\)|thread '.*' panicked)`)
	saysLog   = quick.New(`(?i)\b(?:log(?:s|ged)?|prints?|says|stderr|stdout|crash\w*|exits?|dies)\b`)
	// otherWriter is a program that writes about pods.
	otherWriter = regexp.MustCompile(`(?i)\b(?:kubelet|journal\w*|syslog|dmesg|containerd|cri-?o|dockerd?|daemon|controller|operator|` +
		`scheduler|api.?server|etcd|node|driver|autoscaler|helm|kubectl|kubeadm|events?)\b`)
	logOfProgram = quick.New(`\b([a-z\d]+(?:-[a-z\d]+)+)\W*(?: pods?)?(?:'s)? logs?\b|[Ll]ogs? (?:of|from) (?:the )?\W*([a-z\d]+(?:-[a-z\d]+)+)`)
)

func isLogged(line heldText) bool { return logs.IsLogged([]byte(strings.TrimSpace(line.text))) }

func isTrace(line heldText) bool { return traceLine.MatchString(line.text) }

// writerOf returns the pod whose log the lines are, by what stands above them, or nil.
func (s *session) writerOf(lines []heldText) *intake.Origin {
	pod := s.likelyWriter(lines)
	if pod.Name == "" {
		return nil
	}
	for _, stream := range s.tryAsLog(lines).Streams {
		if stream.Source != timeline.SourceContainer || stream.Pod.Name != "" {
			return nil // the lines themselves tell
		}
	}
	return &intake.Origin{Namespace: pod.Namespace, Pod: pod.Name, Container: s.command.container, Previous: s.command.previous, Partial: true}
}

func (s *session) likelyWriter(lines []heldText) timeline.Ref {
	c, unnamed := s.command, s.standIn(timeline.KindPod, lines[0].number)
	switch {
	case slices.ContainsFunc(lines, func(line heldText) bool { return toolError.MatchString(line.text) }):
		return timeline.Ref{}
	case c.showsLog() && c.subject != "":
		pod := timeline.StandIn(timeline.KindPod, c.subject)
		pod.Namespace = c.namespace
		return pod
	case c.showsLog():
		return unnamed
	case c.verb != "" && (!c.isKubectl || !s.answer.shown):
		return timeline.Ref{}
	}
	if pod := s.writerByContext(lines); pod.Name != "" || !slices.ContainsFunc(lines, isTrace) || slices.ContainsFunc(lines, isLogged) {
		return pod
	}
	if s.isTicket {
		return unnamed
	}
	return timeline.Ref{} // the file's name may tell
}

func (s *session) writerByContext(lines []heldText) timeline.Ref {
	lead := strings.Join(s.lead, "\n")
	isLog := saysLog.MatchString(lead) || slices.ContainsFunc(lines, isLogged) || slices.ContainsFunc(lines, isTrace)
	pod, named := s.podInLead()
	if match := logOfProgram.Submatches(lead); match != nil {
		if program := cmp.Or(match[1], match[2]); !strings.Contains(pod.Name, program) {
			return timeline.StandIn(timeline.KindPod, program)
		}
	}
	if !named {
		crashed := slices.DeleteFunc(s.podsAbove(), func(pod *timeline.Snapshot) bool { return !hasCrashed(pod) })
		pod = cmp.Or(firstOfOneWorkload(crashed), firstByShortName(crashed, s.lead))
		isLog = isLog || slices.ContainsFunc(lines, func(line heldText) bool { return failureWord.MatchString(line.text) })
	}
	for _, program := range otherWriter.FindAllString(lead, -1) {
		isLog = isLog && strings.Contains(pod.Name, strings.ToLower(program))
	}
	// A program that calls the pod by its namespace and name is another.
	if !isLog || slices.ContainsFunc(lines, func(line heldText) bool { return strings.Contains(line.text, "/"+pod.Name) }) {
		return timeline.Ref{}
	}
	return pod
}

// dropProse takes back the logs that hold only a person's words or a command's answer.
func (s *session) dropProse() {
	sheet := s.sheet
	isOfLog := func(entry *timeline.Entry) bool { return entry.Source == timeline.SourceContainer }
	if !slices.ContainsFunc(sheet.Entries, isOfLog) {
		sheet.Streams = slices.DeleteFunc(sheet.Streams, func(log *timeline.Stream) bool {
			hasTrace := slices.ContainsFunc(log.Tail(), func(line timeline.Line) bool { return traceLine.MatchString(line.Text) })
			return log.Source == timeline.SourceContainer && log.Pod.Name == "" && log.Container == "" && log.First.Time.IsZero() && !hasTrace
		})
	}
	for _, log := range sheet.Streams {
		s.dropProseFrom(log)
	}
	found := len(sheet.Entries) + len(sheet.Snapshots) + len(sheet.Manifests) + len(sheet.Streams) + len(sheet.Listings)
	if s.isTicket && !s.ofCluster && found == 0 {
		sheet.Understood = 0
	}
}

// dropProseFrom keeps a person's sentence from being quoted as a line of the log that stands beside it.
func (s *session) dropProseFrom(log *timeline.Stream) {
	isProse := func(line timeline.Line) bool {
		_, found := slices.BinarySearch(s.proseLines, line.Line)
		return found
	}
	summary := log.Summary
	if summary == nil {
		return
	}
	for i := range summary.Tail {
		if isProse(summary.Tail[i]) {
			summary.Tail[i].Text, summary.Tail[i].Level = "", "" // it stays in its place, where its time is yet to be settled
		}
	}
	summary.Templates = slices.DeleteFunc(summary.Templates, func(t *timeline.Template) bool { return isProse(t.First) && isProse(t.Last) })
}

// standIn names an object by the place in the paste where it begins.
func (s *session) standIn(kind string, line int) timeline.Ref {
	return timeline.StandIn(kind, path.Base(s.sheet.File)+":"+strconv.Itoa(line))
}
