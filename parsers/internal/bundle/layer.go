package bundle

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

// layer is a file's content, less the wrappings that were taken off so far.
type layer struct {
	File
	inside  string // what the names of its members start with, if it is an archive
	content io.Reader
	random  *io.SectionReader // the same bytes, where they can be read out of order
	depth   int
	alone   bool // a worker reads it, and may not wait for another
}

var peekers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, intake.HeadSize) }}

// peek buffers a reader until release is called. Reads larger than the buffer bypass it.
func peek(content io.Reader) (peeker *bufio.Reader, release func()) {
	peeker, _ = peekers.Get().(*bufio.Reader)
	peeker.Reset(&sticky{Reader: content})
	return peeker, func() {
		peeker.Reset(nil)
		peekers.Put(peeker)
	}
}

// sticky repeats its first error, which a peek would otherwise use up.
type sticky struct {
	io.Reader
	err error
}

func (s *sticky) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.Reader.Read(p)
	}
	return n, s.err
}

// open tells from the content what a layer is, and goes into it.
func (w *walk) open(l layer) {
	content, release := peek(l.content)
	defer release()
	l.content = content
	head, _ := content.Peek(tarBlock) // an error comes again to whoever reads on

	var enter func(layer) error
	switch codec := codecOf(head); {
	case codec != nil:
		enter = func(l layer) error { return w.decompress(l, codec) }
	case isZip(head):
		enter = w.unzip
	case isTar(head):
		enter = w.untar
	default:
		w.openText(l.File, content)
		return
	}
	if l.depth++; l.depth > w.limits.Nesting {
		w.fail(l.File, w.limits.nestingError())
	} else if err := enter(l); err != nil {
		w.fail(l.File, err)
	}
}

func (w *walk) decompress(l layer, codec *codec) error {
	what := codec.name + " stream"
	decoder, err := codec.open(l.content, w.limits)
	if err != nil {
		return damage(what, err)
	}
	defer decoder.Close()
	w.openInflated(l, decoder, what)
	return nil
}

// readAheadFrom is the stored size from which inflating is worth a goroutine of its own.
const readAheadFrom = 128 << 10

func (w *walk) openInflated(l layer, decoder io.Reader, what string) {
	l.content, l.random = &inflater{walk: w, decoder: decoder, what: what}, nil
	if l.Size >= readAheadFrom && w.Workers > 1 {
		ahead := &ahead{source: l.content, idle: w.hasIdleWorker}
		defer ahead.stop()
		l.content = ahead
	}
	w.open(l)
}

// inflater holds a decompressor to the limit, and puts its errors into plain words.
type inflater struct {
	walk    *walk
	decoder io.Reader
	what    string

	size, counted int64 // how much it has given, and how much of that the walk knows of
}

func (i *inflater) Read(p []byte) (n int, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = damage(i.what, fmt.Errorf("%v", failure))
		}
	}()
	if err := i.walk.ctx.Err(); err != nil {
		return 0, err
	}
	n, err = i.decoder.Read(p)
	// Cores would contend for the counter, so a long stream adds to it in steps of a hundredth.
	if i.size += int64(n); err != nil || i.size-i.counted > i.size/100 {
		if i.walk.inflated.Add(i.size-i.counted) > i.walk.limits.Bytes {
			i.walk.stop(i.walk.limits.bytesError())
		}
		i.counted = i.size
	}
	return n, damage(i.what, i.walk.limits.plain(err))
}

// damageError is a fault in a wrapping.
type damageError struct {
	what string
	err  error
}

func (d *damageError) Error() string {
	if errors.Is(d.err, io.ErrUnexpectedEOF) {
		return d.what + " ends early"
	}
	return fmt.Sprintf("%s is damaged (%v)", d.what, d.err)
}

// damage names the wrapping that an error comes from. The outermost one that failed keeps the blame.
func damage(what string, err error) error {
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, errTrailingData) || Interrupted(err) {
		return err
	}
	_, named := errors.AsType[*damageError](err)
	if _, isLimit := errors.AsType[*intake.LimitError](err); named || isLimit {
		return err
	}
	return &damageError{what, err}
}

// Interrupted reports whether an error only says that the walk was stopped.
func Interrupted(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}
