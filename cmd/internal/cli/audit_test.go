package cli

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
)

// recordedLog is a sample of the log of a Kubernetes 1.34 API server that froze for 50 s, without bodies.
const recordedLog = "testdata/recorded/audit.log.gz"

type event = *auditv1.Event

// decodeRecorded computes, without any code of the product, each request's last stage in order of receipt.
func decodeRecorded(t *testing.T) (events []event) {
	packed, err := os.ReadFile(recordedLog)
	if err != nil {
		t.Fatal(err)
	}
	text, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(text); decoder.More(); {
		e := &auditv1.Event{ObjectRef: &auditv1.ObjectReference{}}
		if err := decoder.Decode(e); err != nil {
			t.Fatal(err)
		}
		events = append(slices.DeleteFunc(events, func(earlier event) bool { return earlier.AuditID == e.AuditID }), e)
	}
	slices.SortStableFunc(events, func(a, b event) int { return received(a).Compare(received(b)) })
	return events
}

func received(e event) time.Time { return e.RequestReceivedTimestamp.Time }
func took(e event) time.Duration { return e.StageTimestamp.Sub(received(e)) }

func stageRange(events []event) (first, last time.Time) {
	byStage := func(a, b event) int { return a.StageTimestamp.Compare(b.StageTimestamp.Time) }
	return slices.MinFunc(events, byStage).StageTimestamp.Time, slices.MaxFunc(events, byStage).StageTimestamp.Time
}

func runAudit(t *testing.T, args ...string) string {
	t.Helper()
	var out, warnings bytes.Buffer
	root := NewRoot("aftwake")
	root.SetArgs(append([]string{"audit"}, args...))
	root.SetOut(&out)
	root.SetErr(&warnings)
	if err := root.ExecuteContext(t.Context()); err != nil {
		t.Fatal(err, warnings.String())
	}
	return out.String()
}

func TestAuditFilters(t *testing.T) {
	events := decodeRecorded(t)
	middle := received(events[len(events)/2])
	moment := middle.UTC().Format(time.RFC3339Nano)
	_, end := stageRange(events)
	tests := map[string]func(event) bool{
		"--user system:node:*":       func(e event) bool { return strings.HasPrefix(e.User.Username, "system:node:") },
		"--user !system:*":           func(e event) bool { return !strings.HasPrefix(e.User.Username, "system:") },
		"--verb get,list":            func(e event) bool { return e.Verb == "get" || e.Verb == "list" },
		"--verb -get --verb !watch":  func(e event) bool { return e.Verb != "get" && e.Verb != "watch" },
		"--verb GET":                 func(e event) bool { return e.Verb == "get" },
		"--source-ip 10.128.0.0/16":  func(e event) bool { return strings.HasPrefix(e.SourceIPs[0], "10.128.") },
		"--source-ip !10.128.0.0/16": func(e event) bool { return !strings.HasPrefix(e.SourceIPs[0], "10.128.") },
		"--resource po":              func(e event) bool { return e.ObjectRef.Resource == "pods" },
		"--resource pods/status":     func(e event) bool { return e.ObjectRef.Resource == "pods" && e.ObjectRef.Subresource == "status" },
		"--resource *.apps":          func(e event) bool { return e.ObjectRef.APIGroup == "apps" },
		"--resource events.events.k8s.io,leases": func(e event) bool {
			return e.ObjectRef.APIGroup == "events.k8s.io" || e.ObjectRef.Resource == "leases"
		},
		"--subresource status":      func(e event) bool { return e.ObjectRef.Subresource == "status" },
		"-n operators":              func(e event) bool { return e.ObjectRef.Namespace == "operators" },
		"--name node-?":             func(e event) bool { return e.ObjectRef.Name == "node-1" || e.ObjectRef.Name == "node-2" },
		"--code 5xx,401":            func(e event) bool { return e.ResponseStatus.Code >= 500 || e.ResponseStatus.Code == 401 },
		"--failed-only --code !404": func(e event) bool { return e.ResponseStatus.Code >= 400 && e.ResponseStatus.Code != 404 },
		"--slower-than 20ms": func(e event) bool {
			return e.Verb != "watch" && e.ObjectRef.Subresource != "log" && took(e) > 20*time.Millisecond
		},
		"--user-agent kubelet/*":             func(e event) bool { return strings.HasPrefix(e.UserAgent, "kubelet/") },
		"--source-ip 10.128.*":               func(e event) bool { return strings.HasPrefix(e.SourceIPs[0], "10.128.") },
		"--since 30s":                        func(e event) bool { return end.Sub(e.StageTimestamp.Time) <= 30*time.Second },
		"--since " + moment:                  func(e event) bool { return !e.StageTimestamp.Time.Before(middle) },
		"--until " + moment:                  func(e event) bool { return !received(e).After(middle) },
		"--uid " + string(events[3].AuditID): func(e event) bool { return e == events[3] },
		"--in-flight-at " + moment: func(e event) bool {
			open := e.Stage == auditv1.StageResponseStarted && e.ResponseStatus.Code < 400
			return !received(e).After(middle) && (open || !e.StageTimestamp.Time.Before(middle))
		},
	}
	for flags, selects := range tests {
		t.Run(flags, func(t *testing.T) {
			var want []string
			for _, e := range events {
				if selects(e) {
					want = append(want, fmt.Sprint(e.AuditID, "/", e.Stage))
				}
			}
			if len(want) == 0 || len(want) == len(events) {
				t.Fatalf("the filter selects %d of %d requests, and so shows nothing", len(want), len(events))
			}
			got := strings.Fields(runAudit(t, append(strings.Fields(flags), recordedLog, "--jq", `.auditID + "/" + .stage`)...))
			if !slices.Equal(got, want) {
				t.Errorf("got %d requests, want %d:\n%q\n%q", len(got), len(want), got, want)
			}
		})
	}
}

func TestAuditTop(t *testing.T) {
	type row struct {
		By               map[string]string
		Count, Errors    int
		P50, P99, Max    float64
		Share, ErrorRate float64
		OverTime         []int
	}
	events := decodeRecorded(t)
	start, end := stageRange(events)
	counted := 0
	for line := range strings.Lines(runAudit(t, recordedLog, "--top", "verb,code", "--top", "namespace,user-agent", "-o", "json")) {
		var got row
		if err := json.Unmarshal([]byte(line), &got); err != nil {
			t.Fatal(err)
		}
		want := row{By: got.By, OverTime: make([]int, len(got.OverTime))}
		var latencies []float64
		for _, e := range events {
			if e.Verb != got.By["verb"] || fmt.Sprint(e.ResponseStatus.Code) != got.By["code"] ||
				e.ObjectRef.Namespace != got.By["namespace"] || e.UserAgent != got.By["user-agent"] {
				continue
			}
			if want.Count++; e.ResponseStatus.Code >= 400 {
				want.Errors++
			}
			if e.Verb != "watch" && e.ObjectRef.Subresource != "log" {
				latencies = append(latencies, float64(took(e).Microseconds())/1e6)
			}
			part := received(e).Sub(start).Seconds() / end.Sub(start).Seconds()
			want.OverTime[min(int(part*20), 19)]++
		}
		want.Share, want.ErrorRate = float64(want.Count)/float64(len(events)), float64(want.Errors)/float64(want.Count)
		if slices.Sort(latencies); len(latencies) > 0 {
			rank := func(share float64) float64 { return latencies[int(math.Ceil(share*float64(len(latencies))))-1] }
			want.P50, want.P99, want.Max = rank(0.5), rank(0.99), rank(1)
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
		counted += got.Count
	}
	if counted != len(events) {
		t.Errorf("counted %d of %d requests", counted, len(events))
	}
}

func TestAuditListsMoreThanItHoldsInMemory(t *testing.T) {
	const requests = 30
	lines := make([]string, requests)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"auditID":"%d","verb":"get","stageTimestamp":"2024-03-01T10:00:%02d.000000Z","padding":"%s"}`+"\n", i, i, strings.Repeat("- ", 150_000))
	}
	want := strings.Join(lines, "")
	slices.Reverse(lines)
	path, spools := filepath.Join(t.TempDir(), "audit.log"), t.TempDir()
	if err := os.WriteFile(path, []byte(strings.Join(lines, "")), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", spools)
	if runAudit(t, path, "-o", "json", "--no-redact") != want {
		t.Error("the events are not as logged, oldest first")
	}
	if left, _ := os.ReadDir(spools); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
