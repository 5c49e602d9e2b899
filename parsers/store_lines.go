package parsers

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/bundle"
	"github.com/aftwake/aftwake/parsers/internal/exports"
	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/logs"
	"github.com/aftwake/aftwake/parsers/internal/store"
	"github.com/aftwake/aftwake/timeline"
)

// logFile is a file that holds the logs of containers or nodes.
type logFile struct {
	parts  []*logPart
	mixed  bool // it holds more than one stream
	loaded bool
}

// logPart is one stream of a file.
type logPart struct {
	stream   *timeline.Stream
	writer   logWriter // as the file names it; correlation renames the stream
	began    time.Time // by its writer's clock
	lines    *store.Log
	passages *store.Log // all of them, in an index
}

type logWriter struct {
	unit                   timeline.Source // of a node
	host                   string
	pod                    timeline.Ref
	container, containerID string
}

func unitOf(source timeline.Source) timeline.Source {
	if source == timeline.SourceKubelet || source == timeline.SourceRuntime || source == timeline.SourceJournal {
		return source
	}
	return ""
}

// hasLines reports whether the stream is the log of a container or a node.
func hasLines(s *timeline.Stream) bool {
	return s.Source != timeline.SourceAudit && s.Source != timeline.SourceEvent && s.Source != timeline.SourceObject
}

// logFilesOf must see the streams before anything completes their names.
func logFilesOf(readings []*reading) map[string]*logFile {
	files := map[string]*logFile{}
	for _, r := range readings {
		file := &logFile{mixed: len(r.sheet.Streams) > 1}
		for _, s := range r.sheet.Streams {
			if hasLines(s) {
				writer := logWriter{unitOf(s.Source), s.Host, s.Pod, s.Container, s.ContainerID}
				file.parts = append(file.parts, &logPart{stream: s, writer: writer})
			}
		}
		if len(file.parts) > 0 {
			files[r.Name] = file
		}
	}
	return files
}

// noteBeginnings must see the streams when their times are settled, and before correlation moves them.
func (s *bundleStore) noteBeginnings() {
	for _, file := range s.logFiles {
		for _, part := range file.parts {
			part.began = part.stream.First.Time
		}
	}
}

// partWith returns the part that a line is of, or nil. In a pasted session, where only a command names a log's
// writer, that is the part within which the line stands.
func (f *logFile) partWith(line *timeline.Entry) *logPart {
	if !f.mixed {
		return f.parts[0]
	}
	writer := logWriter{unit: unitOf(line.Source), host: line.Host, container: line.Container, containerID: line.ContainerID}
	if line.Reporter != nil {
		writer.pod = *line.Reporter
	}
	var named, around *logPart
	isNamedWithin := false
	for _, part := range f.parts {
		first, last := part.stream.First.Line, part.stream.Last.Line
		isWithin := min(first, last) <= line.Line && line.Line <= max(first, last)
		if part.writer == writer && (named == nil || isWithin) {
			named, isNamedWithin = part, isWithin
		} else if isWithin {
			around = part
		}
	}
	if around != nil && around.writer.pod.Name != "" && (writer == logWriter{} || !isNamedWithin) {
		return around
	}
	return cmp.Or(named, around)
}

// partOf returns the part that holds this file's share of a stream, or nil.
func (f *logFile) partOf(stream *timeline.Stream) *logPart {
	if !f.mixed {
		return f.parts[0]
	}
	var alike *logPart
	for _, part := range f.parts {
		if part.stream == stream {
			return part
		}
		// A log that was joined from its rotations is a new stream, whose host may have got a longer name.
		w := part.writer
		if w.unit == unitOf(stream.Source) && w.pod.Name == stream.Pod.Name && w.container == stream.Container &&
			(w.host == stream.Host || alike == nil && strings.HasPrefix(stream.Host, w.host)) {
			alike = part
		}
	}
	return alike
}

func (s *bundleStore) Lines(ctx context.Context, streams []*timeline.Stream, window timeline.Window) iter.Seq2[timeline.StreamLine, error] {
	return func(yield func(timeline.StreamLine, error) bool) {
		sources, err := s.sourcesOf(ctx, streams, window)
		if err == nil || yield(timeline.StreamLine{}, err) {
			store.Merge(sources, window)(yield)
		}
	}
}

// sourcesOf reads those files of the streams that have not been read yet.
func (s *bundleStore) sourcesOf(ctx context.Context, streams []*timeline.Stream, window timeline.Window) ([]store.Source, error) {
	s.logMutex.Lock()
	defer s.logMutex.Unlock()
	seen := map[*timeline.Stream]bool{}
	streams = slices.DeleteFunc(slices.Clone(streams), func(stream *timeline.Stream) bool {
		isRepeat := seen[stream]
		seen[stream] = true
		return isRepeat || !window.Touches(stream.First.Time, stream.Last.Time)
	})
	unread := map[string]bool{}
	for _, stream := range streams {
		for _, name := range stream.Files() {
			if file := s.logFiles[name]; file != nil && !file.loaded {
				unread[name] = true
			}
		}
	}
	err := s.bundle.again(ctx, slices.Collect(maps.Keys(unread)), func(sheet *intake.Sheet, text *bundle.Text) {
		s.load(sheet, text)
		s.logFiles[sheet.File].loaded = ctx.Err() == nil
	})
	sources := make([]store.Source, len(streams))
	for i, stream := range streams {
		sources[i].Stream = stream
		for _, name := range stream.Files() {
			if file := s.logFiles[name]; file != nil {
				if part := file.partOf(stream); part != nil && part.lines != nil {
					sources[i].Logs = append(sources[i].Logs, part.lines)
				}
			}
		}
	}
	return sources, err
}

// load puts all lines of a file into the spool, with their years and zones settled.
func (s *bundleStore) load(sheet *intake.Sheet, text *bundle.Text) {
	file, clock := s.logFiles[sheet.File], s.bundle.clocks[sheet.File]
	for _, part := range file.parts {
		part.lines = store.NewLog(&s.bundle.spool, sheet.File)
	}
	lines := logs.Lines(text, sheet.Origin)
	if clock.Sheet.Format == exports.Name {
		lines = exports.Lines(sheet, text, s.bundle.options.Zone)
	}
	for entry, lacks := range lines {
		if part := file.partWith(&entry); part != nil {
			part.lines.Add(timeline.Line{Place: entry.Place, Time: clock.Complete(entry.Time, lacks, entry.Host), Text: entry.Text})
		}
	}
	for _, part := range file.parts {
		part.lines.Close()
	}
}

// LogLines returns all lines of the logs that the streams stand for, with their times settled.
// With an error, it returns all that it could read.
func (b *Bundle) LogLines(ctx context.Context, streams []*timeline.Stream) (map[*timeline.Stream][]timeline.Line, error) {
	found := map[*timeline.Stream][]timeline.Line{}
	if b.Evidence.Store == nil {
		return found, nil
	}
	var failure error
	for line, err := range b.Evidence.Store.Lines(ctx, streams, timeline.Window{}) {
		if err != nil {
			failure = errors.Join(failure, err)
		} else {
			found[line.Log] = append(found[line.Log], line.Line)
		}
	}
	return found, failure
}
