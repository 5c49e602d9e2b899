package rules_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules"
	"github.com/aftwake/aftwake/parsers"
)

// Each property is tried a few times on each bundle, from a fixed seed. To search further:
//
//	go test ./analyzer/rules -run Property -rapid.checks=200 -rapid.seed=0
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.checks": "3", "rapid.seed": "1", "rapid.nofailfile": "true"} {
		mustSucceed(flag.Set(name, value))
	}
	os.Exit(m.Run())
}

var fileName = regexp.MustCompile(`[\w/.-]+\.(?:log|yaml|json|txt|md)(?:\.1)?`)

// told renders what the findings say, without where they read it.
func told(findings []*analyzer.Finding) []string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintln(f.ID, outline(f, 0), fileName.ReplaceAllString(fmt.Sprintln(f.Summary, f.Explanation, f.Advice, f.Facts), "FILE")))
	}
	return lines
}

// outline renders a finding without its words, and with its times moved.
func outline(f *analyzer.Finding, by time.Duration) string {
	text := fmt.Sprint(f.Rule, " ", f.Object.Ref, " ", f.Container, " ", f.Severity, " ", f.Length, " ongoing=", f.Ongoing)
	for _, at := range []time.Time{f.Start, f.End} {
		if !at.IsZero() && at.Year() <= yearOfYearless+1 {
			text += at.Add(by).Format(" 15:04:05.000")
		} else if !at.IsZero() {
			text += at.Add(by).Format(" 2006-01-02T15:04:05.000")
		}
	}
	for _, cause := range f.Causes {
		text += fmt.Sprint(" <- ", cause.Rule, " ", cause.Object.Ref)
	}
	return text
}

const yearOfYearless = 2000

func expectSame(t rapid.TB, got, want []string) {
	if !slices.Equal(got, want) {
		only := func(these, those []string) string {
			return strings.Join(slices.DeleteFunc(slices.Clone(these), func(line string) bool { return slices.Contains(those, line) }), "\n")
		}
		t.Fatalf("%d findings, want %d\ngot:  %s\nwant: %s", len(got), len(want), only(got, want), only(want, got))
	}
}

func TestPropertyOrderPackingAndWorkersChangeNothing(t *testing.T) {
	packings := []func(bundle) txtar.File{
		func(b bundle) txtar.File { return txtar.File{Name: "b.tar", Data: b.tar()} },
		func(b bundle) txtar.File { return txtar.File{Name: "b.zip", Data: b.zip()} },
		func(b bundle) txtar.File { return txtar.File{Name: "b.tar.gz", Data: gzipped(b.tar())} },
		func(b bundle) txtar.File {
			return txtar.File{Name: "b.tar.zst", Data: zstdEncoder.EncodeAll(b.tar(), nil)}
		},
	}
	forEachBundle(t, func(t *testing.T, b bundle) {
		whole, _, err := analyzePaths(t, parsers.Options{Workers: 1}, b.save(t))
		mustSucceed(err)
		rapid.Check(t, func(r *rapid.T) {
			var shuffled bundle
			for _, i := range rapid.Permutation(indices(b)).Draw(r, "order") {
				shuffled = append(shuffled, b[i])
			}
			archive := packings[rapid.IntRange(0, len(packings)-1).Draw(r, "packing")](shuffled)
			options := parsers.Options{Workers: rapid.IntRange(1, 8).Draw(r, "workers")}
			report, _, err := analyzePaths(t, options, filepath.Join(bundle{archive}.save(t), archive.Name))
			mustSucceed(err)
			expectSame(r, told(report.Findings), told(whole.Findings))
		})
	})
}

func indices(b bundle) []int {
	all := make([]int, len(b))
	for i := range all {
		all[i] = i
	}
	return all
}

func TestPropertyAFileGivenTwiceChangesNothing(t *testing.T) {
	forEachBundle(t, func(t *testing.T, b bundle) {
		want := told(b.findings(t))
		rapid.Check(t, func(r *rapid.T) {
			i := rapid.SampledFrom(indices(b)).Draw(r, "file")
			expectSame(r, told(b.withCopy(i, rapid.SampledFrom([]string{"0/", "z/"}).Draw(r, "folder")).findings(t)), want)
		})
	})
}

func (b bundle) withCopy(i int, folder string) bundle {
	return b.with(i, b[i], txtar.File{Name: folder + b[i].Name, Data: b[i].Data})
}

// readFileByFile are the cases known to break the next property: what takes several routine requests to see is
// followed within each audit file, so that memory stays bounded. A split may lose it there, but not falsify it.
var readFileByFile = []string{"deletion-stuck/audit-metadata.txtar", "write-conflict/undone.txtar"}

func TestPropertySplittingALogChangesNothing(t *testing.T) {
	forEachBundle(t, func(t *testing.T, b bundle) {
		logs := slices.DeleteFunc(indices(b), func(i int) bool { return len(rotations(b[i].Data)) == 0 })
		if len(logs) == 0 {
			return
		}
		whole := b.findings(t)
		rapid.Check(t, func(r *rapid.T) {
			i := rapid.SampledFrom(logs).Draw(r, "file")
			at := rapid.SampledFrom(rotations(b[i].Data)).Draw(r, "offset")
			parted := b.split(i, at).findings(t)
			if !slices.ContainsFunc(readFileByFile, func(name string) bool { return strings.HasSuffix(t.Name(), name) }) {
				expectSame(r, told(parted), told(whole))
			} else if wrong := falsehoods(parted, whole); wrong != nil {
				r.Fatal(wrong)
			}
		})
	})
}

// rotations returns the offsets at which a log could have gone on in a new file.
func rotations(data []byte) (offsets []int) {
	if !startsRecord.Match(data) {
		return nil
	}
	at, marked := 0, false // journalctl prints a boot's marker with its first line
	for line := range bytes.Lines(data) {
		isQuoted := unicode.IsDigit(rune(line[0])) != unicode.IsDigit(rune(data[0])) // its time has another form than the log's
		if at > 0 && !marked && !isQuoted && startsRecord.Match(line) {
			offsets = append(offsets, at)
		}
		at, marked = at+len(line), bytes.HasPrefix(line, []byte("-- "))
	}
	return offsets
}

// split rotates file i, and names the older part as its writer would.
func (b bundle) split(i, at int) bundle {
	older := strings.NewReplacer(
		"current.log", "rotated/0.log.20240101-000000", "previous.log", "rotated/0.log.20230101-000000",
		"/0.log", "/0.log.20240101-000000", "audit.log", "audit-2024-01-01T00-00-00.000.log",
	).Replace(b[i].Name)
	if older == b[i].Name {
		older += ".1"
	}
	return b.with(i, txtar.File{Name: older, Data: b[i].Data[:at]}, txtar.File{Name: b[i].Name, Data: b[i].Data[at:]})
}

func TestPropertyAnIndexChangesNothing(t *testing.T) {
	forEachBundle(t, func(t *testing.T, b bundle) {
		paths, indexes := []string{b.save(t)}, parsers.Indexes(t.TempDir())
		whole, _, err := analyzePaths(t, parsers.Options{}, paths...)
		mustSucceed(err)
		_, _, err = indexes.Make(t.Context(), paths, parsers.Options{}, slices.Clone)
		mustSucceed(err)
		read, kept := indexes.Open(t.Context(), paths, parsers.Options{})
		defer read.Close()
		expectSame(t, told(analyzer.Analyze(t.Context(), kept, rules.All(), analyzer.Options{}).Findings), told(whole.Findings))
	})
}
