package timeline

import (
	"github.com/aftwake/aftwake/timeline/internal/coverage"
	"github.com/aftwake/aftwake/timeline/internal/identity"
	"github.com/aftwake/aftwake/timeline/internal/merge"
	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/internal/relate"
	"github.com/aftwake/aftwake/timeline/internal/spans"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// Correlate builds the timeline. It takes over the evidence's entries, and completes them in place.
func Correlate(evidence Evidence) *Timeline {
	// Each step says what it needs of those before it.
	identity.JoinRotations(&evidence)
	parallel.Each(evidence.Streams, (*Stream).Pack)
	t := model.New(&evidence)

	identity.CompleteNames(&evidence) // entries as they were read, which lie side by side in memory
	model.SortEntries(evidence.Entries)
	identity.CompleteImplied(&evidence)  // entries in order, since a drainer speaks of the node that it named last
	identity.AlignClocks(t, &evidence)   // each entry's node
	coverage.Measure(t, &evidence)       // aligned times
	identity.SeparateLives(t, &evidence) // full names and aligned times
	identity.Overrule(t)                 // each object's state, and its entries still unmerged
	parallel.Each(t.Objects, func(object *Object) { model.SetEntries(object, merge.Witnesses(object)) })

	relate.Derive(t)       // merged entries, which hold the fields of all their witnesses
	spans.Derive(t)        // relations, and each occurrence on its own
	model.AddWritten(t)    // all other objects, to add none twice
	relate.Dependencies(t) // owners, and every object that will be added
	parallel.Each(t.Objects, func(object *Object) {
		if !model.MayRepeatSignal(object) {
			return
		}
		if folded := merge.Repeats(object.Entries); len(folded) < len(object.Entries) {
			model.SetEntries(object, folded)
		}
	})
	return t
}
