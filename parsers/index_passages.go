package parsers

import (
	"context"
	"slices"

	"github.com/aftwake/aftwake/timeline"
)

// keepPassages spools all passages of the logs, so that later searches neither read their files nor mask them again.
func (b *Bundle) keepPassages(ctx context.Context, streams []*timeline.Stream, mask func([]PassageLine) []PassageLine) error {
	marks := func(lines []PassageLine, _ bool) (masked []PassageLine, selected bool) {
		if slices.Equal(mask(lines), lines) {
			return lines, true
		}
		return nil, true // a later search may be asked not to mask
	}
	var search Search
	for _, stream := range streams {
		if hasLines(stream) {
			search.Logs = append(search.Logs, SearchedLog{Stream: stream, Selects: marks})
		}
	}
	files, _ := b.sieves(search, &b.spool)
	for _, file := range files {
		for _, s := range file.sieves {
			s.kept.Searchable = true
		}
	}
	err := b.siftAll(ctx, files)
	for _, file := range files {
		for part, s := range file.sieves {
			part.passages = s.kept
		}
	}
	return err
}
