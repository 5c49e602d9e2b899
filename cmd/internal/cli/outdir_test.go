package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aftwake/aftwake/cmd/internal/report"
)

const slowDrain = "../../../fixtures/slow-drain"

// artifacts returns the text of each format, and fails if the folder holds anything else.
func artifacts(t *testing.T, folder string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, format := range report.Analysis {
		content, err := os.ReadFile(filepath.Join(folder, artifactNames[format.Name]))
		if err != nil {
			t.Fatalf("%s: %v", format.Name, err)
		}
		texts[format.Name] = string(content)
	}
	if entries, _ := os.ReadDir(folder); len(entries) != len(texts) {
		t.Errorf("the folder holds %v", entries)
	}
	return texts
}

func TestOutDirHoldsWhatEachFormatPrints(t *testing.T) {
	t.Setenv("GITHUB_STEP_SUMMARY", filepath.Join(t.TempDir(), "summary"))
	folder := filepath.Join(t.TempDir(), "new", "folder")
	printed := run(t, "analyze", slowDrain, "--out-dir", folder)
	for format, text := range artifacts(t, folder) {
		// The page's scripts are checked by their hash, so --github must find nothing in them to defuse.
		if !strings.HasPrefix(run(t, "analyze", slowDrain, "-o", format, "--github", "--workers", "1"), text) || format == "text" && text != printed {
			t.Errorf("%s differs", format)
		}
	}
}

func TestOutputIsNeverReadAsEvidence(t *testing.T) {
	bundle := hostileBundle(t)
	// A development build's version makes the report's title longer than a line.
	version := filepath.Join(bundle, "cluster-scoped-resources/config.openshift.io/clusterversions/version.yaml")
	content, err := os.ReadFile(version)
	if err == nil {
		err = os.WriteFile(version, []byte(strings.ReplaceAll(string(content), "4.10.1", "4.10.1-"+strings.Repeat("ci.", 25))), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	want := run(t, "analyze", bundle, "-o", "json")
	untimed := filepath.Join(t.TempDir(), "pods.txt")
	if err := os.WriteFile(untimed, []byte("NAME    READY   STATUS             RESTARTS   AGE\napi-1   0/1     CrashLoopBackOff   9          1h\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, args := range map[string][]string{
		"default": {bundle}, "all": {bundle, "--all"}, "partial": {bundle, "--timeout", "1ns"}, "untimed": {untimed, "--all"},
		"empty": {untimed, "-n", "none"}, "known": {bundle, "--baseline", filepath.Join(t.TempDir(), "findings.json")},
	} {
		if name == "known" {
			run(t, "analyze", bundle, "--out-dir", filepath.Dir(args[2]))
		}
		run(t, append([]string{"analyze", "--out-dir", filepath.Join(bundle, "out", name)}, args...)...)
	}
	if got := run(t, "analyze", bundle, "-o", "json"); got != want {
		t.Error("the second analysis differs")
	}
	const unrecognised = `.files[] | select(.file | startswith("out/")) | select(.skipped // "" | test("own output|web page|empty list") | not) | .file`
	if got := run(t, "sources", bundle, "--jq", unrecognised); got != "" {
		t.Errorf("not known as output:\n%s", got)
	}
}

func TestAFileAppearsWholeOrNotAtAll(t *testing.T) {
	path, full := filepath.Join(t.TempDir(), "findings.json"), errors.New("disk full")
	for _, failure := range []error{nil, full} {
		err := writeWhole(path, func(w io.Writer) error {
			if failure != nil {
				_, _ = w.Write(make([]byte, 1<<20))
				return failure
			}
			_, err := io.WriteString(w, "whole")
			return err
		})
		content, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(filepath.Dir(path)); !errors.Is(err, failure) || string(content) != "whole" || len(entries) != 1 {
			t.Errorf("%v: %d bytes, %v", err, len(content), entries)
		}
	}
}
