package audit

import (
	"fmt"
	"testing"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/timeline"
)

func every(step, until float64, callAt func(at float64) call) (calls []call) {
	for at := 0.0; at <= until; at += step {
		calls = append(calls, callAt(at))
	}
	return calls
}

func poll(at float64, code int) call {
	return call{at: at, user: "drainer", verb: "get", path: podPath, code: code}
}

func eviction(code int, status, annotations string) []call {
	return []call{{user: "drainer", verb: "create", path: podPath + "/eviction", code: code, status: status, annotations: annotations}}
}

func heartbeat(at, offset float64) call {
	renewed := start.Add(time.Duration((at + offset) * float64(time.Second))).Format(time.RFC3339Nano)
	return call{at: at, user: kubelet, verb: "update", path: "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/worker-1",
		sent: `{"spec":{"holderIdentity":"worker-1","leaseDurationSeconds":40,"renewTime":"` + renewed + `"}}`}
}

func mutation(index int, name string) string {
	return fmt.Sprintf(`"mutation.webhook.admission.k8s.io/round_0_index_%d":"{\"configuration\":\"policy\",\"webhook\":\"%s\"}"`, index, name)
}

func TestEntries(t *testing.T) {
	const (
		node   = "/api/v1/nodes/worker-1"
		budget = "/apis/policy/v1/namespaces/shop/poddisruptionbudgets/api-pdb/status"
		held   = `{"metadata":{"uid":"u1","deletionTimestamp":"2024-03-01T10:00:00Z","finalizers":["example.com/keep"]}}`
		owned  = `{"metadata":{"deletionGracePeriodSeconds":30,"ownerReferences":[{"kind":"DaemonSet","name":"api"}]}}`
		freed  = `{"metadata":{"uid":"u1","deletionTimestamp":"2024-03-01T10:00:00Z"}}`
	)
	inTurns := func(data func(turn int) int) []call {
		return every(10, 70, func(at float64) call {
			turn := int(at / 10)
			return call{at: at, user: []string{"flux", "helm"}[turn%2], verb: "patch", path: mapPath, returned: fmt.Sprintf(`{"data":{"a":"%d"}}`, data(turn))}
		})
	}
	tests := map[string]struct {
		calls []call
		want  []string
	}{
		"routine": {[]call{poll(0, 200), poll(1, 200), {at: 2, user: "u", verb: "get", path: podPath + "0", code: 404},
			{at: 3, took: 1800, user: "u", verb: "watch", path: mapPath}, {at: 4, took: 60, user: "u", verb: "create", path: podPath + "/exec", code: 101},
			{at: 5, user: "u", verb: "delete", path: mapPath, status: `"status":"Success"`}, {at: 6, user: "u", verb: "get", path: "/readyz", code: 500},
			{at: 7, user: "u", verb: "create", path: mapPath, code: 409, status: `"reason":"AlreadyExists"`},
			{at: 8, user: "u", verb: "list", path: mapPath, code: 429, status: `"reason":"TooManyRequests"`, annotations: allowed},
			{at: 9, user: "u", verb: "list", path: mapPath, code: 504, status: `"message":"Timeout: Too large resource version: 9"`}}, nil},
		"an eviction to its end": {[]call{refusal(0), refusal(5), {at: 10, user: "drainer", verb: "create", path: podPath + "/eviction", code: 201},
			poll(11, 200), poll(12, 200), {at: 13, user: kubelet, verb: "patch", path: podPath + "/status"},
			{at: 14, user: kubelet, verb: "delete", path: podPath}, poll(15, 404)},
			[]string{"0 eviction.refused pod/shop/api-1 x2..5 budget=api-pdb", "10 eviction.accepted pod/shop/api-1 actor=drainer",
				"11 object.polled pod/shop/api-1 x2..12", "13 pod.reported pod/shop/api-1 node=worker-1",
				"14 object.removed pod/shop/api-1 node=worker-1", "15 object.missing pod/shop/api-1"}},
		"a budget before 1.24":  {eviction(429, `"status":"Failure","reason":"TooManyRequests"`, allowed), []string{"0 eviction.refused pod/shop/api-1 budget="}},
		"priority and fairness": {eviction(429, "", ""), []string{"0 eviction.failed pod/shop/api-1 code=429", "0 request.throttled user/drainer"}},
		"two budgets": {eviction(500, `"message":"This pod has more than one PodDisruptionBudget, which"`, allowed),
			[]string{"0 eviction.refused pod/shop/api-1 overlap=true inferred=", "0 request.failed pod/shop/api-1"}},
		"dry runs": {[]call{{verb: "delete", path: podPath + "?dryRun=All"},
			{at: 1, verb: "create", path: podPath + "/eviction", code: 201, sent: `{"deleteOptions":{"dryRun":["All"]}}`}}, nil},
		"a generated name": {[]call{{user: "u", verb: "create", path: "/api/v1/namespaces/shop/pods", code: 201,
			returned: `{"kind":"Pod","metadata":{"name":"api-1","uid":"u1","ownerReferences":[{"kind":"ReplicaSet","name":"api","controller":true}]}}`},
			{at: 1, user: "scheduler", verb: "create", path: podPath + "/binding", code: 201, sent: `{"target":{"name":"worker-1"}}`}},
			[]string{"0 object.created pod/shop/api-1 uid=u1 owner=replicaset/shop/api", "1 pod.scheduled pod/shop/api-1 node=worker-1"}},
		"stages, and impersonation": {[]call{{id: "a", stage: "RequestReceived", user: "admin", verb: "delete", path: "/api/v1/namespaces/shop"},
			{id: "a", took: 3, user: "admin", verb: "delete", path: "/api/v1/namespaces/shop", more: `"impersonatedUser":{"username":"bob"}`},
			{at: 9, user: "u", verb: "update", path: "/api/v1/namespaces/shop/finalize"}},
			[]string{"3 object.deleting namespace/shop actor=bob authenticatedAs=admin", "9 object.removed namespace/shop"}},
		"a finalizer": {[]call{{user: "alice", verb: "delete", path: mapPath, returned: held}, {at: 5, user: "u", verb: "patch", path: mapPath, returned: held},
			{at: 75, user: "bob", verb: "patch", path: mapPath, returned: freed}},
			[]string{"0 object.deleting configmap/shop/rates finalizers=example.com/keep", "75 object.removed configmap/shop/rates actor=bob"}},
		"a deletion that only a later write shows": {[]call{{at: 5, user: "u", verb: "patch", path: mapPath, returned: held}},
			[]string{"0 object.deleting configmap/shop/rates actor="}},
		"who deletes for an owner": {[]call{
			{user: "system:serviceaccount:kube-system:daemon-set-controller", verb: "delete", path: podPath, returned: owned},
			{at: 1, user: "system:serviceaccount:kube-system:node-controller", verb: "delete", path: podPath, returned: owned}},
			[]string{"0 object.deleting pod/shop/api-1 grace=30 owner=daemonset/shop/api", "1 object.deleting pod/shop/api-1 owner="}},
		"a collection": {[]call{{user: "u", verb: "deletecollection", path: "/apis/example.com/v1/namespaces/shop/databases",
			returned: `{"items":[{"metadata":{"name":"orders","finalizers":["a"]}}]}`}},
			[]string{"0 collection.deleted namespace/shop resource=databases", "0 object.deleting database/shop/orders finalizers=a"}},
		"cordons": {[]call{{verb: "update", path: node, sent: `{"spec":{}}`}, {at: 1, verb: "patch", path: node, sent: `{"spec":{"unschedulable":true}}`},
			{at: 2, verb: "patch", path: node, sent: `{"spec":{"taints":[]}}`}, {at: 3, verb: "patch", path: node, sent: `[{"op":"remove","path":"/spec/unschedulable"}]`}},
			[]string{"1 node.cordoned node/worker-1", "3 node.uncordoned node/worker-1"}},
		"a budget's changes": {every(1, 3, func(at float64) call {
			return call{at: at, verb: "update", path: budget, sent: fmt.Sprintf(`{"status":{"disruptionsAllowed":%d,"currentHealthy":2}}`, int(at/2))}
		}), []string{"0 budget.spent poddisruptionbudget/shop/api-pdb healthy=2 already=true", "2 budget.available poddisruptionbudget/shop/api-pdb"}},
		"refusals that clear": {[]call{{user: "u", verb: "list", path: mapPath, code: 403}, {at: 1, user: "u", verb: "get", path: mapPath},
			{at: 20, user: "u", verb: "list", path: mapPath, code: 403}, {at: 30, user: "u", verb: "list", path: mapPath}, {at: 31, user: "u", verb: "list", path: mapPath}},
			[]string{"0 request.denied user/u x2..20 resource=configmaps", "30 request.allowed user/u"}},
		"no login": {[]call{{stage: "ResponseStarted", verb: "get", path: mapPath, code: 401}, {at: 5, user: "u", verb: "get", path: mapPath}},
			[]string{"0 request.denied user/unauthenticated@10.0.0.7", "5 request.allowed user/unauthenticated@10.0.0.7"}},
		"conflicts": {[]call{{verb: "update", path: mapPath, code: 409}, {at: 20, verb: "update", path: mapPath, code: 409}, {at: 200, verb: "update", path: mapPath, code: 409}},
			[]string{"0 request.conflict configmap/shop/rates x2..20", "200 request.conflict configmap/shop/rates"}},
		"a timeout behind one slow webhook": {[]call{{took: 34, verb: "create", path: mapPath, code: 504,
			annotations: mutation(0, "slow") + `,"apiserver.latency.k8s.io/mutating-webhook":"12s"`}},
			[]string{"0 request.timeout configmap/shop/rates took=34s webhooks=slow", "0 webhook.called webhook/slow", "0 webhook.slow webhook/slow took=12s configuration=policy"}},
		"a sum names no webhook": {[]call{{took: 13, verb: "create", path: mapPath,
			annotations: mutation(0, "a") + "," + mutation(1, "b") + `,"apiserver.latency.k8s.io/mutating-webhook":"12s"`}},
			[]string{"0 request.slow configmap/shop/rates", "0 webhook.called webhook/a took=", "0 webhook.called webhook/b took="}},
		"failing closed and open": {[]call{{took: 11, verb: "create", path: mapPath, code: 500,
			status:      `"message":"failed calling webhook \"shut\": Post \"https://s.svc/?timeout=10s\": context deadline exceeded"`,
			annotations: `"failed-open.validating.webhook.admission.k8s.io/round_0_index_0":"ajar"`}},
			[]string{"0 request.failed configmap/shop/rates", "0 webhook.failed webhook/ajar open=true took=",
				"0 webhook.failed webhook/shut open= took=10s request=configmap/shop/rates"}},
		"a lease changes hands": {[]call{renewal(0, "a"), renewal(2, "a"), {at: 30, user: "u", verb: "get", path: mapPath}, renewal(60, "b"), renewal(62, "")},
			[]string{"0 lease.holder lease/shop/lock x2..2 holder=a", "2 lease.gap lease/shop/lock took=58s next=b",
				"60 lease.holder lease/shop/lock previous=a", "62 lease.holder lease/shop/lock released=true"}},
		"delayed renewals are no skew": {[]call{heartbeat(0, -9), heartbeat(10, 0), heartbeat(20, 0), heartbeat(30, -7), heartbeat(40, 0)},
			[]string{"0 lease.holder lease/kube-node-lease/worker-1 x5..40", "20 node.clock-offset node/worker-1 x2..40 offset=0s"}},
		"a clock behind": {[]call{heartbeat(0, -60.5), heartbeat(10, -60)},
			[]string{"0 lease.holder lease/kube-node-lease/worker-1 x2..10", "0 node.clock-offset node/worker-1 x2..10 offset=-1m0s"}},
		"writers who undo each other": {inTurns(func(turn int) int { return turn % 2 }),
			[]string{"10 request.writers-alternate configmap/shop/rates x7..70 writers=flux,helm undone=true"}},
		"writers who make progress": {inTurns(func(turn int) int { return turn }), nil},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			text := logOf(test.calls...)
			expect(t, analyze(t, text), test.want...)
			expect(t, analyze(t, text, text), test.want...)
		})
	}
}

func TestLogOf2017(t *testing.T) {
	expect(t, analyze(t, `{"kind":"Event","apiVersion":"audit.k8s.io/v1beta1","timestamp":"2024-03-01T10:00:04Z","auditID":"a","verb":"delete",`+
		`"user":{"username":"u"},"objectRef":{"resource":"pods","namespace":"shop","name":"api-1"},"responseStatus":{"code":200}}`),
		"4 object.deleting pod/shop/api-1")
}

func TestSeveralFiles(t *testing.T) {
	list := func(at float64, code int) call {
		return call{at: at, user: "u", verb: "list", path: mapPath, code: code}
	}
	forwarded := refusal(0.25)
	forwarded.id = "same"
	original := refusal(0)
	original.id = "same"
	tests := map[string]struct {
		first, second []call
		want          []string
	}{
		"overlap":          {[]call{refusal(0), refusal(5)}, []call{refusal(5), refusal(10)}, []string{"0 eviction.refused pod/shop/api-1 x3..10"}},
		"aggregated":       {[]call{original}, []call{forwarded}, []string{"0 eviction.refused pod/shop/api-1"}},
		"evicted there":    {[]call{poll(1, 200)}, eviction(201, "", ""), []string{"0 eviction.accepted pod/shop/api-1", "1 object.polled pod/shop/api-1"}},
		"allowed there":    {[]call{list(0, 403)}, []call{list(9, 200)}, []string{"0 request.denied user/u", "9 request.allowed user/u"}},
		"renewed there":    {[]call{renewal(0, "a"), renewal(30, "a")}, []call{renewal(10, "a"), renewal(20, "a")}, []string{"0 lease.holder lease/shop/lock x4..30"}},
		"a file is absent": {[]call{renewal(0, "a")}, []call{renewal(900, "a")}, []string{"0 lease.holder lease/shop/lock x2..900"}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { expect(t, analyze(t, logOf(test.first...), logOf(test.second...)), test.want...) })
	}
}

func TestFocusAddsRoutineRequests(t *testing.T) {
	text := logOf(poll(0, 200), poll(1, 200), call{at: 2, id: "w", user: "u", verb: "patch", path: podPath}, refusal(3),
		call{at: 4, user: kubelet, verb: "get", path: podPath}, call{at: 5, user: "u", verb: "get", path: mapPath})
	collector := NewCollector(messages.Builtin(), func(object timeline.Ref) bool { return object.Name == "api-1" })
	expect(t, read(t, collector, text), "0 object.read pod/shop/api-1 x2..1", "2 object.written pod/shop/api-1 auditID=w",
		"3 eviction.refused pod/shop/api-1", "4 object.read pod/shop/api-1 actor="+kubelet)
}
