package kubectl

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/logs"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/parsers/internal/objects"
	"github.com/aftwake/aftwake/parsers/internal/systemctl"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// textLine is a line that is kept until its description or table is complete.
type textLine struct {
	number int
	text   string
}

// session sends each line to the reader of the part that it stands in.
type session struct {
	sheet    *intake.Sheet
	messages *messages.Set
	objects  *objects.Reader

	command     command
	answer      answer
	unfinished  []byte // a command that goes on in the next line
	description []textLine
	excerpt     bool // the description has lost its top
	elided      bool // an ellipsis stands in the current part
	inEvents    bool // of the description
	inMessage   bool // of an event that announces further lines, which may be a log's
	table       *table
	status      []heldText // a part of a dump that has lost its top
	loose       looseBlock
	inDump      bool
	margin      int // of the line that began the current part

	logs   *logs.Reader
	writer *intake.Origin // of the log lines, if known
	marked bool           // within the markers of cluster-info dump

	lead       []string // the last lines of prose above the current part
	proseLines []int
	prompt     string // as it stood before the last command
	failures   []failure
	left       *leftovers // nil unless they are asked for
	isTicket   bool       // a person's words stand between the outputs
	ofCluster  bool       // a command or a word shows that it is about a cluster
	apart      bool       // the line above was empty, a fence or prose
	wasProse   bool       // the current line

	fenced, escaped      bool
	inSpan               bool      // the fence is a backtick
	lastEllipsis         int       // its line
	printed, partPrinted time.Time // when a job printed the line, and the first of the current part
}

func newSession(sheet *intake.Sheet, set *messages.Set) *session {
	s := &session{sheet: sheet, messages: set, objects: objects.NewReader(sheet, set), apart: true}
	s.beginCommand(0, impliedCommand(sheet.Origin))
	return s
}

func (s *session) read(number int, line []byte, printed time.Time) {
	if s.printed = printed; printed.After(s.sheet.Dated) {
		s.sheet.Dated = printed
	}
	content, take := bytes.TrimSpace(line), s.take
	if !s.marked && mayHoldMarkup(content) && !s.isWithinValue(line) {
		take = s.takeMarkedUp
	}
	s.wasProse = false
	if take(number, line) {
		s.sheet.Understood++
	}
	s.apart = s.wasProse || len(content) == 0 || isFence(content) || content[0] == '<'
}

// isWithinValue tells a line of a log or of an object's text, where markup is the text's own.
func (s *session) isWithinValue(line []byte) bool {
	isNested := (s.inDump || s.description != nil || s.status != nil) && indentOf(string(line)) > s.margin
	return !s.fenced && (isNested || s.writer != nil && s.logs != nil)
}

// readAhead takes the indented lines of a dump, which cannot begin or end a part.
func (s *session) readAhead(lines *intake.LineReader) {
	if s.inDump && s.margin == 0 && s.unfinished == nil {
		size, taken := s.objects.Continue(lines.Number()+1, lines.Ahead(), isEllipsis)
		lines.Skip(size, taken)
		s.sheet.Understood += taken
	}
}

var (
	logsMarker       = quick.New(`^==== (START|END) logs for container (\S+) of pod ([^\s/]+)/(\S+) ====`)
	descriptionStart = quick.New(`^Name:\s+\S+$`)
	dumpStart        = quick.New(`^((- )?(apiVersion|kind|items|metadata|action):( |$)|(\[\s*)?\{\s*($|"(apiVersion|kind|items|metadata)")|\[$)`)
	noEvents         = quick.New(`^No (resources|events) found`)
)

func beginsBlock(content []byte) bool {
	return isHeader(content) || bytes.HasPrefix(content, []byte("Name:")) && descriptionStart.Match(content) ||
		bytes.HasPrefix(content, []byte("==== ")) && logsMarker.Match(content)
}

// take tells whether it understood the line.
func (s *session) take(number int, line []byte) bool {
	if s.escaped {
		line = unescaped(line)
	}
	if s.writer == nil && isEllipsis(line) {
		s.lastEllipsis = number
		s.elided, s.answer.partial = true, true
		return true
	}
	if s.unfinished != nil {
		line, s.unfinished = append(s.unfinished, line...), nil
	}
	if s.inDump && s.objects.Within() && len(line) > s.margin && (line[s.margin] == ' ' || line[s.margin] == '-') {
		return s.objects.Line(number, line)
	}
	content := bytes.TrimSpace(line)
	if bytes.HasPrefix(content, []byte("==== ")) && s.takeMarker(content) {
		return true
	}
	if s.marked {
		return s.readLog(number, line, s.printed, s.writer)
	}
	indent := len(line) - len(bytes.TrimLeft(line, " \t"))
	nested := indent > s.margin && s.description != nil && (!s.fenced || !isFence(content))
	if !nested && s.takeBoundary(number, line, indent) {
		return true
	}
	s.endIfLeft(content, indent)
	s.beginExcerpt(number, line)
	return s.takeStatus(number, line) || s.takeInPart(number, line, indent) || s.takeOther(number, line, indent)
}

// endIfLeft ends a part that has no mark at its end, where a log or a person's words follow it.
func (s *session) endIfLeft(content []byte, indent int) {
	if s.description != nil && describedEvent.Match(content) || len(content) == 0 {
		s.inMessage = bytes.HasSuffix(content, []byte(":"))
	}
	switch {
	case s.description != nil && string(content) == "Events:":
		s.inEvents = true // a container's last message may quote its log, but that stands above the events
	case indent > s.margin, s.inMessage:
	case (s.inEvents || s.table != nil) && logs.IsLogged(content) && !s.table.isDated():
		s.endPart()
	case !s.isTicket || string(content) == helmLogs || !s.beginsProse(content, indent):
	case s.writer != nil && s.logs != nil && (bytes.HasSuffix(content, []byte(":")) || isPersonal(content)):
		s.endCommand()
	case s.inEvents || s.table != nil || s.description != nil && s.excerpt && !excerptStart.Match(content):
		s.endPart()
	}
}

// takeInPart takes a line of a description, a table or a dump.
func (s *session) takeInPart(number int, line []byte, indent int) bool {
	content := bytes.TrimSpace(line)
	switch {
	case s.description != nil:
		s.description = append(s.description, textLine{number, string(line[min(indent, s.margin):])})
		return true
	case s.takeHeadless(content) && s.table.take(textLine{number, string(line)}):
		return true
	case s.writer == nil && (s.inDump || dumpStart.Match(content)):
		if !s.inDump {
			s.endPart()
			s.inDump, s.margin = true, indent
		}
		return (s.objects.Within() || !bytes.HasPrefix(content, []byte("{")) || dumpStart.Match(content)) && s.objects.Line(number, line)
	}
	return false
}

// takeOther takes a line of a log, an error or prose.
func (s *session) takeOther(number int, line []byte, indent int) bool {
	content := bytes.TrimSpace(line)
	if len(content) == 0 || s.takeRemark(number, content) || s.takeUpdateHealth(number, content) {
		return true
	}
	s.answer.sayOther(content)
	if s.writer != nil && s.logs == nil && toolError.Match(content) {
		s.writer = nil // kubectl could not fetch the log
	}
	switch {
	case s.writer != nil:
		s.leave(number, line)
		return s.readLog(number, s.withoutEmphasis(line), s.printed, s.writer)
	case (s.isTicket || s.command.verb == "" || s.table != nil || announcesLog.Match(content)) && s.beginsProse(content, indent):
		s.leaveProse(number, line)
		return s.takeProse(number, line)
	}
	s.leave(number, line)
	s.holdLoose(heldText{textLine{number, string(s.withoutEmphasis(line))}, s.printed})
	return false // it is counted when it is read
}

// takeHeadless begins a table if the line is a row that stands under no header, and tells whether one is open.
func (s *session) takeHeadless(content []byte) bool {
	if s.writer == nil && !s.inDump && (s.table == nil || s.table.offsets == nil) {
		if columns := columnsOfRow(content); columns != nil && (s.table == nil || !slices.Equal(columns, s.table.columns)) {
			s.endPart()
			s.table = &table{columns: columns}
			s.nameFormat("kubectl table")
		}
	}
	return s.table != nil
}

const longestCommand = 4 << 10

// takeBoundary takes a line that begins or ends a part.
func (s *session) takeBoundary(number int, line []byte, indent int) bool {
	content := bytes.TrimSpace(line)
	if next, ok := s.parsePrompt(content); ok {
		next.typedOn = logs.NodeOfPrompt(content)
		s.takeCommand(number, next)
		if start, goesOn := bytes.CutSuffix(content, []byte(` \`)); goesOn && len(start) < longestCommand {
			s.unfinished = append(bytes.Clone(start), ' ')
		}
		s.sheet.Format = "terminal session"
		return true
	}
	switch {
	case isFence(content):
		s.takeFence()
	case s.writer != nil || !beginsBlock(content) || systemctl.IsCaption(content):
		return false
	case isHeader(content):
		s.endPart()
		s.table = newTable(string(line))
		s.nameFormat("kubectl table")
	default:
		s.endPart()
		s.description, s.margin = []textLine{{number, string(content)}}, indent
		s.nameFormat("kubectl describe")
	}
	return true
}

// parsePrompt also knows any command by a prompt that has stood before kubectl.
func (s *session) parsePrompt(content []byte) (command, bool) {
	next, ok := parsePrompt(content)
	if ok && len(next.prompt) > len("# ") {
		s.prompt = next.prompt
	}
	if !ok && s.prompt != "" && bytes.HasPrefix(content, []byte(s.prompt)) {
		return parseCommand(string(content[len(s.prompt):])), true
	}
	return next, ok
}

func (s *session) takeCommand(number int, next command) {
	s.answer.ended = true
	s.endCommand()
	s.beginCommand(number, next)
	s.forgetFailure(next.text)
	s.left.end(next.text)
	s.lead, s.ofCluster = nil, s.ofCluster || next.isOfCluster()
	if next.isKubectl && next.verb == "logs" && next.kind == timeline.KindPod && next.name != "" {
		s.writer = &intake.Origin{Namespace: next.namespace, Pod: next.name, Container: next.container, Previous: next.previous, Partial: true}
	}
}

// takeFence lets a command stand above its output's fence, or in a fence of its own, but say nothing of a later one.
func (s *session) takeFence() {
	answered := s.answer.other || s.answer.shown || s.table != nil || s.description != nil || s.status != nil || s.inDump
	s.endPart()
	if s.fenced && answered {
		s.endCommand()
	}
	s.fenced, s.escaped, s.inSpan = !s.fenced, false, false
	s.isTicket = true
	s.left.end("")
}

func (s *session) nameFormat(name string) {
	if !s.command.isKubectl {
		s.sheet.Format = name
	}
}

func (s *session) takeMarker(content []byte) bool {
	match := logsMarker.Submatches(string(content))
	if match == nil {
		return false
	}
	s.endCommand()
	if match[1] == "START" {
		s.marked, s.writer = true, &intake.Origin{Container: match[2], Namespace: match[3], Pod: match[4]}
	}
	s.sheet.Format = "cluster-info dump"
	return true
}

// takeRemark takes the one-line outputs that say something.
func (s *session) takeRemark(number int, content []byte) bool {
	switch {
	case s.command.verb == "date":
		at, ok := parseDate(string(content))
		if ok {
			s.sheet.Collected = at
		}
		return ok
	case s.command.isKubectl && noEvents.Match(content):
		s.answer.sayEmpty(number, content)
		if s.command.kind == kindEvent || s.command.verb == "events" {
			s.objects.ExpectEvents(objects.Carrier{})
		} else if c := s.command; c.verb == "get" && c.kind != "" && c.namespace != "" && !c.filtered {
			s.sheet.Add(&timeline.Entry{
				Place: timeline.Place{Line: number}, Object: timeline.Ref{Kind: timeline.KindNamespace, Name: c.namespace},
				Signal: timeline.KindAbsent, Source: timeline.SourceObject, Summary: c.namespace + " holds no " + c.kind,
				Text: intake.Quote(content), Fields: timeline.Fields{}.With("kind", c.kind),
			}, 0)
		}
		return true
	}
	return false
}

// note notes a rebuilt object. The command supplies what the output leaves out.
func (s *session) note(object draft, carrier objects.Carrier) {
	known := timeline.Ref{Namespace: cmp.Or(s.command.namespace, s.sheet.Origin.Namespace)}
	if s.command.isKubectl && (s.command.verb == "get" || s.command.verb == "describe") {
		known.Kind = s.command.kind
	}
	if object.Get("apiVersion") != "" {
		known.Namespace = "" // it is described in full, so it has none unless it says so
	}
	carrier.Object = known
	s.objects.Note(object.Value, carrier)
}

func (s *session) endPart() {
	s.endStatus()
	s.objects.Flush()
	unsettled := len(s.sheet.Unsettled)
	if s.description != nil {
		s.noteDescription(s.description)
		s.leaveCutMessage()
		s.command.name = "" // what follows is no more of it
	}
	if s.table != nil {
		s.noteTable(s.table)
	}
	if s.description != nil || s.table != nil {
		s.anchorAges(unsettled)
		s.answer.shown, s.lead = true, nil
	}
	s.endLoose()
	s.description, s.table, s.inDump, s.margin, s.partPrinted = nil, nil, false, 0, s.printed
	s.excerpt, s.elided, s.inEvents, s.inMessage = false, false, false, false
}

func (s *session) end() {
	s.endCommand()
	s.noteFailures()
	s.dropProse()
}

func (s *session) endCommand() {
	s.endLogs()
	s.noteListings()
	s.beginCommand(0, command{})
}

func (s *session) endLogs() {
	s.endPart()
	if s.logs != nil {
		s.logs.Close()
	}
	s.logs, s.writer, s.marked = nil, nil, false
}
