package identity

import (
	"slices"
	"strings"

	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/internal/signals"
)

// unmirror makes a static pod and its mirror in the API one object, known by the UID that its kubelet uses.
func (n *nameHistory) unmirror() {
	n.static = slices.ContainsFunc(n.entries, showsStaticPod) || slices.ContainsFunc(n.snapshots, func(s *model.Snapshot) bool {
		return s.Owner.Kind == model.KindNode || s.Pod != nil && s.Pod.StaticUID != ""
	})
	if !n.static {
		return
	}
	kubeletUID := map[string]string{}
	for _, entry := range n.entries {
		if entry.Source != model.SourceObject && entry.Source != model.SourceAudit && (entry.Container != "" || entry.ContainerID != "") {
			kubeletUID[entry.Object.UID] = entry.Object.UID
		}
	}
	for _, snapshot := range n.snapshots {
		kubeletUID[snapshot.Object.UID], kubeletUID[uid(snapshot)] = uid(snapshot), uid(snapshot)
	}
	delete(kubeletUID, "")
	for _, entry := range n.entries {
		if !isConfigHash(entry.Object.UID) {
			entry.Object.UID = kubeletUID[entry.Object.UID]
		}
		if concernsMirror(entry) {
			entry.Signal, entry.Summary = signals.PodMirrored, "mirror pod: "+entry.Summary
		}
	}
}

func showsStaticPod(entry *model.Entry) bool {
	return entry.Fields.Get("origin") == "file" || isConfigHash(entry.Object.UID) ||
		entry.Signal == signals.ObjectCreated && strings.HasPrefix(entry.Actor, model.NodeUserPrefix)
}

func isConfigHash(uid string) bool { return len(uid) == 32 && !strings.Contains(uid, "-") }

func concernsMirror(entry *model.Entry) bool {
	if entry.Signal == signals.PodAdmitted || entry.Signal == signals.PodStopping {
		return entry.Fields.Get("origin") != "file"
	}
	return signals.Has(entry.Signal, signals.AboutMirror)
}
