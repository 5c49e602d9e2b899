package view

import (
	"slices"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/timeline"
)

// Timeline is what the timeline command reports: the entries and spans of one life after another.
type Timeline struct {
	SchemaVersion int       `json:"schemaVersion"`
	Object        string    `json:"object"` // empty for the cluster's timeline
	Coverage      Coverage  `json:"coverage"`
	Lives         []Life    `json:"lives"`
	Entries       []Entry   `json:"entries"`
	Spans         []Span    `json:"spans"`
	Problems      []Problem `json:"problems"`
	State         *State    `json:"state,omitempty"`       // with --at or -o yaml
	Upgrade       *Upgrade  `json:"upgrade,omitempty"`     // the latest, in the story of the cluster's version
	Diff          bool      `json:"-"`                     // text shows every change
	LogsCommand   string    `json:"logsCommand,omitempty"` // prints the log lines that are left out, if any are
	// Page is the HTML report's document. It costs a second reading of files, so only that format has it.
	Page *Page `json:"-"`
}

// Life is one of the objects that bore the name.
type Life struct {
	UID       string     `json:"uid,omitempty"`
	Relations []Relation `json:"relations"`
	Findings  []Finding  `json:"findings"` // its own, and those of its pods that are not routine
	Omitted   int        `json:"omitted"`  // entries that --all would add
	// Dependencies are what the object needs directly. Only --related lists them.
	Dependencies []Dependency `json:"dependencies,omitempty"`
	// UnloggedWrites counts the writes whose bodies were not logged.
	UnloggedWrites int `json:"unloggedWrites,omitempty"`
}

// Relation is a link from the object to another.
type Relation struct {
	Relation string `json:"relation"`
	Object   string `json:"object"`
	Inferred bool   `json:"inferred,omitempty"`
}

// Entry is one step of a story.
type Entry struct {
	Time         time.Time         `json:"time,omitzero"`
	Approximate  bool              `json:"approximate,omitempty"`
	Precision    float64           `json:"precision,omitempty"` // in seconds, where coarser than a millisecond
	Object       string            `json:"object"`
	Container    string            `json:"container,omitempty"`
	Source       string            `json:"source"`
	Signal       string            `json:"signal"`
	Summary      string            `json:"summary" max:"1000"`
	Actor        string            `json:"actor,omitempty"`
	Reporter     string            `json:"reporter,omitempty"` // the pod whose log holds the line
	File         string            `json:"file"`
	Line         int               `json:"line"`
	Text         string            `json:"text" max:"1000"`
	Fields       map[string]string `json:"fields,omitempty" max:"1000"`
	Count        int               `json:"count,omitempty"`
	CountIsLeast bool              `json:"countIsLeast,omitempty"` // it may have happened more often
	FirstTime    time.Time         `json:"firstTime,omitzero"`     // of repeats that began before the window, where Time is its start
	LastTime     time.Time         `json:"lastTime,omitzero"`
	Witnesses    []Evidence        `json:"witnesses,omitempty"`
	Silence      float64           `json:"silence,omitempty"` // seconds for which a stopping container then logs nothing
	Life         int               `json:"life,omitempty"`    // an index into the lives
	Write
}

// NewTimeline builds the document from the stories of the objects that shared one name, or the cluster's.
func NewTimeline(report *analyzer.Report, stories []*timeline.Story, annotations timeline.Annotations, window timeline.Window, scrubber scrub.Scrubber) *Timeline {
	document := &Timeline{SchemaVersion: SchemaVersion, Object: nameOf(stories[0].Object),
		Coverage: newCoverage(report.Timeline), Entries: []Entry{}, Spans: []Span{},
		Problems: each(report.Problems, newProblem)}
	places := map[*timeline.Object][]int{} // of each object's findings in the report
	for i, finding := range report.Findings {
		places[finding.Object] = append(places[finding.Object], i)
	}
	for life, story := range stories {
		document.Lives = append(document.Lives, newLife(story, findingsAround(story.Object, report.Findings, places)))
		document.Lives[life].UnloggedWrites = annotations.Unlogged(story.Object, window)
		document.Lives[life].Dependencies = dependenciesOf(report.Timeline, story)
		document.Entries = slices.Grow(document.Entries, len(story.Entries))
		for _, entry := range story.Entries {
			converted := newEntry(entry, annotations, scrubber)
			converted.Life, converted.Silence = life, seconds(story.Silences[entry])
			converted.FirstTime = story.Began[entry].UTC()
			document.Entries = append(document.Entries, converted)
		}
		for _, span := range story.Spans {
			converted := newSpan(span)
			converted.Life = life
			document.Spans = append(document.Spans, converted)
		}
	}
	if upgrade := report.Cluster.Upgrade; upgrade != nil && upgrade.Span.Object == stories[len(stories)-1].Object &&
		window.Touches(upgrade.Span.Start.Time, report.Timeline.End) {
		document.Upgrade = newUpgrade(upgrade)
	}
	maskKeyEnds(document.Entries, scrubber)
	return seal(document, scrubber)
}

// findingsAround returns, in order, those of an object and its pods. For the cluster, which is nil, it returns all.
func findingsAround(object *timeline.Object, all []*analyzer.Finding, places map[*timeline.Object][]int) []*analyzer.Finding {
	if object == nil {
		return all
	}
	around := slices.Clone(places[object])
	for _, pod := range object.Pods() {
		around = append(around, places[pod]...)
	}
	slices.Sort(around)
	return each(slices.Compact(around), func(i int) *analyzer.Finding { return all[i] })
}

func newLife(story *timeline.Story, findings []*analyzer.Finding) Life {
	life := Life{Relations: []Relation{}, Findings: []Finding{}, Omitted: story.Omitted}
	for _, finding := range findings {
		if finding.Object == story.Object || finding.Severity > analyzer.Info {
			life.Findings = append(life.Findings, newFinding(finding))
		}
	}
	if story.Object == nil {
		return life
	}
	life.UID, life.Relations = story.Object.Ref.UID, relationsOf(story.Object)
	return life
}

func relationsOf(object *timeline.Object) []Relation {
	return each(linksFrom(object), func(link *timeline.Link) Relation {
		return Relation{string(link.Relation), nameOf(link.To), link.Inferred}
	})
}

// linksFrom returns the object's own links, less the drain by its own node, which goes without saying.
func linksFrom(object *timeline.Object) []*timeline.Link {
	return slices.DeleteFunc(slices.Clone(object.Links), func(link *timeline.Link) bool {
		return link.From != object || link.Relation == timeline.DrainedBy && link.To == object.Node()
	})
}

func newEntry(entry *timeline.Entry, annotations timeline.Annotations, scrubber scrub.Scrubber) Entry {
	converted := Entry{Time: entry.Time.UTC(), Approximate: entry.Approximate, Precision: seconds(entry.Precision),
		Object: entry.Object.String(), Container: entry.Container, Source: string(entry.Source),
		Signal: string(entry.Signal), Summary: entry.Summary, Actor: entry.Actor,
		File: entry.File, Line: entry.Line, Text: entry.Text, Witnesses: each(entry.Witnesses, newEvidence)}
	converted.addWrite(annotations.Of(entry), scrubber)
	if entry.Reporter != nil {
		converted.Reporter = entry.Reporter.String()
	}
	if entry.Times() > 1 {
		converted.Count, converted.LastTime = entry.Times(), entry.Last().UTC()
		converted.CountIsLeast = entry.CountIsLeast
	}
	if len(entry.Fields) > 0 {
		converted.Fields = make(map[string]string, len(entry.Fields))
	}
	for _, field := range entry.Fields {
		converted.Fields[field.Key] = field.Value
	}
	return converted
}
