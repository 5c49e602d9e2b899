package objects

import (
	"sync"

	"github.com/aftwake/aftwake/timeline/parallel"
)

const (
	batchSize    = 512 << 10 // bytes; a shorter list, or a longer item, is decoded where it is read
	batchesAhead = 3
)

// batches are the items of a long list on their way to other cores, which decode them while the list is read on.
// They are cut and noted at the same places whether or not a core is idle, so that changes no result.
type batches struct {
	listed  int // bytes in the list's items so far
	filling *batch
	started []*batch // oldest first
}

// batch holds the text of its items in one piece, so that it serves again without new memory.
type batch struct {
	whole    chunk
	items    []batchItem
	decoding parallel.Group
}

var spareBatches = sync.Pool{New: func() any { return new(batch) }}

type batchItem struct {
	chunk
	value Value
	err   error
}

// putInBatch takes the item that has just ended, and tells whether it did.
func (r *Reader) putInBatch(syntax syntax) bool {
	b, item := &r.batches, &r.item
	if b.listed += len(item.text); b.listed < batchSize || len(item.text) > batchSize || item.tooLarge != nil {
		r.finishBatches(syntax)
		return false
	}
	if b.filling == nil {
		b.filling, _ = spareBatches.Get().(*batch)
	}
	b.filling.add(item)
	item.reset()
	if len(b.filling.whole.text) >= batchSize {
		if r.startBatch(syntax); len(b.started) > batchesAhead {
			b.filling = r.noteOldestBatch(syntax)
		}
	}
	return true
}

func (b *batch) add(item *chunk) {
	whole := &b.whole
	text, lines := len(whole.text), len(whole.lines)
	whole.text, whole.lines = append(whole.text, item.text...), append(whole.lines, item.lines...)
	b.items = append(b.items, batchItem{chunk: chunk{text: whole.text[text:], lines: whole.lines[lines:], limits: item.limits}})
}

func (b *batch) decode(syntax syntax) {
	for i := range b.items {
		item := &b.items[i]
		item.parts = b.whole.parts
		item.value, item.err = syntax.decode(&item.chunk, objectShape)
		b.whole.parts = item.parts
	}
}

func (r *Reader) startBatch(syntax syntax) {
	full := r.batches.filling
	r.batches.filling, r.batches.started = nil, append(r.batches.started, full)
	if r.sheet.HasIdleCore() {
		full.decoding.Go(func() { full.decode(syntax) })
	} else {
		full.decode(syntax)
	}
}

// noteOldestBatch returns it emptied.
func (r *Reader) noteOldestBatch(syntax syntax) *batch {
	oldest := r.batches.started[0]
	r.batches.started = r.batches.started[1:]
	oldest.decoding.Wait()
	for i := range oldest.items {
		if item := &oldest.items[i]; item.err != nil {
			r.loseChunk(&item.chunk, item.err)
		} else {
			r.noteItem(decoded{item.value, r.keep(&item.chunk, &item.value, syntax)})
		}
	}
	oldest.whole.reset()
	if oldest.items = oldest.items[:0]; len(r.kindless) == 0 {
		oldest.whole.parts.reuse()
	}
	return oldest
}

func (r *Reader) finishBatches(syntax syntax) {
	if r.batches.filling != nil {
		r.startBatch(syntax)
	}
	for len(r.batches.started) > 0 {
		if emptied := r.noteOldestBatch(syntax); len(r.kindless) == 0 {
			spareBatches.Put(emptied)
		}
	}
}
