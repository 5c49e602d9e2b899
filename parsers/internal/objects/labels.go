package objects

import (
	"hash/maphash"
	"slices"
)

var labelSeed = maphash.MakeSeed()

// sharedLabels returns one map for all objects with the same labels, as replicas have.
func (r *Reader) sharedLabels(labels *Value) map[string]string {
	const most = 1024
	if labels == nil {
		return nil
	}
	var sum uint64
	for _, label := range labels.Parts {
		sum += maphash.Comparable(labelSeed, [2]string{label.Name, label.Text})
	}
	known := r.labels[sum]
	if len(known) == len(labels.Parts) && !slices.ContainsFunc(labels.Parts, func(label Value) bool { return known[label.Name] != label.Text }) {
		return known
	}
	if r.labels == nil || len(r.labels) == most {
		r.labels = map[uint64]map[string]string{}
	}
	r.labels[sum] = labels.Map("")
	return r.labels[sum]
}
