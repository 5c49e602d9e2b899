package analyzer

import (
	"strings"

	"github.com/aftwake/aftwake/timeline"
)

const openShift = "OpenShift"

func describeCluster(t *timeline.Timeline) Cluster {
	var cluster Cluster
	for _, node := range t.OfKind(timeline.KindNode) {
		if node.State != nil && node.State.Node != nil && node.State.Source == timeline.SourceObject {
			cluster.Nodes++
			if version := node.State.Node.KubeletVersion; version != "" && cluster.Version == "" {
				cluster.Platform, cluster.Version = "Kubernetes", strings.TrimPrefix(version, "v")
			}
		}
	}
	for _, pod := range t.OfKind(timeline.KindPod) {
		if strings.HasPrefix(pod.Ref.Namespace, "openshift-") {
			cluster.Platform, cluster.Version = openShift, ""
			break
		}
	}
	for _, version := range t.OfKind("clusterversion") {
		if version.State != nil {
			cluster.Platform, cluster.Version = openShift, version.State.Fields.Get("status.desired.version")
		}
	}
	return cluster
}
