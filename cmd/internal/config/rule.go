package config

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
)

// userHarm ranks a user's incident with those of a pod that cannot run.
const userHarm = 5

var ruleID = regexp.MustCompile(`^[a-z0-9]+(?:-[a-z0-9]+)*$`)

// userRule has either when, or from and to.
type userRule struct {
	summary, advice string
	severity        analyzer.Severity
	when, from, to  *expression
	over            analyzer.Threshold
}

func (c *Config) readRule(ctx context.Context, r *reader, item *yaml.Node) {
	keys := r.keys(item, "id", "summary", "advice", "severity", "when", "from", "to", "over")
	id := r.text(keys["id"])
	u := userRule{
		summary: cmp.Or(r.text(keys["summary"]), id), advice: r.text(keys["advice"]), severity: analyzer.Warning,
		when: r.expression(ctx, "when", keys), from: r.expression(ctx, "from", keys), to: r.expression(ctx, "to", keys),
		over: analyzer.Threshold{Name: "over", Doc: "how long it may take"},
	}
	if keys["severity"] != nil {
		u.severity = r.severity(keys["severity"])
	}
	if keys["over"] != nil {
		u.over.Default = r.duration(keys["over"])
	}
	rule := analyzer.Rule{ID: id, Object: "any", Harm: userHarm, Doc: fmt.Sprintf("%s (from %s:%d).", u.summary, r.name, item.Line)}
	switch {
	case u.when != nil && u.from == nil && u.to == nil && keys["over"] == nil:
		rule.Run = u.findEntries
	case u.when == nil && u.from != nil && u.to != nil:
		rule.Run, rule.Thresholds = u.findWaits, []analyzer.Threshold{u.over}
		rule.Seconds = "from the first entry to the second, else to the last evidence"
	default:
		r.fail(item, "a rule needs either when, or from and to; over goes with from and to")
	}
	switch {
	case !ruleID.MatchString(id):
		r.fail(cmp.Or(keys["id"], item), "a rule needs an id of lower-case letters, digits and hyphens")
	case slices.Contains(c.RuleIDs(), id):
		r.fail(keys["id"], "there is already a rule %s", id)
	default:
		c.Rules = append(c.Rules, rule)
	}
}

func (u userRule) finding(object *timeline.Object, evidence ...*timeline.Entry) analyzer.Finding {
	return analyzer.Finding{
		Object: object, Severity: u.severity, Evidence: evidence, Advice: u.advice, Likeness: "“" + u.summary + "”",
		Summary: fmt.Sprintf("%s: %s", object.Ref, u.summary), Facts: analyzer.Facts{},
	}
}

// findEntries reports each object that has a matching entry.
func (u userRule) findEntries(p *analyzer.Pass) {
	when := u.when.start()
	defer when.report(p)
	for _, object := range p.Timeline.Objects {
		found := slices.DeleteFunc(occurrences(object), func(entry *timeline.Entry) bool { return !when.accepts(entry) })
		if len(found) == 0 {
			continue
		}
		count := 0
		for _, entry := range found {
			count += entry.Times()
		}
		f := u.finding(object, found[0], found[len(found)-1])
		f.Facts["count"] = analyzer.Number(count)
		if f.Explanation = fmt.Sprintf("It matched “%s”.", found[0].Summary); count > 1 {
			f.Explanation = fmt.Sprintf("It matched %d times, first “%s”.", count, found[0].Summary)
		}
		p.Report(f)
	}
}

// findWaits pairs each first entry with the next second one on the same object.
func (u userRule) findWaits(p *analyzer.Pass) {
	from, to, limit := u.from.start(), u.to.start(), p.Threshold(u.over)
	defer to.report(p)
	defer from.report(p)
	for _, object := range p.Timeline.Objects {
		var start *timeline.Entry
		for _, entry := range occurrences(object) {
			if start != nil && to.accepts(entry) {
				if length := entry.Time.Sub(start.Time); limit > 0 && length > limit && !start.Time.IsZero() {
					p.Report(u.slowWait(object, start, entry, limit))
				}
				start = nil
			} else if start == nil && from.accepts(entry) {
				start = entry
			}
		}
		// What began just before the evidence ends may yet have finished in time.
		if start != nil && (start.Time.IsZero() || p.Timeline.End.Sub(start.Time) >= limit) {
			p.Report(u.endlessWait(p.Timeline, object, start))
		}
	}
}

func (u userRule) slowWait(object *timeline.Object, start, end *timeline.Entry, limit time.Duration) analyzer.Finding {
	f := u.finding(object, start, end)
	f.Start, f.End, f.Length = start.Time, end.Time, &analyzer.Length{Value: end.Time.Sub(start.Time)}
	f.Summary += fmt.Sprintf(" (%s)", f.Length)
	f.Explanation = fmt.Sprintf("From “%s” to “%s” took %s, over the limit of %s.", start.Summary, end.Summary, f.Length, analyzer.Length{Value: limit})
	return f
}

func (u userRule) endlessWait(t *timeline.Timeline, object *timeline.Object, start *timeline.Entry) analyzer.Finding {
	f := u.finding(object, start)
	f.Start, f.End, f.Ongoing = start.Time, t.End, true
	if log := t.StreamOf(start); log != nil && start.Source != timeline.SourceObject {
		f.End = log.Last.Time
	}
	if gone := object.Gone(); gone != nil && gone.Time.After(start.Time) {
		f.End, f.Ongoing, f.Evidence = gone.Time, false, append(f.Evidence, gone)
	}
	f.Summary += " (it never ended)"
	f.Explanation = fmt.Sprintf("The input has nothing that ends “%s”.", start.Summary)
	if !start.Time.IsZero() && f.End.After(f.Start) {
		f.Length = &analyzer.Length{Value: f.End.Sub(f.Start), Bound: timeline.AtLeast}
		f.Explanation = fmt.Sprintf("Nothing ended “%s” in the %s that the input shows after it.", start.Summary, analyzer.Length{Value: f.Length.Value})
	}
	return f
}

// occurrences returns the object's entries, with those that were folded in their own places again.
func occurrences(object *timeline.Object) []*timeline.Entry {
	var entries []*timeline.Entry
	for _, entry := range object.Entries {
		if entries = append(entries, entry.Repeats...); entry.Repeats == nil {
			entries = append(entries, entry)
		}
	}
	slices.SortStableFunc(entries, timeline.CompareEntries)
	return entries
}
