package compare

import (
	"cmp"
	"maps"
	"slices"

	"github.com/aftwake/aftwake/timeline"
)

// LoggedErrors stands for the errors in the logs of one workload, without their text.
type LoggedErrors struct {
	Workload string   `json:"workload"`
	Wordings []uint32 `json:"wordings"` // hashes, which are the same in every run
}

// ErrorsLogged lists each workload that has a log, so that a later run can tell which of its errors are new.
func ErrorsLogged(t *timeline.Timeline) (all []LoggedErrors) {
	wordings := map[string][]uint32{}
	for _, object := range t.Objects {
		for _, log := range object.Logs {
			workload := object.WorkloadName()
			keys := wordings[workload]
			for _, template := range log.LoudTemplates() {
				if template.IsError() {
					keys = append(keys, template.Keys...)
				}
			}
			wordings[workload] = keys
		}
	}
	for _, workload := range slices.Sorted(maps.Keys(wordings)) {
		slices.Sort(wordings[workload])
		all = append(all, LoggedErrors{workload, append([]uint32{}, slices.Compact(wordings[workload])...)})
	}
	return all
}

// NewError is an error that a workload logs, and did not log in an earlier run.
type NewError struct {
	Workload string
	Count    int
	First    *timeline.Entry
}

// NewErrors returns the errors that the saved run lacks, the commonest first. It leaves out what healthy clusters
// print too, and the workloads of which that run had no log.
func (s *Saved) NewErrors(t *timeline.Timeline) []NewError {
	type wording struct{ workload, text string }
	had := map[string][]uint32{}
	for _, logged := range s.LoggedErrors {
		had[logged.Workload] = slices.Sorted(slices.Values(logged.Wordings))
	}
	var found []NewError
	places := map[wording]int{}
	for _, object := range t.Objects {
		for _, log := range object.Logs {
			workload := object.WorkloadName()
			known, hadLog := had[workload]
			for _, template := range log.LoudTemplates() {
				if !hadLog || !isNewError(t, template, known) {
					continue
				}
				key := wording{workload, template.Text}
				if _, seen := places[key]; !seen {
					places[key] = len(found)
					found = append(found, NewError{Workload: workload, First: object.Cite(log, template.First)})
				}
				found[places[key]].Count += template.Count
			}
		}
	}
	slices.SortStableFunc(found, func(a, b NewError) int { return cmp.Compare(b.Count, a.Count) })
	return found
}

func isNewError(t *timeline.Timeline, template *timeline.Template, known []uint32) bool {
	return template.IsError() && !slices.ContainsFunc(template.Keys, func(key uint32) bool {
		_, found := slices.BinarySearch(known, key)
		return found
	}) && t.Classify(timeline.General, template.First.Text).Course != timeline.Harmless
}
