// Package spool keeps data for later in little memory.
package spool

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
)

// spoolMemory is how much a spool holds before it turns to a file.
const spoolMemory = 8 << 20

// Spool holds requests until their order is known. What does not fit in memory goes
// to a temporary file that only its owner can read.
type Spool struct {
	mutex   sync.Mutex
	pending []byte // what follows the file's content
	file    *os.File
	written int64
	err     error
}

// Extent is where some data lies in a spool.
type Extent struct {
	offset int64
	length int
}

// Put copies the data in. Many goroutines may call it at once.
func (s *Spool) Put(data []byte) Extent {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.pending)+len(data) > spoolMemory {
		s.flush()
	}
	s.pending = append(s.pending, data...)
	return Extent{s.written + int64(len(s.pending)-len(data)), len(data)}
}

func (s *Spool) flush() {
	if s.file == nil && s.err == nil {
		s.file, s.err = os.CreateTemp("", "aftwake-requests-")
		if s.err == nil {
			_ = os.Remove(s.file.Name()) // where an open file can lose its name, not even a killed process leaves it behind
		}
	}
	if s.err == nil {
		_, s.err = s.file.Write(s.pending)
	}
	s.written += int64(len(s.pending))
	s.pending = s.pending[:0]
}

// Get returns what was put, and may reuse buffer for it.
func (s *Spool) Get(buffer []byte, at Extent) ([]byte, error) {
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

// Close removes the file.
func (s *Spool) Close() error {
	if s.file == nil {
		return nil
	}
	return errors.Join(s.file.Close(), os.RemoveAll(s.file.Name()))
}
