package audit

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestStatusBodiesGiveOnlyChanges(t *testing.T) {
	status := func(ready string, since int, state string) string {
		return fmt.Sprintf(`"status":{"conditions":[{"type":"Ready","status":%q,"lastTransitionTime":"2024-03-01T10:00:%02dZ"},`+
			`{"type":"Initialized","status":"True","lastTransitionTime":"2024-03-01T10:00:00Z"}],"containerStatuses":[{"name":"api","state":%s}]}`, ready, since, state)
	}
	const exited = `{"terminated":{"exitCode":137,"finishedAt":"2024-03-01T10:00:19Z"}}`
	for _, level := range []string{"Request", "RequestResponse"} {
		t.Run(level, func(t *testing.T) {
			write := func(at float64, status string) call {
				c := call{at: at, user: kubelet, verb: "patch", path: podPath + "/status", sent: "{" + status + "}"}
				if level == "RequestResponse" {
					c.returned = `{"kind":"Pod","apiVersion":"v1","metadata":{"name":"api-1","namespace":"shop"},` + status + "}"
				}
				return c
			}
			sheets := analyze(t, logOf(write(2, status("True", 1, "{}")), write(9, status("True", 1, "{}")),
				write(21, status("False", 20, exited)), write(22, status("False", 20, exited))))
			expect(t, sheets, "1 pod.ready pod/shop/api-1", "2 pod.reported pod/shop/api-1",
				"19 container.exited pod/shop/api-1 code=137", "20 pod.not-ready pod/shop/api-1")
			if snapshots := sheets[0].Snapshots; level == "RequestResponse" && (len(snapshots) != 1 || snapshots[0].Line != 4) {
				t.Errorf("want only the last state, got %+v", snapshots)
			}
		})
	}
}

func TestEventsInBodies(t *testing.T) {
	write := func(at float64, verb, name, reason string, count int) call {
		return call{at: at, user: kubelet, verb: verb, path: "/api/v1/namespaces/shop/events/" + name,
			returned: fmt.Sprintf(`{"kind":"Event","apiVersion":"v1","metadata":{"name":%q,"namespace":"shop"},"reason":%q,"message":"m","count":%d,`+
				`"involvedObject":{"kind":"Pod","namespace":"shop","name":"api-1"},`+
				`"firstTimestamp":"2024-03-01T10:00:00Z","lastTimestamp":"2024-03-01T10:00:%02dZ"}`, name, reason, count, int(at))}
	}
	expect(t, analyze(t, logOf(write(0, "create", "a", "Odd", 1), write(1, "create", "b", "Scheduled", 1), write(30, "patch", "a", "Odd", 4))),
		"0 object.event pod/shop/api-1 x4..30 reason=Odd")
}

func TestAGeneratedNameIsFoundInAnyOrderOfKeys(t *testing.T) {
	for _, metadata := range []string{`"name":"api-1","uid":"u1"`, `"uid":"u1","name":"api-1"`} {
		created := call{user: "admin", verb: "create", path: "/api/v1/namespaces/shop/pods", code: 201, returned: `{"kind":"Pod","metadata":{` + metadata + `}}`}
		expect(t, analyze(t, logOf(created)), "0 object.created pod/shop/api-1 uid=u1")
	}
}

func TestEachPodKeepsItsLatestBodyInAnyOrder(t *testing.T) {
	const pods = 3 * len(unreadBodies{}.ring)
	body := func(pod int, status string) string {
		return fmt.Sprintf(`{"kind":"Pod","apiVersion":"v1","metadata":{"name":"p%d","namespace":"shop","uid":"u%[1]d"},"status":%s}`, pod, status)
	}
	var calls []call
	for pod := range pods {
		at, path := float64(pod), "/api/v1/namespaces/shop/pods"
		calls = append(calls, call{at: at, user: "dana", verb: "create", path: path, code: 201, returned: body(pod, `{"phase":"Pending"}`)})
		if pod%2 == 0 {
			calls = append(calls, call{at: at + 0.5, user: kubelet, verb: "patch", path: fmt.Sprintf("%s/p%d/status", path, pod),
				returned: body(pod, `{"phase":"Running"}`)})
		}
	}
	for range 2 {
		phases := map[string]int{}
		for _, snapshot := range analyze(t, logOf(calls...))[0].Snapshots {
			phases[snapshot.Phase]++
		}
		if phases["Pending"] != pods/2 || phases["Running"] != pods/2 {
			t.Errorf("got %v", phases)
		}
		slices.Reverse(calls)
	}
}

func TestEveryPodsReportIsReadHoweverLongItsBody(t *testing.T) {
	var calls []call
	var want []string
	for pod, size := range []int{10, 100 << 10, 100 << 10, 100 << 10, 400 << 10, 10} {
		calls = append(calls, call{at: float64(pod), user: kubelet, verb: "patch", path: fmt.Sprintf("/api/v1/namespaces/shop/pods/p%d/status", pod),
			returned: fmt.Sprintf(`{"kind":"Pod","metadata":{"name":"p%d","namespace":"shop"},"status":{"phase":"Phase%[1]d","note":%q}}`, pod, strings.Repeat("x", size))})
		want = append(want, fmt.Sprintf("p%d Phase%[1]d %d", pod, pod+1))
	}
	var got []string
	for _, snapshot := range analyze(t, logOf(calls...))[0].Snapshots {
		got = append(got, fmt.Sprint(snapshot.Object.Name, " ", snapshot.Phase, " ", snapshot.Line))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
