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

// BenchmarkScale analyses each shape of large input beside a tenth of it. Work that is linear takes
// about the same ns/item in both.
func BenchmarkScale(b *testing.B) {
	for _, shape := range []struct {
		name  string
		items int
		write func(bundle scaleBundle, items int)
	}{
		{"pods", 100_000, writePods},
		{"refusals", 1_000_000, writeRefusals},
		{"events", 1_000_000, writeEvents},
		{"flaps", 100_000, writeFlaps},
		{"files", 50_000, writeSmallFiles},
	} {
		for _, items := range []int{shape.items / 10, shape.items} {
			b.Run(fmt.Sprint(shape.name, "=", items), func(b *testing.B) {
				bundle := scaleBundle{b, b.TempDir()}
				shape.write(bundle, items)
				for b.Loop() {
					root := NewRoot("aftwake")
					root.SetOut(io.Discard)
					root.SetArgs([]string{"analyze", bundle.folder})
					if err := root.ExecuteContext(b.Context()); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*items), "ns/item")
			})
		}
	}
}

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

func scaleTime(after time.Duration) string {
	return time.Date(2024, time.March, 5, 10, 0, 0, 0, time.UTC).Add(after).Format("2006-01-02T15:04:05.000000Z")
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
