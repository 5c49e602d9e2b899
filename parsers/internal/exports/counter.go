package exports

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

// counter feeds a decoder that knows only offsets. It keeps the line of each, holds rows to the limit,
// and takes back what a decoder has read too far.
type counter struct {
	sheet    *intake.Sheet
	source   io.Reader
	pending  []byte // read from the source, and not handed out
	offset   int64  // of what is handed out next
	read     int64  // from the source
	last     byte   // of those
	rowStart int64
	ends     []int64 // of the lines that have not been passed
	passed   int
	err      error
}

func newCounter(sheet *intake.Sheet, text io.Reader) *counter {
	return &counter{sheet: sheet, source: text}
}

func (c *counter) peek(size int) []byte {
	const step = 16 << 10
	for len(c.pending) < size && c.err == nil {
		c.pending = slices.Grow(c.pending, step)
		fresh := c.pending[len(c.pending):][:step]
		var n int
		n, c.err = c.source.Read(fresh)
		if fresh = fresh[:n]; bytes.IndexByte(fresh, 0) >= 0 {
			fresh = slices.DeleteFunc(fresh, func(b byte) bool { return b == 0 })
		}
		for line := range bytes.Lines(fresh) {
			c.read += int64(len(line))
			c.sheet.Lines = c.passed + len(c.ends) + 1
			if c.last = line[len(line)-1]; c.last == '\n' {
				c.ends = append(c.ends, c.read)
			}
		}
		c.pending = c.pending[:len(c.pending)+len(fresh)]
	}
	return c.pending[:min(size, len(c.pending))]
}

func (c *counter) Read(p []byte) (int, error) {
	if c.offset-c.rowStart > int64(c.sheet.Limits.MaxDocument()) {
		c.pending, c.err = nil, c.sheet.Limits.DocumentError()
	}
	if c.peek(1); len(c.pending) == 0 {
		return 0, c.err
	}
	n := copy(p, c.pending)
	c.pending, c.offset = c.pending[n:], c.offset+int64(n)
	return n, nil
}

func (c *counter) endRow() { c.rowStart = c.offset }

func (c *counter) unread(data []byte) {
	if _, over := errors.AsType[*intake.LimitError](c.err); !over {
		c.pending, c.offset = slices.Concat(data, c.pending), c.offset-int64(len(data))
	}
}

func (c *counter) skipLine() {
	for found := false; !found && len(c.peek(1)) > 0; {
		size := len(c.pending)
		_, c.pending, found = bytes.Cut(c.pending, []byte{'\n'})
		c.offset += int64(size - len(c.pending))
	}
	c.lineAt(c.offset)
	c.endRow()
}

// lineAt returns the line of the byte before an offset. Offsets must not go back.
func (c *counter) lineAt(offset int64) int {
	for len(c.ends) > 0 && c.ends[0] < offset {
		c.ends, c.passed = c.ends[1:], c.passed+1
	}
	return c.passed + 1
}

// Err returns what stopped the text short of its end.
func (c *counter) Err() error {
	if errors.Is(c.err, io.EOF) {
		return nil
	}
	return c.err
}
