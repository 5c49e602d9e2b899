package audit

import (
	"net/http"
	"strings"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// podMakers are the kinds for which each controller's account creates pods.
var podMakers = map[string]string{
	"system:serviceaccount:kube-system:replicaset-controller":  "replicaset",
	"system:serviceaccount:kube-system:statefulset-controller": "statefulset",
	"system:serviceaccount:kube-system:daemon-set-controller":  "daemonset",
	"system:serviceaccount:kube-system:replication-controller": "replicationcontroller",
}

var refusedPod = quick.New(`^(?:pods|Pod) "([^"]+)" is (?:forbidden|invalid)`)

// noteRefusedPod tells a workload that its pod was refused. A pod's name is its owner's and a suffix, so
// the error names the owner even where no body is logged.
func (a *analysis) noteRefusedPod() {
	kind, message := podMakers[string(a.actor())], a.failure()
	if kind == "" || a.Code == http.StatusConflict || a.Code == http.StatusTooManyRequests || strings.Contains(message, "because it is being terminated") {
		return
	}
	pod := string(a.Name)
	if match := refusedPod.Submatches(message); match != nil {
		pod = match[1]
	}
	const longestStem = 57 // a longer one is cut to make room for the suffix
	end := strings.LastIndexByte(pod, '-')
	if end <= 0 || len(pod)-end > len("-xxxxx") || end > longestStem || message == "" {
		return
	}
	owner := timeline.Ref{Kind: kind, Namespace: a.intern(a.Namespace), Name: a.internText(pod[:end])}
	a.fold(refKey(owner).andText(string(timeline.PodCreationFailed)), longPause, func() *note {
		return a.add(timeline.PodCreationFailed, owner, "cannot create a pod", "cause", message)
	})
}
