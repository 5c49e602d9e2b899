package compare

import (
	"cmp"
	"slices"

	"github.com/aftwake/aftwake/cmd/internal/view"
)

// The ways in which findings change, in the order that they are listed.
var changeOrder = []string{"new", "more", "unknown", "gone", "fewer"}

// moreFrequent is the factor by which findings per run must differ to be more or fewer.
const moreFrequent = 1.5

func findingChanges(before, after []Run) []view.FindingChange {
	changes := []view.FindingChange{}
	for k, severities := range gather(before, after, func(run Run) map[key][]string {
		found := map[key][]string{}
		for _, finding := range run.Findings {
			k := key{finding.Rule, finding.Workload}
			found[k] = append(found[k], finding.Severity)
		}
		return found
	}) {
		was, is := slices.Concat(severities.before...), slices.Concat(severities.after...)
		change := view.FindingChange{
			Rule: k.name, Workload: k.workload, Severity: slices.MaxFunc(slices.Concat(was, is), view.CompareSeverity),
			Before: view.Frequency{Count: len(was), Runs: len(severities.before)}, After: view.Frequency{Count: len(is), Runs: len(severities.after)},
		}
		wasRate, isRate := float64(len(was))/float64(len(before)), float64(len(is))/float64(len(after))
		switch {
		case len(was) == 0 && neverChecked(before, k.name), len(is) == 0 && neverChecked(after, k.name):
			change.Change = "unknown"
		case len(was) == 0:
			change.Change = "new"
		case len(is) == 0:
			change.Change = "gone"
		case isRate >= wasRate*moreFrequent:
			change.Change = "more"
		case wasRate >= isRate*moreFrequent:
			change.Change = "fewer"
		default:
			continue
		}
		changes = append(changes, change)
	}
	slices.SortFunc(changes, func(a, b view.FindingChange) int {
		return cmp.Or(cmp.Compare(slices.Index(changeOrder, a.Change), slices.Index(changeOrder, b.Change)),
			view.CompareSeverity(b.Severity, a.Severity), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Workload, b.Workload))
	})
	return changes
}

func neverChecked(runs []Run, rule string) bool {
	return !slices.ContainsFunc(runs, func(run Run) bool {
		return !slices.ContainsFunc(run.NotChecked, func(skipped view.NotChecked) bool { return skipped.Rule == rule })
	})
}
