package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"
)

const waitingSince = `"2024-03-05T10:00:00Z"`

// checkOften is for properties whose cases cost far less than a bundle's.
func checkOften(t *testing.T, property func(*rapid.T)) {
	rapid.Check(t, func(r *rapid.T) {
		for range 10 {
			property(r)
		}
	})
}

// fullCluster draws nodes, each with a pod that takes most of its room.
func fullCluster(r *rapid.T) (objects []string, nodes int) {
	barriers := []string{
		``, ``, `unschedulable: true`, `taints: [{key: gpu, effect: NoSchedule}]`,
		`taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]`,
	}
	habits := []string{``, `affinity: {podAntiAffinity: ` + termAbout("a") + `},`}
	nodes = rapid.IntRange(1, 12).Draw(r, "nodes")
	for i := range nodes {
		objects = append(objects,
			fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: n%d, creationTimestamp: %s, labels: {host: n%[1]d, zone: z%[3]d}}, spec: {%s}, `+
				`status: {allocatable: {cpu: "4"}}}`, i, waitingSince, i/6, rapid.SampledFrom(barriers).Draw(r, "barrier")),
			fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: run-%d, namespace: shop, creationTimestamp: %s, labels: {app: b}}, `+
				`spec: {nodeName: n%[1]d, %[3]s containers: [{name: c, ports: [{hostPort: 80}], resources: {requests: {cpu: "3"}}}]}, status: {phase: Running}}`,
				i, waitingSince, rapid.SampledFrom(habits).Draw(r, "habit")))
	}
	return objects, nodes
}

func termAbout(app string) string {
	return `{requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {matchLabels: {app: ` + app + `}}}]}`
}

// waitingPod draws a pod that may wish for one of the things given.
func waitingPod(r *rapid.T, name string, nodes int, wishes ...string) string {
	draw := func(what string, choices ...string) string { return rapid.SampledFrom(choices).Draw(r, what) }
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s, creationTimestamp: %s, labels: {app: %s}}, `+
		`spec: {%s %s containers: [{name: c, ports: [%s], resources: {requests: {cpu: %q}}}]}, status: {phase: Pending, conditions: `+
		`[{type: PodScheduled, status: "False", reason: Unschedulable, lastTransitionTime: %[3]s, message: "0/%[9]d nodes are available: %s."}]}}`,
		name, draw("namespace", "shop", "bank"), waitingSince, draw("app", "a", "b"), draw("wish", wishes...),
		draw("more", ``, ``, `nodeSelector: {zone: z1},`, `tolerations: [{key: gpu, operator: Exists}],`),
		draw("port", ``, ``, `{hostPort: 80}`), draw("cpu", "1", "2"), nodes, draw("reasons",
			"1 Insufficient cpu, 1 node(s) didn't match Pod's node affinity/selector",
			"1 Insufficient cpu, 1 node(s) didn't match Pod's node affinity/selector, 1 node(s) were unschedulable, 1 node(s) had untolerated taint {gpu: }",
			"1 node(s) didn't satisfy existing pods anti-affinity rules, 1 node(s) didn't have free ports for the requested pod ports",
			"1 node(s) didn't match pod affinity rules, 1 node(s) didn't match pod anti-affinity rules, 1 node(s) didn't match pod topology spread constraints"))
}

// whyTheyWait returns each waiting pod's flaw, by the pod's name.
func whyTheyWait(t *testing.T, objects ...string) map[string]string {
	list := "apiVersion: v1\nkind: List\nitems:\n- " + strings.Join(objects, "\n- ") + "\n"
	files := []txtar.File{{Name: "all.yaml", Data: []byte(list)}, {Name: "timestamp", Data: []byte("2024-03-05 11:00:00 +0000 UTC\n")}}
	flaws := map[string]string{}
	for _, f := range bundleOf(&txtar.Archive{Files: files}).findings(t) {
		if f.Rule == "pod-pending" && f.Flaw != nil {
			flaws[f.Object.Ref.Name] = fmt.Sprint(f.Flaw.Certainty, " ", f.Flaw.Summary)
		}
	}
	return flaws
}

func TestPropertyOtherWaitingPodsChangeNoPodsReason(t *testing.T) {
	checkOften(t, func(r *rapid.T) {
		cluster, nodes := fullCluster(r)
		wish := rapid.SampledFrom([]string{
			``, `affinity: {podAntiAffinity: ` + termAbout("b") + `},`, `affinity: {podAffinity: ` + termAbout("a") + `},`,
			`topologySpreadConstraints: [{maxSkew: 1, minDomains: 3, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: b}}}],`,
		}).Draw(r, "common wish")
		var pods []string
		for i := range 24 {
			pods = append(pods, waitingPod(r, fmt.Sprintf("wait-%02d", i), nodes, wish))
		}
		together := whyTheyWait(t, append(cluster, pods...)...)
		for i := 20; i < len(pods); i++ {
			name := fmt.Sprintf("wait-%02d", i)
			if alone := whyTheyWait(t, append(cluster, pods[i])...)[name]; alone == "" || alone != together[name] {
				r.Fatalf("alone: %s\namong others: %s", alone, together[name])
			}
		}
	})
}

// A pod that also names a node which does not exist is tried on all nodes.
func TestPropertyAPodThatNamesItsNodeIsJudgedAsIfTriedOnAll(t *testing.T) {
	checkOften(t, func(r *rapid.T) {
		cluster, nodes := fullCluster(r)
		own := fmt.Sprint("n", rapid.IntRange(0, nodes-1).Draw(r, "its node"))
		term := func(node string) string {
			return `{matchFields: [{key: metadata.name, operator: In, values: [` + node + `]}]}`
		}
		pod := waitingPod(r, "agent", nodes, `affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [`+term(own)+`]}}},`)
		named := whyTheyWait(t, append(cluster, pod)...)["agent"]
		onAll := whyTheyWait(t, append(cluster, strings.Replace(pod, term(own), term(own)+", "+term("none"), 1))...)["agent"]
		if named == "" || named != strings.ReplaceAll(onAll, ", or metadata.name=none", "") {
			r.Fatalf("on few nodes: %s\non all: %s", named, onAll)
		}
	})
}
