package model

import (
	"encoding/binary"
	"sync"
	"time"
	"weak"

	"github.com/klauspost/compress/s2"
)

// packed is a compressed list. Nil is an empty one.
type packed[Item any] struct {
	count int
	data  string // which an index holds without a copy

	mutex    sync.Mutex
	unpacked weak.Pointer[[]Item] `graph:"-"` // serves until the next garbage collection
}

// packer appends the fields of items.
type packer struct {
	plain, compressed []byte
	file              string // of the last line
}

var packers = sync.Pool{New: func() any { return new(packer) }}

func pack[Item any](items []Item, write func(*packer, Item)) *packed[Item] {
	if len(items) == 0 {
		return nil
	}
	p, _ := packers.Get().(*packer)
	defer packers.Put(p)
	p.plain, p.file = p.plain[:0], ""
	for _, item := range items {
		write(p, item)
	}
	p.compressed = s2.EncodeSnappy(p.compressed[:cap(p.compressed)], p.plain)
	return &packed[Item]{count: len(items), data: string(p.compressed)}
}

// number appends in place: to assign the whole slice would cost a write barrier while garbage is collected.
func (p *packer) number(n int64) {
	var digits [binary.MaxVarintLen64]byte
	p.plain = append(p.plain, digits[:binary.PutVarint(digits[:], n)]...)
}

func (p *packer) text(text string) {
	p.number(int64(len(text)))
	p.plain = append(p.plain, text...)
}

// recurring writes a text only if it differs from the last of its kind.
func (p *packer) recurring(text string, last *string) {
	if text == *last {
		p.number(0)
		return
	}
	p.number(1)
	p.text(text)
	*last = text
}

func (p *packer) time(at time.Time) {
	p.number(at.Unix())
	p.number(int64(at.Nanosecond()))
}

// unpacker reads what a packer wrote.
type unpacker struct {
	plain []byte
	texts string // the same, for all texts to be parts of
	at    int
	file  string
}

func (p *packed[Item]) unpack(read func(*unpacker, *Item)) []Item {
	if p == nil {
		return nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if items := p.unpacked.Value(); items != nil {
		return *items
	}
	room, _ := packers.Get().(*packer)
	defer packers.Put(room)
	room.compressed = append(room.compressed[:0], p.data...)
	room.plain, _ = s2.Decode(room.plain[:cap(room.plain)], room.compressed) // it never left the process, or an index's sums
	u, items := &unpacker{plain: room.plain, texts: string(room.plain)}, make([]Item, p.count)
	for i := range items {
		read(u, &items[i])
	}
	p.unpacked = weak.Make(&items)
	return items
}

// forget makes the next unpacking read the items anew.
func (p *packed[Item]) forget() {
	if p != nil {
		p.unpacked = weak.Pointer[[]Item]{}
	}
}

func (u *unpacker) number() int64 {
	n, size := binary.Varint(u.plain[u.at:])
	u.at += size
	return n
}

func (u *unpacker) text() string {
	length := int(u.number())
	u.at += length
	return u.texts[u.at-length : u.at]
}

func (u *unpacker) recurring(last *string) string {
	if u.number() == 1 {
		*last = u.text()
	}
	return *last
}

func (u *unpacker) time() time.Time { return time.Unix(u.number(), u.number()).UTC() }
