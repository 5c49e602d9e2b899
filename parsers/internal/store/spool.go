// Package store keeps a bundle's text within reach of later questions, in little memory.
package store

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
)

const spoolMemory = 8 << 20

// Spool holds data for later. What does not fit in memory goes to a temporary file that only its owner
// can read. The zero value is ready, and many goroutines may use it at once.
type Spool struct {
	Memory int // how much it holds before it turns to a file; 0 means 8 MiB

	mutex    sync.RWMutex
	leaving  []byte // what follows the file's content, and is being written to it
	pending  []byte // what follows that
	spare    []byte
	flushed  chan struct{} // is closed when leaving is written; nil if nothing is leaving
	base     Base          // what precedes the file's content
	baseSize int64
	file     *os.File
	written  int64 // the size of base and file
	err      error
}

// Base is what an earlier run spooled.
type Base interface {
	io.ReaderAt
	io.Closer
}

// Follow makes an empty spool go on from an earlier one, which it reads and closes but never changes.
func (s *Spool) Follow(base Base, size int64) { s.base, s.baseSize, s.written = base, size, size }

// Size returns how much was put so far.
func (s *Spool) Size() int64 {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return s.size()
}

func (s *Spool) size() int64 {
	return s.written + int64(len(s.leaving)+len(s.pending))
}

// SpoolError says why the temporary file cannot be written.
type SpoolError struct{ cause error }

func (e *SpoolError) Error() string {
	return fmt.Sprintf("cannot write a temporary file in %s: %v; set TMPDIR to a writable folder with room", os.TempDir(), e.cause)
}

func (e *SpoolError) Unwrap() error { return e.cause }

// Extent is where some data lies in a spool. The zero value is empty.
type Extent struct {
	offset int64
	length int
}

// Len returns the size of the data.
func (e Extent) Len() int { return e.length }

// Put copies the data in. If that fails, Get and Err say why.
func (s *Spool) Put(data []byte) Extent {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for len(s.pending) > 0 && len(s.pending)+len(data) > cmp.Or(s.Memory, spoolMemory) {
		s.flush()
	}
	at := Extent{s.size(), len(data)}
	if memory := cmp.Or(s.Memory, spoolMemory); len(s.pending)+len(data) > max(cap(s.pending), memory/32) {
		s.pending = slices.Grow(s.pending, max(memory-len(s.pending), len(data))) // to grow in steps would touch five times the memory
	}
	s.pending = append(s.pending, data...)
	return at
}

// Write adds the data at the end.
func (s *Spool) Write(data []byte) (int, error) {
	s.Put(data)
	if err := s.Err(); err != nil {
		return 0, err
	}
	return len(data), nil
}

// flush lets go of the mutex meanwhile, so that others can put on. If another is flushing, it only waits for that.
func (s *Spool) flush() {
	if s.flushed != nil {
		s.awaitFlush()
		return
	}
	err := cmp.Or(s.err, s.createFile())
	s.leaving, s.pending, s.flushed = s.pending, s.spare[:0], make(chan struct{})
	if err == nil {
		s.mutex.Unlock()
		_, err = s.file.Write(s.leaving)
		s.mutex.Lock()
	}
	if err != nil && s.err == nil {
		s.err = &SpoolError{errors.Unwrap(err)} // without the file's name, which differs from run to run
	}
	close(s.flushed)
	s.written, s.leaving, s.spare, s.flushed = s.written+int64(len(s.leaving)), nil, s.leaving, nil
}

func (s *Spool) awaitFlush() {
	for s.flushed != nil {
		flushed := s.flushed
		s.mutex.Unlock()
		<-flushed
		s.mutex.Lock()
	}
}

func (s *Spool) createFile() (err error) {
	if s.file != nil || s.err != nil {
		return nil
	}
	if s.file, err = os.CreateTemp("", "aftwake-"); err != nil {
		return err
	}
	// Where an open file can lose its name, not even a killed process leaves it behind.
	_ = os.Remove(s.file.Name())
	return nil
}

// Err returns why the spool has lost its data, if it has.
func (s *Spool) Err() error {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return s.err
}

// Get returns what was put, and may reuse buffer for it.
func (s *Spool) Get(buffer []byte, at Extent) ([]byte, error) {
	buffer = slices.Grow(buffer[:0], at.length)[:at.length]
	if _, err := s.ReadAt(buffer, at.offset); err != nil {
		return nil, err
	}
	return buffer, nil
}

// ReadAt reads the spool as one text.
func (s *Spool) ReadAt(p []byte, offset int64) (n int, err error) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	if s.err != nil {
		return 0, s.err
	}
	if offset < s.baseSize { // no extent reaches across the base's end
		return s.base.ReadAt(p, offset)
	}
	if inFile := min(int64(len(p)), s.written-offset); inFile > 0 {
		if n, err = s.file.ReadAt(p[:inFile], offset-s.baseSize); err != nil {
			return n, err
		}
	}
	end := s.written
	for _, held := range [][]byte{s.leaving, s.pending} {
		if start := offset + int64(n) - end; start >= 0 && start < int64(len(held)) {
			n += copy(p[n:], held[start:])
		}
		end += int64(len(held))
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// Close removes the file. After it, nothing can be put or read.
func (s *Spool) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.awaitFlush()
	var err error
	if s.base != nil {
		err = s.base.Close()
	}
	if s.file != nil {
		err = errors.Join(err, s.file.Close(), os.RemoveAll(s.file.Name()))
	}
	s.base, s.file, s.pending, s.spare, s.err = nil, nil, nil, nil, os.ErrClosed
	return err
}
