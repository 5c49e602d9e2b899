package said

import (
	"cmp"
	"slices"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// BadCondition is the rule bad-condition.
var BadCondition = analyzer.Rule{
	ID:     "bad-condition",
	Object: "any",
	Doc: "A condition or the phase of an object shows a failure that no other rule accounts for, " +
		"such as a problem that a detector reports of a node.",
	Noun:    analyzer.Noun{One: "object with a bad condition", Many: "objects with a bad condition", CountsObjects: true},
	Harm:    3,
	General: true,
	Run: func(p *analyzer.Pass) {
		a := accountOf(p)
		for _, version := range p.Timeline.OfKind(timeline.KindClusterVersion) {
			if said := upgradeBlock(p.Timeline, version); said != nil && a.excerpt && !a.troubled[version] {
				p.Report(explainCondition(p.Timeline, said))
			}
		}
		for _, object := range p.Timeline.Objects {
			if !kit.IsCollected(object) || a.troubled[object] || a.hasFinding(object, "reconcile-failing") ||
				isLeaving(p.Timeline, object) || slices.Contains(judgedKinds, object.Ref.Kind) {
				continue
			}
			bad := slices.DeleteFunc(badStatements(p.Timeline, object), func(s *statement) bool { return a.isTold(s.entry) })
			if len(bad) > 0 {
				p.Report(explainCondition(p.Timeline, slices.MaxFunc(bad, compareTelling)))
			}
		}
	},
}

// judgedKinds have rules that weigh every condition of theirs.
var judgedKinds = []string{
	timeline.KindPod, timeline.KindNamespace, timeline.KindPool, timeline.KindClusterOperator, timeline.KindClusterVersion,
	"job", "machineconfignode",
}

var (
	// problemType is a type of condition that is bad when true.
	problemType = quick.New(`Problem|Deadlock|Read[Oo]nly|^Frequent|Corrupt|Unavailable$|Unhealthy$|Unreachable$|` +
		`Failure$|Failed$|Error$|Denied$|Rejected$|Invalid|Conflicted$|Expired$`)
	// neededType is one that is bad when false.
	neededType  = quick.New(`^(?:Accepted|Admitted|Programmed|ResolvedRefs|Valid|Launched|Registered)$|.(?:Ready|Healthy)$`)
	negatedType = quick.New(`^Not?[A-Z]`)
)

func isBad(object *timeline.Object, c *timeline.Condition) bool {
	switch {
	case c.Status == "True":
		return problemType.MatchString(c.Type) && !negatedType.MatchString(c.Type)
	case c.Status != "False" || c.Message == "":
		return false
	}
	return neededType.MatchString(c.Type) && !isReady(object) || c.Reason == "SyncFailed"
}

// badStatements returns what the object's conditions and phase say is wrong.
func badStatements(t *timeline.Timeline, object *timeline.Object) (found []*statement) {
	for _, c := range object.State.Conditions {
		class := t.Classify(timeline.General, c.Message)
		namesFault := c.Status != "True" && class.Course == timeline.Lasting && !isReady(object)
		if (isBad(object, &c) || namesFault) && class.Course != timeline.Harmless {
			entry := kit.CiteCondition(object, &c)
			entry.Fields = entry.Fields.With("condition", c.Type+"="+c.Status)
			verb := "has the condition " + c.Type + "=" + c.Status + ":"
			found = append(found, &statement{object, entry, cmp.Or(c.Message, c.Reason, c.Type), class, verb})
		}
	}
	if phase := object.State.Phase; slices.Contains([]string{"Failed", "Error", "Lost", "PartiallyFailed"}, phase) {
		message := cmp.Or(object.Body().Get("status.message", "status.failureMessage", "status.failureReason",
			"status.errorMessage", "status.reason"), phase)
		entry := analyzer.CiteState(object, phase+": "+message)
		entry.Fields = entry.Fields.With("condition", "phase="+phase)
		found = append(found, newStatement(t, object, entry, message, "is in the phase "+phase+":"))
	}
	return found
}

// upgradeBlock returns why oc adm upgrade refuses an upgrade, or nil. In a dump that is only a part of the state:
// many healthy clusters have it.
func upgradeBlock(t *timeline.Timeline, version *timeline.Object) *statement {
	if version.State == nil || version.State.Form != timeline.FormRow {
		return nil
	}
	c := version.State.Condition("Upgradeable")
	if c == nil || c.Status != "False" {
		return nil
	}
	entry := kit.CiteCondition(version, c)
	entry.Fields = entry.Fields.With("condition", "Upgradeable=False")
	return newStatement(t, version, entry, cmp.Or(c.Message, c.Reason, c.Type), "blocks upgrades with")
}

func explainCondition(t *timeline.Timeline, said *statement) analyzer.Finding {
	condition := said.entry.Field("condition")
	f := said.finding(t, "shows "+condition, describeAdvice(said.object))
	f.Facts["condition"] = analyzer.Text(condition)
	f.Likeness = cmp.Or(f.Likeness, "with "+condition)
	if f.Ongoing = true; !isWatchedByOperator(t, said.object) {
		stillBroken(&f, analyzer.Warning)
	}
	return f
}
