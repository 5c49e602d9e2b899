package said

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// Question gives a finding that nothing else explains the flaw that its object's own words show.
var Question = analyzer.Question{
	Amend: func(t *timeline.Timeline, f *analyzer.Finding, best *analyzer.Flaw) *analyzer.Flaw {
		if best != nil && best.Basis > analyzer.Quoted {
			return best
		}
		own := mostTelling(cited(t, f))
		said := own
		if f.Ongoing && (own == nil || !own.explains()) {
			// What another program logs does not outweigh the finding's own words.
			others := slices.DeleteFunc(nearby(t, f), func(s *statement) bool {
				return own != nil && !own.class.Known() && s.object != f.Object && s.object.Ref.IsStandIn() && s.object.Ref.Kind == timeline.KindPod
			})
			said = mostTelling(slices.Concat([]*statement{own}, standing(t, f), others))
		}
		if said == nil && best == nil && f.Ongoing {
			said = pastedCause(t, f)
		}
		switch {
		case said == nil, f.Undecided != "" && !said.isDecisive():
			return best
		case best != nil && best.Basis == analyzer.Quoted && (said == own || !said.explains()):
			return best
		}
		flaw := said.flaw(t)
		flaw.Lasting = f.Ongoing && f.Severity > analyzer.Info && said.isDecisive()
		if said != own {
			flaw.Certainty = analyzer.Likely // it was said at the time, and nothing else ties it to the finding
		}
		return flaw
	},
}

// mostTelling returns the first of the statements that say most, or nil if all only repeat the symptom.
func mostTelling(statements []*statement) *statement {
	statements = slices.DeleteFunc(statements, func(s *statement) bool {
		return s == nil || kit.Telling(s.class) == kit.TellsNothing
	})
	if len(statements) == 0 {
		return nil
	}
	return slices.MaxFunc(statements, compareTelling)
}

func compareTelling(a, b *statement) int {
	return cmp.Compare(kit.Telling(a.class), kit.Telling(b.class))
}

// cited returns the errors in the finding's own evidence, the last first. Where its rule knows the class of the
// error, others are beside the point.
func cited(t *timeline.Timeline, f *analyzer.Finding) []*statement {
	var all, ofClass []*statement
	for _, entry := range slices.Backward(f.Evidence) {
		said := statementOf(t, f.Object, entry)
		if said == nil {
			continue
		}
		all = append(all, said)
		if class := t.Match(f.Class.ID, said.message); class.Known() {
			// Of two classes that say as much, the one further on is of the inner error.
			if cmp.Or(cmp.Compare(kit.Telling(class), kit.Telling(said.class)), class.End-said.class.End) >= 0 {
				said.class = class
			}
			ofClass = append(ofClass, said)
		}
	}
	if f.Class.Known() {
		return ofClass
	}
	return all
}

// standing returns what the object's state, its latest events and the ends of its logs say is wrong.
func standing(t *timeline.Timeline, f *analyzer.Finding) []*statement {
	const lookAt = 20
	var found []*statement
	object := f.Object
	for _, container := range containersOf(object) {
		if container.Message != "" && !restatesSymptom(t, container.Message) && (f.Container == "" || f.Container == container.Name) {
			found = append(found, waitingStatement(t, object, container))
		}
	}
	for _, entry := range slices.Backward(object.Entries[max(len(object.Entries)-lookAt, 0):]) {
		// A probe fails whenever its container does, for whatever reason.
		if isWarning(entry) && kit.IsRecent(t, entry) && kit.IsAbout(entry, f.Container) && entry.Signal != timeline.ProbeFailed {
			found = append(found, statementOf(t, object, entry))
		}
	}
	for _, condition := range conditionsOf(object) {
		if condition.Status == "False" || isBad(object, &condition) {
			found = append(found, statementOf(t, object, kit.CiteCondition(object, &condition)))
		}
	}
	if crash := crashOf(t, object, f.Container); crash != nil && !isReady(object) {
		found = append(found, crash)
	}
	for _, logged := range troublesOf(t, object, false) {
		if logged.goesOn && kit.Telling(logged.class) == kit.TellsFault && kit.IsAbout(logged.entry, f.Container) {
			found = append(found, logged.statement)
		}
	}
	return found
}

// nearby returns the errors of known meaning elsewhere in an excerpt, whose parts somebody picked for one trouble.
func nearby(t *timeline.Timeline, f *analyzer.Finding) []*statement {
	if !kit.IsExcerpt(t) {
		return nil
	}
	var found []*statement
	for _, object := range t.Objects {
		if object != f.Object && !object.Ref.IsStandIn() && !slices.Contains(f.Related, object) && !isOnNode(object, f.Object) {
			continue
		}
		for _, logged := range troublesOf(t, object, true) {
			// A line of an unknown program that a pattern knows is about the object that the pattern names.
			isAboutAnother := object != f.Object && object.Ref.IsStandIn() && t.HasEntryAt(logged.entry.Place) &&
				!slices.ContainsFunc(object.Entries, func(e *timeline.Entry) bool { return e.File == logged.entry.File })
			if logged.matters(t, true) && !isAboutAnother {
				found = append(found, logged.statement)
			}
		}
		for _, entry := range object.With(timeline.CommandFailed) {
			found = append(found, commandStatement(t, object, entry))
		}
	}
	return slices.DeleteFunc(found, func(s *statement) bool {
		return !s.explains() && (s.object != f.Object || s.entry.Signal == timeline.CommandFailed)
	})
}

func isOnNode(pod, node *timeline.Object) bool { return pod.Node() == node }

func isWarning(entry *timeline.Entry) bool { return entry.Field("type") == "Warning" }

func restatesSymptom(t *timeline.Timeline, message string) bool {
	return t.Match("trait.restates-symptom", message).Known()
}

// killedCode is the exit code of SIGKILL, which leaves a program no last words.
const killedCode = "137"

// statementOf returns the error that an entry holds, or nil.
func statementOf(t *timeline.Timeline, object *timeline.Object, entry *timeline.Entry) *statement {
	message := strings.TrimSpace(kit.ErrorOf(entry))
	if message == "" || restatesSymptom(t, message) {
		return nil
	}
	said := newStatement(t, object, entry, message, "fails with")
	switch entry.Signal {
	case timeline.EvictionRefused, timeline.DrainOverdue, timeline.NodeRebooted:
		return nil // their words never vary, and name nothing
	case timeline.LeaseLost, timeline.LeaseRenewalFailed, timeline.EtcdRequestFailed, timeline.RequestTimeout:
		if said.class.Course != timeline.Lasting {
			return nil // a caller does not know why it got no answer
		}
	case timeline.ContainerExited:
		if message = kit.TerminationWords(t, entry); message == "" || entry.Field("code") == killedCode {
			return nil
		}
		return newStatement(t, object, entry, message, "exits with")
	case timeline.ContainerCrashed:
		said.verb = "exits with"
	case timeline.LogLine:
		said.verb = "ends its log with"
	default:
		if !isWarning(entry) && !said.class.Known() && !kit.SoundsLikeError(t, message) {
			return nil
		}
	}
	return said
}
