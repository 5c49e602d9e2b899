package identity

import (
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// sortByName returns the history of each name, in the order in which the evidence first gives them.
func sortByName(evidence *model.Evidence) []nameHistory {
	// Without pointers in it, garbage collections pass the map by.
	numbers := make(map[xxh3.Uint128]int32, len(evidence.Snapshots))
	numberOf := func(name xxh3.Uint128) int32 {
		number, known := numbers[name]
		if !known {
			number = int32(len(numbers))
			numbers[name] = number
		}
		return number
	}
	logs := slices.DeleteFunc(slices.Clone(evidence.Streams), func(s *model.Stream) bool { return owner(s).Name == "" && owner(s).Kind != model.KindNode })
	ofEntries := numberAll(evidence.Entries, func(e *model.Entry) model.Ref { return e.Object }, numberOf)
	ofSnapshots := numberAll(evidence.Snapshots, func(s *model.Snapshot) model.Ref { return s.Object }, numberOf)
	ofLogs := numberAll(logs, owner, numberOf)

	all := make([]nameHistory, len(numbers))
	for i, entries := range grouped(evidence.Entries, ofEntries, len(all)) {
		all[i].entries = entries
	}
	for i, snapshots := range grouped(evidence.Snapshots, ofSnapshots, len(all)) {
		all[i].snapshots = snapshots
	}
	for i, log := range logs {
		all[ofLogs[i]].logs = append(all[ofLogs[i]].logs, log)
	}
	return all
}

// numberAll returns the number of each item's name. The items lie all over memory, so all cores wait for them.
func numberAll[T any](items []T, refOf func(T) model.Ref, numberOf func(xxh3.Uint128) int32) []int32 {
	numbers := make([]int32, len(items))
	for i, hash := range parallel.Map(items, func(item T) xxh3.Uint128 { return model.KeyOf(refOf(item)).Hash() }) {
		numbers[i] = numberOf(hash)
	}
	return numbers
}

// grouped yields each number below count with its items, in their order. All groups are parts of one list.
func grouped[T any](items []T, numbers []int32, count int) iter.Seq2[int, []T] {
	next := make([]int32, count+1) // where a group's next item goes
	for _, number := range numbers {
		next[number+1]++
	}
	for number := range count {
		next[number+1] += next[number]
	}
	sorted := make([]T, len(items))
	for i, number := range numbers {
		sorted[next[number]] = items[i]
		next[number]++
	}
	return func(yield func(int, []T) bool) {
		start := int32(0)
		for number, end := range next[:count] {
			if !yield(number, sorted[start:end:end]) {
				return
			}
			start = end
		}
	}
}

// owner returns the pod or node whose log the stream is.
func owner(s *model.Stream) model.Ref {
	if s.Pod.Name == "" && (s.Source == model.SourceKubelet || s.Source == model.SourceRuntime || s.Source == model.SourceJournal) {
		return model.NodeRef(s.Host)
	}
	return s.Pod
}

// ref returns the name that the history is of.
func (n *nameHistory) ref() model.Ref {
	var ref model.Ref
	switch {
	case len(n.entries) > 0:
		ref = n.entries[0].Object
	case len(n.snapshots) > 0:
		ref = n.snapshots[0].Object
	default:
		ref = owner(n.logs[0])
	}
	return model.Ref{Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}
}
