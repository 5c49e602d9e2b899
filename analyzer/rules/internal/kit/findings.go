package kit

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
)

// SpansOf yields the spans of a phase of every object of a kind.
func SpansOf(t *timeline.Timeline, kind string, phase timeline.Phase) iter.Seq[*timeline.Span] {
	return func(yield func(*timeline.Span) bool) {
		for _, object := range t.OfKind(kind) {
			for _, span := range object.Spans {
				if span.Phase == phase && !yield(span) {
					return
				}
			}
		}
	}
}

// FromSpan begins a finding whose object, times and length are a span's, and which cites its two ends.
func FromSpan(span *timeline.Span) analyzer.Finding {
	return analyzer.Finding{
		Object: span.Object, Container: span.Container, Start: span.Start.Time, End: span.End.Time,
		Length: analyzer.LengthOf(span), Ongoing: span.Open, Facts: analyzer.Facts{},
		Spans: []*timeline.Span{span}, Evidence: []*timeline.Entry{span.Start.Witness, span.End.Witness},
	}
}

// BoundIfOngoing turns the length of a trouble that has not been seen to end into a bound.
func BoundIfOngoing(f *analyzer.Finding) {
	if f.Ongoing && f.Length != nil {
		f.Length.Bound = timeline.AtLeast
	}
}

// Having returns the entries that have one of the signals.
func Having(entries []*timeline.Entry, signals ...timeline.Signal) []*timeline.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(entry *timeline.Entry) bool {
		return !slices.Contains(signals, entry.Signal)
	})
}

// Occurrences counts the entries with their repeats.
func Occurrences(entries []*timeline.Entry) (count int) {
	for _, entry := range entries {
		count += entry.Times()
	}
	return count
}

// MostSeen counts by the source that saw most, as two sources may cover different stretches of the same run.
func MostSeen(entries []*timeline.Entry) (most int) {
	bySource := map[timeline.Source]int{}
	for _, entry := range entries {
		for _, witness := range entry.WithWitnesses() {
			bySource[witness.Source] += witness.Times()
			most = max(most, bySource[witness.Source])
		}
	}
	return most
}

// AnyField returns a field of the first entry that has it.
func AnyField(entries []*timeline.Entry, key string) string {
	for _, entry := range entries {
		if value := entry.Field(key); value != "" {
			return value
		}
	}
	return ""
}

// CauseOf returns the finding's first cause of one of the rules, or nil.
func CauseOf(finding *analyzer.Finding, rules ...string) *analyzer.Finding {
	for _, cause := range finding.Causes {
		if slices.Contains(rules, cause.Rule) {
			return cause
		}
	}
	return nil
}

// Itself is the suspect when cause and effect are about one object.
func Itself(_ *timeline.Timeline, effect *analyzer.Finding) []*timeline.Object {
	return []*timeline.Object{effect.Object}
}

// ItsNode is the suspect when the cause is about the node of the effect's pod.
func ItsNode(_ *timeline.Timeline, effect *analyzer.Finding) []*timeline.Object {
	return effect.Object.Related(timeline.RunsOn)
}

// CiteCondition returns a condition of the object's state as evidence.
func CiteCondition(object *timeline.Object, condition *timeline.Condition) *timeline.Entry {
	entry := analyzer.CiteState(object,
		strings.TrimSpace(fmt.Sprintf("%s=%s %s %s", condition.Type, condition.Status, condition.Reason, condition.Message)))
	entry.Time, entry.Line = condition.Since, cmp.Or(condition.Line, entry.Line)
	entry.Fields = entry.Fields.With("message", condition.Message)
	return entry
}
