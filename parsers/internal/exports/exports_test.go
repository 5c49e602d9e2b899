package exports

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

func unwrap(text string) string {
	var found []string
	sheet := &intake.Sheet{}
	err := each(sheet, strings.NewReader(text), nil, func(r record) {
		where := strings.Join(strings.Fields(strings.Join([]string{r.origin.Node, r.origin.Unit, r.origin.Namespace, r.origin.Pod, r.origin.Container}, " ")), "/")
		found = append(found, fmt.Sprintf("%d %s %s: %s", r.line, r.time.Format(time.TimeOnly), where, r.payload))
	})
	for _, problem := range sheet.Problems {
		found = append(found, fmt.Sprintf("%d %s", problem.Line, problem.Message))
	}
	if err != nil {
		found = append(found, err.Error())
	}
	return strings.Join(found, "\n")
}

const fluent = `{"date":1709546400.5,"log":"%s","kubernetes":{"pod_name":"api-1"}}`

var samples = map[string][2]string{
	"a record that is cut": {
		fmt.Sprintf(fluent+"\n"+fluent[:30]+"\n"+fluent+"\n", "a", "b", "c"),
		"1 10:00:00 api-1: a\n3 10:00:00 api-1: c\n2 record is cut short or not valid JSON",
	},
	"an envelope that is cut": {
		"$ aws logs filter-log-events\n{\"events\": [\n{\"timestamp\": 1709546400000,\n\"message\": \"a\"},\n{\"mess",
		"4 10:00:00 : a\n5 record is cut short or not valid JSON",
	},
	"Loki's labels after its lines": {
		"{\"result\": [{\n\"values\": [\n[\"1709546400000000000\",\n\"a\"]\n],\n\"stream\": {\"pod\": \"api-1\"}}]}", "4 10:00:00 api-1: a",
	},
	"a merged JSON line": {
		`{"msg":"hi","time":"2024-03-04T10:00:00Z","kubernetes":{"pod_name":"api-1"}}`,
		`1 10:00:00 api-1: {"msg":"hi","time":"2024-03-04T10:00:00Z","kubernetes":{"pod_name":"api-1"}}`,
	},
	"a node's journal in Cloud Logging": {
		`[{"jsonPayload":{"MESSAGE":"a","SYSLOG_IDENTIFIER":"kubelet"},"resource":{"labels":{"node_name":"n"}},"timestamp":"2024-03-04T10:00:00Z"}]`,
		"1 10:00:00 n/kubelet: a",
	},
	"an entry of Google's own API": {
		`{"protoPayload":{"methodName":"google.container.v1.ClusterManager.UpdateNodePool","resourceName":"projects/vp/zones/z"}}`, "",
	},
	"a row of several lines, and a bad one": {
		"@timestamp,@message\n2024-03-04 10:00:00.000,\"a\nb\"\n2024-03-04 10:00:01.000,c\"d\n2024-03-04 10:00:02.000,e\n",
		"2 10:00:00 : a\nb\n5 10:00:02 : e\n4 row is cut short or not valid CSV: bare \" in non-quoted-field",
	},
	"a console's local time": {
		"\"@timestamp\";\"kubernetes.pod.name\";message\n\"Mar 4, 2024 @ 10:00:00.000\";api-1;a\n",
		"2 10:00:00 api-1: a\n0 the export's times have no zone, and are taken as UTC (set it with --input-tz)",
	},
	"logcli with a line of several": {
		"2024-03-04T11:00:00+01:00 {host=\"n\", unit=\"kubelet.service\"}   a\n\tb\n", "1 10:00:00 n/kubelet: a\n\tb",
	},
}

func TestUnwrap(t *testing.T) {
	for name, sample := range samples {
		if got := unwrap(sample[0]); got != sample[1] {
			t.Errorf("%s:\n got %q\nwant %q", name, got, sample[1])
		}
	}
}

func TestWhatIsNoExport(t *testing.T) {
	for name, text := range map[string]string{
		"Docker's json-file": `{"log":"a\n","stream":"stderr","time":"2024-03-04T10:00:00Z"}`,
		"a program's JSON":   `{"level":"info","timestamp":"2024-03-04T10:00:00Z","message":"synced","pod":"api-1"}`,
		"journalctl -o json": `{"__REALTIME_TIMESTAMP":"1709546400000000","MESSAGE":"a","_SYSTEMD_UNIT":"kubelet.service"}`,
		"an audit log":       `{"kind":"Event","auditID":"1","stage":"ResponseComplete","verb":"get","responseStatus":{"message":"no"}}`,
		"an event":           `{"kind":"Event","metadata":{},"involvedObject":{},"message":"a"}`,
		"a ConfigMap":        `{"apiVersion":"v1","data":{"message":"hello","log":"on"},"kind":"ConfigMap"}`,
		"a report":           `{"results":[{"title":"Disk","message":"enough"}]}`,
		"Prometheus":         `{"status":"success","data":{"result":[{"metric":{"pod":"a"},"values":[[1709546400,"1"]]}]}}`,
		"zap's console":      "2024-03-04T10:00:00.000Z\tINFO\tsetup\tstarting\n",
		"a table with tabs":  "TYPE\tREASON\tMESSAGE\nNormal\tPulled\tok\n",
	} {
		if syntaxOf([]byte(text)) != nil {
			t.Errorf("%s is taken for an export", name)
		}
	}
}

func TestResourceNames(t *testing.T) {
	for name, want := range map[string]string{
		"core/v1/namespaces/shop/pods/api-1/eviction/api-1": "{pods shop api-1  v1 eviction} /api/v1/namespaces/shop/pods/api-1/eviction",
		"core/v1/namespaces/shop/finalize":                  "{namespaces shop shop  v1 finalize} /api/v1/namespaces/shop/finalize",
		"core/v1/namespaces/shop/pods":                      "{pods shop   v1 } /api/v1/namespaces/shop/pods",
		"core/v1/nodes/n/status":                            "{nodes  n  v1 status} /api/v1/nodes/n/status",
		"apps/v1/namespaces/shop/deployments/api":           "{deployments shop api apps v1 } /apis/apps/v1/namespaces/shop/deployments/api",
	} {
		if ref, uri, _ := parseResourceName(name); fmt.Sprint(ref, " ", uri) != want {
			t.Errorf("%s: got %v %s", name, ref, uri)
		}
	}
}

func FuzzUnwrap(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample[0])
	}
	f.Add("---\ntextPayload: a\n")
	f.Fuzz(func(t *testing.T, text string) {
		last := strings.Count(text, "\n") + 1
		_ = each(&intake.Sheet{}, strings.NewReader(text), nil, func(r record) {
			if r.line < 1 || r.line > last {
				t.Errorf("line %d of %d", r.line, last)
			}
		})
	})
}
