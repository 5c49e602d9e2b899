package view

import (
	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/timeline"
)

// Track is one life of an object with all its spans, flagged or not, for the formats that draw them.
type Track struct {
	Object                string
	Kind, Namespace, Name string
	UID                   string
	Node                  string // the name of the node that it is, or runs on
	Spans                 []Span
	Findings              []string // IDs
}

// newTracks has a track for each node and pod, and for each other object with a span or a finding.
func newTracks(report *analyzer.Report, scrubber scrub.Scrubber) []Track {
	findings := map[*timeline.Object][]string{}
	for _, finding := range report.Findings {
		findings[finding.Object] = append(findings[finding.Object], finding.ID)
	}
	var tracks []Track
	for _, object := range report.Timeline.Objects {
		ref := object.Ref
		track := Track{Object: ref.String(), Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, UID: ref.UID,
			Spans: each(object.Spans, newSpan), Findings: findings[object]}
		if node := object.Node(); node != nil {
			track.Node = node.Ref.Name
		} else if ref.Kind == timeline.KindNode && ref.Group == "" {
			track.Node = ref.Name
		}
		if track.Node != "" || ref.Kind == timeline.KindPod || len(track.Spans)+len(track.Findings) > 0 {
			tracks = append(tracks, track)
		}
	}
	return *seal(&tracks, scrubber)
}
