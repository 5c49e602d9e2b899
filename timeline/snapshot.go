package timeline

import "time"

// Snapshot is an object as a dump, a description, a table row or an audit body showed it.
// It holds state; what happened at a known time is an [Entry] as well.
type Snapshot struct {
	Place
	Object Ref
	Source Source    // SourceObject or SourceAudit
	Seen   time.Time // when it was so; zero for "at collection"

	Created     time.Time
	Deleting    time.Time // when its deletion was asked for
	Grace       time.Duration
	Generation  int64
	Observed    int64 // status.observedGeneration
	Labels      map[string]string
	Annotations map[string]string // only those that something reads
	Owner       Ref               // its controller, or else its first owner
	Finalizers  []string
	Phase       string
	Conditions  []Condition
	Selector    *Selector // of a workload, a budget or a service; nil selects nothing

	Pod    *PodState
	Budget *BudgetState
	// Fields holds the few values of other kinds that something reads, by their path: spec.replicas.
	Fields Fields
}

// Condition is one of an object's status.conditions.
type Condition struct {
	Type, Status, Reason, Message string
	Since                         time.Time
	Line                          int
}

// Condition returns the condition of that type, or nil. A nil snapshot has none.
func (s *Snapshot) Condition(conditionType string) *Condition {
	if s == nil {
		return nil
	}
	for i := range s.Conditions {
		if s.Conditions[i].Type == conditionType {
			return &s.Conditions[i]
		}
	}
	return nil
}

// PodState is what is particular to a pod.
type PodState struct {
	Node            string
	IP              string
	StaticUID       string // of a mirror pod: the hash that its kubelet uses as the UID
	ServiceAccount  string
	Scheduler       string
	RestartPolicy   string
	Reason, Message string
	GracePeriod     time.Duration // spec.terminationGracePeriodSeconds
	Claims          []string
	Containers      []ContainerState
}

// ContainerState joins a container's spec and status.
type ContainerState struct {
	Name, Image   string
	ID            string
	Init          bool // runs to completion before the others; a sidecar is not one
	Ready         bool
	Restarts      int
	Waiting       string // the reason, while it waits
	Message       string
	MemoryLimit   string
	PreStop       bool
	ShutdownDelay time.Duration // from --shutdown-delay-duration in its command
}

// BudgetState is what is particular to a PodDisruptionBudget.
type BudgetState struct {
	MinAvailable, MaxUnavailable        string
	Allowed, Healthy, Desired, Expected int
}
