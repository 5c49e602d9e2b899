package parsers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/bundle"
	"github.com/aftwake/aftwake/parsers/internal/clock"
	"github.com/aftwake/aftwake/parsers/internal/graph"
	"github.com/aftwake/aftwake/parsers/internal/index"
	"github.com/aftwake/aftwake/parsers/internal/objects"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// Indexes is a folder that keeps what was read of bundles. Its files hold their text unmasked.
type Indexes string

// Index describes a file in that folder. It has no paths and no time if it is damaged or unfinished.
type Index struct {
	Paths []string
	Made  time.Time
	File  string
	Size  int64

	stamp index.Stamp
}

// The parts of an index. The first two are the spool.
const (
	partTexts    = iota // bodies, requests and lines
	partPassages        // of all logs
	partOutline         // an indexed whose timeline is an outline
	partWhole           // an indexed
)

// indexed is what an index holds beside the spool.
type indexed struct {
	timeline *timeline.Timeline
	files    []File
	clocks   map[string]*clock.File
	store    timeline.Store
}

func (b *Bundle) codec(part int) graph.Codec {
	return graph.Codec{
		Brief:   part == partOutline,
		Dynamic: append(objects.BodyTypes(), reflect.TypeFor[*bundleStore](), reflect.TypeFor[*classifier]()),
		Outside: []reflect.Value{
			reflect.ValueOf(b), reflect.ValueOf(&b.spool), reflect.ValueOf(&b.classifier),
			reflect.ValueOf(time.UTC), reflect.ValueOf(time.Local),
		},
	}
}

// Make reads and correlates a bundle, and keeps the result. It notes which passages of logs mask leaves as they are.
func (x Indexes) Make(ctx context.Context, paths []string, options Options, mask func([]PassageLine) []PassageLine) (Index, *timeline.Timeline, error) {
	if !allStored(paths) {
		return Index{}, nil, errors.New("standard input and pipes cannot be indexed: save the text to a file first")
	}
	b, err := open(ctx, paths, options)
	if err != nil {
		return Index{}, nil, err
	}
	defer b.Close()
	label := index.Label{Paths: absolute(paths), Made: time.Now()}
	var sure time.Time
	if label.Stamp, sure, err = b.stamp(paths); err != nil {
		return Index{}, nil, err
	}
	const longestTick = 2 * time.Second // a server's clock may be ahead of ours
	time.Sleep(min(time.Until(sure), longestTick))
	t, err := b.readWhole(ctx, paths)
	if err != nil {
		return Index{}, nil, err
	}
	texts := b.spool.Size()
	if err := errors.Join(b.keepPassages(ctx, t.Streams, mask), b.spool.Err(), ctx.Err()); err != nil {
		return Index{}, nil, err
	}
	spooled := func(start, end int64) func(io.Writer) error {
		return func(to io.Writer) error {
			_, err := io.Copy(to, io.NewSectionReader(&b.spool, start, end-start))
			return err
		}
	}
	linked := func(part int, root *indexed) func(io.Writer) error {
		return func(to io.Writer) error { return errors.Join(graph.Write(to, b.codec(part), root), ctx.Err()) }
	}
	stored, err := index.Folder(x).Write(label, spooled(0, texts), spooled(texts, b.spool.Size()),
		linked(partOutline, &indexed{timeline: t.LogsOutline(), store: b.Evidence.Store}),
		linked(partWhole, &indexed{t, b.Files, b.clocks, b.Evidence.Store}))
	if err != nil {
		return Index{}, nil, fmt.Errorf("cannot write the index: %w", err)
	}
	return describeIndex(stored), t, nil
}

// readWhole also spools the logs, so that no later question unpacks an archive for them.
func (b *Bundle) readWhole(ctx context.Context, paths []string) (*timeline.Timeline, error) {
	if err := errors.Join(b.read(ctx, paths), ctx.Err()); err != nil {
		return nil, err
	}
	store, _ := b.Evidence.Store.(*bundleStore)
	t := b.Correlate()
	_, err := store.sourcesOf(ctx, t.Streams, timeline.Window{})
	return t, errors.Join(err, b.spool.Err(), ctx.Err())
}

// Open returns the bundle and its timeline as they were kept. It returns nil unless there is an undamaged index that
// this program made of these very files with these options. Of the bundle's Evidence, only the Store is set.
func (x Indexes) Open(ctx context.Context, paths []string, options Options) (*Bundle, *timeline.Timeline) {
	return x.open(ctx, paths, options, partWhole, partTexts, partPassages)
}

// OpenLogs is [Indexes.Open] for nothing but [Bundle.Search]. It returns only [timeline.Timeline.LogsOutline], whose
// streams have no tails or templates, and so takes no longer for many objects.
func (x Indexes) OpenLogs(ctx context.Context, paths []string, options Options) (*Bundle, *timeline.Timeline) {
	return x.open(ctx, paths, options, partOutline, partPassages)
}

func (x Indexes) open(ctx context.Context, paths []string, options Options, root int, spooled ...int) (*Bundle, *timeline.Timeline) {
	if !allStored(paths) {
		return nil, nil
	}
	file, err := index.Folder(x).Open(absolute(paths))
	if err != nil {
		return nil, nil
	}
	b := newBundle(options)
	t, err := b.restore(ctx, paths, file, root, spooled)
	if err != nil {
		_ = errors.Join(b.Close(), file.Close()) // nothing was written
		return nil, nil
	}
	b.spool.Follow(file, file.Parts[partPassages].End)
	return b, t
}

func (b *Bundle) restore(ctx context.Context, paths []string, file *index.File, root int, spooled []int) (t *timeline.Timeline, err error) {
	var listing parallel.Group
	var isCurrent bool
	listing.Go(func() { isCurrent = b.fits(ctx, paths, file.Stamp) })
	data, err := loadChecked(file, root, spooled)
	if listing.Wait(); err != nil || !isCurrent {
		return nil, cmp.Or(err, errors.New("it is out of date"))
	}
	kept := graph.Read[indexed](data, b.codec(root))
	b.Files, b.clocks, b.Evidence.Store = kept.files, kept.clocks, kept.store
	return kept.timeline, nil
}

// fits lists the bundle's files, and reports whether an index with that stamp was made of them.
func (b *Bundle) fits(ctx context.Context, paths []string, made index.Stamp) bool {
	var err error
	if b.tree, err = bundle.Open(ctx, paths, nil, b.options.Limits.ofBundle()); err != nil {
		return false
	}
	stamp, _, err := b.stamp(paths)
	return err == nil && stamp == made
}

// loadChecked checks the spool now, since its readers could not take back what they had already printed.
func loadChecked(file *index.File, root int, spooled []int) ([]byte, error) {
	if len(file.Parts) != partWhole+1 {
		return nil, errors.New("another version made it")
	}
	for _, part := range spooled {
		if err := file.Check(file.Parts[part]); err != nil {
			return nil, err
		}
	}
	return file.Load(file.Parts[root])
}

// List returns the indexes that hold any of the paths or, with none, all.
func (x Indexes) List(paths []string) ([]Index, error) {
	stored, err := index.Folder(x).List(absolute(paths))
	all := make([]Index, len(stored))
	for i := range stored {
		all[i] = describeIndex(stored[i])
	}
	return all, err
}

func describeIndex(s index.Stored) Index {
	return Index{Paths: s.Paths, Made: s.Made, File: s.File, Size: s.Size, stamp: s.Stamp}
}

func absolute(paths []string) []string {
	whole := make([]string, len(paths))
	for i, path := range paths {
		whole[i], _ = bundle.Absolute(path) // without a current folder, the path fails when it is opened
	}
	return whole
}

// allStored reports whether no path is standard input or a pipe, which can be read only once.
func allStored(paths []string) bool {
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return false
		}
	}
	return true
}
