package parsers_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/aftwake/aftwake/parsers"
)

func TestReadRequestsJoinsLogsAndExports(t *testing.T) {
	event := func(second int) string {
		return fmt.Sprintf(`{"kind":"Event","apiVersion":"audit.k8s.io/v1","auditID":"id-%d","stage":"ResponseComplete","verb":"create",`+
			`"requestURI":"/api/v1/namespaces/shop/pods","requestObject":{"n":%[1]d},"responseObject":{"metadata":{"name":"api-%[1]d"}},`+
			`"requestReceivedTimestamp":"2024-03-01T10:00:0%[1]d.000000Z"}`, second)
	}
	wrapped := func(second int) string {
		message, _ := json.Marshal(event(second))
		return fmt.Sprintf(`{"logStreamName":"kube-apiserver-audit-1","timestamp":170928720%d000,"message":%s}`, second, message)
	}
	folder := t.TempDir()
	for name, text := range map[string]string{
		"audit.log":       event(3) + "\n" + event(1) + "\n",
		"cloudwatch.json": `{"events":[` + wrapped(2) + "," + wrapped(3) + "]}",
		"kubelet.log":     "I0301 10:00:00.000000       1 kubelet.go:1] started\n",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want := []string{`audit.log api-1 {"n":1}`, `cloudwatch.json api-2 {"n":2}`, `audit.log api-3 {"n":3}`}
	for _, workers := range []int{1, 4} {
		found, err := parsers.ReadRequests(t.Context(), []string{folder}, parsers.Options{Workers: workers}, func(r parsers.Request) (string, bool) {
			sent, _ := r.Bodies()
			return fmt.Sprintf("%s %s %s", r.Place().File, r.Name(), sent), r.Namespace() == "shop"
		})
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.Collect(found.All); !slices.Equal(got, want) || found.End.Second() != 3 {
			t.Errorf("with %d workers: %q, ending at %v", workers, got, found.End)
		}
	}
}
