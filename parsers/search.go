package parsers

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/aftwake/aftwake/parsers/internal/audit"
	"github.com/aftwake/aftwake/parsers/internal/bundle"
	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/logs"
	"github.com/aftwake/aftwake/parsers/internal/store"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/parallel"
)

type (
	// Passage is a line of a log with those that continue it, such as a stack trace.
	Passage = store.Passage
	// PassageLine is a line of a [Passage].
	PassageLine = store.PassageLine
)

// Search asks for the passages of some logs.
type Search struct {
	Logs   []SearchedLog
	Window timeline.Window // a log with no times lies in none
	Around int             // neighbours to add on either side of each selected passage
}

// SearchedLog says which passages of a log are wanted.
type SearchedLog struct {
	Stream  *timeline.Stream
	Needles Needles
	// Selects decides on the passages that the needles leave; nil takes all. It is called from many goroutines.
	// It must keep no line. It is told if they are known to need no mask. If it has masked them to decide, it may return those,
	// which are then kept in their place.
	Selects func(lines []PassageLine, areMasked bool) (masked []PassageLine, selected bool)
}

// Said returns the message and the error in a [PassageLine]'s text, and its level, which may be empty.
func Said(text string) (string, timeline.Level) { return logs.Said(text) }

// LevelOf returns only the level that [Said] does.
func LevelOf(text string) timeline.Level { return logs.LevelOf(text) }

// Search yields the selected passages by time, with every line whole. They wait in a spool until all their files
// are read, so memory does not grow with them. It ends at an error.
func (b *Bundle) Search(ctx context.Context, search Search) iter.Seq2[Passage, error] {
	return func(yield func(Passage, error) bool) {
		var spool store.Spool
		defer spool.Close()
		files, sources := b.sieves(search, &spool)
		err := b.siftAll(ctx, files)
		if err = cmp.Or(ctx.Err(), spool.Err(), err); err != nil {
			yield(Passage{}, err)
			return
		}
		store.MergePassages(sources)(yield)
	}
}

// siftAll runs the files' sieves, and may drop files from the map.
func (b *Bundle) siftAll(ctx context.Context, files map[string]*searchedFile) error {
	var replays []func() error
	for name, file := range files {
		for part, s := range file.sieves {
			if part.passages != nil { // an index has them for every part
				replays = append(replays, func() error { return s.replay(part.passages) })
				delete(files, name)
			}
		}
	}
	failures := parallel.Map(replays, func(replay func() error) error {
		if ctx.Err() != nil {
			return nil
		}
		return replay()
	})
	if err := cmp.Or(cmp.Or(failures...), b.ruleOut(ctx, files)); err != nil {
		return err
	}
	return b.again(ctx, slices.Collect(maps.Keys(files)), func(sheet *intake.Sheet, text *bundle.Text) {
		b.sift(files[sheet.File], sheet, text)
	})
}

// searchedFile is a file, with a sieve for each of its parts that is searched.
type searchedFile struct {
	*logFile
	sieves map[*logPart]*sieve
}

// sieves returns the files to read, and a source for each part of them. Rotated files may overlap in time, so
// they are merged like any others.
func (b *Bundle) sieves(search Search, spool *store.Spool) (map[string]*searchedFile, []store.Source) {
	files := map[string]*searchedFile{}
	var sources []store.Source
	kept, _ := b.Evidence.Store.(*bundleStore)
	for _, log := range search.Logs {
		for _, name := range log.Stream.Files() {
			if kept == nil || kept.logFiles[name] == nil {
				continue
			}
			file := cmp.Or(files[name], &searchedFile{kept.logFiles[name], map[*logPart]*sieve{}})
			if part := file.partOf(log.Stream); part != nil && file.sieves[part] == nil {
				s := newSieve(log, search, store.NewLog(spool, name), part.began)
				files[name], file.sieves[part] = file, s
				sources = append(sources, store.Source{Stream: log.Stream, Logs: []*store.Log{s.kept}})
			}
		}
	}
	return files, sources
}

// ruleOut drops the files whose bytes hold no needle. It cannot judge one whose lines have to be decoded.
func (b *Bundle) ruleOut(ctx context.Context, files map[string]*searchedFile) error {
	finders := map[string]*finder{}
	for name, file := range files {
		all, canJudge := &finder{}, b.clocks[name].Sheet.Verbatim
		for _, s := range file.sieves {
			canJudge = canJudge && len(s.finder.needles) > 0 && (all.needles == nil || all.fold == s.finder.fold)
			all.needles, all.fold = append(all.needles, s.finder.needles...), s.finder.fold
		}
		if canJudge {
			slices.SortFunc(all.needles, slices.Compare)
			all.needles, finders[name] = slices.CompactFunc(all.needles, slices.Equal), all
		}
	}
	var lock sync.Mutex
	return b.again(ctx, slices.Collect(maps.Keys(finders)), func(sheet *intake.Sheet, text *bundle.Text) {
		if !finders[sheet.File].inFile(text) {
			lock.Lock()
			defer lock.Unlock()
			delete(files, sheet.File)
		}
	})
}

// sift reads a file as the first reading did, and hands each log line to the sieve of its part.
func (b *Bundle) sift(file *searchedFile, sheet *intake.Sheet, text *bundle.Text) {
	clock := b.clocks[sheet.File]
	part := file.parts[0]
	sheet.Origin = clock.Sheet.Origin
	sheet.Logged = func(line *intake.Logged) {
		if w := line.Writer; w != nil {
			line.Time = clock.Complete(line.Time, line.Lacks, w.Host)
			if file.mixed {
				entry := timeline.Entry{Place: timeline.Place{Line: line.Number}, Source: w.Source, Host: w.Host,
					Reporter: &w.Pod, Container: w.Container, ContainerID: w.ContainerID}
				part = cmp.Or(file.partWith(&entry), part)
			}
		}
		if s := file.sieves[part]; s != nil {
			s.take(line)
		}
	}
	set := b.options.Messages.patterns()
	noRequests := audit.NewPicker(func(string, *audit.Record) (none struct{}, picked bool) { return none, false })
	format, skipped := sniff(text.Head(), sheet.Origin, formats(set, noRequests.Collector(), b.options.Zone))
	if skipped != "" { // it was read as a log for its name
		format = logs.Format(set)
	}
	_ = format.Read(sheet, text) // the first reading has reported any damage
	for _, s := range file.sieves {
		s.close()
	}
}
