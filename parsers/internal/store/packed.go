package store

import (
	"sync"

	"github.com/klauspost/compress/s2"
)

var packBuffers = sync.Pool{New: func() any { return new([]byte) }}

// PutPacked is [Spool.Put] for text, which it compresses.
func (s *Spool) PutPacked(text []byte) Extent {
	packed, _ := packBuffers.Get().(*[]byte)
	defer packBuffers.Put(packed)
	*packed = s2.EncodeSnappy((*packed)[:cap(*packed)], text)
	return s.Put(*packed)
}

// GetPacked returns what [Spool.PutPacked] put, and may reuse buffer for it.
func (s *Spool) GetPacked(buffer []byte, at Extent) (text []byte, err error) {
	packed, _ := packBuffers.Get().(*[]byte)
	defer packBuffers.Put(packed)
	if *packed, err = s.Get(*packed, at); err != nil {
		return nil, err
	}
	return s2.Decode(buffer[:cap(buffer)], *packed)
}
