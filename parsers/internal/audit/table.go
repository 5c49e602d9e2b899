package audit

import "math/bits"

// table is a map for what is looked up on every line. Between two lines, inflating has pushed it out of the processor's
// cache, so it keeps each value beside its key: one wait for memory, where a map of pointers has four. The zero value is empty.
type table[Value any] struct {
	slots   []slot[Value]
	count   int
	fetched key // keeps the compiler from dropping the read in expect
}

type slot[Value any] struct {
	key   key // 0 if it is free
	value Value
}

// get returns the value under a key, or nil. The pointer holds until the next put.
func (t *table[Value]) get(k key) *Value {
	if t.count == 0 {
		return nil
	}
	if found := t.slotOf(k | 1); found.key != 0 {
		return &found.value
	}
	return nil
}

// put is get for a key that may be new, and then has the zero value.
func (t *table[Value]) put(k key) (_ *Value, isNew bool) {
	if 4*t.count >= 3*len(t.slots) {
		t.grow()
	}
	found := t.slotOf(k | 1)
	if isNew = found.key == 0; isNew {
		found.key = k | 1
		t.count++
	}
	return &found.value, isNew
}

// slotOf returns the key's slot, or the free one that it would take.
func (t *table[Value]) slotOf(k key) *slot[Value] {
	start, _ := bits.Mul64(uint64(k), uint64(len(t.slots))) // a key's high bits are the best mixed
	for i := int(start); ; i = (i + 1) & (len(t.slots) - 1) {
		if t.slots[i].key == k || t.slots[i].key == 0 {
			return &t.slots[i]
		}
	}
}

// expect has the processor fetch a key's slot. For several keys in a row it waits for memory only once.
func (t *table[Value]) expect(k key) {
	if start, _ := bits.Mul64(uint64(k), uint64(len(t.slots))); t.count > 0 {
		t.fetched += t.slots[start].key
	}
}

// empty keeps the room for the next file, unless this one hardly used it.
func (t *table[Value]) empty() {
	if 8*t.count < len(t.slots) {
		t.slots = nil
	}
	clear(t.slots)
	t.count = 0
}

func (t *table[Value]) grow() {
	old := t.slots
	t.slots = make([]slot[Value], max(2*len(old), 16))
	for _, taken := range old {
		if taken.key != 0 {
			*t.slotOf(taken.key) = taken
		}
	}
}
