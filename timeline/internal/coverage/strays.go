package coverage

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/model"
)

// collectionEnd returns when the evidence ends. A few files that begin after all the others have ended
// come from another time, or from a wrong clock, and do not move it.
func collectionEnd(ends []fileEnd, collected time.Time, unrelated func() map[string]bool) time.Time {
	if len(ends) == 0 {
		return collected
	}
	const mostStrays = 5
	end := ends[0].end
	strays := map[string]bool{}
	begins := end
	allUnrelated := func() bool {
		return !slices.ContainsFunc(slices.Collect(maps.Keys(strays)), func(file string) bool { return !unrelated()[file] })
	}
	for i := 1; i < len(ends) && len(strays) < mostStrays; i++ {
		strays[ends[i-1].file] = true
		begins = model.Earliest(begins, ends[i-1].start)
		last := model.Latest(ends[i].end, notAfter(collected, begins))
		if pause := begins.Sub(last); pause > collectionPause && (allUnrelated() || areStrays(len(strays), pause, ends[i:], collected)) {
			end = last
		}
	}
	return model.Latest(end, collected)
}

// unrelatedFiles returns the events and logs that say little, and only of namespaces that no other file names.
func unrelatedFiles(evidence *model.Evidence) map[string]bool {
	const little = 3
	entries := map[string]int{}
	filesOf := map[string]map[string]bool{}
	note := func(file string, ref model.Ref) {
		scope := cmp.Or(ref.Namespace, ref.Name)
		if filesOf[scope] == nil {
			filesOf[scope] = map[string]bool{}
		}
		filesOf[scope][file] = true
	}
	for _, entry := range evidence.Entries {
		entries[entry.File]++
		note(entry.File, entry.Object)
	}
	for _, snapshot := range evidence.Snapshots {
		note(snapshot.File, snapshot.Object)
	}
	unrelated := map[string]bool{}
	for file, count := range entries {
		unrelated[file] = count <= little && 2*count < len(evidence.Entries)
	}
	for _, snapshot := range evidence.Snapshots {
		unrelated[snapshot.File] = false
	}
	for _, files := range filesOf {
		for file := range files {
			unrelated[file] = unrelated[file] && len(files) == 1
		}
	}
	return unrelated
}

func notAfter(at, limit time.Time) time.Time {
	if at.After(limit) {
		return time.Time{}
	}
	return at
}

// areStrays judges some files that begin a pause after the rest, by how clearly the rest mark a collection.
func areStrays(files int, pause time.Duration, rest []fileEnd, collected time.Time) bool {
	var logs, recent int
	for _, other := range rest {
		age := rest[0].end.Sub(other.end)
		if age > eventLife || age > collectionPause && pause <= eventLife {
			break
		}
		if other.isLog() && age <= collectionPause {
			logs++
		}
		if other.source != model.SourceObject {
			recent++
		}
	}
	noted := !collected.IsZero() && rest[0].end.Sub(collected).Abs() <= collectionPause
	return noted || logs >= severalLogs*files || pause > eventLife && recent >= severalLogs*files
}
