package kit

import (
	"strings"

	"github.com/aftwake/aftwake/timeline/quick"
)

// thrown is a type of exception and its message, as Java, .NET, Node.js and Python print them.
const thrown = `(?:[\w$]+\.)*[\w$]*(?:Exception|Error|Throwable)\b(?: ?[(\[][\w-]+[)\]])?(?::.*)?`

var (
	// uncaught opens the last words of a process, and holds the error in one of its groups.
	uncaught = quick.New(`^(?:((?:panic|fatal error): .*?)(?: \[recovered.*\])?` +
		`|Exception in thread "main" (.+)|Unhandled [Ee]xception[.:] (.+)|(?:PHP )?Fatal error: +(.+)` +
		`|thread '.*' (?:\(\d+\) )?panicked at '(.*)', \S+|(terminate called after throwing .*)` +
		`|\S+\.rb:\d+:in [^:]*(?:::?\S+)*: (.+ \([\w:]+\)))$`)
	// announces opens last words whose error stands on the next line: Rust's panic, and Spring Boot's report.
	announces = quick.New(`^(?:thread '.*' (?:\(\d+\) )?panicked at \S+:|APPLICATION FAILED TO START)$`)
	// exception opens a trace that the process may have outlived.
	exception = quick.New(`^(?:Exception in thread "[^"]*" |Uncaught )?(` + thrown + `)$`)
	// innerCause continues a trace in Java, .NET, Node.js and C++.
	innerCause = quick.New(`^(?:Caused by: |\s*---> |\s+\[?cause\]?: |\s+what\(\): +)(.+?)(?: \{)?$`)
	// listedCause is an item under the bare "Caused by:" of Rust.
	listedCause = quick.New(`^\s+(?:\d+: )?(\S.*)$`)

	pythonStart = quick.New(`Traceback \(most recent call last\):$`)
	pythonFrame = quick.New(`^\s+File ".*", line \d+`)
	pythonError = quick.New(`^[A-Za-z_][\w.]*(?::.*)?$`)
	pythonJoint = quick.New(`^(?:During handling of the above exception|The above exception was the direct cause)`)

	// frame is a line of a trace that holds no error.
	frame = quick.New(`^(?:\s|at \S|goroutine \d+ |created by |\[signal |runtime stack:|[\w./*()\[\]{}·@-]+\(.*\)$|` +
		`note: run with |[Ss]tack ?(?:back)?trace:|#\d+ |Node\.js v\d|Require stack:|- /|Description:$|[\]}*=-]*$)`)
)

// trace is an error that a program printed with its stack or its causes.
type trace struct {
	errors []tracedError // the outermost first
	fatal  bool          // nothing caught it
	framed bool          // a frame of a stack has been seen
	next   expected
}

// tracedError is one error of a trace, with the index of its line.
type tracedError struct {
	line    int
	message string
}

// expected is what the lines so far say of the next one.
type expected int

const (
	anyLine       expected = iota
	ownError               // after a line that announces it
	listedCauses           // after a bare "Caused by:"
	wrappingError          // in a Python traceback, which prints the innermost error first
	nextTraceback          // after the sentence between two Python tracebacks
)

// openTrace returns the trace that a line begins, or nil.
func openTrace(index int, text string) *trace {
	if groups := uncaught.Submatches(text); groups != nil {
		return &trace{errors: []tracedError{{index, strings.Join(groups[1:], "")}}, fatal: true}
	}
	if groups := exception.Submatches(text); groups != nil {
		return &trace{errors: []tracedError{{index, groups[1]}}}
	}
	switch {
	case announces.MatchString(text):
		return &trace{fatal: true, next: ownError}
	case pythonStart.MatchString(text), pythonFrame.MatchString(text):
		return &trace{framed: true, next: wrappingError}
	case strings.HasPrefix(text, "Caused by: "): // the start of its trace is cut off
		return &trace{errors: []tracedError{{index, strings.TrimPrefix(text, "Caused by: ")}}, framed: true}
	}
	return nil
}

// take adds a line to the trace, and reports whether it is part of it.
func (t *trace) take(index int, text string) bool {
	switch {
	case t.next == ownError && !frame.MatchString(text):
		t.errors, t.next = append(t.errors, tracedError{index, text}), anyLine
	case t.next == wrappingError && pythonError.MatchString(text):
		t.errors, t.next = append([]tracedError{{index, text}}, t.errors...), anyLine
	case t.next == nextTraceback && pythonStart.MatchString(text):
		t.next = wrappingError
	case t.next == listedCauses && listedCause.MatchString(text):
		t.errors = append(t.errors, tracedError{index, listedCause.Submatches(text)[1]})
	case pythonJoint.MatchString(text):
		t.next = nextTraceback
	case text == "Caused by:":
		t.next, t.framed = listedCauses, true
	case innerCause.MatchString(text):
		t.errors, t.framed = append(t.errors, tracedError{index, innerCause.Submatches(text)[1]}), true
	case frame.MatchString(text):
		t.framed = t.framed || strings.Trim(text, " \t-=") != ""
		if t.next == listedCauses && text != "" {
			t.next = anyLine
		}
	default:
		return false
	}
	return true
}

func (t *trace) innermost() tracedError { return t.errors[len(t.errors)-1] }

// reason returns the innermost error. One as bare as "Connection refused" comes with the wrapper that names the peer.
func (t *trace) reason() string {
	const bare = 64
	inner := t.innermost().message
	if len(inner) > bare || len(t.errors) == 1 {
		return inner
	}
	outer := t.errors[len(t.errors)-2].message
	if strings.HasSuffix(outer, inner) {
		return outer
	}
	room := gistLength - bare - len(inner)/2
	if _, said, typed := strings.Cut(outer, ": "); typed && len(outer)-len(said) > room/2 && len(outer) > room {
		outer = said // its type would take the room of its words
	}
	return FirstWords(strings.TrimSuffix(outer, "."), room) + ": " + inner
}

// traceIn returns the last stack trace in a text of several lines, or nil.
func traceIn(text string) *trace {
	var open, found *trace
	for index, line := range strings.Split(text, "\n") {
		if line = strings.TrimRight(line, " \r"); open == nil || !open.take(index, line) {
			open = openTrace(index, line)
		}
		if index > 0 && open != nil && len(open.errors) > 0 && (open.framed || open.fatal) {
			found = open
		}
	}
	return found
}
