package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"
)

type scaleBundle struct {
	b      *testing.B
	folder string
}

func (s scaleBundle) file(name string, write func(io.Writer)) {
	path := filepath.Join(s.folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		s.b.Fatal(err)
	}
	file, err := os.Create(path)
	if err != nil {
		s.b.Fatal(err)
	}
	defer file.Close()
	buffer := bufio.NewWriter(file)
	write(buffer)
	if err := buffer.Flush(); err != nil {
		s.b.Fatal(err)
	}
}

var scaleStart = time.Date(2024, time.March, 5, 10, 0, 0, 0, time.UTC)

func scaleTime(after time.Duration) string {
	return scaleStart.Add(after).Format("2006-01-02T15:04:05.000000Z")
}

func writeRequest(w io.Writer, id int, at time.Duration, user, verb, pod, subresource string, code int, message string) {
	fmt.Fprintf(w, `{"kind":"Event","apiVersion":"audit.k8s.io/v1","auditID":"%d","stage":"ResponseComplete","verb":%q,"user":{"username":%q},`+
		`"userAgent":"kubectl/v1.30.1","objectRef":{"resource":"pods","namespace":"shop","name":%q,"subresource":%q},`+
		`"responseStatus":{"code":%d,"message":%q},"requestReceivedTimestamp":%[8]q,"stageTimestamp":%[8]q}`+"\n",
		id, verb, user, pod, subresource, code, message, scaleTime(at))
}

func writeEvent(w io.Writer, id int, at time.Duration, kind, name, reason, message string) {
	fmt.Fprintf(w, `{"apiVersion":"v1","kind":"Event","metadata":{"name":"e%d","namespace":"shop"},"involvedObject":{"kind":%q,"namespace":"shop","name":%q},`+
		`"reason":%q,"message":%q,"eventTime":%q}`+"\n", id, kind, name, reason, message, scaleTime(at))
}

const budgetRefusal = "Cannot evict pod as it would violate the pod's disruption budget."

// writePods makes the worst case for linking causes: one workload under one budget, on few nodes that go
// NotReady, where every pod waits for a node, fails to start or is refused its eviction.
func writePods(bundle scaleBundle, pods int) {
	const nodes = 100
	name := func(i int) string { return fmt.Sprint("api-7d9f8b6c54-", i) }
	start := func(i int) time.Duration { return time.Duration(i) * time.Second / 4 }
	bundle.file("objects.json", func(w io.Writer) {
		fmt.Fprintln(w, `{"apiVersion":"policy/v1","kind":"PodDisruptionBudget","metadata":{"name":"api","namespace":"shop"},"spec":{"selector":{}}}`)
		for i := range pods {
			fmt.Fprintf(w, `{"apiVersion":"v1","kind":"Pod","metadata":{"name":%q,"namespace":"shop","uid":"u%d","creationTimestamp":%q,"labels":{"app":"api"},`+
				`"ownerReferences":[{"kind":"ReplicaSet","name":"api-7d9f8b6c54","controller":true}]},"spec":{"nodeName":"node-%d"},"status":{"phase":"Running",`+
				`"conditions":[{"type":"PodScheduled","status":"True","lastTransitionTime":%q}]}}`+"\n", name(i), i, scaleTime(start(i)), i%nodes, scaleTime(start(i)+90*time.Second))
		}
	})
	bundle.file("events.json", func(w io.Writer) {
		for i := 0; i < pods; i += 10 {
			node := fmt.Sprint("node-", i/10%nodes)
			writeEvent(w, i, start(i), "Node", node, "NodeNotReady", "Node "+node+" status is now: NodeNotReady")
			writeEvent(w, i+1, start(i)+time.Minute, "Node", node, "NodeReady", "Node "+node+" status is now: NodeReady")
			writeEvent(w, i+2, start(i)+100*time.Second, "Pod", name(i), "BackOff", "Back-off restarting failed container api in pod "+name(i))
			writeEvent(w, i+3, start(i)+100*time.Second, "Pod", name(i+1), "Failed", `Failed to pull image "example.com/api:2": not found`)
		}
	})
	bundle.file("audit.log", func(w io.Writer) {
		for i := 5; i < pods; i += 10 {
			writeRequest(w, i, start(i)+5*time.Minute, "admin", "create", name(i), "eviction", 429, budgetRefusal)
			writeRequest(w, i+1, start(i)+6*time.Minute, "admin", "create", name(i), "eviction", 201, "")
			writeRequest(w, i+2, start(i)+8*time.Minute, fmt.Sprint("system:node:node-", i%nodes), "delete", name(i), "", 200, "")
		}
	})
}

// writeFlaps makes a finding of every two events, all about one node.
func writeFlaps(bundle scaleBundle, flaps int) {
	bundle.file("events.json", func(w io.Writer) {
		for i := range flaps {
			at := time.Duration(i) * 5 * time.Minute
			writeEvent(w, 2*i, at, "Node", "node-1", "NodeNotReady", "Node node-1 status is now: NodeNotReady")
			writeEvent(w, 2*i+1, at+time.Minute, "Node", "node-1", "NodeReady", "Node node-1 status is now: NodeReady")
		}
	})
}

func writeRefusals(bundle scaleBundle, requests int) {
	bundle.file("audit.log", func(w io.Writer) {
		for i := range requests {
			writeRequest(w, i, time.Duration(i)*time.Millisecond, "scanner", "get", fmt.Sprint("api-", i%100), "", []int{403, 429}[i%2], "refused")
		}
	})
}

func writeEvents(bundle scaleBundle, events int) {
	kinds := [][2]string{
		{"Unhealthy", "Liveness probe failed: timeout"}, {"Killing", "Container api failed liveness probe, will be restarted"},
		{"Started", "Started container api"}, {"BackOff", "Back-off restarting failed container"}, {"FailedMount", `MountVolume.SetUp failed for volume "data" : timeout`},
	}
	bundle.file("events.json", func(w io.Writer) {
		for i := range events {
			writeEvent(w, i, time.Duration(i)*time.Second, "Pod", "api-1", kinds[i%len(kinds)][0], kinds[i%len(kinds)][1])
		}
	})
}

func writeSmallFiles(bundle scaleBundle, files int) {
	for i := range files {
		bundle.file(fmt.Sprintf("var/log/pods/team-%d_api-%d_%032x/api/0.log", i%100, i, i), func(w io.Writer) {
			fmt.Fprintf(w, "%s stderr F listening\n%s stderr F Received SIGTERM, shutting down\n", scaleTime(0), scaleTime(time.Duration(i+1)*time.Second))
		})
	}
}

// apart keeps each trouble of one object from joining the one before.
const apart = 15 * time.Minute

func writeTimeouts(bundle scaleBundle, requests int) {
	bundle.file("audit.log", func(w io.Writer) {
		for i := range requests {
			at := time.Duration(i) * apart
			fmt.Fprintf(w, `{"kind":"Event","apiVersion":"audit.k8s.io/v1","auditID":"%d","stage":"ResponseComplete","verb":"update",`+
				`"user":{"username":"operator"},"objectRef":{"resource":"configmaps","namespace":"shop","name":"flags"},`+
				`"responseStatus":{"code":504,"message":"Timeout: request did not complete within requested timeout"},`+
				`"requestReceivedTimestamp":%q,"stageTimestamp":%q}`+"\n", i, scaleTime(at), scaleTime(at+34*time.Second))
		}
	})
}

// writeOutages has three pods lose the API again and again, and one of them its lease.
func writeOutages(bundle scaleBundle, outages int) {
	const refused = `Get "https://10.96.0.1:443/api/v1/pods?limit=500": dial tcp 10.96.0.1:443: connect: connection refused`
	for pod := range 3 {
		bundle.file(fmt.Sprintf("namespaces/shop/pods/client-%d/main/main/logs/current.log", pod), func(w io.Writer) {
			for i := range outages {
				for second := time.Duration(0); second < 24; second += 8 {
					fmt.Fprintln(w, scaleTime(time.Duration(i)*apart+second*time.Second), "Failed to watch *v1.Pod:", refused)
				}
				if pod == 0 {
					fmt.Fprintln(w, scaleTime(time.Duration(i)*apart+20*time.Second), "failed to renew lease shop/lock: timed out waiting for the condition")
				}
			}
		})
	}
}

// writeDeletions has one name made again and again, and held by a finalizer each time.
func writeDeletions(bundle scaleBundle, lives int) {
	bundle.file("pods.json", func(w io.Writer) {
		for i := range lives {
			at := time.Duration(i) * apart
			fmt.Fprintf(w, `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"db-0","namespace":"shop","uid":"u%d","creationTimestamp":%q,`+
				`"deletionTimestamp":%q,"deletionGracePeriodSeconds":0,"finalizers":["example.com/backup"]},"status":{"phase":"Running"}}`+"\n",
				i, scaleTime(at), scaleTime(at+time.Minute))
		}
	})
	bundle.file("audit.log", func(w io.Writer) {
		for i := range lives {
			writeRequest(w, 2*i, time.Duration(i)*apart+time.Minute, "admin", "delete", "db-0", "", 200, "")
			writeRequest(w, 2*i+1, time.Duration(i)*apart+6*time.Minute, "admin", "get", "db-0", "", 200, "")
		}
	})
}

func writeReconciles(bundle scaleBundle, failures int) {
	bundle.file("events.json", func(w io.Writer) {
		for i := range failures {
			at := time.Duration(i) * 2 * apart
			writeEvent(w, 3*i, at, "Kustomization", "apps", "ReconciliationFailed", "Deployment/shop/api dry-run failed: timeout")
			writeEvent(w, 3*i+1, at+5*time.Minute, "Kustomization", "apps", "ReconciliationFailed", "Deployment/shop/api dry-run failed: timeout")
			writeEvent(w, 3*i+2, at+6*time.Minute, "Kustomization", "apps", "ReconciliationSucceeded", "Reconciliation finished in 1s, next run in 10m0s")
		}
	})
}

// writeList is a healthy cluster in one List, with twenty pods on each node and ten in each workload.
func writeList(bundle scaleBundle, pods int) {
	bundle.file("list.json", func(w io.Writer) {
		fmt.Fprint(w, `{"apiVersion":"v1","kind":"List","items":[`)
		for i := range pods / 20 {
			fmt.Fprintf(w, "\n"+`{"apiVersion":"v1","kind":"Node","metadata":{"name":"node-%d","uid":"n%[1]d","creationTimestamp":%q},`+
				`"status":{"conditions":[{"type":"Ready","status":"True","lastTransitionTime":%[2]q}],"nodeInfo":{"kubeletVersion":"v1.34.1"}}},`, i, scaleTime(0))
		}
		for i := range pods {
			condition := func(name string) string {
				return fmt.Sprintf(`{"type":%q,"status":"True","lastTransitionTime":%q}`, name, scaleTime(time.Hour+5*time.Second))
			}
			if i > 0 {
				fmt.Fprint(w, ",")
			}
			fmt.Fprintf(w, "\n"+`{"apiVersion":"v1","kind":"Pod","metadata":{"name":"app%d-7d9f8b6c54-%d","namespace":"team-%d","uid":"%032[2]x",`+
				`"creationTimestamp":%[4]q,"labels":{"app":"app%[1]d","pod-template-hash":"7d9f8b6c54"},`+
				`"ownerReferences":[{"kind":"ReplicaSet","name":"app%[1]d-7d9f8b6c54","controller":true}]},`+
				`"spec":{"nodeName":"node-%[5]d","serviceAccountName":"default","containers":[{"name":"app","image":"example.com/app:1",`+
				`"envFrom":[{"configMapRef":{"name":"app%[1]d"}}]}]},"status":{"phase":"Running","conditions":[%[6]s,%[7]s,%[8]s,%[9]s],`+
				`"containerStatuses":[{"name":"app","ready":true,"containerID":"containerd://%064[2]x","state":{"running":{"startedAt":%[4]q}}}]}}`,
				i/10, i, i/1000, scaleTime(time.Hour), i%(pods/20),
				condition("PodScheduled"), condition("Initialized"), condition("ContainersReady"), condition("Ready"))
		}
		fmt.Fprintln(w, "]}")
	})
}

// writeJournal is one node's journal, in which one line in a hundred tells of a pod.
func writeJournal(bundle scaleBundle, lines int) {
	bundle.file("journal.log", func(w io.Writer) {
		for i := range lines {
			at := scaleStart.Add(time.Duration(i) * 10 * time.Millisecond)
			fmt.Fprintf(w, "%s node-1 kubelet[7]: I%s       7 kubelet.go:2483] ", at.Format("2006-01-02T15:04:05.000000-0700"), at.Format("0102 15:04:05.000000"))
			if pod := i / 100 % 1000; i%100 == 0 {
				fmt.Fprintf(w, `"SyncLoop (PLEG): event for pod" pod="shop/api-%d" event={"ID":"%032[1]x","Type":"ContainerStarted","Data":"%064[2]x"}`+"\n", pod, i)
			} else {
				fmt.Fprintf(w, `"Computed pod actions for volume" pod="shop/api-%d" volumeName="kube-api-access-%d" attempt=%d`+"\n", pod, i%977, i)
			}
		}
	})
}

// writeWaiting is a full cluster. For each node there waits a Job's pod, and a DaemonSet's that names the node.
func writeWaiting(bundle scaleBundle, nodes int) {
	bundle.file("timestamp", func(w io.Writer) { fmt.Fprintln(w, scaleStart.Add(time.Hour).String()) })
	bundle.file("objects.json", func(w io.Writer) {
		pod := func(name, ownerKind, owner, place, status string) {
			fmt.Fprintf(w, `{"apiVersion":"v1","kind":"Pod","metadata":{"name":%q,"namespace":"batch","uid":"u-%[1]s","creationTimestamp":%q,`+
				`"ownerReferences":[{"kind":%q,"name":%q,"controller":true}]},"spec":{%s"containers":[{"name":"main","resources":{"requests":{"cpu":"3"}}}]},"status":%s}`+"\n",
				name, scaleTime(0), ownerKind, owner, place, status)
		}
		refused := fmt.Sprintf(`{"phase":"Pending","conditions":[{"type":"PodScheduled","status":"False","reason":"Unschedulable",`+
			`"message":"0/%d nodes are available: %[1]d Insufficient cpu.","lastTransitionTime":%q}]}`, nodes, scaleTime(0))
		for i := range nodes {
			fmt.Fprintf(w, `{"apiVersion":"v1","kind":"Node","metadata":{"name":"node-%d","uid":"n%[1]d","creationTimestamp":%q,"labels":{"pool":"batch"}},`+
				`"spec":{},"status":{"allocatable":{"cpu":"4"}}}`+"\n", i, scaleTime(0))
			pod(fmt.Sprint("early-", i), "Job", fmt.Sprint("early-", i), fmt.Sprintf(`"nodeName":"node-%d",`, i), `{"phase":"Running"}`)
			pod(fmt.Sprint("late-", i), "Job", fmt.Sprint("late-", i), "", refused)
			pod(fmt.Sprint("agent-", i), "DaemonSet", "agent", fmt.Sprintf(`"affinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":`+
				`{"nodeSelectorTerms":[{"matchFields":[{"key":"metadata.name","operator":"In","values":["node-%d"]}]}]}}},`, i), refused)
		}
	})
}
