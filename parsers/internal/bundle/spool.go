package bundle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
)

// spool copies what can be read only once into a private file.
func spool(ctx context.Context, source io.Reader, limits Limits) (*os.File, int64, error) {
	file, err := os.CreateTemp("", "aftwake-")
	if err != nil {
		return nil, 0, fmt.Errorf("cannot make a temporary file (set TMPDIR): %w", cause(err))
	}
	// Where an open file can lose its name, not even a killed process leaves it behind.
	_ = os.Remove(file.Name())

	var size int64
	copied := make(chan error, 1)
	go func() {
		var err error
		size, err = io.Copy(file, io.LimitReader(source, limits.Bytes+1))
		copied <- err
	}()
	select {
	case <-ctx.Done(): // a read from a terminal or a pipe cannot be interrupted
		return nil, 0, errors.Join(ctx.Err(), discard(file))
	case err = <-copied:
	}
	if size > limits.Bytes {
		err = limits.bytesError()
	}
	if err != nil {
		return nil, 0, errors.Join(cause(err), discard(file))
	}
	return file, size, nil
}

// writerDelay is how long a named pipe may go without a writer, which is often started beside its reader.
const writerDelay = 3 * time.Second

// awaited reads a named pipe, which ends at once as long as it has had no writer.
type awaited struct {
	pipe  io.Reader
	until time.Time
}

func (a *awaited) Read(p []byte) (int, error) {
	n, err := a.pipe.Read(p)
	for n == 0 && errors.Is(err, io.EOF) && time.Now().Before(a.until) {
		time.Sleep(10 * time.Millisecond)
		n, err = a.pipe.Read(p)
	}
	a.until = time.Time{}
	return n, err
}

func discard(spool *os.File) error {
	closing := spool.Close()
	if err := os.Remove(spool.Name()); !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(closing, err)
	}
	return closing
}
