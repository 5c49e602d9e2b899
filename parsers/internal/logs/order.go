package logs

import (
	"bytes"
	"slices"
	"time"
)

// order holds records back until it is plain which way they run, and to the end if that is newest first.
type order struct {
	held         []heldRecord
	heldBytes    int
	last         stamp
	rises, falls int
	forward      bool
}

type heldRecord struct {
	Record
	leads bool // it is no continuation of the line above
}

const (
	maxProbe     = 1000      // records from which the direction is judged
	maxHeldBytes = 256 << 20 // of a log that runs backwards; a larger one is turned in pieces
)

func timeOf(record Record) stamp {
	if !record.Time.IsZero() {
		return stampOf(record.Time)
	}
	f := frame{text: record.Text}
	if f.peel(false); f.outer.known {
		return f.outer
	}
	return readHeader(f.text).inner
}

func (r *Reader) take(record Record) {
	o := &r.order
	if o.forward {
		r.read(record)
		return
	}
	at := timeOf(record)
	if at.known && o.last.known && at.lacks == o.last.lacks {
		if gap := at.since(o.last); gap > 0 {
			o.rises++
		} else if gap < -time.Millisecond {
			o.falls++
		}
	}
	if at.known {
		o.last = at
	}
	record.Text = bytes.Clone(record.Text)
	if record.Origin != nil {
		record.Origin = new(*record.Origin)
	}
	// The lines of one export record share its number.
	leads := at.known && (len(o.held) == 0 || o.held[len(o.held)-1].Line != record.Line || record.Time.IsZero() ||
		!record.Time.Equal(o.held[len(o.held)-1].Time))
	o.held = append(o.held, heldRecord{record, leads || o.last.known && isBootMarker(record.Text)})
	o.heldBytes += len(record.Text) + 100
	if o.forward = !o.backward() && (o.rises >= 4+4*o.falls || len(o.held) >= maxProbe); o.forward || o.heldBytes > maxHeldBytes {
		r.release()
	}
}

func (o *order) backward() bool { return o.falls > o.rises }

// release reads what is held, oldest first. A title stays on top, and a line keeps its continuations.
func (r *Reader) release() {
	o := &r.order
	held := o.held
	o.held, o.heldBytes = nil, 0
	title := len(held)
	if o.backward() {
		title = max(slices.IndexFunc(held, func(h heldRecord) bool { return h.leads }), 0)
	}
	readAll := func(records []heldRecord) {
		for _, h := range records {
			r.read(h.Record)
		}
	}
	readAll(held[:title])
	for start, end := len(held)-1, len(held); start >= title; start-- {
		if held[start].leads || start == title {
			readAll(held[start:end])
			end = start
		}
	}
}
