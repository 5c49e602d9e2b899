package investigation

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/parsers"
)

// MakeIndex reads a bundle, and keeps the result in the options' Indexes.
func MakeIndex(ctx context.Context, options Options) (*view.Indexes, error) {
	inv := &Investigation{options: options.withDefaults()}
	read, finish := inv.parserOptions()
	made, t, err := options.Indexes.Make(ctx, options.Paths, read, func(lines []parsers.PassageLine) []parsers.PassageLine {
		return view.MaskPassage(lines, scrub.Scrubber{})
	})
	finish()
	if err != nil {
		return nil, err
	}
	WarnOfLosses(t.Problems, inv.options.Warn)
	return view.NewIndexes(options.Indexes, view.IndexesMade, made), nil
}

// ListIndexes lists the indexes that hold any of the paths or, with none, all.
func ListIndexes(ctx context.Context, indexes parsers.Indexes, paths []string) (*view.Indexes, error) {
	listed, err := indexes.List(paths)
	document := view.NewIndexes(indexes, view.IndexesListed, listed...)
	document.Asked = paths
	for _, index := range listed {
		document.NoteStale(index.File, index.Staleness(ctx))
	}
	return document, cmp.Or(err, ctx.Err())
}

// RemoveIndexes removes what [ListIndexes] lists.
func RemoveIndexes(indexes parsers.Indexes, paths []string) (*view.Indexes, error) {
	listed, err := indexes.List(paths)
	if err != nil {
		return nil, err
	}
	if len(listed) == 0 && len(paths) > 0 {
		return nil, fmt.Errorf("%s has no index; --list shows those that there are", strings.Join(paths, " "))
	}
	for _, index := range listed {
		if err := os.Remove(index.File); err != nil {
			return nil, err
		}
	}
	return view.NewIndexes(indexes, view.IndexesRemoved, listed...), nil
}

// openIndex reports whether an index took the place of reading.
func (inv *Investigation) openIndex(ctx context.Context) bool {
	if inv.options.Indexes == "" {
		return false
	}
	options := inv.options.Read
	options.Messages = inv.options.Config.Messages
	open := inv.options.Indexes.Open
	if q := inv.options.OnlyLogs; q != nil && q.Object == "" && q.Node == "" {
		open = inv.options.Indexes.OpenLogs
	}
	inv.bundle, inv.timeline = open(ctx, inv.options.Paths, options)
	return inv.bundle != nil
}
