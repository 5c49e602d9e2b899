// Package graph writes a graph of Go values to bytes and reads it back, with its pointers, cycles and unexported
// fields. The bytes have no schema, so only the program that wrote them may read them, and only unchanged.
//
// Values of package sync, and fields with the tag `graph:"-"`, come back as zero. Slices that shared an array,
// and pointers into a slice or a struct, come back as copies.
package graph

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Codec says what a graph's types do not. Writer and reader must have lists of the same types in the same order.
type Codec struct {
	// Dynamic are the pointer types that interfaces may hold.
	Dynamic []reflect.Type
	// Outside are pointers to what is not written, such as an open file. The reader's take the place of the writer's.
	Outside []reflect.Value
	// Brief also leaves out the fields with the tag `graph:"bulky"`.
	Brief bool
}

// plan is how to write and read the values of one type. Nested structs and arrays are laid flat.
type plan struct {
	of      reflect.Type
	size    uintptr
	steps   []step
	number  int
	outside []unsafe.Pointer
}

// step is one leaf of a value.
type step struct {
	kind   stepKind
	offset uintptr
	of     reflect.Type
	elem   *plan // of a pointer, a slice or a map
	key    *plan // of a map
}

type stepKind uint8

const (
	oneByte stepKind = iota
	twoBytes
	fourBytes
	eightBytes
	text
	pointer
	slice
	mapping
	dynamic
	unwritable // a func or a channel, which must be nil
)

// plans holds a plan for each type that a root can reach, numbered in the order in which they were met.
type plans struct {
	all     []*plan
	byType  map[reflect.Type]*plan
	dynamic []*plan
	brief   bool
}

func (c Codec) plans(root reflect.Type) *plans {
	p := &plans{byType: map[reflect.Type]*plan{}, brief: c.Brief}
	p.of(root)
	for _, held := range c.Dynamic {
		p.dynamic = append(p.dynamic, p.of(held.Elem()))
	}
	for _, outside := range c.Outside {
		target := p.of(outside.Type().Elem())
		target.outside = append(target.outside, outside.UnsafePointer())
	}
	return p
}

func (p *plans) of(t reflect.Type) *plan {
	if known := p.byType[t]; known != nil {
		return known
	}
	made := &plan{of: t, size: t.Size(), number: len(p.all)}
	p.all, p.byType[t] = append(p.all, made), made
	made.steps = p.appendSteps(nil, t, 0)
	return made
}

func (p *plans) appendSteps(steps []step, t reflect.Type, offset uintptr) []step {
	next := step{offset: offset, of: t}
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			if tag := field.Tag.Get("graph"); tag != "-" && (tag != "bulky" || !p.brief) && field.Type.PkgPath() != "sync" {
				steps = p.appendSteps(steps, field.Type, offset+field.Offset)
			}
		}
		return steps
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			steps = p.appendSteps(steps, t.Elem(), offset+i*t.Elem().Size())
		}
		return steps
	case reflect.String:
		next.kind = text
	case reflect.Pointer:
		next.kind, next.elem = pointer, p.of(t.Elem())
	case reflect.Slice:
		next.kind, next.elem = slice, p.of(t.Elem())
	case reflect.Map:
		next.kind, next.key, next.elem = mapping, p.of(t.Key()), p.of(t.Elem())
	case reflect.Interface:
		next.kind = dynamic
	case reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Complex128:
		next.kind = unwritable
	default:
		next.kind = map[uintptr]stepKind{1: oneByte, 2: twoBytes, 4: fourBytes, 8: eightBytes}[t.Size()]
	}
	return append(steps, next)
}

// sliceHeader is how the runtime lays out a slice.
type sliceHeader struct {
	data             unsafe.Pointer
	length, capacity int
}

func (p *plan) at(array unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(array, uintptr(i)*p.size)
}

func (p *plan) newArray(length int) unsafe.Pointer {
	return reflect.MakeSlice(reflect.SliceOf(p.of), length, length).UnsafePointer()
}

func cannotWrite(held, holder reflect.Type) error {
	return fmt.Errorf("a %v in a %v cannot be written", held, holder)
}
