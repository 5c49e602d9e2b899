package bundle

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// Visitor says which files a walk opens, and what is done with them.
type Visitor struct {
	Workers int
	// Only names the files to visit; nil means all.
	Only []string
	// Visit is called from many goroutines. The text is nil if the file is a link, or has a reason or an error.
	// An archive is visited only if it is damaged or empty.
	Visit func(File, *Text)
	// Progress is told the bytes read from disk, by one goroutine at a time. It may be nil.
	Progress func(done, total int64)
}

type walk struct {
	Visitor
	ctx    context.Context
	stop   context.CancelCauseFunc
	limits Limits

	wanted     map[string]bool // true for a file to visit, false for a folder or archive around one
	awaited    atomic.Int64
	files      atomic.Int64
	inflated   atomic.Int64
	unfinished atomic.Int64  // stored files
	workers    chan struct{} // bounds the members of archives that are read beside them

	progressLock sync.Mutex
	done, total  int64
}

var errAllFound = errors.New("all files were found")

// Walk visits the files, streaming each archive once. It fails if ctx ends or the bundle is over a limit.
func (t *Tree) Walk(ctx context.Context, visitor Visitor) error {
	w := &walk{Visitor: visitor, limits: t.limits, workers: make(chan struct{}, visitor.Workers)}
	w.ctx, w.stop = context.WithCancelCause(ctx)
	defer w.stop(nil)
	w.choose(visitor.Only)

	var files []*stored
	for i := range t.files {
		if file := &t.files[i]; w.wants(file.Name) || w.wants(file.inside) {
			files = append(files, file)
			w.total += file.Size
		}
	}
	// The biggest go first, so that no worker is left alone with one at the end.
	slices.SortStableFunc(files, func(a, b *stored) int { return cmp.Compare(b.Size, a.Size) })
	// A goroutine for each file would grow its stack anew each time.
	var group sync.WaitGroup
	var taken atomic.Int64
	w.unfinished.Store(int64(len(files)))
	for range min(visitor.Workers, len(files)) {
		group.Go(func() {
			for n := taken.Add(1); n <= int64(len(files)); n = taken.Add(1) {
				w.openStored(files[n-1])
				w.unfinished.Add(-1)
			}
		})
	}
	group.Wait()
	if err := context.Cause(w.ctx); !errors.Is(err, errAllFound) {
		return err
	}
	return nil
}

func (w *walk) hasIdleWorker() bool { return w.unfinished.Load() < int64(w.Workers) }

func (w *walk) choose(names []string) {
	if names == nil {
		return
	}
	w.wanted = map[string]bool{}
	for _, name := range names {
		if !w.wanted[name] {
			w.wanted[name] = true
			w.awaited.Add(1)
		}
		for i := range len(name) {
			if i == 0 || name[i] == '/' {
				if _, listed := w.wanted[name[:i]]; !listed {
					w.wanted[name[:i]] = false
				}
			}
		}
	}
}

func (w *walk) wants(name string) bool {
	_, wanted := w.wanted[name]
	return wanted || w.wanted == nil
}

func (w *walk) visit(file File, text *Text) {
	switch {
	case w.wanted == nil:
		if w.files.Add(1) > int64(w.limits.Files) {
			w.stop(w.limits.filesError())
		}
		w.Visit(file, text)
	case w.wanted[file.Name]:
		w.Visit(file, text)
		if w.awaited.Add(-1) == 0 {
			w.stop(errAllFound)
		}
	}
}

func (w *walk) fail(file File, err error) {
	file.Err = cause(err)
	w.visit(file, nil)
}

func (w *walk) openStored(file *stored) {
	if file.Err != nil || file.Link != "" || file.Reason != "" {
		w.visit(file.File, nil)
		return
	}
	if err := w.ctx.Err(); err != nil {
		w.fail(file.File, err)
		return
	}
	if file.Size == 0 { // as a quarter of a must-gather's files are
		w.open(layer{File: file.File, content: strings.NewReader("")})
		return
	}
	source := &disk{walk: w, file: file.spool}
	source.left.Store(file.Size)
	defer source.advance(file.Size)
	if file.spool == nil {
		// The flag spares four system calls a file, with which Go would set it and take it back.
		opened, err := os.OpenFile(file.disk, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			w.fail(file.File, err)
			return
		}
		defer opened.Close()
		source.file = opened
	}
	content := io.NewSectionReader(source, 0, file.Size)
	w.open(layer{File: file.File, inside: file.inside, content: content, random: content})
}

// disk reads a stored file, and reports progress.
type disk struct {
	walk *walk
	file io.ReaderAt
	left atomic.Int64
}

func (d *disk) ReadAt(p []byte, offset int64) (int, error) {
	if err := d.walk.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := d.file.ReadAt(p, offset)
	d.advance(int64(n))
	return n, cause(err)
}

func (d *disk) advance(n int64) {
	w := d.walk
	if w.Progress == nil {
		return
	}
	// A zip's index is read more than once.
	if n = min(n, d.left.Add(-n)+n); n <= 0 {
		return
	}
	w.progressLock.Lock()
	defer w.progressLock.Unlock()
	w.done += n
	w.Progress(w.done, w.total)
}
