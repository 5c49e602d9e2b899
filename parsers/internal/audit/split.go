package audit

import (
	"bytes"
	"errors"
	"io"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

// initialBuffer leaves room in the processor's cache for the maps that each line is looked up in, and is still
// large enough that reads bypass the buffer in front of it.
const initialBuffer = intake.HeadSize + 40<<10

var (
	errCut       = errors.New("cut short")
	errLacking   = errors.New("without a verb, or a time such as 2021-11-30T02:09:18Z")
	errMalformed = errors.New("not valid JSON")
)

// eventOpening is how an API server starts every event, v1beta1 too. Reading resumes there after damage.
var eventOpening = []byte(usualOpening[:len(usualOpening)-1])

// splitter finds the events in a text: one a line, perhaps after a prefix, or joined, indented, or in
// an array or a list. It holds no more of the text than the longest event needs.
type splitter struct {
	scanner
	source io.Reader
	limits intake.Limits
	err    error // that ended the source
	buffer []byte
	rest   []byte // the part of buffer that is still to be read
	inLine int    // the bytes of rest that are known to hold no newline

	line       int // on which rest starts
	midLine    bool
	foreign    int // lines that hold something other than events
	lastNoted  int // the last such line
	prefixText []byte
	prefixHost string
	damaged    func(line int, why error)
	exchange   func([]byte) []byte // takes the buffer with the text of earlier records, and gives one to fill
}

func newSplitter(source io.Reader, bufferSize int) *splitter {
	return &splitter{source: source, buffer: make([]byte, bufferSize), line: 1, exchange: func(buffer []byte) []byte { return buffer }}
}

// next scans the next event into the record.
func (s *splitter) next() bool {
	for len(s.rest) > 0 || s.fill() {
		line, whole := s.currentLine()
		start := bytes.IndexByte(line, '{')
		if start < 0 {
			if whole || !s.fill() {
				s.skipLine(line)
			}
			continue
		}
		end := s.scan(line[start:])
		spansLines := end == incomplete && whole && s.continues(len(line))
		if spansLines {
			end = s.scan(s.rest[start:])
		}
		if (end < 0 && !whole || end == incomplete && spansLines) && s.fill() {
			continue
		}
		if end < 0 {
			s.skipDamage(start, end == incomplete)
			continue
		}
		found := s.isEvent()
		if found {
			s.Line, s.Host = s.line, s.host(line[:start])
		} else if s.JSON != nil {
			s.noteForeign()
			if s.ID != nil && s.Stage != nil {
				s.damaged(s.line, errLacking)
			}
		}
		if spansLines {
			s.line += bytes.Count(s.rest[:start+end], []byte{'\n'})
		}
		s.advance(start + end)
		if found {
			return true
		}
	}
	return false
}

// currentLine returns what is buffered of the line, and whether that is all of it.
func (s *splitter) currentLine() (line []byte, whole bool) {
	if i := bytes.IndexByte(s.rest[s.inLine:], '\n'); i >= 0 {
		s.inLine += i
		return s.rest[:s.inLine], true
	}
	s.inLine = len(s.rest)
	return s.rest, false
}

// continues tells indented JSON from a line that was cut, which is followed by a new event.
func (s *splitter) continues(lineEnd int) bool {
	i := skipSpace(s.rest, lineEnd)
	return i == len(s.rest) || s.rest[i] == '"' || s.rest[i] == '}'
}

func (s *splitter) advance(n int) {
	s.rest, s.inLine, s.midLine = s.rest[n:], max(s.inLine-n, 0), true
}

// isForeign tells whether a line without an event is more than the punctuation of a list.
func isForeign(line []byte) bool { return len(line) > 0 && len(bytes.Trim(line, "[]}, \t\r\x00")) > 0 }

func (s *splitter) skipLine(line []byte) {
	if isForeign(line) {
		s.noteForeign()
	}
	if len(line) == len(s.rest) {
		s.advance(len(line))
		return
	}
	s.advance(len(line) + 1)
	s.line++
	s.midLine = false
}

func (s *splitter) skipDamage(start int, cut bool) {
	s.noteForeign()
	switch _, whole := s.currentLine(); {
	case cut && !whole && s.err == nil:
		s.damaged(s.line, s.limits.LineError())
	case cut:
		s.damaged(s.line, errCut)
	case s.ID != nil || bytes.HasPrefix(s.rest[start:], eventOpening):
		s.damaged(s.line, errMalformed)
	}
	for s.advance(start + 1); ; s.fill() {
		line, whole := s.currentLine()
		if i := bytes.Index(line, eventOpening); i >= 0 {
			s.advance(i)
			return
		}
		if whole || s.err != nil {
			s.skipLine(line)
			return
		}
		s.advance(len(line) - min(len(line), len(eventOpening), s.limits.MaxLine()-1))
	}
}

func (s *splitter) noteForeign() {
	if s.lastNoted != s.line {
		s.lastNoted = s.line
		s.foreign++
	}
}

// lines returns how many lines have been read.
func (s *splitter) lines() int {
	if s.midLine {
		return s.line
	}
	return s.line - 1
}

// host returns the node that oc adm node-logs names before each event.
func (s *splitter) host(prefix []byte) string {
	if !bytes.Equal(prefix, s.prefixText) {
		s.prefixText, s.prefixHost = append(s.prefixText[:0], prefix...), ""
		if name := string(bytes.TrimSpace(prefix)); !bytes.ContainsAny(prefix, ":,[") && validation.IsDNS1123Subdomain(name) == nil {
			s.prefixHost = name
		}
	}
	return s.prefixHost
}

// fill reads on, and reports whether there is more in rest than before.
func (s *splitter) fill() bool {
	if s.err != nil || len(s.rest) >= s.limits.MaxLine() {
		return false
	}
	if s.buffer = s.exchange(s.buffer); len(s.rest) > len(s.buffer)/2 {
		s.buffer = make([]byte, 2*len(s.buffer))
	}
	// To hold no more than the limit makes it the same for a buffer of any size.
	room := s.buffer[:min(len(s.buffer), s.limits.MaxLine())]
	kept := copy(room, s.rest)
	// A good part of the room is enough. To insist on the rest would take small reads, which cost a copy.
	filled := kept
	for filled <= kept+(len(room)-kept)/4 && s.err == nil {
		var n int
		n, s.err = s.source.Read(room[filled:])
		filled += n
	}
	s.rest = room[:filled]
	return filled > kept
}

// failure returns why the source could not be read to its end.
func (s *splitter) failure() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}
