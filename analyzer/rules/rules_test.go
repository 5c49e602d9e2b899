package rules_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules"
	"github.com/aftwake/aftwake/parsers"
)

// A case is testdata/RULE/NAME.txtar: a small bundle, under a comment that lists every finding of RULE.
// A finding that is not listed fails the test, so a case that lists none is a near miss.
//
//	# Any remark.
//	finding pod/shop/api-1 warning 34s      the length as reports print it, or - for none
//	  says api-pdb                          in its summary, brief, explanation or advice
//	  never says probably
//	  cause pod-pending pod/shop/api-2      if any is listed, all must be; "cause none" for none
type wanted struct {
	heading         string
	says, neverSays []string
	causes          []string
}

func TestRules(t *testing.T) {
	for _, rule := range rules.All() {
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			paths, _ := filepath.Glob(filepath.Join("testdata", rule.ID, "*.txtar"))
			var fires, nearMiss bool
			for _, path := range paths {
				archive, err := txtar.ParseFile(path)
				if err != nil {
					t.Fatal(err)
				}
				want := parseWanted(t, string(archive.Comment))
				fires, nearMiss = fires || len(want) > 0, nearMiss || len(want) == 0
				t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
					check(t, rule.ID, analyze(t, archive), want)
				})
			}
			if !fires || !nearMiss {
				t.Errorf("needs a case where it fires (has one: %v) and a near miss (has one: %v)", fires, nearMiss)
			}
		})
	}
}

func TestCausesNameRules(t *testing.T) {
	ids := map[string]bool{}
	for _, rule := range rules.All() {
		if ids[rule.ID] || rule.Doc == "" || rule.Noun.Many == "" || rule.Harm == 0 {
			t.Errorf("%s is listed twice, or lacks its doc, noun or harm", rule.ID)
		}
		ids[rule.ID] = true
	}
}

func parseWanted(t *testing.T, comment string) []wanted {
	var want []wanted
	for line := range strings.Lines(comment) {
		word, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch last := len(want) - 1; {
		case word == "" || strings.HasPrefix(word, "#"):
		case word == "finding":
			want = append(want, wanted{heading: rest})
		case word == "says" && last >= 0:
			want[last].says = append(want[last].says, rest)
		case word == "never" && last >= 0:
			want[last].neverSays = append(want[last].neverSays, strings.TrimPrefix(rest, "says "))
		case word == "cause" && last >= 0:
			want[last].causes = append(want[last].causes, rest)
		default:
			t.Fatalf("cannot read the expectation %q", line)
		}
	}
	return want
}

func analyze(t *testing.T, archive *txtar.Archive) *analyzer.Report {
	report, files, err := analyzePaths(t, parsers.Options{}, bundleOf(archive).save(t))
	if err != nil {
		t.Fatal(err)
	}
	// A near miss proves nothing if its files were not understood.
	for _, file := range files {
		if file.Skipped != "" {
			t.Errorf("%s was skipped: %s", file.Name, file.Skipped)
		}
	}
	for _, problem := range report.Problems {
		if problem.Lost || strings.HasPrefix(problem.Message, "rule ") {
			t.Errorf("%s:%d: %s", problem.File, problem.Line, problem.Message)
		}
	}
	return report
}

func check(t *testing.T, rule string, report *analyzer.Report, want []wanted) {
	for _, finding := range report.Findings {
		if finding.Rule != rule {
			continue
		}
		length := "-"
		if finding.Length != nil {
			length = finding.Length.String()
		}
		heading := fmt.Sprint(finding.Object.Ref, " ", finding.Severity, " ", length)
		i := slices.IndexFunc(want, func(w wanted) bool { return w.heading == heading })
		if i < 0 {
			t.Errorf("surplus: finding %s\n%s", heading, finding.Summary)
			continue
		}
		checkFinding(t, finding, want[i])
		want = slices.Delete(want, i, i+1)
	}
	for _, missed := range want {
		t.Errorf("missed: finding %s", missed.heading)
	}
}

func checkFinding(t *testing.T, finding *analyzer.Finding, want wanted) {
	if len(finding.Evidence) == 0 || finding.Explanation == "" || finding.Advice == "" {
		t.Errorf("%s lacks its evidence, explanation or advice", want.heading)
	}
	words := strings.Join([]string{finding.Summary, finding.Brief, finding.Explanation, finding.Advice}, "\n")
	for _, phrase := range want.says {
		if !strings.Contains(words, phrase) {
			t.Errorf("%s does not say %q:\n%s", want.heading, phrase, words)
		}
	}
	for _, phrase := range append(want.neverSays, "%!") {
		if strings.Contains(words, phrase) {
			t.Errorf("%s says %q:\n%s", want.heading, phrase, words)
		}
	}
	var causes []string
	for _, cause := range finding.Causes {
		causes = append(causes, fmt.Sprint(cause.Rule, " ", cause.Object.Ref))
	}
	if causes == nil {
		causes = []string{"none"}
	}
	if slices.Sort(causes); want.causes != nil && !slices.Equal(causes, slices.Sorted(slices.Values(want.causes))) {
		t.Errorf("%s has causes %q, want %q", want.heading, causes, want.causes)
	}
}

func TestChangingACopyOfARuleChangesNoOther(t *testing.T) {
	i := slices.IndexFunc(rules.All(), func(rule analyzer.Rule) bool { return len(rule.Thresholds) > 0 })
	mine := rules.All()[i]
	mine.Thresholds[0].Default++
	if rules.All()[i].Thresholds[0].Default == mine.Thresholds[0].Default {
		t.Errorf("the threshold of %s changed for every caller", mine.ID)
	}
}
