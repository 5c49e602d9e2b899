package said

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// snippet is the most lines that people cut out around one error.
const snippet = 10

// trouble is an error that one log holds, once or many times. Its statement is the last occurrence.
type trouble struct {
	*statement
	log         *timeline.Stream
	unit        string // the journal's name for the writer
	first, last timeline.Line
	count       int
	gravity     kit.Gravity
	following   int  // ordinary lines after the last occurrence, or their least number
	goesOn      bool // it repeats to about the end of the log, or ends it
	isWarning   bool // by its logger's level
	mended      bool // a later line tells of a success, or its retries stopped long before the log did
}

// troublesOf returns the errors in the object's current logs. Without all, it returns only the decisive ones that
// a logger calls errors, which spares classifying every line of a large bundle.
func troublesOf(t *timeline.Timeline, object *timeline.Object, all bool) (found []*trouble) {
	for _, log := range object.Logs {
		var troubles []*trouble
		if all && log.Lines <= log.TailLength() {
			troubles = troublesInTail(t, object, log)
		} else {
			troubles = troublesInTemplates(t, object, log, all)
		}
		for _, trouble := range troubles {
			trouble.judge(t)
		}
		found = append(found, troubles...)
	}
	return found
}

func newTrouble(object *timeline.Object, log *timeline.Stream, logged *kit.LoggedError) *trouble {
	said := &statement{object, logged.Cite(object, log), logged.Message, logged.Class, "logs"}
	return &trouble{statement: said, log: log, first: logged.Line, last: logged.Line, count: 1, gravity: logged.Gravity, following: logged.Following}
}

var figures = regexp.MustCompile(`\S*\d\S*`)

func troublesInTail(t *timeline.Timeline, object *timeline.Object, log *timeline.Stream) (found []*trouble) {
	places := map[string]int{}
	for _, logged := range kit.ErrorsIn(t, log.Tail()) {
		latest := newTrouble(object, log, logged)
		key := string(logged.Class.ID) + figures.ReplaceAllString(logged.Message, "")
		if i, known := places[key]; known {
			latest.first, latest.count = found[i].first, found[i].count+1
			found[i] = latest
		} else {
			places[key], found = len(found), append(found, latest)
		}
	}
	return found
}

func troublesInTemplates(t *timeline.Timeline, object *timeline.Object, log *timeline.Stream, all bool) (found []*trouble) {
	templates := log.LoudTemplates
	if all {
		templates = log.Templates
	}
	for _, template := range templates() {
		if !all && !template.IsError() {
			continue
		}
		if trouble := troubleOf(t, object, log, template); trouble != nil && (all || trouble.isDecisive()) {
			found = append(found, trouble)
		}
	}
	return found
}

// troubleOf returns the error that a template's lines tell of, or nil.
func troubleOf(t *timeline.Timeline, object *timeline.Object, log *timeline.Stream, template *timeline.Template) *trouble {
	line := template.Last
	line.Level = timeline.Level(template.Level)
	logged := kit.ErrorsIn(t, []timeline.Line{line})
	if len(logged) == 0 {
		return nil
	}
	return repeatedTrouble(object, log, template, logged[0])
}

func repeatedTrouble(object *timeline.Object, log *timeline.Stream, template *timeline.Template, logged *kit.LoggedError) *trouble {
	trouble := newTrouble(object, log, logged)
	trouble.first, trouble.count, trouble.following = template.First, template.Count, log.Last.Line-template.Last.Line
	if template.Last.File != log.Last.File || trouble.following < 0 {
		trouble.following = log.Lines
	}
	if template.Unit != "" {
		trouble.unit, trouble.verb = template.Unit, "runs "+template.Unit+", which logs"
	}
	return trouble
}

// closingWarnings returns the failures that a logger calls mere warnings, where they end a snippet or repeat to the
// end of a log, and the setbacks that it repeats as information. The newest is first.
func closingWarnings(t *timeline.Timeline, object *timeline.Object) (found []*trouble) {
	const fewTries = 3
	for _, log := range object.Logs {
		for _, template := range slices.Backward(log.Templates()) {
			line := template.Last
			isSetback := template.Level == "info" && template.Count >= fewTries && t.Match("trait.setback", line.Text).Known()
			if template.Level != "warning" && !isSetback || log.Lines > snippet && template.Count < fewTries || !kit.IsErrorLine(t, line.Text) {
				continue
			}
			class := t.Classify(timeline.General, line.Text)
			warning := repeatedTrouble(object, log, template, &kit.LoggedError{Line: line, Message: line.Message(), Class: class})
			warning.isWarning = !isSetback
			warning.judge(t)
			passes := class.Course == timeline.Harmless || class.Course == timeline.Passing && template.Count < fewTries
			if !passes && warning.goesOn && (warning.following == 0 || len(found) > 0 || template.Count >= fewTries && warning.following == 1) {
				found = append(found, warning)
			}
		}
	}
	return found
}

// judge settles whether the error has passed.
func (e *trouble) judge(t *timeline.Timeline) {
	const fewLines = 5
	last, hasStopped := e.entry, false
	e.goesOn = e.following <= fewLines
	if e.count > 1 && !last.Time.IsZero() {
		interval := last.Time.Sub(e.first.Time) / time.Duration(e.count-1)
		silence := e.log.Last.Time.Sub(last.Time)
		e.goesOn = e.goesOn || silence <= 2*interval
		hasStopped = e.following > 0 && silence > max(kit.RetryPause, 10*interval) && e.class.Known() && !e.isDecisive()
	} else if e.count > 1 {
		e.goesOn = e.goesOn || e.following <= 2*(last.Line-e.first.Line)/(e.count-1)
	}
	// An error that comes round again and again outlives the successes between.
	e.mended = hasStopped || (e.count < 3 || !e.goesOn || e.class.Course == timeline.Passing || kit.Telling(e.class) == kit.TellsKind) &&
		slices.ContainsFunc(e.log.Tail(), func(line timeline.Line) bool {
			return line.File == last.File && line.Line > last.Line && t.Match("trait.recovery", line.Text).Known()
		})
	e.goesOn = e.goesOn && !e.mended && !e.log.Previous
}

// matters reports whether the error is an incident. A whole cluster always logs errors, so there it takes much more.
func (e *trouble) matters(t *timeline.Timeline, excerpt bool) bool {
	const fewTries, shortLog = 3, 200
	repeats, telling := e.count >= fewTries, kit.Telling(e.class)
	switch {
	case e.mended || isLeaving(t, e.object):
		return false
	case !excerpt:
		return e.isDecisive() && e.goesOn && repeats && kit.IsRecent(t, e.entry) && !isWatchedByOperator(t, e.object)
	case e.class.Course == timeline.Passing:
		return e.goesOn && (repeats || e.following == 0 && e.gravity > kit.Worded && !isReady(e.object))
	case telling == kit.TellsFault:
		return e.goesOn || e.log.Lines <= shortLog && (e.isDecisive() || !isReady(e.object))
	case isReady(e.object):
		return e.goesOn && repeats && e.gravity > kit.Worded
	case e.gravity > kit.Worded:
		return e.goesOn || repeats && e.log.Lines <= shortLog
	}
	return e.following == 0 && (telling == kit.TellsKind || e.object.Ref.Kind != timeline.KindNode)
}

// varies reports whether the first and the last line differ in more than their figures.
func (e *trouble) varies() bool {
	words := func(text string) string { return figures.ReplaceAllString(timeline.Line{Text: text}.Message(), "") }
	return words(e.first.Text) != words(e.last.Text)
}

// isWholeSnippet reports whether the error ends a few lines of an unknown program, which somebody cut out for its sake.
func (e *trouble) isWholeSnippet() bool {
	return e.object.Ref.IsStandIn() && e.log.Lines <= snippet && e.following == 0 && e.gravity > kit.Worded &&
		e.class.Course != timeline.Passing
}

// compareTroubles puts last the error that says most.
func compareTroubles(a, b *trouble) int {
	return cmp.Or(cmp.Compare(a.weight(), b.weight()), cmp.Compare(a.gravity, b.gravity), cmp.Compare(a.count, b.count),
		cmp.Compare(a.entry.Line, b.entry.Line))
}

// weight sets a fatal line beside an error that names a fault.
func (e *trouble) weight() int {
	weight := 2 * int(kit.Telling(e.class))
	if e.gravity == kit.Fatal {
		weight += 3
	}
	if e.isDecisive() {
		weight++
	}
	return weight
}
