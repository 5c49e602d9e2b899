package store

import (
	"encoding/binary"
	"time"
)

// blockSize is the size from which records go into the spool. A question reads whole blocks.
const blockSize = 16 << 10

// block is some records of one file in the spool.
type block struct {
	at          Extent
	first, last time.Time // of those that have a time
	undated     bool      // some have none
}

func (b *block) cover(at time.Time) {
	if at.IsZero() {
		b.undated = true
		return
	}
	if b.first.IsZero() || at.Before(b.first) {
		b.first = at
	}
	if at.After(b.last) {
		b.last = at
	}
}

// encoder appends the fields of records.
type encoder []byte

func (e *encoder) number(n int64) { *e = binary.AppendVarint(*e, n) }

func (e *encoder) texts(texts ...string) {
	for _, text := range texts {
		e.number(int64(len(text)))
		*e = append(*e, text...)
	}
}

func (e *encoder) bytes(text []byte) {
	e.number(int64(len(text)))
	*e = append(*e, text...)
}

func (e *encoder) time(at time.Time) {
	e.number(at.Unix())
	e.number(int64(at.Nanosecond()))
}

// decoder reads what an encoder wrote, which never leaves the process.
type decoder []byte

func (d *decoder) number() int64 {
	n, size := binary.Varint(*d)
	*d = (*d)[size:]
	return n
}

func (d *decoder) bytes() []byte {
	length := d.number()
	text := (*d)[:length]
	*d = (*d)[length:]
	return text
}

// texts makes them all parts of one string.
func (d *decoder) texts(texts ...*string) {
	after := *d
	for range texts {
		after.bytes()
	}
	all := string((*d)[:len(*d)-len(after)])
	for _, text := range texts {
		length := len(d.bytes())
		end := len(all) - (len(*d) - len(after))
		*text = all[end-length : end]
	}
}

func (d *decoder) time() time.Time { return time.Unix(d.number(), d.number()).UTC() }

func (d *decoder) flag() bool { return d.number() == 1 }

func (e *encoder) flag(isSet bool) {
	if isSet {
		e.number(1)
	} else {
		e.number(0)
	}
}
