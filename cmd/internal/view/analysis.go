package view

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/compare"
	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// Analysis is what analyze reports.
type Analysis struct {
	SchemaVersion int           `json:"schemaVersion"`
	Partial       bool          `json:"partial,omitempty"` // the run was stopped before its end
	Shortfall     *Shortfall    `json:"shortfall,omitempty"`
	Cluster       Cluster       `json:"cluster"`
	State         *ClusterState `json:"state,omitempty"` // at collection
	Findings      []Finding     `json:"findings"`
	Incidents     []Incident    `json:"incidents"`
	Routine       []Tally       `json:"routine"`
	Silenced      []Silenced    `json:"silenced,omitempty"`
	NotChecked    []NotChecked  `json:"notChecked"`
	Problems      []Problem     `json:"problems"`
	// NewErrors are those in the logs that the baseline's logs lack.
	NewErrors    []NewError             `json:"newErrors,omitempty"`
	LoggedErrors []compare.LoggedErrors `json:"loggedErrors,omitempty"`
	compare.Statistics
	// Among is all the report's incidents, where the document was narrowed to one.
	Among []Incident `json:"-"`
	// Files tells how far the name of a cited file can be shortened.
	Files FileNames `json:"-"`
	// Checks are all the rules, whether or not they found anything.
	Checks []Check `json:"-"`
	// Tracks builds every object's spans, which are too many for the JSON.
	Tracks func() []Track `json:"-"`
	// Page is the HTML report's document. It costs a second reading of files, so only that format has it.
	Page *Page `json:"-"`
}

// Check is a rule of the run.
type Check struct {
	Rule     string
	Reported bool // it was not left out by the user
}

// Cluster says where the bundle comes from.
type Cluster struct {
	Platform string `json:"platform,omitempty"`
	Version  string `json:"version,omitempty"`
	Nodes    int    `json:"nodes,omitempty"`
	// NodePrefix begins the name of every node. Text shortens it.
	NodePrefix string   `json:"-"`
	Update     string   `json:"update,omitempty" max:"600"`
	Upgrade    *Upgrade `json:"upgrade,omitempty"`
	Coverage
}

// Finding is one thing that went wrong with one object.
type Finding struct {
	ID        string    `json:"id"`
	Rule      string    `json:"rule"`
	Severity  string    `json:"severity"`
	Object    string    `json:"object"`
	UID       string    `json:"uid,omitempty"`
	Group     string    `json:"group,omitempty"`
	Container string    `json:"container,omitempty"`
	Workload  string    `json:"workload"` // the same in another run, where names differ
	Start     time.Time `json:"start,omitzero"`
	End       time.Time `json:"end,omitzero"`
	Length
	Approximate bool           `json:"approximate,omitempty"`
	Ongoing     bool           `json:"ongoing,omitempty"`
	Known       bool           `json:"known,omitempty"` // the baseline had it
	Summary     string         `json:"summary" max:"600"`
	Explanation string         `json:"explanation" max:"4000"`
	Advice      string         `json:"advice" max:"2000"`
	Facts       analyzer.Facts `json:"facts" max:"2000"`
	Related     []string       `json:"related"`
	Causes      []string       `json:"causes"`
	Spans       []Span         `json:"spans"`
	Evidence    []Evidence     `json:"evidence"`
}

// Incident is findings that belong together.
type Incident struct {
	Number     int          `json:"number"` // for --incident
	Title      string       `json:"title" max:"600"`
	Symptom    string       `json:"-" max:"600"`  // the title, for where the cause follows it
	Account    string       `json:"-" max:"4000"` // what the lead's explanation adds to the cause
	AllInCause bool         `json:"-"`            // that explanation is the cause itself
	Severity   string       `json:"severity"`
	Findings   []string     `json:"findings"`
	Lead       string       `json:"lead"`
	Start      time.Time    `json:"start,omitzero"`
	End        time.Time    `json:"end,omitzero"`
	Known      bool         `json:"known,omitempty"`               // the baseline had all of it that is not routine
	Ongoing    bool         `json:"ongoing,omitempty"`             // a part of it still held at the last evidence
	Churn      bool         `json:"churn,omitempty"`               // what any install or upgrade does and recovers from
	Cause      *Cause       `json:"cause,omitempty"`               // left out where it is not known
	Undecided  string       `json:"undecided,omitempty" max:"600"` // then, the evidence that would show it
	Collect    []Collection `json:"collect,omitempty"`
	Chain      Step         `json:"chain"`
	Victims    []Tally      `json:"victims"` // the effects in the chain, by rule
	Proof      []Evidence   `json:"proof"`   // the few lines that say most
	// Command is the one to go on with, if any. JSON leaves it out, to be the same wherever the bundle lies.
	Command string `json:"-"`
}

// Collection is evidence that would explain an incident further, and a command that only reads it.
type Collection struct {
	What    string `json:"what"`
	Command string `json:"command"`
}

// Step is one line of an incident's chain. Its length is that of its first finding, the worst.
type Step struct {
	Rule    string `json:"rule"`
	Brief   string `json:"brief" max:"600"`
	IsCause bool   `json:"-"` // the incident's cause tells of it
	Length
	Findings []string `json:"findings"`
	Causes   []Step   `json:"causes"`
	Effects  []Step   `json:"effects"`
	Asides   []Step   `json:"asides"` // neither cause nor effect
}

// Tally counts findings of one rule.
type Tally struct {
	Rule  string `json:"rule"`
	Count int    `json:"count"`
	Label string `json:"label"`
}

// Silenced is the findings that one silence of the configuration took out of the report.
type Silenced struct {
	Reason   string    `json:"reason" max:"600"`
	Findings []Finding `json:"findings"`
}

// NotChecked is a rule that lacked its evidence.
type NotChecked struct {
	Rule    string `json:"rule"`
	Missing string `json:"missing"`
	Collect string `json:"collect,omitempty"`
}

// NewAnalysis builds the document. command returns the command line that shows an object's timeline.
func NewAnalysis(report *analyzer.Report, command func(timeline.Ref) string, scrubber scrub.Scrubber) *Analysis {
	cluster := report.Cluster
	return seal(&Analysis{
		SchemaVersion: SchemaVersion,
		Partial:       report.Shortfall == analyzer.Stopped,
		Shortfall:     newShortfall(report),
		Cluster: Cluster{Platform: cluster.Platform, Version: cluster.Version, Nodes: cluster.Nodes, NodePrefix: nodePrefix(report.Timeline.OfKind(timeline.KindNode)),
			Update: cluster.Update, Upgrade: newUpgrade(cluster.Upgrade), Coverage: newCoverage(report.Timeline)},
		Findings: parallel.Map(report.Findings, newFinding),
		Incidents: number(parallel.Map(report.Incidents, func(incident *analyzer.Incident) Incident {
			converted := newIncident(incident, scrubber)
			if subject := incident.Subject(); subject.Name != "" {
				converted.Command = command(subject)
			}
			return converted
		})),
		Routine: each(report.Routine, newTally),
		Silenced: each(report.Silenced, func(silenced analyzer.Silenced) Silenced {
			return Silenced{Reason: silenced.Reason, Findings: each(silenced.Findings, newFinding)}
		}),
		NotChecked: each(report.NotChecked, func(rule analyzer.NotChecked) NotChecked {
			return NotChecked{Rule: rule.Rule, Missing: rule.Missing, Collect: rule.Collect}
		}),
		Problems:   each(report.Problems, newProblem),
		Statistics: compare.Statistics{SpanStatistics: []compare.SpanStatistic{}, Drains: []compare.Drain{}},
		Tracks:     sync.OnceValue(func() []Track { return newTracks(report, scrubber) }),
	}, scrubber)
}

// AddStatistics adds what only a comparison with a saved report reads.
func (a *Analysis) AddStatistics(t *timeline.Timeline, scrubber scrub.Scrubber) {
	a.Statistics, a.LoggedErrors = *seal(new(compare.Summarize(t)), scrubber), *seal(new(compare.ErrorsLogged(t)), scrubber)
}

// Label counts the findings and gives the reason: 2 crash-loop (a known bug).
func (s Silenced) Label() string {
	what := s.Findings[0].Rule
	if slices.ContainsFunc(s.Findings, func(finding Finding) bool { return finding.Rule != what }) {
		what = "findings"
	}
	return fmt.Sprintf("%d %s (%s)", len(s.Findings), what, s.Reason)
}

// ByID indexes the findings.
func (a *Analysis) ByID() map[string]*Finding {
	index := make(map[string]*Finding, len(a.Findings))
	for i := range a.Findings {
		index[a.Findings[i].ID] = &a.Findings[i]
	}
	return index
}

// CompareSeverity orders two severities, the least first.
func CompareSeverity(a, b string) int { return compare.Severities(a, b) }

func newIncident(incident *analyzer.Incident, scrubber scrub.Scrubber) Incident {
	return Incident{Title: incident.Title, Symptom: incident.Symptom, Account: incident.Account, AllInCause: incident.AllInCause,
		Severity: incident.Severity.String(), Findings: each(incident.Findings, idOf), Lead: incident.Lead.ID,
		Start: incident.Start.UTC(), End: incident.End.UTC(), Ongoing: incident.Ongoing, Churn: incident.Churn,
		Cause: newCause(incident.Cause, scrubber), Undecided: incident.Undecided,
		Collect: each(incident.Collect, func(c analyzer.Collection) Collection { return Collection(c) }),
		Chain:   newStep(incident.Chain), Victims: each(incident.Victims, newTally), Proof: each(incident.Proof(), newEvidence)}
}

func newFinding(finding *analyzer.Finding) Finding {
	facts := make(analyzer.Facts, len(finding.Facts))
	for key, fact := range finding.Facts {
		if list, isList := fact.(analyzer.List); isList {
			fact = append(analyzer.List{}, list...)
		}
		facts[key] = fact
	}
	ref := finding.Object.Ref
	return Finding{ID: finding.ID, Rule: finding.Rule, Severity: finding.Severity.String(),
		Object: ref.String(), UID: ref.UID, Group: ref.Group, Container: finding.Container, Workload: finding.Object.WorkloadName(),
		Start: finding.Start.UTC(), End: finding.End.UTC(), Length: lengthOf(finding), Ongoing: finding.Ongoing,
		Approximate: slices.ContainsFunc(finding.Evidence, func(entry *timeline.Entry) bool {
			return entry.Approximate && entry.Time.Equal(finding.Start)
		}),
		Summary: finding.Summary, Explanation: finding.Explanation, Advice: finding.Advice,
		Facts: facts, Related: each(finding.Related, nameOf), Causes: each(finding.Causes, idOf),
		Spans: each(finding.Spans, newSpan), Evidence: each(finding.Evidence, newEvidence)}
}

func newTally(tally analyzer.Tally) Tally {
	return Tally{Rule: tally.Rule, Count: tally.Count, Label: tally.Label}
}

func newStep(step *analyzer.Step) Step {
	worst := step.Findings[0]
	return Step{Rule: worst.Rule, Brief: step.Brief, IsCause: step.IsCause, Length: lengthOf(worst), Findings: each(step.Findings, idOf),
		Causes: each(step.Causes, newStep), Effects: each(step.Effects, newStep), Asides: each(step.Asides, newStep)}
}

func lengthOf(finding *analyzer.Finding) Length { return compare.InSeconds(finding.Length) }

func idOf(finding *analyzer.Finding) string { return finding.ID }
