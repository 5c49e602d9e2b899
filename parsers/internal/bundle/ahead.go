package bundle

import (
	"io"
	"sync"
)

const (
	chunkSize   = 512 << 10
	chunksAhead = 4
)

var chunkBuffers = sync.Pool{New: func() any { return new([chunkSize]byte) }}

type chunk struct {
	buffer *[chunkSize]byte
	data   []byte
	err    error // what came after the data
}

// ahead reads its source on another goroutine, so that one core inflates while another scans. It starts to
// only once a core is idle: until then the handing over would only cost a copy, and the processor's cache.
type ahead struct {
	source  io.Reader
	idle    func() bool
	chunks  chan chunk // nil until it has started
	stopped chan struct{}
	current chunk
}

func (a *ahead) start() {
	a.chunks, a.stopped = make(chan chunk, chunksAhead), make(chan struct{})
	go func() {
		defer close(a.chunks)
		for {
			next := fill(a.source)
			select {
			case a.chunks <- next:
			case <-a.stopped:
				return
			}
			if next.err != nil {
				return
			}
		}
	}()
}

func fill(source io.Reader) (c chunk) {
	c.buffer, _ = chunkBuffers.Get().(*[chunkSize]byte)
	size := 0
	for size < chunkSize && c.err == nil {
		var n int
		n, c.err = source.Read(c.buffer[size:])
		size += n
	}
	c.data = c.buffer[:size]
	return c
}

func (a *ahead) Read(p []byte) (int, error) {
	if a.chunks == nil {
		if !a.idle() {
			return a.source.Read(p)
		}
		a.start()
	}
	for len(a.current.data) == 0 {
		if a.current.err != nil {
			return 0, a.current.err
		}
		a.current.release()
		a.current = <-a.chunks
	}
	n := copy(p, a.current.data)
	a.current.data = a.current.data[n:]
	return n, nil
}

// stop returns once the source is no longer being read.
func (a *ahead) stop() {
	if a.chunks == nil {
		return
	}
	close(a.stopped)
	a.current.release()
	for unread := range a.chunks {
		unread.release()
	}
}

func (c chunk) release() {
	if c.buffer != nil {
		chunkBuffers.Put(c.buffer)
	}
}
