package parsers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/aftwake/aftwake/parsers/internal/bundle"
	"github.com/aftwake/aftwake/parsers/internal/exports"
	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/logs"
	"github.com/aftwake/aftwake/timeline"
)

// again streams the named files once more, from many goroutines, and each archive only once.
// Damage is not reported a second time.
func (b *Bundle) again(ctx context.Context, names []string, read func(sheet *intake.Sheet, text io.Reader)) error {
	if len(names) == 0 || b.tree == nil {
		return nil
	}
	var lock sync.Mutex
	var failures []error
	err := b.tree.Walk(ctx, bundle.Visitor{Workers: b.options.workers(), Only: names, Visit: func(file bundle.File, text *bundle.Text) {
		defer func() {
			failure := file.Err
			if fault := recover(); fault != nil {
				failure = faultError(fault)
			}
			if failure != nil && !bundle.Interrupted(failure) {
				lock.Lock()
				defer lock.Unlock()
				failures = append(failures, fmt.Errorf("%s: %w", file.Name, failure))
			}
		}()
		if text != nil {
			read(&intake.Sheet{File: file.Name, Origin: bundle.Locate(file).Origin, Limits: b.options.Limits.ofFile()}, text)
		}
	}})
	slices.SortFunc(failures, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return errors.Join(append(failures, err)...)
}

// Surroundings returns the line at each place as it is in its file, with up to around lines on either
// side. The lines have no time, and long ones are cut. With an error, it returns all that it could read.
func (b *Bundle) Surroundings(ctx context.Context, places []timeline.Place, around int) (map[timeline.Place][]timeline.Line, error) {
	cited := map[string][]int{}
	for _, place := range places {
		if place.Line > 0 {
			cited[place.File] = append(cited[place.File], place.Line)
		}
	}
	var lock sync.Mutex
	found := map[timeline.Place][]timeline.Line{}
	err := b.again(ctx, slices.Collect(maps.Keys(cited)), func(sheet *intake.Sheet, text io.Reader) {
		ahead := slices.Compact(slices.Sorted(slices.Values(cited[sheet.File])))
		for lines := sheet.ReadLines(text); len(ahead) > 0 && lines.Next(); {
			number := lines.Number()
			for len(ahead) > 0 && ahead[0]+around < number {
				ahead = ahead[1:]
			}
			if len(ahead) == 0 || ahead[0]-around > number {
				continue
			}
			line := timeline.Line{Place: timeline.Place{File: sheet.File, Line: number}, Text: intake.Quote(lines.Bytes())}
			lock.Lock()
			for i := 0; i < len(ahead) && ahead[i]-around <= number; i++ {
				place := timeline.Place{File: sheet.File, Line: ahead[i]}
				found[place] = append(found[place], line)
			}
			lock.Unlock()
		}
	})
	return found, err
}

// LogLines returns all lines of the containers' logs that the streams stand for, with their times
// settled. With an error, it returns all that it could read.
func (b *Bundle) LogLines(ctx context.Context, streams []*timeline.Stream) (map[*timeline.Stream][]timeline.Line, error) {
	byFile := map[string][]*timeline.Stream{}
	for _, stream := range streams {
		for _, name := range stream.Files() {
			if b.clocks[name] != nil && !slices.Contains(byFile[name], stream) {
				byFile[name] = append(byFile[name], stream)
			}
		}
	}
	var lock sync.Mutex
	found := map[*timeline.Stream][]timeline.Line{}
	err := b.again(ctx, slices.Collect(maps.Keys(byFile)), func(sheet *intake.Sheet, text io.Reader) {
		clock := b.clocks[sheet.File]
		lines := logs.Lines(text, sheet.Origin)
		if clock.Sheet.Format == exports.Name {
			lines = exports.Lines(sheet, text, b.options.Zone, func(origin intake.Origin) bool {
				return slices.ContainsFunc(byFile[sheet.File], func(stream *timeline.Stream) bool { return stream.Pod.Name == origin.Pod })
			})
		}
		for entry, lacks := range lines {
			for _, stream := range byFile[sheet.File] {
				if len(clock.Sheet.Streams) > 1 && !writes(stream, &entry) {
					continue
				}
				entry.File = sheet.File
				line := timeline.Line{Place: entry.Place, Time: clock.Complete(entry.Time, lacks, entry.Host), Text: entry.Text}
				lock.Lock()
				found[stream] = append(found[stream], line)
				lock.Unlock()
			}
		}
	})
	for stream, lines := range found {
		files := stream.Files()
		slices.SortStableFunc(lines, func(a, b timeline.Line) int { return slices.Index(files, a.File) - slices.Index(files, b.File) })
	}
	return found, err
}

// writes reports whether a line, of a file that joins several logs, is of this one.
func writes(stream *timeline.Stream, line *timeline.Entry) bool {
	return line.Reporter != nil && line.Reporter.String() == stream.Pod.String() && line.Container == stream.Container
}
