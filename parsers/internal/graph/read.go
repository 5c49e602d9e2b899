package graph

import (
	"encoding/binary"
	"reflect"
	"unsafe"

	"github.com/aftwake/aftwake/timeline/parallel"
)

// graph is what the readers of all chunks share.
type graph struct {
	*plans
	pools []unsafe.Pointer // an array for each plan
	texts string
}

type chunk struct {
	plan         *plan
	first, count int
	data         []byte
}

// reader reads one chunk.
type reader struct {
	*graph
	rest  []byte
	spare []sliceHeader // by plan: what is left of an array, to cut short slices from
}

// Read returns the root of the graph that [Write] wrote. Its texts are parts of data, which must never change.
func Read[Root any](data []byte, codec Codec) *Root {
	g := &graph{plans: codec.plans(reflect.TypeFor[Root]())}
	head := reader{rest: data}
	for _, p := range g.all {
		g.pools = append(g.pools, p.newArray(head.count()))
	}
	texts := head.bytes()
	g.texts = unsafe.String(unsafe.SliceData(texts), len(texts))
	var chunks []chunk
	for len(head.rest) > 0 {
		chunks = append(chunks, chunk{g.all[head.count()], head.count(), head.count(), head.bytes()})
	}
	parallel.Each(chunks, func(c chunk) {
		r := &reader{graph: g, rest: c.data, spare: make([]sliceHeader, len(g.all))}
		for i := range c.count {
			r.value(c.plan, c.plan.at(g.pools[c.plan.number], c.first+i))
		}
	})
	return (*Root)(g.pools[0])
}

func (r *reader) number() uint64 {
	if first := r.rest[0]; first < 0x80 {
		r.rest = r.rest[1:]
		return uint64(first)
	}
	n, size := binary.Uvarint(r.rest)
	r.rest = r.rest[size:]
	return n
}

func (r *reader) count() int { return int(r.number()) }

func (r *reader) bytes() []byte {
	length := r.count()
	taken := r.rest[:length]
	r.rest = r.rest[length:]
	return taken
}

// value fills in a value that is zero.
func (r *reader) value(p *plan, value unsafe.Pointer) {
	for i := range p.steps {
		s := &p.steps[i]
		if s.kind == unwritable {
			continue
		}
		n := r.number()
		if n == 0 {
			continue
		}
		switch at := unsafe.Add(value, s.offset); s.kind {
		case oneByte:
			*(*uint8)(at) = uint8(n)
		case twoBytes:
			*(*uint16)(at) = uint16(n)
		case fourBytes:
			*(*uint32)(at) = uint32(n)
		case eightBytes:
			*(*uint64)(at) = n
		case text:
			*(*string)(at) = r.texts[r.number():][:n]
		case pointer:
			*(*unsafe.Pointer)(at) = r.target(s.elem, int(n))
		case slice:
			*(*sliceHeader)(at) = r.slice(s.elem, int(n-1))
		case mapping:
			reflect.NewAt(s.of, at).Elem().Set(r.mapping(s, int(n-1)))
		case dynamic:
			held := r.dynamic[n-1]
			reflect.NewAt(s.of, at).Elem().Set(reflect.NewAt(held.of, r.target(held, r.count())))
		}
	}
}

func (r *reader) target(p *plan, number int) unsafe.Pointer {
	switch {
	case number == 0:
		return nil
	case number <= len(p.outside):
		return p.outside[number-1]
	}
	return p.at(r.pools[p.number], number-1-len(p.outside))
}

// spareValues is how many values are allocated at once for short slices.
const spareValues = 128

func (r *reader) slice(elem *plan, length int) sliceHeader {
	made, spare := sliceHeader{length: length, capacity: length}, &r.spare[elem.number]
	if length > spareValues/4 {
		made.data = elem.newArray(length)
	} else {
		// One value always stays spare, since a pointer past an array's end is not allowed.
		if spare.length <= length {
			spare.data, spare.length = elem.newArray(spareValues), spareValues
		}
		made.data, spare.data, spare.length = spare.data, elem.at(spare.data, length), spare.length-length
	}
	for i := range length {
		r.value(elem, elem.at(made.data, i))
	}
	return made
}

func (r *reader) mapping(s *step, length int) reflect.Value {
	made := reflect.MakeMapWithSize(s.of, length)
	key, elem := reflect.New(s.key.of), reflect.New(s.elem.of)
	for range length {
		key.Elem().SetZero()
		elem.Elem().SetZero()
		r.value(s.key, key.UnsafePointer())
		r.value(s.elem, elem.UnsafePointer())
		made.SetMapIndex(key.Elem(), elem.Elem())
	}
	return made
}
