package store

import (
	"cmp"
	"container/heap"
	"iter"
	"sync"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

// Log is the lines that one writer put into one file, in a spool.
type Log struct {
	spool  *Spool
	file   string
	blocks []block
	open   block
	text   encoder // of the open block

	Searchable bool    // [Log.Replay] is to pass over the blocks that lack a text
	grams      []grams // by block
}

// NewLog returns an empty log. One goroutine adds the lines and closes it, and then any may read it.
func NewLog(spool *Spool, file string) *Log { return &Log{spool: spool, file: file} }

// spareBlocks hands the room of one log's open block on to the next.
var spareBlocks = sync.Pool{New: func() any { return new(encoder) }}

// cover notes the time of what is added next.
func (l *Log) cover(at time.Time) {
	if l.text == nil {
		spare, _ := spareBlocks.Get().(*encoder)
		l.text = (*spare)[:0]
	}
	l.open.cover(at)
}

// Add keeps the next line.
func (l *Log) Add(line timeline.Line) {
	l.cover(line.Time)
	l.text.number(int64(line.Line))
	l.text.time(line.Time)
	l.text.texts(line.Text)
	if len(l.text) >= blockSize {
		l.flush()
	}
}

func (l *Log) flush() {
	if len(l.text) == 0 {
		return
	}
	if l.Searchable {
		l.grams = append(l.grams, gramsOf(l.text))
	}
	l.open.at = l.spool.PutPacked(l.text)
	l.blocks, l.open, l.text = append(l.blocks, l.open), block{}, l.text[:0]
}

// Close ends the log.
func (l *Log) Close() {
	l.flush()
	if l.text != nil {
		spareBlocks.Put(new(l.text))
		l.text = nil
	}
}

// Source is a stream with its lines, one log for each of its files.
type Source struct {
	Stream *timeline.Stream
	Logs   []*Log
}

// cursor stands at a line or a passage of a source.
type cursor[Item any] struct {
	item   Item
	at     time.Time
	stream *timeline.Stream
	order  int
	window timeline.Window
	logs   []*Log
	next   int // block of the first log
	buffer []byte
	rest   decoder
}

// advance moves to the next item that decode takes, and reports whether there is one.
func (c *cursor[Item]) advance(decode func(*cursor[Item]) bool) (bool, error) {
	for {
		for len(c.rest) > 0 {
			if decode(c) {
				return true, nil
			}
		}
		if more, err := c.load(); !more {
			return false, err
		}
	}
}

// load reads the next block that may hold lines of the window.
func (c *cursor[Item]) load() (more bool, err error) {
	for ; len(c.logs) > 0; c.logs, c.next = c.logs[1:], 0 {
		for log := c.logs[0]; c.next < len(log.blocks); {
			b := log.blocks[c.next]
			c.next++
			first, last := c.stream.Align(b.first), c.stream.Align(b.last)
			// Where a wrong clock was set within the block, its ends do not bound its lines.
			wasSet := last.Sub(first) != b.last.Sub(b.first)
			if b.first, b.last = first, last; wasSet || b.touches(c.window) {
				c.buffer, err = log.spool.GetPacked(c.buffer, b.at)
				c.rest = c.buffer
				return err == nil, err
			}
		}
	}
	return false, nil
}

// cursors is a heap, with the earliest line first.
type cursors[Item any] []*cursor[Item]

func (h *cursors[Item]) Len() int { return len(*h) }

func (h *cursors[Item]) Less(i, j int) bool {
	return cmp.Or((*h)[i].at.Compare((*h)[j].at), (*h)[i].order-(*h)[j].order) < 0
}

func (h *cursors[Item]) Swap(i, j int) { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }

func (h *cursors[Item]) Push(item any) {
	c, _ := item.(*cursor[Item])
	*h = append(*h, c)
}

func (h *cursors[Item]) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// Merge yields the sources' lines within a window by time. Those of one source keep their order, and a line
// with no time is in every window. It ends at an error.
func Merge(sources []Source, window timeline.Window) iter.Seq2[timeline.StreamLine, error] {
	return merge(sources, window, func(c *cursor[timeline.StreamLine]) bool {
		number, at, text := int(c.rest.number()), c.stream.Align(c.rest.time()), c.rest.bytes()
		if !window.Touches(at, at) {
			return false
		}
		c.at, c.item.Log = at, c.stream
		c.item.Line = timeline.Line{Place: timeline.Place{File: c.logs[0].file, Line: number}, Time: at, Text: string(text)}
		return true
	})
}

// merge yields the records that decode takes.
func merge[Item any](sources []Source, window timeline.Window, decode func(*cursor[Item]) bool) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		var open cursors[Item]
		var none Item
		for i, source := range sources {
			c := &cursor[Item]{stream: source.Stream, order: i, window: window, logs: source.Logs}
			if more, err := c.advance(decode); err != nil {
				yield(none, err)
				return
			} else if more {
				open = append(open, c)
			}
		}
		heap.Init(&open)
		for len(open) > 0 && yield(open[0].item, nil) {
			if more, err := open[0].advance(decode); err != nil {
				yield(none, err)
				return
			} else if more {
				heap.Fix(&open, 0)
			} else {
				heap.Pop(&open)
			}
		}
	}
}
