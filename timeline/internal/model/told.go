package model

import (
	"slices"
	"sync"
)

// toldLines holds, by file and in order, the lines of logs and events that became entries.
type toldLines struct {
	once   sync.Once
	byFile map[string]*[]int `graph:"-"`
}

// HasEntryAt reports whether a line of a log, or an event, became an entry or the last repeat of one.
func (t *Timeline) HasEntryAt(place Place) bool {
	t.told.once.Do(t.findToldLines)
	lines := t.told.byFile[place.File]
	if lines == nil {
		return false
	}
	_, found := slices.BinarySearch(*lines, place.Line)
	return found
}

func (t *Timeline) findToldLines() {
	byFile := map[string]*[]int{}
	note := func(entries ...*Entry) {
		for _, entry := range entries {
			if entry.Source == SourceAudit || entry.Source == SourceObject {
				continue
			}
			lines := byFile[entry.File]
			if lines == nil {
				lines = new([]int)
				byFile[entry.File] = lines
			}
			*lines = append(*lines, entry.Line, entry.LastLine)
		}
	}
	for _, object := range t.Objects {
		for _, entry := range object.Entries {
			note(entry)
			note(entry.Witnesses...)
			note(entry.Repeats...)
		}
	}
	for _, lines := range byFile {
		slices.Sort(*lines)
	}
	t.told.byFile = byFile
}
