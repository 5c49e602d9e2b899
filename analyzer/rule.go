// Package analyzer runs rules over a timeline, links their findings by cause, and ranks the incidents.
package analyzer

import (
	"time"

	"github.com/aftwake/aftwake/timeline"
)

// Rule is one kind of trouble. Help and reference pages are generated from these fields.
type Rule struct {
	ID      string
	Object  string // the kind that its findings are about
	Doc     string // when it fires, in a sentence or two
	Seconds string // what a finding's length measures; empty if it has none
	Noun    Noun   // what its findings are called when counted

	// Harm ranks incidents of one severity, from 1 for a nuisance to 10 for an outage of the cluster.
	Harm int
	// Absorbs makes a finding with several victims the lead of their incident, in place of the worst victim.
	Absorbs bool
	// Accompanies lists rules whose findings on the same object this one's are told beside, with no link of cause.
	Accompanies []string
	// InUpdate says what an install or upgrade changes about its findings.
	InUpdate UpdatePolicy
	// OfRollout marks what comes of replacing a pod, which operators go on doing for a while after an update.
	OfRollout bool

	// Restates marks findings that tell a part of the same object's trouble again, and so are not named as its cause.
	Restates bool
	// General makes the rule run after the others, so that it can leave alone what they claimed.
	General bool

	Thresholds []Threshold
	Needs      Need
	Causes     []Cause
	Questions  []Question // they look for the flaw behind a finding, beyond the one that the rule gives it
	// Undecided names the evidence that would show the flaw, in a sentence, for findings that have none.
	Undecided string
	Collect   Collector // may be nil

	// Run reports findings. Other rules run beside it, so it must not change the timeline.
	Run func(*Pass)
	// Conclude, if set, finishes a finding once causes are linked, for instance to say that none was found.
	Conclude func(*timeline.Timeline, *Finding)
}

// Noun names a finding. In a title, "pods that waited" becomes "pods waited".
type Noun struct {
	One, Many string
	// CountsObjects makes several findings about one object count once, as "2 pods that ..." needs.
	CountsObjects bool
}

// Threshold is a length that a user can change.
type Threshold struct {
	Name    string
	Default time.Duration
	Doc     string
}

// Need is the evidence without which a rule's silence means nothing.
type Need struct {
	Met     func(*timeline.Timeline) bool // nil: any input will do
	Missing string                        // "kubelet logs"
	Collect string                        // a command that collects it on Kubernetes
	// CollectOpenShift is the command on OpenShift, where that differs.
	CollectOpenShift string
}

// Cause is a way in which findings of other rules can explain one of this rule.
type Cause struct {
	Rules    []string
	Relation string // "a pod that the drain waited for"
	// Suspects returns the objects that stand in that relation to the effect's.
	Suspects func(t *timeline.Timeline, effect *Finding) []*timeline.Object
	// OtherPods makes each suspect, such as a node or a budget, stand for its pods other than the effect's.
	OtherPods bool
	// Fits reports whether the times support the link. If nil, the cause must overlap the effect.
	Fits func(effect, cause *Finding) bool
	// AnyTime has Fits asked about all findings, and not only about those within 20 minutes of the effect.
	AnyTime bool
	// Until, if set, says how long the harm of a finding that is over lasts. Fits is then asked only about those whose harm
	// overlaps the effect, which matters where thousands fail within minutes.
	Until func(cause *Finding) time.Time
}
