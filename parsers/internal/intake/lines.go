package intake

import (
	"bytes"
	"errors"
	"io"
	"sync"
)

const lineBufferSize = 256 << 10

var lineBuffers = sync.Pool{New: func() any { return new([lineBufferSize]byte) }}

// LineReader splits text into lines without copying them. It drops line ends and NUL bytes, and skips
// and reports a line that is over the limit.
type LineReader struct {
	sheet     *Sheet
	text      io.Reader
	pooled    *[lineBufferSize]byte
	buffer    []byte
	rest      []byte    // read, and not yet returned
	hasNUL    bool      // rest may hold one
	plainness plainness // of rest
	queued    []byte    // what follows a hole in the current line
	line      []byte
	number    int
	cut       bool
	holed     bool
	err       error
}

// ReadLines returns a reader of text's lines, which keeps the sheet's count of them.
func (s *Sheet) ReadLines(text io.Reader) *LineReader {
	pooled, _ := lineBuffers.Get().(*[lineBufferSize]byte)
	return &LineReader{sheet: s, text: text, pooled: pooled, buffer: pooled[:]}
}

// Bytes returns the current line. It is valid, and may be changed, until the next call of Next.
func (r *LineReader) Bytes() []byte { return r.line }

// Number returns the current line's number, counted from 1.
func (r *LineReader) Number() int { return r.number }

// Cut reports whether the text ended, or a hole began, within the current line.
func (r *LineReader) Cut() bool { return r.cut || r.holed }

// Err returns what stopped the reader short of the text's end.
func (r *LineReader) Err() error {
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}

// Next moves to the next line, and reports whether there is one.
func (r *LineReader) Next() bool {
	if len(r.queued) > 0 {
		r.line, r.queued, r.holed = splitAtHole(r.queued)
		return true
	}
	for {
		line, tooLong, ok := r.take()
		if !ok {
			r.release()
			return false
		}
		r.number++
		r.sheet.Lines = r.number
		if tooLong {
			r.sheet.Lose(r.number, "line skipped: %v", r.sheet.Limits.LineError())
			continue
		}
		for len(line) > 0 && line[len(line)-1] == '\r' {
			line = line[:len(line)-1]
		}
		r.line, r.holed = line, false
		if r.hasNUL {
			r.line, r.queued, r.holed = splitAtHole(line)
		}
		return true
	}
}

func (r *LineReader) take() (line []byte, tooLong, ok bool) {
	limit := r.sheet.Limits.MaxLine()
	for searched := 0; ; {
		if end := bytes.IndexByte(r.rest[searched:], '\n'); end >= 0 {
			end += searched
			line, r.rest = r.rest[:end:end], r.rest[end+1:]
			return line, tooLong || end > limit, true
		}
		if len(r.rest) > limit {
			r.rest, tooLong = nil, true
		}
		if r.err != nil {
			line, r.rest, r.cut = r.rest, nil, true
			return line, tooLong, tooLong || len(line) > 0
		}
		searched = len(r.rest)
		r.fill()
	}
}

func (r *LineReader) fill() {
	kept := len(r.rest)
	if kept == len(r.buffer) {
		r.buffer = make([]byte, min(2*kept, r.sheet.Limits.MaxLine()+lineBufferSize))
	}
	if kept > 0 && &r.rest[0] != &r.buffer[0] {
		copy(r.buffer, r.rest)
	}
	var n int
	n, r.err = r.text.Read(r.buffer[kept:])
	r.rest, r.plainness = r.buffer[:kept+n], unchecked
	r.hasNUL = r.hasNUL && kept > 0 || bytes.IndexByte(r.rest[kept:], 0) >= 0
}

func (r *LineReader) release() {
	if r.pooled != nil {
		lineBuffers.Put(r.pooled)
	}
	r.pooled, r.buffer, r.line = nil, nil, nil
}

// hole is what a crash leaves where blocks were never written. The next writer's line follows it at once.
var hole = make([]byte, 8)

func splitAtHole(line []byte) (before, after []byte, found bool) {
	before, after, found = bytes.Cut(bytes.TrimLeft(line, "\x00"), hole)
	if bytes.IndexByte(before, 0) >= 0 {
		before = bytes.ReplaceAll(before, hole[:1], nil)
	}
	return before, bytes.TrimLeft(after, "\x00"), found
}
