package view

import "github.com/aftwake/aftwake/cmd/internal/scrub"

// maskKeyEnds masks the last line of a key, which only the next entry from its file gives away. Sealing
// cannot, as it sees one string at a time.
func maskKeyEnds(entries []Entry, scrubber scrub.Scrubber) {
	latest := map[string]*Entry{}
	for i := range entries {
		next := &entries[i]
		if entry := latest[next.File]; entry != nil {
			entry.Text, entry.Summary = scrubber.MaskBefore(entry.Text, next.Text), scrubber.MaskBefore(entry.Summary, next.Summary)
		}
		latest[next.File] = next
	}
}
