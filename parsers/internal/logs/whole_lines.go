package logs

import (
	"bytes"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

// wrapperOf returns what stands before the text in its line. If the text is not the line's end, it was decoded.
func (r *Reader) wrapperOf(line, text []byte) []byte {
	wrapper, isEnd := bytes.CutSuffix(line, text)
	if !isEnd {
		r.decoded = true
		return nil
	}
	return wrapper
}

// tellLine gives a writer's line to [intake.Sheet.Logged].
func (r *Reader) tellLine(w *writer, p *payload, text []byte) {
	at := w.timeOf(p)
	r.logged = intake.Logged{
		Number: p.line, Time: at.time(), Lacks: at.lacks, Writer: w.stream.Stream, Unit: w.unit,
		Wrapper: r.wrapper, Text: text, Headed: p.header.inner.known || p.header.syntax != plainSyntax,
	}
	r.wrapper = nil
	r.sheet.Logged(&r.logged)
}

// tellHeading does the same for a line that has no writer.
func (r *Reader) tellHeading(record Record) {
	if r.sheet.Logged != nil {
		r.sheet.Logged(&intake.Logged{Number: record.Line, Text: record.Text, Headed: true})
	}
}

// Unwrap returns a line less its wrappers, and whether the next line holds the rest of it.
func Unwrap(line []byte, origin intake.Origin) (text []byte, partial bool) {
	f := frame{text: line}
	f.peel(origin.Container != "")
	f.unescape()
	return f.text, f.partial
}

// Said returns the message and the error of an unwrapped line, without its header and other values, and its level.
func Said(text string) (string, timeline.Level) {
	line := []byte(text)
	h := readHeader(line)
	words := wordsOf(line[h.start:], h)
	said := string(words.message)
	if len(words.failure) > 0 && !bytes.Equal(words.failure, words.message) {
		said += ": " + string(words.failure)
	}
	switch {
	case words.level != "":
		return said, timeline.Level(words.level)
	case hasPrefix(line, goCrashes):
		return said, timeline.LevelFatal
	case bytes.HasPrefix(line, pythonTrace), !h.inner.known && isException(line):
		return said, timeline.LevelError
	}
	return said, timeline.Level(levelAmong(said))
}

// LevelOf returns only the level that [Said] does. For most lines the header is enough.
func LevelOf(text string) timeline.Level {
	const longestHeader = 128
	if h := readHeader([]byte(text[:min(len(text), longestHeader)])); h.syntax == klogSyntax && h.level != "" {
		return timeline.Level(h.level)
	}
	_, level := Said(text)
	return level
}
