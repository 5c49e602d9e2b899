package kit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// Gravity says how surely a line tells of a failure.
type Gravity int

// The gravities, least first.
const (
	Worded  Gravity = iota // it has no level, only the words of an error
	Labeled                // its logger calls it an error
	Traced                 // it comes with a stack
	Fatal                  // the process does not outlive it
)

// LoggedError is an error in a log.
type LoggedError struct {
	Line    timeline.Line // of a trace, the line with the innermost error
	Message string
	Gravity Gravity
	Class   timeline.Class // a general one, if it has one
	// Following counts the ordinary lines after it, which show that the program went on.
	Following int
}

// Cite returns the error as evidence, with its message.
func (e *LoggedError) Cite(object *timeline.Object, log *timeline.Stream) *timeline.Entry {
	return Saying(object.Cite(log, e.Line), e.Message)
}

var (
	// fatalLabel, errorLabel and calmLabel find a level that stands where the parser does not look for one.
	fatalLabel = quick.New(`^.{0,80}?(?:\b(?:FATAL|PANIC|CRITICAL|EMERG)\b|\[(?i:emerg|fatal|crit)\])|^(?i:fatal)(?:$|[^\w:]|:(?:$|[^ ]| [^\[]))`) // not Ansible's "fatal: [host]"
	errorLabel = quick.New(`^.{0,80}?(?:\b(?:ERROR|SEVERE|ERR)\b|\[(?i:error|alert)\])|^(?i:error)\b|^fail: `)
	calmLabel  = quick.New(`^.{0,80}?(?:\b(?:INFO|DEBUG|TRACE|NOTICE|LOG|WARN|WARNING)\b|` +
		`\[(?i:info|debug|note|notice|warn|warning)\])|^(?i:info|debug|warn|warning):`)
)

// gravityOf judges a line that is no part of a trace.
func gravityOf(t *timeline.Timeline, line timeline.Line, class timeline.Class) (gravity Gravity, isError bool) {
	switch {
	case line.Level == timeline.LevelFatal:
		return Fatal, true
	case line.Level == timeline.LevelError:
		return Labeled, true
	case line.Level != "" || calmLabel.MatchString(line.Text):
		return Worded, class.Course == timeline.Lasting
	case fatalLabel.MatchString(line.Text):
		return Fatal, true
	case errorLabel.MatchString(line.Text):
		return Labeled, true
	}
	return Worded, class.Known() || IsErrorLine(t, line.Text)
}

// checkLines is how many errors a check of a configuration prints above its verdict.
const checkLines = 2

// ErrorsIn returns the errors in some lines of a log, oldest first. A stack trace is one error. It leaves out
// what healthy programs print too, and what a wrapper says of a failure that came before.
func ErrorsIn(t *timeline.Timeline, lines []timeline.Line) []*LoggedError {
	var found []*LoggedError
	ordinary := 0
	for i := 0; i < len(lines); {
		logged, length := errorAt(t, lines[i:])
		text := lines[i].Text
		i += length
		if len(found) > 0 && t.Match("trait.failed-check", text).Known() {
			for _, quoted := range found[max(len(found)-checkLines, 0):] {
				quoted.Gravity = min(quoted.Gravity, Labeled)
			}
			continue
		}
		switch {
		case t.Match("trait.epilogue", text).Known() && length == 1 || logged == nil && frame.MatchString(text):
		case logged == nil || logged.Class.Course == timeline.Harmless && logged.Gravity < Fatal:
			ordinary++
		default:
			logged.Following, found = ordinary, append(found, logged)
		}
	}
	for _, logged := range found {
		logged.Following = ordinary - logged.Following
	}
	return found
}

// errorAt reads the error with which the lines begin, or nil, and returns how many lines it read.
func errorAt(t *timeline.Timeline, lines []timeline.Line) (*LoggedError, int) {
	first := lines[0]
	class := t.Classify(timeline.General, first.Text)
	gravity, isError := gravityOf(t, first, class)
	open := openTrace(0, first.Text)
	if open == nil && (!isError || frame.MatchString(first.Text) && gravity == Worded && !class.Known()) {
		return nil, 1
	}
	logged := &LoggedError{Line: first, Message: first.Message(), Class: class, Gravity: gravity}
	if open == nil {
		open = &trace{errors: []tracedError{{0, logged.Message}}}
	}
	length := 1
	if len(lines) > 1 && len(open.errors) == 1 && announcesReason(first, lines[1]) {
		open.errors[0].message += " " + strings.TrimSpace(lines[1].Text)
		length++
	}
	for length < len(lines) && open.take(length, lines[length].Text) {
		length++
	}
	if len(open.errors) == 0 {
		return nil, length
	}
	switch {
	case open.fatal:
		logged.Gravity = Fatal
	case open.framed && logged.Gravity < Fatal:
		logged.Gravity = Traced
	}
	logged.Line, logged.Message = lines[open.innermost().line], open.reason()
	if logged.Message != first.Text {
		logged.Class = t.Classify(timeline.General, logged.Message)
	}
	return logged, length
}

// announcesReason reports whether an error ends in a colon, and goes on in the next line.
func announcesReason(line, next timeline.Line) bool {
	text := strings.TrimSpace(next.Text)
	return strings.HasSuffix(line.Text, ":") && next.Level == "" && strings.Contains(text, " ") &&
		!frame.MatchString(text) && openTrace(0, text) == nil && openTrace(0, next.Text) == nil
}

// LastWords returns the error that says most among those with which the lines end, or nil.
func LastWords(t *timeline.Timeline, lines []timeline.Line) *LoggedError {
	const (
		farewell = 12 // lines that a program may print as it shuts down
		together = 3  // lines that may part the errors of one failure
		few      = 6
	)
	errors := ErrorsIn(t, lines)
	if len(errors) == 0 || errors[len(errors)-1].Following >= farewell {
		return nil
	}
	last := errors[len(errors)-1]
	errors = slices.DeleteFunc(errors[max(len(errors)-few, 0):], func(e *LoggedError) bool {
		return e.Following > last.Following+together || !e.Line.Time.IsZero() && last.Line.Time.Sub(e.Line.Time) > SameFailure
	})
	slices.Reverse(errors)
	isVague := func(e *LoggedError) bool { return e.Class.Breadth == timeline.Vague }
	gravest := slices.MaxFunc(errors, func(a, b *LoggedError) int { return cmp.Compare(a.Gravity, b.Gravity) })
	best := *slices.MaxFunc(errors, func(a, b *LoggedError) int {
		return cmp.Or(prefer(!isVague(a), !isVague(b)), prefer(a.Gravity >= Traced, b.Gravity >= Traced),
			cmp.Compare(Telling(a.Class), Telling(b.Class)), cmp.Compare(a.Gravity, b.Gravity))
	})
	best.Gravity, best.Following = gravest.Gravity, last.Following
	return &best
}

func prefer(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// Insight is how much an error's class says of its cause.
type Insight int

// The insights, least first.
const (
	TellsNothing Insight = iota // the error is harmless, or names only the step that failed
	TellsWords                  // it has no class, so its words may name anything
	TellsKind                   // it ends many chains of errors
	TellsFault                  // it names the fault
)

// Telling returns how much the class says.
func Telling(class timeline.Class) Insight {
	switch {
	case !class.Known():
		return TellsWords
	case class.Breadth == timeline.Vague || class.Course == timeline.Harmless:
		return TellsNothing
	case class.Breadth == timeline.Broad:
		return TellsKind
	}
	return TellsFault
}

// LinesOf splits a text, such as a termination message, into lines that have no place.
func LinesOf(text string) []timeline.Line {
	var lines []timeline.Line
	for line := range strings.Lines(text) {
		lines = append(lines, timeline.Line{Text: strings.TrimRight(line, " \r\n")})
	}
	return lines
}
