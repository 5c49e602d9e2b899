package identity

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/internal/signals"
)

// hostNames maps what logs call a node to what the API calls it: a journal has only the short host name.
type hostNames map[string]string

func learnHostNames(evidence *model.Evidence) hostNames {
	names := hostNames{}
	ambiguous := map[string]bool{}
	learn := func(name string) {
		short, _, dotted := strings.Cut(name, ".")
		if !dotted {
			return
		}
		if known, ok := names[short]; ok && known != name {
			ambiguous[short] = true
		} else if !ok {
			names[short] = name
		}
	}
	for _, entry := range evidence.Entries {
		if model.IsNode(entry.Object) {
			learn(entry.Object.Name)
		}
		learn(entry.Host)
		learn(entry.Fields.Get("node"))
	}
	for _, snapshot := range evidence.Snapshots {
		if snapshot.Pod != nil {
			learn(snapshot.Pod.Node)
		}
	}
	for short := range ambiguous {
		delete(names, short)
	}
	for _, snapshot := range evidence.Snapshots {
		if name := snapshot.Object.Name; model.IsNode(snapshot.Object) {
			short, _, _ := strings.Cut(name, ".")
			for _, alias := range []string{short, snapshot.Labels["kubernetes.io/hostname"]} {
				if _, taken := names[alias]; alias != "" && !taken && !ambiguous[alias] {
					names[alias] = name
				}
			}
			names[name] = name
		}
	}
	names.learnAddresses(evidence.Snapshots)
	names.resolveLocalhost(evidence)
	return names
}

// resolveLocalhost deals with the name that a machine gives itself until it has learnt its own. Beside one other host
// it is that one; beside several, it could be any. It stays if it stands alone, or a node is registered under it.
func (h hostNames) resolveLocalhost(evidence *model.Evidence) {
	placeholders := []string{"localhost", "localhost.localdomain"}
	others := map[string]bool{}
	for _, snapshot := range evidence.Snapshots {
		if model.IsNode(snapshot.Object) {
			others[snapshot.Object.Name] = true
		}
	}
	for _, stream := range evidence.Streams {
		if stream.Host != "" && !slices.Contains(placeholders, stream.Host) {
			others[h.node(stream.Host)] = true
		}
	}
	if len(others) == 0 || slices.ContainsFunc(placeholders, func(name string) bool { return others[name] }) {
		return
	}
	host := ""
	if len(others) == 1 {
		host = slices.Collect(maps.Keys(others))[0]
	}
	for _, name := range placeholders {
		h[name] = host
	}
}

func (h hostNames) node(host string) string {
	if name, ok := h[host]; ok {
		return name
	}
	return host
}

// podNodes returns the node of each pod: the one in its dump, or else the last that a line shows.
func podNodes(evidence *model.Evidence) map[model.Key]string {
	nodes := map[model.Key]string{}
	for _, entry := range evidence.Entries {
		if node := model.NodeShownBy(entry); node != "" && entry.Object.Kind == model.KindPod && entry.Object.Name != "" {
			nodes[model.KeyOf(entry.Object)] = node
		}
	}
	for _, snapshot := range evidence.Snapshots {
		if snapshot.Pod != nil && snapshot.Pod.Node != "" {
			nodes[model.KeyOf(snapshot.Object)] = snapshot.Pod.Node
		}
	}
	return nodes
}

// drainedNodes returns, for each drainer, the first known node of a pod that it evicted.
func drainedNodes(entries []*model.Entry, nodeOf func(pod model.Ref) string) map[model.Program]string {
	nodes := map[model.Program]string{}
	for _, entry := range entries {
		if entry.Signal == signals.EvictionRequested && nodes[model.ProgramOf(entry)] == "" {
			nodes[model.ProgramOf(entry)] = nodeOf(entry.Object)
		}
	}
	return nodes
}

// nameNodes gives a name to each node that a program called its own, or that a drainer left implied.
func nameNodes(evidence *model.Evidence) {
	nodes := sync.OnceValue(func() map[model.Key]string { return podNodes(evidence) })
	nodeOf := func(pod model.Ref) string { return nodes()[model.KeyOf(pod)] }
	evictedFrom := sync.OnceValue(func() map[model.Program]string { return drainedNodes(evidence.Entries, nodeOf) })
	// A drainer speaks of the node that it named last; before it has named one, of the first that it names.
	spokenOf := map[model.Program]string{}
	namesNode := func(entry *model.Entry) bool {
		return model.IsNode(entry.Object) && entry.Object.Name != "" && (entry.Source == model.SourceDrain || entry.Signal == signals.NodeNamed)
	}
	for _, entry := range evidence.Entries {
		if namesNode(entry) && spokenOf[model.ProgramOf(entry)] == "" {
			spokenOf[model.ProgramOf(entry)] = entry.Object.Name
		}
	}
	for _, entry := range evidence.Entries {
		switch {
		case namesNode(entry):
			spokenOf[model.ProgramOf(entry)] = entry.Object.Name
		case !model.IsNode(entry.Object) || entry.Object.Name != "" || asksForKind(entry):
		case spokenOf[model.ProgramOf(entry)] != "":
			entry.Object.Name = spokenOf[model.ProgramOf(entry)]
		case entry.Host != "":
			entry.Object.Name = entry.Host
		case entry.Reporter != nil && nodeOf(*entry.Reporter) != "":
			entry.Object.Name = nodeOf(*entry.Reporter)
		default:
			entry.Object.Name = cmp.Or(evictedFrom()[model.ProgramOf(entry)], model.UnknownNode)
		}
	}
	// A kubelet's own log file has no host on its lines.
	for _, entry := range evidence.Entries {
		if entry.Host == "" && entry.Source == model.SourceKubelet {
			entry.Host = spokenOf[model.ProgramOf(entry)]
		}
	}
}
