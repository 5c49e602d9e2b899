package store

import (
	"iter"
	"slices"
	"time"
	"unsafe"

	"github.com/aftwake/aftwake/timeline"
)

// Passage is a line of a log with those that continue it, such as a stack trace.
type Passage struct {
	Log       *timeline.Stream
	File      string
	Time      time.Time // of its first line, on the API server's clock; zero if its log has no times
	Unit      string    // the journal's name for its writer
	Neighbour bool      // it was not selected, but stands near a passage that was
	Masked    bool      // its lines were masked, or are known to need no mask
	Lines     []PassageLine
}

// PassageLine is a line of a [Passage].
type PassageLine struct {
	Number  int
	Wrapper string // what a runtime or a journal put before the text
	Text    string
}

// Draft is a passage while it is read. It can be used again, so that a line which is not kept costs no memory.
type Draft struct {
	Time   time.Time // as its writer gave it
	Unit   string
	Count  int  // of its lines
	Masked bool // see [Passage]
	lines  encoder
}

// Begin empties the draft.
func (d *Draft) Begin(at time.Time, unit string) {
	*d = Draft{Time: at, Unit: unit, lines: d.lines[:0]}
}

// Add copies a line in.
func (d *Draft) Add(number int, wrapper, text []byte) {
	d.Count++
	d.lines.number(int64(number))
	d.lines.number(int64(len(wrapper)))
	d.lines.number(int64(len(wrapper) + len(text)))
	d.lines = append(append(d.lines, wrapper...), text...)
}

// Clone returns a draft that shares nothing with it.
func (d *Draft) Clone() *Draft {
	clone := *d
	clone.lines = slices.Clone(d.lines)
	return &clone
}

// Mask puts masked lines in the place of the draft's.
func (d *Draft) Mask(lines []PassageLine) {
	d.Count, d.lines, d.Masked = 0, d.lines[:0], true
	for _, line := range lines {
		d.Add(line.Number, []byte(line.Wrapper), []byte(line.Text))
	}
}

// Bytes returns something that holds each line, with its wrapper before it, in one piece.
func (d *Draft) Bytes() []byte { return d.lines }

// Lines returns a copy of the lines.
func (d *Draft) Lines() []PassageLine {
	return d.appendLines(make([]PassageLine, 0, d.Count), string(d.lines))
}

// Borrow appends the lines without a copy. They hold only until the draft changes.
func (d *Draft) Borrow(lines []PassageLine) []PassageLine {
	return d.appendLines(lines, unsafe.String(unsafe.SliceData(d.lines), len(d.lines)))
}

// appendLines cuts the lines from a text that equals [Draft.Bytes].
func (d *Draft) appendLines(lines []PassageLine, text string) []PassageLine {
	for rest := decoder(d.lines); len(rest) > 0; {
		number, start, length := int(rest.number()), rest.number(), len(rest.bytes())
		end := len(text) - len(rest)
		line := text[end-length : end]
		lines = append(lines, PassageLine{Number: number, Wrapper: line[:start], Text: line[start:]})
	}
	return lines
}

// AddPassage keeps the next passage. A log holds either lines or passages.
func (l *Log) AddPassage(d *Draft, isNeighbour bool) {
	l.cover(d.Time)
	l.text.flag(isNeighbour)
	l.text.flag(d.Masked)
	l.text.number(int64(d.Count))
	l.text.time(d.Time)
	l.text.texts(d.Unit)
	if l.text.bytes(d.lines); len(l.text) >= blockSize {
		l.flush()
	}
}

// passage reads the next one into a draft, whose lines are a part of the decoder's text.
func (d *decoder) passage(draft *Draft) (isNeighbour bool) {
	isNeighbour, draft.Masked, draft.Count, draft.Time = d.flag(), d.flag(), int(d.number()), d.time()
	if unit := d.bytes(); draft.Unit != string(unit) {
		draft.Unit = string(unit)
	}
	draft.lines = slices.Clip(d.bytes())
	return isNeighbour
}

// Replay gives take the passages of a searchable log, each valid only during the call. If there are needles, it
// may leave out those that hold none, in any letter case.
func (l *Log) Replay(needles [][]byte, take func(*Draft)) (err error) {
	text, _ := spareBlocks.Get().(*encoder)
	defer spareBlocks.Put(text)
	var draft Draft
	for i, block := range l.blocks {
		if len(needles) > 0 && !slices.ContainsFunc(needles, l.grams[i].mayHold) {
			continue
		}
		if *text, err = l.spool.GetPacked(*text, block.at); err != nil {
			return err
		}
		for rest := decoder(*text); len(rest) > 0; {
			rest.passage(&draft)
			take(&draft)
		}
	}
	return nil
}

// MergePassages yields the sources' passages by time. Those of one source keep their order. It ends at an error.
func MergePassages(sources []Source) iter.Seq2[Passage, error] {
	return merge(sources, timeline.Window{}, func(c *cursor[Passage]) bool {
		d := Draft{Unit: c.item.Unit}
		isNeighbour := c.rest.passage(&d)
		c.at = c.stream.Align(d.Time)
		c.item = Passage{Log: c.stream, File: c.logs[0].file, Time: c.at, Neighbour: isNeighbour, Masked: d.Masked, Unit: d.Unit, Lines: d.Lines()}
		return true
	})
}
