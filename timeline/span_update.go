package timeline

import "time"

// Kinds of OpenShift's updaters.
const (
	KindClusterVersion  = "clusterversion"
	KindClusterOperator = "clusteroperator"
	KindPool            = "machineconfigpool"
)

// Updating reports whether an OpenShift install or upgrade was running at that time.
func (t *Timeline) Updating(at time.Time) bool {
	for _, version := range t.OfKind(KindClusterVersion) {
		for _, span := range version.Spans {
			if span.Phase == PhaseUpdate && span.Overlaps(at, at) {
				return true
			}
		}
	}
	return false
}

func (t *Timeline) deriveUpdates() {
	for _, version := range t.OfKind(KindClusterVersion) {
		if version.State == nil {
			continue
		}
		for _, release := range version.State.Releases {
			span := &Span{Phase: PhaseUpdate, Start: Edge{Time: release.Started}, End: Edge{Time: release.Completed}}
			if release.Completed.IsZero() {
				span.End.Time, span.Open, span.Bound = t.SeenAt(version.State), true, AtLeast
			}
			version.addSpan(span)
		}
	}
}
