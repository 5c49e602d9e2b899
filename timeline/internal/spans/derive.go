package spans

import (
	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// Derive gives every object its spans. Each step says what it needs of those before it.
func Derive(t *model.Timeline) {
	placeEvictedPods(t)
	parallel.Each(t.OfKind(model.KindPod), func(pod *model.Object) {
		deriveStartup(t, pod)
		deriveEvictions(t, pod) // the pod's node
		deriveStops(t, pod)     // its evictions, since an accepted one begins its leaving
	})
	deriveDrains(t) // the evictions and stops of all pods
	deriveOutages(t)
	deriveRequests(t)
	deriveUpdates(t)
	for _, node := range t.OfKind(model.KindNode) {
		deriveNotReady(t, node)
		deriveReboots(t, node)
	}
	for _, budget := range t.OfKind(model.KindBudget) {
		deriveBudgetSpent(t, budget)
	}
	model.IndexSpans(t)
}
