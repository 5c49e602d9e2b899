package model

import "slices"

// HasEntryAt reports whether a line of a log, or an event, became an entry or the last repeat of one.
func (t *Timeline) HasEntryAt(place Place) bool {
	type key struct{}
	_, found := slices.BinarySearch(Remember(t, key{}, t.linesWithEntries)[place.File], place.Line)
	return found
}

// linesWithEntries returns them by file, and in order.
func (t *Timeline) linesWithEntries() map[string][]int {
	byFile := map[string][]int{}
	note := func(entries ...*Entry) {
		for _, entry := range entries {
			if entry.Source != SourceAudit && entry.Source != SourceObject {
				byFile[entry.File] = append(byFile[entry.File], entry.Line, entry.LastLine)
			}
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
		slices.Sort(lines)
	}
	return byFile
}
