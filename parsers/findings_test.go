package parsers

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules"
	"github.com/aftwake/aftwake/timeline"
)

// findings renders what the rules make of a path, without where the evidence stands.
func findings(t *testing.T, path string) string {
	t.Helper()
	correlated := timeline.Correlate(readPaths(t, Options{}, path).Evidence)
	var text strings.Builder
	for _, f := range analyzer.Analyze(t.Context(), correlated, rules.All(), analyzer.Options{}).Findings {
		fmt.Fprintln(&text, f.Rule, f.Severity, f.Object.Ref, f.Summary)
	}
	return text.String()
}

func TestOneIncidentGivesTheSameFindingsInEveryForm(t *testing.T) {
	const auditLog = "audit_logs/kube-apiserver/master-0-audit.log"
	files, want := load(fixture), findings(t, fixture)
	mentions(t, want, "drain-slow", "eviction-blocked")

	archive := files.tar()
	for name, content := range map[string]string{
		"tar": archive, "tar.gz": gzipped(archive), "tar.zst": zstded(archive), "tar.xz": xzed(archive), "zip": files.zip(),
		"tar.gz in a zip": folder{"case/bundle.tar.gz": gzipped(archive)}.zip(),
		"twice":           folder{"a.tar": archive, "b.zip": files.zip()}.tar(),
		"zip without its index": func(zip string) string {
			return zip[:strings.LastIndex(zip, "PK\x05\x06")]
		}(files.zip()),
	} {
		t.Run(name, func(t *testing.T) { same(t, findings(t, saved(t, "bundle", content)), want) })
	}

	var requests []logged
	for line := range strings.Lines(files[auditLog]) {
		request := logged{text: strings.TrimSpace(line)}
		request.at = must(time.Parse(time.RFC3339, fmt.Sprint(request.decoded()["stageTimestamp"])))
		requests = append(requests, request)
	}
	delete(files, auditLog)
	if findings(t, files.write(t)) == want {
		t.Fatal("the audit log makes no difference")
	}
	for _, wrappers := range []map[string]func([]logged) string{auditWrappers, podWrappers} {
		for name, wrap := range wrappers {
			t.Run(name, func(t *testing.T) {
				files["export"] = wrap(requests)
				same(t, findings(t, files.write(t)), want)
			})
		}
	}
}
