package requests

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
)

// spoolMemory is how much a spool holds before it turns to a file.
const spoolMemory = 8 << 20

// spool holds the requests to be listed until their order is known. What does not fit in memory goes
// to a temporary file that only its owner can read.
type spool struct {
	mutex   sync.Mutex
	pending []byte // what follows the file's content
	file    *os.File
	written int64
	err     error
}

type extent struct {
	offset int64
	length int
}

func (s *spool) put(data []byte) extent {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.pending)+len(data) > spoolMemory {
		s.flush()
	}
	s.pending = append(s.pending, data...)
	return extent{s.written + int64(len(s.pending)-len(data)), len(data)}
}

func (s *spool) flush() {
	if s.file == nil && s.err == nil {
		s.file, s.err = os.CreateTemp("", "aftwake-requests-")
	}
	if s.err == nil {
		_, s.err = s.file.Write(s.pending)
	}
	s.written += int64(len(s.pending))
	s.pending = s.pending[:0]
}

// get returns what was put, and may reuse buffer for it.
func (s *spool) get(buffer []byte, at extent) ([]byte, error) {
	if s.err != nil {
		return nil, fmt.Errorf("cannot spool the requests; set TMPDIR, or filter them further: %w", s.err)
	}
	if at.offset >= s.written {
		return append(buffer[:0], s.pending[at.offset-s.written:][:at.length]...), nil
	}
	buffer = slices.Grow(buffer[:0], at.length)[:at.length]
	_, err := s.file.ReadAt(buffer, at.offset)
	return buffer, err
}

func (s *spool) close() error {
	if s.file == nil {
		return nil
	}
	return errors.Join(s.file.Close(), os.Remove(s.file.Name()))
}
