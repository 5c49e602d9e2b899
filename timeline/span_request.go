package timeline

import "time"

// deriveRequests makes a span of each request that timed out or was slow, where its length is known.
// A burst of like requests gives one span, as long as the longest of them.
func (t *Timeline) deriveRequests() {
	for _, signal := range []Signal{RequestTimeout, RequestSlow} {
		for _, object := range t.With(signal) {
			for _, entry := range object.With(signal) {
				took, known := entry.Duration("took")
				if !known || took < time.Second || entry.Time.IsZero() {
					continue
				}
				start := entry.Time
				if entry.Source != SourceAudit {
					start = start.Add(-took)
				}
				object.addSpan(&Span{Phase: PhaseRequest, Start: Edge{start, entry}, End: Edge{start.Add(took), entry}, Entries: []*Entry{entry}})
			}
		}
	}
}
