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
	facts := slices.Grow(make([]fact, 0, 16), len(entries)) // most objects' fit on the stack
	latest := map[signals.Signal]int{}
	for at, entry := range entries {
		if found := findFact(facts, latest[entry.Signal], entry); found != nil {
			found.witnesses = append(found.witnesses, entry)
			continue
		}
		facts = append(facts, fact{entries[at : at+1 : at+1], latest[entry.Signal]}) // most get no other witness, and need no list of their own
		latest[entry.Signal] = len(facts)
	}
	merged := entries[:0] // a fact is read before its place is taken
	for _, fact := range facts {
		merged = append(merged, completeSummary(leadWithBest(fact.witnesses)))
	}
	slices.SortStableFunc(merged, model.CompareEntries)
	return merged
}

// fact is the entries that tell of one thing. Facts are numbered from 1.
type fact struct {
	witnesses []*model.Entry
	previous  int // the fact before it with the same signal, or 0
}

// findFact returns the fact that the entry is one more witness of, or nil. It goes back from the latest with its signal.
func findFact(facts []fact, latest int, entry *model.Entry) *fact {
	const lookBack = 32 // keeps a storm of entries on one object linear
	if latest == 0 {
		return nil
	}
	kind := signals.OccurrenceOf(entry.Signal)
	for tried := 0; latest > 0 && tried < lookBack; tried++ {
		found := &facts[latest-1]
		if anyWitness(found.witnesses, func(witness *model.Entry) bool { return coincides(kind, witness, entry) }) &&
			!anyWitness(found.witnesses, func(witness *model.Entry) bool { return contradicts(witness, entry) }) {
			return found
		}
		latest = found.previous
	}
	return nil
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
