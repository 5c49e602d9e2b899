package rules_test

import (
	"bytes"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var tarName = regexp.MustCompile(`^[ -~]*\w$`)

// FuzzAnalyze takes damaged bundles all the way to findings: neither the correlator nor a rule may fail.
func FuzzAnalyze(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/*/*.txtar")) {
		f.Add(txtar.Format(&txtar.Archive{Files: must(txtar.ParseFile(path)).Files}))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if bytes.Contains(text, []byte("-- --")) {
			t.Skip("txtar panics on a marker with no room for a name")
		}
		archive := txtar.Parse(text)
		for i, file := range archive.Files {
			if !tarName.MatchString(file.Name) {
				archive.Files[i].Name = "other.log"
			}
		}
		for _, finding := range bundleOf(archive).findings(t) {
			if finding.Summary == "" || finding.End.Before(finding.Start) {
				t.Errorf("%s has no summary, or ends before it starts", outline(finding, 0))
			}
		}
	})
}
