package kubectl

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/logs"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// leftovers gathers the lines of a paste that are no table, description or dump.
type leftovers struct {
	passages []*timeline.Passage
	commands map[*timeline.Passage]string // as typed
	ended    bool                         // the last passage
}

// Leftovers reads a small text as a paste, whatever format it had, for the errors that no reader knew as such.
// It returns nil if nothing in the text or on its sheet is about a cluster.
func Leftovers(sheet *intake.Sheet, text []byte, set *messages.Set) *timeline.Paste {
	if len(sheet.Entries)+len(sheet.Snapshots) == 0 && !clusterWord.Match(text) {
		return nil
	}
	trial := &intake.Sheet{File: sheet.File, Origin: sheet.Origin, Limits: sheet.Limits}
	s := newSession(trial, set)
	s.left = &leftovers{commands: map[*timeline.Passage]string{}}
	if eachLine(trial, bytes.NewReader(text), s.read, nil) != nil {
		return nil
	}
	s.end()
	paste := &timeline.Paste{Passages: s.left.passages}
	for line := range bytes.Lines(text) {
		if content := bytes.TrimSpace(line); len(content) > 0 && !isFence(content) && !isHeader(content) {
			paste.Printed++
		}
	}
	parsed := map[int]timeline.Line{}
	for _, log := range trial.Streams {
		for _, line := range log.Tail() {
			parsed[line.Line] = line
		}
	}
	for _, passage := range paste.Passages {
		dated := 0
		for i, line := range passage.Lines {
			if logged := parsed[line.Line]; logged.Level != "" && !passage.Prose {
				passage.Lines[i].Text, passage.Lines[i].Level = logged.Text, logged.Level
				dated++
			} else if logs.IsLogged([]byte(strings.TrimSpace(line.Text))) {
				dated++
			}
		}
		switch passage.Dated = 2*dated > len(passage.Lines); {
		case passage.Prose:
			paste.Printed -= len(passage.Lines)
		case !passage.Dated && passage.Writer.Kind != timeline.KindPod && !isRead(sheet, passage):
			paste.Unread += len(passage.Lines)
		}
	}
	return paste
}

// isRead tells a passage in which a reader has found something.
func isRead(sheet *intake.Sheet, passage *timeline.Passage) bool {
	holds := func(line int) bool {
		return passage.Lines[0].Line <= line && line <= passage.Lines[len(passage.Lines)-1].Line
	}
	return slices.ContainsFunc(sheet.Entries, func(entry *timeline.Entry) bool { return holds(entry.Line) }) ||
		slices.ContainsFunc(sheet.Snapshots, func(object *timeline.Snapshot) bool { return holds(object.Line) })
}

// QuotesFailure reports whether the paste holds a program's words of failure. Among prose, only a class tells them.
func QuotesFailure(paste *timeline.Paste, set *messages.Set) bool {
	return slices.ContainsFunc(paste.Passages, func(passage *timeline.Passage) bool {
		return slices.ContainsFunc(passage.Lines, func(line timeline.Line) bool {
			for _, class := range set.Classifier().OfFamily(timeline.General, line.Text, math.MaxInt) {
				if class.Course != timeline.Harmless && (class.Breadth != timeline.Vague || !passage.Prose) {
					return true
				}
			}
			isError := line.Level == timeline.LevelError || line.Level == timeline.LevelFatal
			return !passage.Prose && (isError || failureWord.MatchString(line.Text) || traceLine.MatchString(line.Text))
		})
	})
}

// podLabel is what tools that follow several pods put before each line.
var podLabel = quick.New(`^\[(?:pod/)?([a-z\d]+(?:-[a-z\d]+){2,})(?:[/ ][a-z\d-]+)?\](?: |$)`)

// leave keeps a line of output.
func (s *session) leave(number int, line []byte) {
	if s.left == nil {
		return
	}
	text := string(s.withoutEmphasis(line))
	var writer timeline.Ref
	switch label, c := podLabel.Submatches(text), s.command; {
	case label != nil:
		writer, text = timeline.PodRef("", label[1]), text[len(label[0]):]
	case s.writer != nil:
		writer = s.writer.PodRef()
	case c.showsNode():
		return // a node's own tools list failures that harm nothing
	case c.program != "" && !c.printsFile() && !c.showsLog() && !s.answer.shown:
		writer = timeline.StandIn(timeline.KindCommand, c.label())
	}
	s.keep(number, text, writer, false)
}

// leaveCutMessage keeps the message at which a description breaks off, before the type that it belongs to.
func (s *session) leaveCutMessage() {
	last := s.description[len(s.description)-1]
	if message, isCut := strings.CutPrefix(strings.TrimSpace(last.text), "Message:"); isCut && s.left != nil && len(s.sheet.Snapshots) > 0 {
		s.keep(last.number, strings.TrimSpace(message), s.sheet.Snapshots[len(s.sheet.Snapshots)-1].Object, false)
	}
}

// leaveProse keeps a person's sentence, and what it quotes as output.
func (s *session) leaveProse(number int, line []byte) {
	if s.left == nil {
		return
	}
	s.keep(number, string(line), timeline.Ref{}, true)
	for _, span := range codeSpan.FindAllSubmatch(line, -1) {
		const fewWords = 3
		if _, isCommand := parsePrompt(span[1]); !isCommand && len(bytes.Fields(span[1])) >= fewWords {
			s.keep(number, string(span[1]), timeline.Ref{}, false)
		}
	}
}

func (s *session) keep(number int, text string, writer timeline.Ref, isProse bool) {
	if slip.MatchString(strings.TrimSpace(text)) || strings.TrimSpace(text) == "" {
		return
	}
	left := s.left
	var last *timeline.Passage
	if len(left.passages) > 0 && !left.ended {
		last = left.passages[len(left.passages)-1]
	}
	if last == nil || last.Prose != isProse || last.Writer != writer && (writer.Name != "" || last.Writer.Kind != timeline.KindOutput) {
		last = &timeline.Passage{Writer: cmp.Or(writer, s.standIn(timeline.KindOutput, number)), Prose: isProse}
		if left.passages, left.ended = append(left.passages, last), false; !isProse {
			left.commands[last] = s.command.text
		}
	}
	last.Lines = append(last.Lines, timeline.Line{Place: timeline.Place{File: s.sheet.File, Line: number}, Text: intake.Shorten(text)})
}

// end closes the current passage, and drops the output of a command that now runs again.
func (l *leftovers) end(next string) {
	if l != nil {
		l.ended = true
		l.passages = slices.DeleteFunc(l.passages, func(p *timeline.Passage) bool { return next != "" && l.commands[p] == next })
	}
}
