package said

import (
	"cmp"
	"slices"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
	"github.com/aftwake/aftwake/timeline/wording"
)

var keepsWarning = analyzer.Threshold{Name: "over", Default: 5 * time.Minute, Doc: "how long a warning must repeat"}

// conflict is the class of the errors that the rule write-conflict weighs.
const conflict timeline.ClassID = "api.conflict"

// WarningEvent is the rule warning-event.
var WarningEvent = analyzer.Rule{
	ID:     "warning-event",
	Object: "any",
	Doc: "An object has a Warning event, or a Normal one with a known error, that no other rule accounts for. " +
		"It is routine unless it still repeats after 5 minutes, cannot mend by itself, or ends a pasted excerpt.",
	Seconds:    "from the first such event to the last",
	Noun:       analyzer.Noun{One: "object with other warnings", Many: "objects with other warnings", CountsObjects: true},
	Harm:       2,
	General:    true,
	Thresholds: []analyzer.Threshold{keepsWarning},
	Run: func(p *analyzer.Pass) {
		a := accountOf(p)
		for _, object := range p.Timeline.Objects {
			if a.troubled[object] || object.Ref.Name == "" || a.hasFinding(object, "reconcile-failing") {
				continue
			}
			var findings []analyzer.Finding
			for _, events := range warningsOf(a, object) {
				findings = append(findings, explainWarning(a, object, events))
			}
			if len(findings) > 0 {
				p.Report(slices.MaxFunc(findings, func(x, y analyzer.Finding) int {
					return cmp.Or(cmp.Compare(x.Severity, y.Severity), cmp.Compare(kit.Telling(x.Class), kit.Telling(y.Class)),
						x.End.Compare(y.End))
				}))
			}
		}
	},
}

// warningsOf returns the object's events that tell of a failure and that no rule has weighed, by reason.
func warningsOf(a *account, object *timeline.Object) (byReason []kit.Series) {
	places := map[string]int{}
	for _, entry := range object.Entries {
		if entry.Source == timeline.SourceAudit && entry.Witnesses == nil { // nearly all, in a large bundle
			continue
		}
		reason := entry.Field("reason")
		if entry.Field("type") == "" || reason == "" || a.isTold(entry) || !isUnweighed(a, object, entry) {
			continue
		}
		key := entry.Field("type") + " " + reason // some controllers give a success and a failure one reason
		if _, known := places[key]; !known {
			places[key], byReason = len(byReason), append(byReason, nil)
		}
		byReason[places[key]] = append(byReason[places[key]], entry)
	}
	return slices.DeleteFunc(byReason, func(events kit.Series) bool {
		last := kit.LastOf(events)
		class := a.Timeline.Classify(timeline.General, last.Field("message"))
		return class.Course == timeline.Harmless || class.ID == conflict || !isWarning(last) && kit.Telling(class) < kit.TellsKind
	})
}

// isUnweighed reports whether no rule reads the event. In an excerpt with no other trouble, a rule may have read
// the last one and lacked the times to judge it.
func isUnweighed(a *account, object *timeline.Object, event *timeline.Entry) bool {
	switch event.Signal {
	case timeline.ObjectEvent:
		return true
	case timeline.ReconcileFailed, timeline.ScaleUpDeclined, timeline.NodeKept, timeline.EvictionRefused:
	default:
		if !isWarning(event) || event != lastEvent(object) {
			return false
		}
	}
	return a.excerpt && !a.hasTroubleNear(object) && len(a.Found(object)) == 0 && !isReady(object)
}

func lastEvent(object *timeline.Object) *timeline.Entry {
	for _, entry := range slices.Backward(object.Entries) {
		if entry.Field("type") != "" {
			return entry
		}
	}
	return nil
}

func explainWarning(a *account, object *timeline.Object, events kit.Series) analyzer.Finding {
	t, last := a.Timeline, kit.LastOf(events)
	reason := last.Field("reason")
	what := "gets the event " + reason
	if isWarning(last) {
		what = "gets the warning " + reason
	}
	said := newStatement(t, object, last, cmp.Or(last.Field("message"), reason), what+":")
	if count := kit.Occurrences(events); count > 1 {
		what += " " + wording.Times(count)
	}
	f := said.finding(t, what, describeAdvice(object))
	f.Start, f.End, f.Evidence = events[0].Time, last.Last(), append(f.Evidence, events[0])
	f.Likeness, f.Facts["reason"] = cmp.Or(f.Likeness, "with the event "+reason), analyzer.Text(reason)
	if length := events.Length(); length > 0 && !f.Start.IsZero() {
		f.Length = &analyzer.Length{Value: length}
	}
	if stillWarns(a, said, events) {
		stillBroken(&f, analyzer.Warning)
	}
	return f
}

// stillWarns reports whether the events tell of a trouble that has not passed.
func stillWarns(a *account, said *statement, events kit.Series) bool {
	const fewTries = 3
	t, object, last := a.Timeline, said.object, said.entry
	if isLeaving(t, object) || isWatchedByOperator(t, object) || progressedAfter(object, last) {
		return false
	}
	tries := kit.Occurrences(events)
	// Retries back off, and the API server keeps only some of a long run of like events.
	goesOn := kit.IsRecent(t, last) || t.End.Sub(last.Last()) < min(events.Length(), time.Hour/2)
	// Events that come further apart than retries are of separate occasions, such as each start of a program.
	retries := tries >= fewTries && events.Length() <= time.Duration(tries-1)*longestBackOff
	tellsFailure := !isReady(object) || said.class.Known() || kit.SoundsLikeError(t, said.message) ||
		failureReason.MatchString(last.Field("reason"))
	if retries && events.Length() > a.Threshold(keepsWarning) && goesOn && tellsFailure {
		return true
	}
	if isReady(object) && object.Ref.Kind != timeline.KindNode {
		return false
	}
	if said.isDecisive() && (a.excerpt || kit.IsRecent(t, last) || goesOn && retries) {
		return true
	}
	return a.excerpt && !a.hasTroubleNear(object) && isWarning(last) && !isReady(object) &&
		(said.class.Course != timeline.Passing || tries >= fewTries)
}

// progressedAfter reports whether a later Normal event shows that the object got on.
func progressedAfter(object *timeline.Object, warning *timeline.Entry) bool {
	return slices.ContainsFunc(object.Entries, func(entry *timeline.Entry) bool {
		later := entry.Last().After(warning.Last()) || entry.Last().Equal(warning.Last()) && entry.File == warning.File && entry.Line > warning.Line
		return later && (entry.Signal == timeline.NodeReady ||
			entry.Field("type") == "Normal" && progressReason.MatchString(entry.Field("reason")))
	})
}

var progressReason = quick.New(`Succe|^Started$|^Ensured|Complete|Issued|(?:^|Node)Ready$|^Synced$|^Created`)

var failureReason = quick.New(`Fail|Err|Invalid|Un[a-z]`)

// longestBackOff is a little over that of a controller's queue, which is 1,000 seconds.
const longestBackOff = 20 * time.Minute
