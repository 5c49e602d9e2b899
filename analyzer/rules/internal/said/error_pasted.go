package said

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// ErrorPasted is the rule error-pasted.
var ErrorPasted = analyzer.Rule{
	ID:     "error-pasted",
	Object: "any",
	Doc: "A small hand-made input has lines with the words of a failure, and no other rule found a reason for any trouble. " +
		"The line that says most is quoted.",
	Noun:    analyzer.Noun{One: "pasted error", Many: "pasted errors"},
	Harm:    1,
	General: true,
	Run: func(p *analyzer.Pass) {
		if len(p.Timeline.Pastes) == 0 {
			return
		}
		a := accountOf(p)
		strays := slices.DeleteFunc(straysOf(p.Timeline), func(s *stray) bool { return a.isTold(s.entry) })
		if len(strays) == 0 && len(a.troubled) == 0 && kit.IsTicket(p.Timeline) {
			strays = pastedWarnings(p.Timeline)
		}
		if len(strays) == 0 || a.hasReason() {
			return
		}
		best := slices.MaxFunc(strays, compareStrays)
		f := best.finding(p.Timeline, best.what, logAdvice)
		f.Severity, f.Ongoing, f.Background = analyzer.Warning, true, len(a.troubled) > 0
		f.Flaw.Certainty = analyzer.Likely // only its words picked it
		p.Report(f)
	},
}

// pastedWarnings returns the Warning events that the rules took for routine. Who complains has pasted them for a reason.
func pastedWarnings(t *timeline.Timeline) (found []*stray) {
	for _, object := range t.Objects {
		for _, entry := range object.Entries {
			if !isWarning(entry) || isReady(object) {
				continue
			}
			if said := statementOf(t, object, entry); said != nil && said.class.Course != timeline.Harmless {
				found = append(found, &stray{statement: said, what: "gets the warning " + entry.Field("reason")})
			}
		}
	}
	return found
}

// hasReason reports whether any finding that matters says why.
func (a *account) hasReason() bool {
	for object := range a.troubled {
		if slices.ContainsFunc(a.Found(object), func(f *analyzer.Finding) bool {
			_, quotes := f.Facts["error"]
			return f.Severity > analyzer.Info && (quotes || f.Flaw != nil || f.Class.Known())
		}) {
			return true
		}
	}
	return false
}

// stray is an error in a paste that no pattern knows.
type stray struct {
	*statement
	what    string
	gravity kit.Gravity
	isProse bool
	isFaint bool // it tells of a setback, and has no word of an error
}

// compareStrays puts last the error that says most. Of equals that is the first: later ones tend to wrap it.
func compareStrays(a, b *stray) int {
	return cmp.Or(cmp.Compare(a.weight(), b.weight()), cmp.Compare(b.entry.Line, a.entry.Line))
}

var givesReason = quick.New(`\S: \S+ \S`)

func (s *stray) weight() int {
	weight := 4*int(kit.Telling(s.class)) + int(s.gravity)
	if s.gravity >= kit.Traced {
		weight += 2
	}
	if givesReason.MatchString(s.message) {
		weight += 2
	}
	if s.isFaint {
		weight -= 20
	}
	if s.isProse {
		weight -= 40
	}
	return weight
}

// straysOf returns the errors in the pastes that no pattern has weighed, and that nothing shows to have passed.
func straysOf(t *timeline.Timeline) (found []*stray) {
	if len(t.Pastes) == 0 || !kit.IsExcerpt(t) {
		return nil
	}
	for _, paste := range t.Pastes {
		complains := kit.Complains(t, paste)
		for i, passage := range paste.Passages {
			// Healthy programs log errors too, and error-logged has judged those that nobody complains of.
			if !complains && (passage.Dated || passage.Writer.Kind == timeline.KindPod && len(t.Named(passage.Writer)) > 0) {
				continue
			}
			for _, s := range straysIn(t, passage, complains) {
				if s.place(t, paste.Passages[:i+1]); !t.HasEntryAt(s.entry.Place) && (complains && !s.isProse || !isReady(s.object)) {
					found = append(found, s)
				}
			}
		}
	}
	return found
}

func straysIn(t *timeline.Timeline, passage *timeline.Passage, complains bool) (found []*stray) {
	var errors []*kit.LoggedError
	if !passage.Prose {
		errors = kit.ErrorsIn(t, passage.Lines)
	}
	plain := len(errors)
	for _, line := range passage.Lines {
		class := t.Classify(timeline.General, line.Text)
		switch {
		case passage.Prose && (kit.Telling(class) < kit.TellsKind || !complains || kit.HasSource(timeline.SourceObject)(t)):
		case passage.Prose, complains && (line.Level == "warning" || kit.IsErrorLine(t, line.Text) || t.Match("trait.hindrance", line.Text).Known()):
			errors = append(errors, &kit.LoggedError{Line: line, Message: line.Message(), Class: class})
		}
	}
	recovered := 0
	for _, line := range passage.Lines {
		if t.Match("trait.recovery", line.Text).Known() && !kit.IsErrorLine(t, line.Text) {
			recovered = line.Line
		}
	}
	for i, e := range errors {
		isMended := recovered > e.Line.Line
		if isMended && e.Gravity < kit.Fatal || e.Class.Course == timeline.Harmless || t.Match("trait.all-clear", e.Message).Known() ||
			!strings.Contains(strings.TrimSpace(e.Message), " ") || i >= plain && strings.HasSuffix(e.Message, ":") {
			continue
		}
		message := strings.Join(strings.Fields(e.Message), " ")
		entry := &timeline.Entry{
			Place: e.Line.Place, Object: passage.Writer, Signal: timeline.LogLine, Source: timeline.SourceClient,
			Summary: message, Text: strings.TrimSpace(e.Line.Text), Fields: timeline.Fields{}.With("message", message),
		}
		found = append(found, &stray{statement: &statement{entry: entry, message: message, class: e.Class},
			gravity: e.Gravity, isProse: passage.Prose, isFaint: i >= plain})
	}
	return found
}

// place gives the error to its writer or, if that is unknown, to the object that it or the lines above it name.
// Its passage is the last of those given.
func (s *stray) place(t *timeline.Timeline, passages []*timeline.Passage) {
	writer := s.entry.Object
	s.object, s.verb, s.what = t.At(writer, t.End), "prints", "reports trouble"
	if s.isProse {
		s.verb, s.what = "is described with", "is said to fail"
	}
	if writer.Kind == timeline.KindOutput {
		if s.object = namedNear(t, passages, s.entry.Line); s.object != nil {
			s.verb, s.what = "is named at the error", "is named at an error"
		}
		writer = timeline.StandIn(timeline.KindOutput, path.Base(s.entry.File)+":"+strconv.Itoa(s.entry.Line))
	}
	if s.object == nil {
		s.object = &timeline.Object{Ref: writer}
	}
	s.entry.Object = s.object.Ref
}

var objectName = regexp.MustCompile(`[a-z\d]+(?:[.-][a-z\d]+)+`)

// namedNear returns the object that a line names, or else the nearest of a few lines above it; or nil.
func namedNear(t *timeline.Timeline, passages []*timeline.Passage, number int) *timeline.Object {
	const near = 4
	for _, passage := range slices.Backward(passages) {
		for _, line := range slices.Backward(passage.Lines) {
			if line.Line > number || line.Line < number-near {
				continue
			}
			names := objectName.FindAllString(line.Text, -1)
			for _, object := range t.Objects {
				if object.Ref.Kind != timeline.KindNamespace && slices.Contains(names, object.Ref.Name) {
					return object
				}
			}
		}
	}
	return nil
}

// pastedCause returns the stray error that is about a finding's workload, or that names a fault and no object; or nil.
func pastedCause(t *timeline.Timeline, f *analyzer.Finding) *statement {
	strays := slices.DeleteFunc(straysOf(t), func(s *stray) bool {
		isOwn := s.object.Workload() == f.Object.Workload()
		return s.isFaint || restatesSymptom(t, s.message) || !isOwn && (!s.object.Ref.IsStandIn() || kit.Telling(s.class) < kit.TellsFault)
	})
	if len(strays) == 0 {
		return nil
	}
	return slices.MaxFunc(strays, compareStrays).statement
}
