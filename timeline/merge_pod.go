package timeline

import (
	"slices"
	"strings"
)

// Before a pod's entries are merged, each borrows from the others what its own line left open.

// nameBudgets lets a drainer's refusals, which never name the budget, borrow the audit log's words for them.
func nameBudgets(entries []*Entry) {
	var named *Entry
	for _, entry := range entries {
		switch {
		case entry.Signal != EvictionRefused:
		case entry.Fields.Get("budget") != "":
			named = entry
		case named != nil && entry.Time.Sub(named.Last()) <= sameMoment:
			entry.Summary, entry.Fields = named.Summary, entry.Fields.With("budget", named.Fields.Get("budget"))
		}
	}
}

// settleOverrides reads the kubelet's "grace period override" line. It goes with SIGTERM in 1.21;
// later versions log it on the way, and have a line of their own for the signal.
func settleOverrides(entries []*Entry) {
	isOverride := func(entry *Entry) bool { return entry.Signal == ContainerSigterm && entry.Fields.Get("override") != "" }
	hasOwnLine := slices.ContainsFunc(entries, func(entry *Entry) bool {
		return entry.Signal == PreStopStarted || entry.Signal == ContainerSigterm && entry.Source == SourceKubelet && !isOverride(entry)
	})
	for _, entry := range entries {
		if hasOwnLine && isOverride(entry) {
			entry.Signal, entry.Summary = ContainerStopping, "stopping container "+entry.Container
		}
	}
}

// nameServerContainer says which container is meant by an API server's events and termination log, which name none.
func nameServerContainer(pod *Object, entries []*Entry) {
	var names []string
	for _, entry := range entries {
		if entry.Container != "" && !slices.Contains(names, entry.Container) {
			names = append(names, entry.Container)
		}
	}
	for _, state := range pod.containers() {
		if !slices.Contains(names, state.Name) {
			names = append(names, state.Name)
		}
	}
	if len(names) > 1 {
		names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, "apiserver") })
	}
	if len(names) != 1 {
		return
	}
	for _, entry := range entries {
		switch entry.Signal {
		case ContainerSigterm, ContainerExited, ServerStarted, ShutdownDelay, ShutdownDelayOver, ShutdownStep, ShutdownFinished:
			if entry.Container == "" && entry.ContainerID == "" {
				entry.Container = names[0]
			}
		}
	}
}
