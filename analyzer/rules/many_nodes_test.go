package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// taintedCluster has a pod that waits since the last of many nodes got a taint. Each node's is set by another user.
func taintedCluster(nodes int, taint, ready string) *txtar.Archive {
	var objects, audit strings.Builder
	for i := range nodes {
		taints := fmt.Sprintf(`{"taints":[{"key":%q,"effect":"NoSchedule"}]}`, taint)
		at := fmt.Sprintf("2024-03-05T09:%02d:%02d.000000Z", 55+i/60, i%60)
		fmt.Fprintf(&objects, `{"apiVersion":"v1","kind":"Node","metadata":{"name":"n%03d","creationTimestamp":"2024-03-01T00:00:00Z","labels":{"pool":"a"}},`+
			`"spec":%s,"status":{"conditions":[{"type":"Ready","status":%q,"lastTransitionTime":%q}]}}`+"\n", i, taints, ready, at)
		fmt.Fprintf(&audit, `{"kind":"Event","apiVersion":"audit.k8s.io/v1","auditID":"%d","stage":"ResponseComplete","verb":"patch","user":{"username":"user-%[1]d"},`+
			`"userAgent":"kubectl/v1.30.1","objectRef":{"resource":"nodes","name":"n%03[1]d"},"responseStatus":{"code":200},"requestObject":{"spec":%[2]s},`+
			`"requestReceivedTimestamp":%[3]q,"stageTimestamp":%[3]q}`+"\n", i, taints, at)
	}
	fmt.Fprintf(&objects, `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"api","namespace":"shop","creationTimestamp":%s},"spec":{"containers":[{"name":"c"}]},`+
		`"status":{"phase":"Pending","conditions":[{"type":"PodScheduled","status":"False","reason":"Unschedulable","lastTransitionTime":%[1]s,`+
		`"message":"0/%d nodes are available: %[2]d node(s) had untolerated taint {%s: }."}]}}`+"\n", waitingSince, nodes, taint)
	return &txtar.Archive{Files: []txtar.File{
		{Name: "objects.json", Data: []byte(objects.String())}, {Name: "audit.log", Data: []byte(audit.String())},
		{Name: "timestamp", Data: []byte("2024-03-05 10:10:00 +0000 UTC\n")},
	}}
}

func TestTheLastOfManyNodesToBeTaintedIsBlamed(t *testing.T) {
	cause := analyze(t, taintedCluster(250, "maintenance", "True")).Incidents[0].Cause
	if cause == nil || cause.Change == nil || cause.Change.Actor != "user-249" {
		t.Errorf("got %+v", cause)
	}
}

func TestAWaitIsLinkedToEachOfManyNodesThatAreDown(t *testing.T) {
	links := 0
	for _, finding := range analyze(t, taintedCluster(250, "node.kubernetes.io/unreachable", "Unknown")).Findings {
		if finding.Rule == "pod-pending" {
			links += len(finding.Causes)
		}
	}
	if links != 250 {
		t.Errorf("got %d links", links)
	}
}
