package view

import (
	"cmp"
	"encoding/json"
	"iter"
	"strings"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/timeline"
)

// Run begins every row that export writes, so that the files of many runs can be queried as one.
// No column's name is a word that SQL reserves.
type Run struct {
	Label    string `json:"run" parquet:"run"`
	Platform string `json:"platform" parquet:"platform"`
	Version  string `json:"cluster_version" parquet:"cluster_version"`
}

// Subject is the object that a row is about.
type Subject struct {
	Object    string `json:"object" parquet:"object"`
	Kind      string `json:"kind" parquet:"kind"`
	Namespace string `json:"namespace" parquet:"namespace"`
	Name      string `json:"name" parquet:"name"`
	UID       string `json:"uid" parquet:"uid"`
	Workload  string `json:"workload" parquet:"workload"`
	Node      string `json:"node" parquet:"node"`
	Container string `json:"container" parquet:"container"`
}

// Interval is when something held.
type Interval struct {
	Start   *time.Time `json:"start_time" parquet:"start_time,timestamp(microsecond)"`
	End     *time.Time `json:"end_time" parquet:"end_time,timestamp(microsecond)"`
	Seconds *float64   `json:"seconds" parquet:"seconds"`
	Bound   string     `json:"bound" parquet:"bound"`
	Ongoing bool       `json:"ongoing" parquet:"ongoing"`
}

// Citation is the line that a row comes from.
type Citation struct {
	File string `json:"file" parquet:"file"`
	Line int64  `json:"line" parquet:"line"`
}

// Age takes the place of a row's times where the input has only ages.
type Age struct {
	AgeSeconds *float64 `json:"age_seconds" parquet:"age_seconds"` // from the row's first time to the collection
}

// IncidentColumns tell of the incident that a finding is in, and of its cause.
type IncidentColumns struct {
	Incident       string     `json:"incident" parquet:"incident"` // the ID of its lead
	CauseObject    string     `json:"cause_object" parquet:"cause_object"`
	CauseCertainty string     `json:"cause_certainty" parquet:"cause_certainty"`
	CauseSummary   string     `json:"cause_summary" parquet:"cause_summary"`
	ChangeTime     *time.Time `json:"change_time" parquet:"change_time,timestamp(microsecond)"`
	ChangeActor    string     `json:"change_actor" parquet:"change_actor"`
	ChangeField    string     `json:"change_field" parquet:"change_field"`
	ChangeFrom     string     `json:"change_from" parquet:"change_from"`
	ChangeTo       string     `json:"change_to" parquet:"change_to"`
}

// EntryRow is an entry.
type EntryRow struct {
	Run
	Time        *time.Time `json:"first_time" parquet:"first_time,timestamp(microsecond)"`
	LastTime    *time.Time `json:"last_time" parquet:"last_time,timestamp(microsecond)"`
	Approximate bool       `json:"approximate" parquet:"approximate"`
	Count       int64      `json:"occurrences" parquet:"occurrences"`
	Subject
	Source  string `json:"source" parquet:"source"`
	Signal  string `json:"signal" parquet:"signal"`
	Actor   string `json:"actor" parquet:"actor"`
	Summary string `json:"summary" parquet:"summary" max:"1000"`
	Text    string `json:"text" parquet:"text" max:"1000"`
	Fields  string `json:"fields" parquet:"fields"`
	Citation
	Age
}

// SpanRow is a span.
type SpanRow struct {
	Run
	Phase string `json:"phase" parquet:"phase"`
	Subject
	Interval
	LastPod      string `json:"last_pod" parquet:"last_pod"`
	LastWorkload string `json:"last_workload" parquet:"last_workload"`
	Citation
	Age
}

// FindingRow is a finding.
type FindingRow struct {
	Run
	ID       string `json:"id" parquet:"id"`
	Rule     string `json:"rule" parquet:"rule"`
	Severity string `json:"severity" parquet:"severity"`
	Subject
	Interval
	Summary     string `json:"summary" parquet:"summary" max:"600"`
	Explanation string `json:"explanation" parquet:"explanation" max:"4000"`
	Causes      string `json:"causes" parquet:"causes"`
	Facts       string `json:"facts" parquet:"facts"`
	Citation
	Age
	IncidentColumns
}

// RequestRow is a request in an audit log.
type RequestRow struct {
	Run
	Received *time.Time `json:"start_time" parquet:"start_time,timestamp(microsecond)"`
	Seconds  *float64   `json:"seconds" parquet:"seconds"`
	Code     *int64     `json:"code" parquet:"code"`
	Request
	Citation
}

// Request holds a request's columns of text.
type Request struct {
	Verb         string `json:"verb" parquet:"verb"`
	Group        string `json:"api_group" parquet:"api_group"`
	Resource     string `json:"resource" parquet:"resource"`
	Subresource  string `json:"subresource" parquet:"subresource"`
	Namespace    string `json:"namespace" parquet:"namespace"`
	Name         string `json:"name" parquet:"name"`
	Workload     string `json:"workload" parquet:"workload"`
	User         string `json:"username" parquet:"username"`
	Impersonated string `json:"impersonated" parquet:"impersonated"`
	Agent        string `json:"user_agent" parquet:"user_agent"`
	SourceIPs    string `json:"source_ips" parquet:"source_ips"`
	Node         string `json:"node" parquet:"node"`
	ID           string `json:"audit_id" parquet:"audit_id" max:"1000"`
	URI          string `json:"uri" parquet:"uri"`
}

// Sealed scrubs each row as it passes.
func Sealed[Row any](rows iter.Seq[Row], scrubber scrub.Scrubber) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for row := range rows {
			if !yield(*seal(&row, scrubber)) {
				return
			}
		}
	}
}

// EntryRows yields the entries, object by object.
func EntryRows(run Run, t *timeline.Timeline, scrubber scrub.Scrubber) iter.Seq[EntryRow] {
	return Sealed(func(yield func(EntryRow) bool) {
		for _, object := range t.Objects {
			subject := newSubject(object, "")
			for _, entry := range object.Entries {
				fields := make(map[string]string, len(entry.Fields))
				for _, field := range entry.Fields {
					fields[field.Key] = scrubber.Line(field.Value, 1000)
				}
				subject.Container = entry.Container
				if !yield(EntryRow{Run: run, Time: timeOrNull(t, entry.Time), LastTime: timeOrNull(t, entry.Last()), Age: newAge(t, entry.Time),
					Approximate: entry.Approximate, Count: int64(entry.Times()), Subject: subject,
					Source: string(entry.Source), Signal: string(entry.Signal), Actor: entry.Actor, Summary: entry.Summary,
					Text: entry.Text, Fields: jsonCell(fields), Citation: cite(entry)}) {
					return
				}
			}
		}
	}, scrubber)
}

// SpanRows yields the spans, object by object.
func SpanRows(run Run, t *timeline.Timeline, scrubber scrub.Scrubber) iter.Seq[SpanRow] {
	return Sealed(func(yield func(SpanRow) bool) {
		for _, object := range t.Objects {
			for _, span := range object.Spans {
				row := SpanRow{Run: run, Phase: string(span.Phase), Subject: newSubject(object, span.Container),
					Interval: newInterval(t, span.Start.Time, span.End.Time, spanLength(span), span.Open), Age: newAge(t, span.Start.Time),
					Citation: cite(cmp.Or(span.Start.Witness, span.End.Witness))}
				if span.Phase == timeline.PhaseDrain {
					if last, _ := analyzer.DivideDrain(span); last != nil {
						row.LastPod, row.LastWorkload = nameOf(last), last.WorkloadName()
					}
				}
				if !yield(row) {
					return
				}
			}
		}
	}, scrubber)
}

// FindingRows yields the findings, routine ones too.
func FindingRows(run Run, report *analyzer.Report, scrubber scrub.Scrubber) iter.Seq[FindingRow] {
	t, incidents := report.Timeline, map[*analyzer.Finding]IncidentColumns{}
	for _, incident := range report.Incidents {
		columns := newIncidentColumns(t, incident, scrubber)
		for _, finding := range incident.Findings {
			incidents[finding] = columns
		}
	}
	return Sealed(func(yield func(FindingRow) bool) {
		for _, finding := range report.Findings {
			shown := seal(new(newFinding(finding)), scrubber)
			row := FindingRow{Run: run, ID: shown.ID, Rule: shown.Rule, Severity: shown.Severity,
				Subject:  newSubject(finding.Object, finding.Container),
				Interval: newInterval(t, shown.Start, shown.End, shown.Length, shown.Ongoing),
				Age:      newAge(t, shown.Start), IncidentColumns: incidents[finding],
				Summary: shown.Summary, Explanation: shown.Explanation, Causes: strings.Join(shown.Causes, " "), Facts: jsonCell(shown.Facts)}
			if len(finding.Evidence) > 0 {
				row.Citation = cite(finding.Evidence[0])
			}
			if !yield(row) {
				return
			}
		}
	}, scrubber)
}

func newSubject(object *timeline.Object, container string) Subject {
	ref := object.Ref
	subject := Subject{Object: ref.String(), Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, UID: ref.UID,
		Workload: object.WorkloadName(), Container: container}
	if ref.Kind == timeline.KindNode {
		subject.Node = ref.Name
	} else if node := object.Node(); node != nil {
		subject.Node = node.Ref.Name
	}
	return subject
}

func newIncidentColumns(t *timeline.Timeline, incident *analyzer.Incident, scrubber scrub.Scrubber) IncidentColumns {
	columns := IncidentColumns{Incident: incident.Lead.ID}
	cause := seal(newCause(incident.Cause, scrubber), scrubber)
	if cause == nil {
		return columns
	}
	columns.CauseObject, columns.CauseCertainty = cause.Object, cause.Certainty
	columns.CauseSummary = cause.Summary
	if change := cause.Change; change != nil {
		columns.ChangeTime = timeOrNull(t, change.Time)
		columns.ChangeActor, columns.ChangeField = change.Actor, change.Field
		columns.ChangeFrom, columns.ChangeTo = change.From, change.To
	}
	return columns
}

func newInterval(t *timeline.Timeline, start, end time.Time, length Length, ongoing bool) Interval {
	return Interval{timeOrNull(t, start), timeOrNull(t, end), length.Seconds, length.Bound, ongoing}
}

func newAge(t *timeline.Timeline, at time.Time) Age {
	if !t.AgesOnly || at.IsZero() {
		return Age{}
	}
	return Age{new(seconds(t.End.Sub(at)))}
}

// timeOrNull keeps the digits that every engine does. The times of an input with only ages are stand-ins.
func timeOrNull(t *timeline.Timeline, at time.Time) *time.Time {
	if at.IsZero() || t.AgesOnly {
		return nil
	}
	return new(at.UTC().Truncate(time.Microsecond))
}

func cite(entry *timeline.Entry) Citation {
	if entry == nil {
		return Citation{}
	}
	return Citation{entry.File, int64(entry.Line)}
}

func jsonCell[Value any](values map[string]Value) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(values) // strings, numbers and lists of them
	return strings.TrimSpace(text.String())
}
