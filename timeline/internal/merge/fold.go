package merge

import (
	"slices"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/internal/signals"
)

// foldGap is the longest pause within one run of polls or retries.
const foldGap = 45 * time.Second

// Repeats replaces each run of like entries with one that has a count. Spans keep the originals.
func Repeats(entries []*model.Entry) []*model.Entry {
	// The summary is compared whole and never read: a run shows only its first entry's words, and a user's
	// pattern may put a detail there that no field holds.
	type likeness struct {
		signal                  signals.Signal
		container, who, summary string
	}
	runs := map[likeness]int{}
	folded := make([]*model.Entry, 0, len(entries))
	for _, entry := range entries {
		if signals.OccurrenceOf(entry.Signal) != signals.Recurring {
			folded = append(folded, entry)
			continue
		}
		key := likeness{signal: entry.Signal, container: entry.Container, summary: entry.Summary}
		switch entry.Source {
		case model.SourceAudit:
			key.who = entry.Actor
		case model.SourceKubelet, model.SourceRuntime, model.SourceJournal:
			key.who = entry.Host
		default:
		}
		i, running := runs[key]
		if !running || !continues(folded[i], entry) {
			runs[key] = len(folded)
			folded = append(folded, entry)
			continue
		}
		if folded[i].Repeats == nil {
			run := *folded[i]
			run.Repeats = []*model.Entry{folded[i]}
			folded[i] = &run
		}
		run := folded[i]
		run.Count, run.LastTime = run.Times()+entry.Times(), model.Latest(run.Last(), entry.Last())
		run.CountIsLeast = run.CountIsLeast || entry.CountIsLeast
		if entry.File == run.File {
			run.LastLine = max(entry.Line, entry.LastLine)
		}
		run.Repeats = append(run.Repeats, entry)
	}
	return folded
}

func continues(run, entry *model.Entry) bool {
	if run.Time.IsZero() != entry.Time.IsZero() || entry.Time.Sub(run.Last()) > foldGap {
		return false
	}
	if run.Reporter != nil && entry.Reporter != nil && run.Reporter.Name != entry.Reporter.Name {
		return false
	}
	// Two entries that differ in a figure stay apart, so that a rule finds the worst one.
	return slices.EqualFunc(run.Fields, entry.Fields, func(a, b model.Field) bool {
		return a == b || a.Key == b.Key && (a.Key == "event" || a.Key == "auditID")
	})
}
