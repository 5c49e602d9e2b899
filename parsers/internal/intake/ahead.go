package intake

import (
	"bytes"
	"slices"
)

// plainness says whether a reader's buffer is free of the bytes that have to be taken out of lines.
type plainness uint8

const (
	unchecked plainness = iota
	plainText
	oddText
)

// oddBytes are NUL, CR, the start of a terminal's code, and that of a no-break space.
var oddBytes = []byte("\x00\r\x1b\xc2")

// Ahead returns text that follows the current line, for a caller that can take many lines at once. It returns
// none where a line may be anything but its plain bytes. The text may end within a line.
func (r *LineReader) Ahead() []byte {
	if r.plainness == unchecked {
		r.plainness = plainText
		if slices.ContainsFunc(oddBytes, func(c byte) bool { return bytes.IndexByte(r.rest, c) >= 0 }) {
			r.plainness = oddText
		}
	}
	if r.plainness == oddText || len(r.queued) > 0 {
		return nil
	}
	return r.rest[:min(len(r.rest), r.sheet.Limits.MaxLine())]
}

// Skip moves over whole lines of what [LineReader.Ahead] returned.
func (r *LineReader) Skip(size, lines int) {
	r.rest, r.number = r.rest[size:], r.number+lines
	r.sheet.Lines = r.number
}
