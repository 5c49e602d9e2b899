package merge

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/internal/signals"
)

// Witnesses returns the object's entries with one for each fact, led by the witness with the best time.
func Witnesses(object *model.Object) []*model.Entry {
	entries := dropCopies(object.Entries)
	if object.Ref.Kind == model.KindPod {
		settleOverrides(entries)
		nameBudgets(entries)
		nameServerContainer(object, entries)
	}
	facts := make([][]*model.Entry, 0, len(entries))
	recent := map[signals.Signal][]int{} // indexes into facts
	for at, entry := range entries {
		if i := findFact(facts, recent[entry.Signal], entry); i >= 0 {
			facts[i] = append(facts[i], entry)
			continue
		}
		recent[entry.Signal] = append(recent[entry.Signal], len(facts))
		facts = append(facts, entries[at:at+1:at+1]) // most get no other witness, and need no list of their own
	}
	merged := entries[:0] // a fact is read before its place is taken
	for _, fact := range facts {
		merged = append(merged, completeSummary(leadWithBest(fact)))
	}
	slices.SortStableFunc(merged, model.CompareEntries)
	return merged
}

// findFact returns the fact that the entry is one more witness of, or -1.
func findFact(facts [][]*model.Entry, candidates []int, entry *model.Entry) int {
	const lookBack = 32 // keeps a storm of entries on one object linear
	if len(candidates) == 0 {
		return -1
	}
	kind := signals.OccurrenceOf(entry.Signal)
	for _, i := range slices.Backward(candidates[max(len(candidates)-lookBack, 0):]) {
		if anyWitness(facts[i], func(witness *model.Entry) bool { return coincides(kind, witness, entry) }) &&
			!anyWitness(facts[i], func(witness *model.Entry) bool { return contradicts(witness, entry) }) {
			return i
		}
	}
	return -1
}

// anyWitness asks only the first and the last few of a fact that thousands of dumps repeat.
func anyWitness(fact []*model.Entry, test func(*model.Entry) bool) bool {
	const few = 16
	head := min(len(fact), few)
	return slices.ContainsFunc(fact[:head], test) || slices.ContainsFunc(fact[max(len(fact)-few, head):], test)
}

// subjectKeys are the fields that say what an entry is about, within its object.
var subjectKeys = []string{"step", "probe", "volume", "image", "condition", "resource", "verb", "request"}

func contradicts(a, b *model.Entry) bool {
	differ := func(x, y string) bool { return x != "" && y != "" && x != y }
	if differ(a.ContainerID, b.ContainerID) || differ(a.Container, b.Container) ||
		slices.ContainsFunc(subjectKeys, func(key string) bool { return differ(a.Fields.Get(key), b.Fields.Get(key)) }) {
		return true
	}
	if signals.OccurrenceOf(a.Signal) != signals.Recurring {
		return false
	}
	if a.Signal == signals.ObjectEvent || a.Signal == signals.ObjectCondition {
		return a.Source == b.Source || !sameReport(a, b)
	}
	return a.Source == b.Source || a.Signal != signals.EvictionRefused && (a.Times() > 1) != (b.Times() > 1)
}

// sameReport reports whether two events or conditions say the same.
func sameReport(a, b *model.Entry) bool {
	same := func(key string) bool { return a.Fields.Get(key) == b.Fields.Get(key) }
	if a.Signal == signals.ObjectCondition {
		return same("condition") && same("status") && same("reason")
	}
	return same("reason") && headline(a) == headline(b)
}

// headline returns the first line of an event's message, which is all of it that a log or a table may hold.
func headline(event *model.Entry) string {
	first, _, _ := strings.Cut(strings.TrimSpace(event.Fields.Get("message")), "\n")
	return first
}

func coincides(kind signals.Occurrence, a, b *model.Entry) bool {
	switch {
	case kind == signals.OncePerLife && !model.IsNode(a.Object), kind == signals.OncePerRun && a.ContainerID != "" && a.ContainerID == b.ContainerID:
		return true
	case a.Time.IsZero() || b.Time.IsZero():
		return kind == signals.Transition && a.File == b.File && b.Line-a.Line <= 1
	}
	slack := model.SameMoment + max(a.Precision, b.Precision)
	return b.Time.Unix()-a.Time.Unix() <= int64(slack/time.Second)+1 && a.Time.Sub(b.Time).Abs() <= slack // Sub is slow
}

// closeness ranks sources by how near they are to what happens: the runtime sees an exit, a drainer hears of it.
var closeness = []model.Source{
	model.SourceRuntime, model.SourceAudit, model.SourceKubelet, model.SourceJournal, model.SourceContainer, model.SourceDrain, model.SourceClient, model.SourceEvent, model.SourceObject,
}

func leadWithBest(fact []*model.Entry) *model.Entry {
	if len(fact) == 1 {
		return fact[0]
	}
	first := fact[0].Time
	flaws := func(entry *model.Entry) (count int) {
		late := entry.Time.Sub(first) > model.SameMoment+fact[0].Precision
		for _, flawed := range []bool{entry.Time.IsZero(), isBurst(entry), entry.Approximate, late, entry.Precision > 0, entry.Fields.Get("noticed") != ""} {
			count *= 2
			if flawed {
				count++
			}
		}
		return count
	}
	slices.SortStableFunc(fact, func(a, b *model.Entry) int {
		return cmp.Or(cmp.Compare(flaws(a), flaws(b)), cmp.Compare(slices.Index(closeness, a.Source), slices.Index(closeness, b.Source)))
	})
	best := fact[0]
	best.Witnesses = fact[1:]
	for _, witness := range best.Witnesses {
		best.Container = cmp.Or(best.Container, witness.Container)
		best.ContainerID = cmp.Or(best.ContainerID, witness.ContainerID)
		best.Actor = cmp.Or(best.Actor, witness.Actor)
		if best.Times() > 1 && witness.Last().Sub(best.Last()) > model.SameMoment {
			best.Count, best.LastTime, best.LastLine = max(best.Count, witness.Count), witness.LastTime, 0
			best.CountIsLeast = true
		}
	}
	return best
}

// isBurst reports whether the audit log folded refusals that a drainer may have logged one by one.
func isBurst(entry *model.Entry) bool {
	return entry.Signal == signals.EvictionRefused && entry.Times() > 1
}
