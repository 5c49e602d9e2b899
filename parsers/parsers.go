// Package parsers reads bundles: folders, archives, single files and standard input.
package parsers

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/bundle"
	"github.com/aftwake/aftwake/parsers/internal/clock"
	"github.com/aftwake/aftwake/parsers/internal/store"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// Options change how a bundle is read. The zero value suits most bundles.
type Options struct {
	Workers int            // files read at once; 0 means one for each core
	Year    int            // of lines that have none; 0 takes it from the bundle
	Zone    *time.Location // of lines that have none; nil takes it from the bundle, or else UTC
	Stdin   io.Reader      // what the path "-" reads
	Limits  Limits
	// Messages are the patterns that name what lines and events say; nil means the built-in ones.
	Messages *Messages

	// Progress is told how many bytes of the stored files have been read, by one goroutine at a time.
	Progress func(done, total int64)
	// Focus selects objects whose routine requests are kept as entries. It is called from many goroutines.
	Focus func(timeline.Ref) bool
	// Observe is shown each request that succeeded in reading or writing an object in focus, from many
	// goroutines and in no order. A request that stands in several files is shown for each.
	Observe func(timeline.Ref, Request)
}

func (o Options) workers() int { return cmp.Or(max(o.Workers, 0), runtime.GOMAXPROCS(0)) }

// Bundle is what was read.
type Bundle struct {
	Evidence    timeline.Evidence
	Files       []File // every file, by name
	Interrupted bool   // the context ended first, so some files were not read to their end

	tree       *bundle.Tree
	spool      store.Spool
	options    Options
	classifier classifier
	clocks     map[string]*clock.File // by file
}

// File accounts for one file.
type File struct {
	Name              string
	Size              int64
	Format            string // what it was read as; empty if it was skipped
	Skipped           string // why
	Original          string // of a skipped file: the one that it is a copy of, or a link to
	Lines, Understood int    // a line is understood once its format is
	Meaningful        int    // the understood lines that told the rules something
	Entries, Objects  int
	Streams           []*timeline.Stream
}

// Read reads the paths as one bundle. It fails when a path does not exist, when the bundle is over a
// limit, when nothing in it is usable, and with a [MixedClustersError] when it holds two clusters.
// All other trouble is in the evidence's problems.
func Read(ctx context.Context, paths []string, options Options) (*Bundle, error) {
	go options.Messages.patterns() // they load while the folders are listed
	b, err := open(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	if err := b.read(ctx, paths); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func newBundle(options Options) *Bundle {
	return &Bundle{options: options, spool: store.Spool{Memory: 1 << 20}, classifier: classifier{options.Messages}}
}

// open lists the files.
func open(ctx context.Context, paths []string, options Options) (b *Bundle, err error) {
	b = newBundle(options)
	b.tree, err = bundle.Open(ctx, paths, options.Stdin, options.Limits.ofBundle())
	return b, err
}

func (b *Bundle) read(ctx context.Context, paths []string) error {
	set := b.options.Messages.patterns()
	requests := newCollector(set, b.options.Focus, b.options.Observe)
	requests.Store = store.NewRequests(&b.spool)
	readings, err := readFiles(ctx, b.tree, formats(set, requests, b.options.Zone), &b.spool, b.options)
	if b.Interrupted = bundle.Interrupted(err); err != nil && !b.Interrupted {
		return err
	}
	go b.classifier.classes().OfFamily(timeline.General, "", 1) // loads them, while much that follows leaves a core idle
	loseMissing(readings, promisesContainerLog, promisesAuditLog, promisesNodeLog, promisesDump)
	skipStrayLogs(readings)
	notePastes(readings, set)
	notes := notesOf(readings)
	usable := account(readings, notes)
	if len(usable) == 0 {
		return cmp.Or(err, nothingUsable(paths, readings))
	}
	if err := checkOneCluster(paths, usable); err != nil {
		return err
	}
	var sorting parallel.Group
	sorting.Go(func() { keepRequests(requests.Store, usable) })
	requests.Merge(sheetsOf(usable))
	// Before join, which completes the streams' names.
	kept := &bundleStore{bundle: b, requests: requests.Store, logFiles: logFilesOf(usable)}
	b.Evidence.Store = kept
	b.join(readings, usable, notes)
	sorting.Wait()
	kept.noteBeginnings()
	return b.spool.Err()
}

// Correlate returns the timeline. It leaves of the Evidence only the Store, so that what correlation drops is freed.
func (b *Bundle) Correlate() *timeline.Timeline {
	evidence := b.Evidence
	b.Evidence = timeline.Evidence{Store: evidence.Store}
	return timeline.Correlate(evidence)
}

// Close removes what the bundle spooled. After it, no file can be opened again, and no further body decoded.
func (b *Bundle) Close() error {
	if b.tree == nil {
		return b.spool.Close()
	}
	return errors.Join(b.tree.Close(), b.spool.Close())
}
