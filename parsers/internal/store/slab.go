package store

// Slab hands out values from arrays. Where many values die together, it keeps them from leaving holes between
// those that live on. The zero value is ready.
type Slab[T any] struct{ rest []T }

// New returns a pointer to a copy of the value.
func (s *Slab[T]) New(value T) *T {
	if len(s.rest) == 0 {
		s.rest = make([]T, 256)
	}
	made := &s.rest[0]
	*made, s.rest = value, s.rest[1:]
	return made
}
