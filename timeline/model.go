package timeline

import "github.com/aftwake/aftwake/timeline/internal/model"

// What parsers find.
type (
	// Evidence is all that the parsers found.
	Evidence = model.Evidence
	// Entry is one thing that one source says happened.
	Entry = model.Entry
	// Ref names an object.
	Ref = model.Ref
	// Source is the kind of witness that an entry comes from.
	Source = model.Source
	// Place is a line of a file.
	Place = model.Place
	// Line is a quoted line.
	Line = model.Line
	// Field is one detail of an entry.
	Field = model.Field
	// Fields are an entry's details.
	Fields = model.Fields
	// Stream is what one writer put into one log.
	Stream = model.Stream
	// Paste is what no table, description or dump accounts for in a hand-made file.
	Paste = model.Paste
	// Passage is a run of its lines from one writer.
	Passage = model.Passage
	// LogSummary is what the first reading keeps of the lines of a log.
	LogSummary = model.LogSummary
	// Template is the lines of one log that differ only in what varies.
	Template = model.Template
	// Bucket counts the lines of a template in one stretch of time.
	Bucket = model.Bucket
	// Silence is a stretch of a stream with no line.
	Silence = model.Silence
	// Listing is a list of every object of one kind.
	Listing = model.Listing
	// Problem is something that could not be read, or had to be assumed.
	Problem = model.Problem
)

// An object's state.
type (
	// Snapshot is an object as one source showed it.
	Snapshot = model.Snapshot
	// Condition is one of an object's status.conditions.
	Condition = model.Condition
	// PodState is what is particular to a pod.
	PodState = model.PodState
	// ContainerState joins a container's spec and status.
	ContainerState = model.ContainerState
	// NodeState is what is particular to a node.
	NodeState = model.NodeState
	// Taint is one of a node's taints.
	Taint = model.Taint
	// BudgetState is what is particular to a disruption budget.
	BudgetState = model.BudgetState
	// EndpointsState counts the addresses behind a service.
	EndpointsState = model.EndpointsState
	// Webhook is an admission or conversion webhook.
	Webhook = model.Webhook
	// WebhookRule says which requests a webhook is called for.
	WebhookRule = model.WebhookRule
	// Release is one install or upgrade in an object's history.
	Release = model.Release
	// Reference is a field of one object that names another.
	Reference = model.Reference
	// Selector is a label selector.
	Selector = model.Selector
	// Requirement is one of a selector's expressions.
	Requirement = model.Requirement
)

// What [Correlate] makes of it.
type (
	// Timeline is the history of every object in a bundle.
	Timeline = model.Timeline
	// Object is one life of one object.
	Object = model.Object
	// Relation is a kind of link.
	Relation = model.Relation
	// Link is one relation between two objects.
	Link = model.Link
	// Dependency is an edge from an object to one that it needs.
	Dependency = model.Dependency
	// Span is a phase of an object's life.
	Span = model.Span
	// Phase names a span.
	Phase = model.Phase
	// Edge is one end of a span.
	Edge = model.Edge
	// Bound says how a figure stands to the truth.
	Bound = model.Bound
)

// Questions to a timeline.
type (
	// Query names an object the way that people type it.
	Query = model.Query
	// Window is a stretch of time.
	Window = model.Window
	// Story tells what happened to one object, or to the cluster.
	Story = model.Story
	// StoryOptions choose what a story holds.
	StoryOptions = model.StoryOptions
)

// Kinds that the correlator and the rules treat specially.
const (
	KindPod             = model.KindPod
	KindNode            = model.KindNode
	KindNamespace       = model.KindNamespace
	KindBudget          = model.KindBudget
	KindLease           = model.KindLease
	KindWebhook         = model.KindWebhook
	KindHelm            = model.KindHelm
	KindUser            = model.KindUser
	KindCommand         = model.KindCommand
	KindOutput          = model.KindOutput
	KindUnknown         = model.KindUnknown
	KindClusterVersion  = model.KindClusterVersion
	KindClusterOperator = model.KindClusterOperator
	KindPool            = model.KindPool
)

// The sources.
const (
	SourceAudit     = model.SourceAudit
	SourceEvent     = model.SourceEvent
	SourceObject    = model.SourceObject
	SourceKubelet   = model.SourceKubelet
	SourceRuntime   = model.SourceRuntime
	SourceJournal   = model.SourceJournal
	SourceDrain     = model.SourceDrain
	SourceContainer = model.SourceContainer
	SourceClient    = model.SourceClient
)

// The relations.
const (
	RunsOn     = model.RunsOn
	OwnedBy    = model.OwnedBy
	GuardedBy  = model.GuardedBy
	ReplacedBy = model.ReplacedBy
	DrainedBy  = model.DrainedBy
	Holds      = model.Holds
	Calls      = model.Calls
	InPool     = model.InPool
)

// The relations of a [Dependency].
const (
	Uses        = model.Uses
	PullsWith   = model.PullsWith
	RunsAs      = model.RunsAs
	ConnectsTo  = model.ConnectsTo
	Selects     = model.Selects
	EndpointsOf = model.EndpointsOf
	RoutesTo    = model.RoutesTo
	BoundBy     = model.BoundBy
	Grants      = model.Grants
	LimitedBy   = model.LimitedBy
	Deploys     = model.Deploys
	DependsOn   = model.DependsOn
	ProvidedBy  = model.ProvidedBy
	Scales      = model.Scales
)

// The phases.
const (
	PhasePending      = model.PhasePending
	PhaseStarting     = model.PhaseStarting
	PhaseEvictionWait = model.PhaseEvictionWait
	PhasePreStop      = model.PhasePreStop
	PhaseShutdown     = model.PhaseShutdown
	PhaseCleanup      = model.PhaseCleanup
	PhaseTerminating  = model.PhaseTerminating
	PhaseDrain        = model.PhaseDrain
	PhaseDrainAttempt = model.PhaseDrainAttempt
	PhaseReboot       = model.PhaseReboot
	PhaseNotReady     = model.PhaseNotReady
	PhaseBudgetSpent  = model.PhaseBudgetSpent
	PhaseRequest      = model.PhaseRequest
	PhaseUpdate       = model.PhaseUpdate
	PhaseUnavailable  = model.PhaseUnavailable
)

// The bounds.
const (
	Exact   = model.Exact
	AtLeast = model.AtLeast
	AtMost  = model.AtMost
)

// HolderName returns the host name in a lease holder's identity, which is HOST or HOST_UUID.
func HolderName(identity string) string { return model.HolderName(identity) }

// ParseQuery reads KIND/NAME, KIND/NAMESPACE/NAME, NAMESPACE/NAME, NAME or a UID. KIND may be a plural or a
// short name. NAME may be a glob, a prefix, a suffix, or both with the middle left out. namespace may be empty.
func ParseQuery(text, namespace string) (Query, error) { return model.ParseQuery(text, namespace) }

// KindOf returns the [Ref.Kind] for a kind, a resource's plural or one of kubectl's short names, in any
// letter case and with or without a group: Pod, pods, po and deployments.apps.
func KindOf(word string) string { return model.KindOf(word) }

// ClusterScoped tells whether objects of the kind are known to have no namespace.
func ClusterScoped(kind string) bool { return model.ClusterScoped(kind) }

// CompareEntries orders entries by time, then by place. Those without a time come last.
func CompareEntries(a, b *Entry) int { return model.CompareEntries(a, b) }

// PodRef names a pod.
func PodRef(namespace, name string) Ref { return model.PodRef(namespace, name) }

// NodeRef names a node.
func NodeRef(name string) Ref { return model.NodeRef(name) }

// StandIn names an object whose own name no source gives: see [Ref.IsStandIn].
func StandIn(kind, label string) Ref { return model.StandIn(kind, label) }

// Remember returns what work gives, and runs it once for each key and timeline. All callers share the result, so none may
// change it. Give the key a type of its own.
func Remember[Key comparable, Result any](t *Timeline, key Key, work func() Result) Result {
	return model.Remember(t, key, work)
}

// ParseRef reads what [Ref.String] writes.
func ParseRef(text string) Ref { return model.ParseRef(text) }

// APIService names the service that stands for the API as a whole.
func APIService() Ref { return model.APIService() }
