package api

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

var denialLength = analyzer.Threshold{Name: "length", Default: time.Minute, Doc: "how long the refusals must go on"}

// RequestDenied is the rule request-denied.
var RequestDenied = analyzer.Rule{
	ID:     "request-denied",
	Object: timeline.KindUser,
	Doc: "A client kept getting 401 or 403 for the same access, and it did not clear. " +
		"10 s is enough where the audit log shows that it had that access before. Refusals by admission or a quota do not count.",
	Seconds:    "from the first refusal to the last",
	Noun:       analyzer.Noun{One: "client that was denied access", Many: "clients that were denied access", CountsObjects: true},
	Harm:       2,
	Thresholds: []analyzer.Threshold{denialLength},
	Needs:      needsClientLogs,
	Run: func(p *analyzer.Pass) {
		for _, user := range p.Timeline.With(timeline.RequestDenied) {
			if refusals := lastingRefusals(p.Timeline, user, p.Threshold(denialLength)); len(refusals) > 0 {
				p.Report(explainDenial(p.Timeline, user, refusals))
			}
		}
	},
}

// backgroundLength is how long refusals must have gone on to be the way things are.
const backgroundLength = 30 * time.Minute

// denialPause is longer than a watcher's longest back-off.
const denialPause = 3 * time.Minute

func accessOf(entry *timeline.Entry) string {
	access := entry.Field("verb") + " " + entry.Field("resource")
	if namespace := entry.Field("namespace"); namespace != "" {
		access += " in " + namespace
	}
	return access
}

// lastingRefusals returns the last run of refusals of each access, where it was long and did not clear.
func lastingRefusals(t *timeline.Timeline, user *timeline.Object, limit time.Duration) (lasting kit.Series) {
	byAccess, allowed := map[string][]*timeline.Entry{}, map[string]time.Time{}
	for _, entry := range user.With(timeline.RequestDenied, timeline.RequestAllowed) {
		if entry.Signal == timeline.RequestAllowed {
			allowed[accessOf(entry)] = entry.Time
		} else if entry.Field("authorized") == "" {
			byAccess[accessOf(entry)] = append(byAccess[accessOf(entry)], entry)
		}
	}
	for _, access := range slices.Sorted(maps.Keys(byAccess)) {
		runs := kit.SplitAtPauses(byAccess[access], denialPause)
		run := runs[len(runs)-1]
		// An access that was taken away does not come back by itself, unlike one that is still being set up.
		revoked := run[0].Field("allowedBefore") != "" && run.Length() > renewDeadline && t.End.Sub(kit.LastOf(run).Last()) < time.Minute
		if (run.Length() > limit || revoked) && kit.Occurrences(run) > 2 && !allowed[access].After(run[0].Time) && !fellQuiet(t, run) {
			lasting = append(lasting, run...)
		}
	}
	slices.SortStableFunc(lasting, timeline.CompareEntries)
	return lasting
}

// fellQuiet reports whether the client's log went on without the error. Only an audit log shows the success itself.
func fellQuiet(t *timeline.Timeline, run kit.Series) bool {
	audited := slices.ContainsFunc(run, func(refusal *timeline.Entry) bool { return refusal.From(timeline.SourceAudit) != nil })
	log := t.StreamOf(kit.LastOf(run))
	return !audited && log != nil && log.Last.Time.Sub(kit.LastOf(run).Last()) > denialPause
}

func explainDenial(t *timeline.Timeline, user *timeline.Object, refusals kit.Series) analyzer.Finding {
	f := refusals.Finding(user)
	f.Length, f.Ongoing = &analyzer.Length{Value: refusals.Length()}, refusals.GoesOn(t, denialPause)
	f.Ongoing = f.Ongoing || kit.AnyField(refusals, "allowedBefore") != "" && t.End.Sub(f.End) < time.Minute
	kit.BoundIfOngoing(&f)
	// Anyone can knock, so refusals of nobody in particular are routine.
	if f.Ongoing && user.Ref.Name != "system:anonymous" {
		f.Severity = analyzer.Warning
	}
	var accesses []string
	for _, refusal := range refusals {
		accesses, f.Related = append(accesses, accessOf(refusal)), append(f.Related, t.Writer(refusal))
	}
	slices.Sort(accesses)
	accesses = slices.Compact(accesses)
	f.Facts["access"] = analyzer.List(accesses)
	if refusals[0].Field("code") == "401" {
		f.Summary = fmt.Sprintf("%s failed to authenticate%s", user.Ref, kit.Lasting(f.Length))
		f.Brief = user.Ref.Name + " failed to authenticate"
		f.Likeness = "failing to authenticate"
		f.Explanation = fmt.Sprintf("Requests by %s got 401, and no later one is seen to succeed.",
			cmp.Or(kit.AnyField(refusals, "agent"), "this client"))
		f.Advice = "Renew its token or certificate, and check its node's clock. The API server's log says why it was rejected."
		return f
	}
	f.Brief = fmt.Sprintf("%s was forbidden to %s", user.Ref.Name, accesses[0])
	f.Summary = fmt.Sprintf("%s was forbidden to %s%s", user.Ref, accesses[0], kit.Lasting(f.Length))
	f.Explanation = fmt.Sprintf("No role lets it %s. It kept trying, and no later attempt is seen to succeed.",
		wording.ShortList(accesses))
	if log := t.StreamOf(refusals[0]); log != nil && log.Source == timeline.SourceContainer && f.Length.Over(backgroundLength) &&
		f.Start.Sub(log.First.Time) < time.Minute {
		f.Background = true
		f.Facts["background"] = analyzer.Flag(true)
		f.Explanation += " It has been so since its log begins, so this is background to anything that broke later."
	}
	binding := "Role and RoleBinding"
	first := slices.IndexFunc(refusals, func(refusal *timeline.Entry) bool { return accessOf(refusal) == accesses[0] })
	if refusals[first].Field("namespace") == "" {
		binding = "ClusterRole and ClusterRoleBinding"
	}
	f.Advice = "Grant that with a " + binding + ", or configure the client not to ask."
	return f
}

// refusedHolders returns the users as which a lease's holder was refused leases, just before it lost that one.
func refusedHolders(t *timeline.Timeline, loss *analyzer.Finding) []*timeline.Object {
	isOwn := func(line *timeline.Entry) bool {
		return slices.Contains(loss.Related, t.Writer(line)) ||
			slices.ContainsFunc(loss.Evidence, func(own *timeline.Entry) bool { return own.Actor != "" && own.Actor == line.Actor })
	}
	return slices.DeleteFunc(slices.Clone(t.With(timeline.RequestDenied)), func(user *timeline.Object) bool {
		refusals := user.Between(loss.Start.Add(-longestRenewal), loss.End, timeline.RequestDenied)
		return !slices.ContainsFunc(refusals, func(refusal *timeline.Entry) bool {
			return refusal.Field("resource") == "leases.coordination.k8s.io" &&
				refusal.Field("namespace") == loss.Object.Ref.Namespace && slices.ContainsFunc(refusal.WithWitnesses(), isOwn)
		})
	})
}
