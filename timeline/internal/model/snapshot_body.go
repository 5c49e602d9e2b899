package model

import (
	"slices"
	"strings"
	"sync"
)

// Form is how a source wrote an object.
type Form uint8

// The forms, the fullest first.
const (
	FormWhole       Form = iota // YAML or JSON
	FormDescription             // what kubectl describe prints
	FormRow                     // a row of a table
)

// BodySource reads the whole of an object. Reading it again gives the same.
type BodySource interface {
	// Read may leave out what lies under none of the paths, if there are any.
	Read(paths ...string) (*Value, error)
}

// lazyBody is data rather than a function, so that an index can hold it.
type lazyBody struct {
	source BodySource
	joined []joinedBody

	once  sync.Once
	value *Value `graph:"-"`
	err   error  `graph:"-"`
}

// joinedBody is another snapshot, which fills in what is not shown.
type joinedBody struct {
	other *Snapshot
	shown []string
}

// SetBody tells the snapshot how to read its body, which it does at most once.
func (s *Snapshot) SetBody(source BodySource) { s.body = &lazyBody{source: source} }

func (b *lazyBody) read(file string, paths ...string) {
	if b.value, b.err = b.source.Read(paths...); b.value == nil {
		return
	}
	b.value.setFile(file)
	for _, joined := range b.joined {
		if more := joined.other.Body(); more != nil {
			b.value.fillIn(more, "", joined.shown)
		}
	}
}

func (v *Value) setFile(file string) {
	if v.File != "" {
		return // it was joined from another snapshot
	}
	v.File = file
	for i := range v.Parts {
		v.Parts[i].setFile(file)
	}
}

// ReadBody is [Snapshot.Body], with the reason why a body cannot be read.
func (s *Snapshot) ReadBody() (*Value, error) {
	if s == nil || s.body == nil {
		return nil, nil
	}
	s.body.once.Do(func() { s.body.read(s.File) })
	return s.body.value, s.body.err
}

// Body returns all that the source holds of the object, unmasked, or nil. It is decoded on first use, which must come
// before the bundle is closed. Many goroutines may call it. Ask [Snapshot.Shows] before taking a part for absent.
func (s *Snapshot) Body() *Value {
	body, _ := s.ReadBody()
	return body
}

// Glance is [Snapshot.Body] for a look at a few paths of very many objects. It decodes those anew, and keeps nothing.
func (s *Snapshot) Glance(paths ...string) *Value {
	if s == nil || s.body == nil || s.Form != FormWhole || len(s.body.joined) > 0 {
		return s.Body()
	}
	body := lazyBody{source: s.body.source}
	body.read(s.File, paths...)
	return body.value
}

// Body returns that of the object's state, or nil.
func (o *Object) Body() *Value {
	if o == nil {
		return nil
	}
	return o.State.Body()
}

// Shows reports whether the body would hold the part at a path if the object had it. A path runs through lists
// with no index: spec.containers.livenessProbe. A description, for one, shows no spec.affinity.
func (s *Snapshot) Shows(path string) bool {
	if s.Body() == nil {
		return false
	}
	return s.Form == FormWhole || overlaps(s.Shown, path)
}

func overlaps(paths []string, path string) bool {
	return slices.ContainsFunc(paths, func(other string) bool { return isWithin(path, other) || isWithin(other, path) })
}

func isWithin(path, parent string) bool {
	rest, found := strings.CutPrefix(path, parent)
	return found && (rest == "" || rest[0] == '.')
}
