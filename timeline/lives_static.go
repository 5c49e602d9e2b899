package timeline

import (
	"slices"
	"strings"
)

// unmirror makes a static pod and its mirror in the API one object, known by the UID that its kubelet uses.
func (n *namesake) unmirror() {
	n.static = slices.ContainsFunc(n.entries, showsStaticPod) || slices.ContainsFunc(n.snapshots, func(s *Snapshot) bool {
		return s.Owner.Kind == KindNode || s.Pod != nil && s.Pod.StaticUID != ""
	})
	if !n.static {
		return
	}
	kubeletUID := map[string]string{}
	for _, entry := range n.entries {
		if entry.Source != SourceObject && entry.Source != SourceAudit && entry.Container+entry.ContainerID != "" {
			kubeletUID[entry.Object.UID] = entry.Object.UID
		}
	}
	for _, snapshot := range n.snapshots {
		kubeletUID[snapshot.Object.UID], kubeletUID[snapshot.uid()] = snapshot.uid(), snapshot.uid()
	}
	delete(kubeletUID, "")
	for _, entry := range n.entries {
		if !isConfigHash(entry.Object.UID) {
			entry.Object.UID = kubeletUID[entry.Object.UID]
		}
		if concernsMirror(entry) {
			entry.Signal, entry.Summary = PodMirrored, "mirror pod: "+entry.Summary
		}
	}
}

func showsStaticPod(entry *Entry) bool {
	return entry.Fields.Get("origin") == "file" || isConfigHash(entry.Object.UID) ||
		entry.Signal == ObjectCreated && strings.HasPrefix(entry.Actor, nodeUserPrefix)
}

const nodeUserPrefix = "system:node:"

func isConfigHash(uid string) bool { return len(uid) == 32 && !strings.Contains(uid, "-") }

func concernsMirror(entry *Entry) bool {
	switch entry.Signal {
	case ObjectCreated, ObjectDeleting, ObjectRemoved, ObjectMissing, PodScheduled:
		return true
	case PodAdmitted, PodStopping:
		return entry.Fields.Get("origin") != "file"
	}
	return false
}
