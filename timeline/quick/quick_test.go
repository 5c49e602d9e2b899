package quick

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func checkAgrees(t rapid.TB, expression, text string) {
	t.Helper()
	standard, err := regexp.Compile(expression)
	if err != nil {
		return
	}
	re := New(expression)
	if got, want := re.Find(text), standard.FindStringSubmatchIndex(text); !slices.Equal(got, want) {
		t.Fatalf("%q in %q: got %v, want %v", expression, text, got, want)
	}
	if got, want := re.FindAll(text, 3), standard.FindAllStringSubmatchIndex(text, 3); !slices.EqualFunc(got, want, slices.Equal) {
		t.Fatalf("all of %q in %q: got %v, want %v", expression, text, got, want)
	}
	if got, want := re.Submatches(text), standard.FindStringSubmatch(text); !slices.Equal(got, want) {
		t.Fatalf("parts of %q in %q: got %q, want %q", expression, text, got, want)
	}
	if !slices.Equal(re.Names(), standard.SubexpNames()) {
		t.Fatalf("%q: got the names %q, want %q", expression, re.Names(), standard.SubexpNames())
	}
}

func TestAgreesWithRegexp(t *testing.T) {
	joined := func(most int, pieces ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, most), func(list []string) string { return strings.Join(list, "") })
	}
	expressions := joined(9, "a", "b", "ab", "abababab", "k", "µ", ".", ".*", "[^a]", `[^"]*`, `\w+`, "(a|ab)", "(b*)", "(?P<x>.+?)", "(|a)", "*", "+", "?", "{2}",
		"{0}", "|", "^", "$", `\b`, `\B`, "(?i)", "(?s)", "(?m)", `\x{FFFD}`)
	texts := joined(24, "a", "b", "A", "ab", "abababab", "cccccccc", " ", `"`, "\n", "µ", "\u212a", "\xff", "\xc2")
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			checkAgrees(t, expressions.Draw(t, "expression"), texts.Draw(t, "text"))
		}
	})
}

func TestFixedTextsRuleOutNoMatch(t *testing.T) {
	for _, expression := range []string{`^\w+(\.log)$`, `(?m)\.log$`, `\w(?i:\.log)$`, `\w+/logs/\w|txt`, `\w(?:/logs/)?\w`, `\w/lo\x{FFFD}s/`, `^$`, `log$`} {
		for _, text := range []string{"", "a.log", "a.LOG", "a.log\nb", "a/logs/b", "a/lo\xffs/", "ab", "txt"} {
			checkAgrees(t, expression, text)
		}
	}
}

func TestHandsOverWhatWouldBeSlow(t *testing.T) {
	for expression, text := range map[string]string{
		`(a+)+b`:  strings.Repeat("a", 200) + "cab",
		`(a*)*b`:  "aab",
		`(a|b)*z`: strings.Repeat("a", maxDepth) + "z",
	} {
		if _, settled := compile(expression).find(nil, text, 0); settled {
			t.Errorf("%q was not handed over", expression)
		}
		checkAgrees(t, expression, text)
	}
}

func FuzzFind(f *testing.F) {
	f.Add(`(?i)pod="(?P<pod>[^"]+)".* (?:grace|took)=(\d+)$`, `Pod="shop/api-µ" container="api" grace=30`)
	f.Fuzz(func(t *testing.T, expression, text string) { checkAgrees(t, expression, text) })
}

func BenchmarkFind(b *testing.B) {
	const expression = `https://([^/\s"]+)/apis?/[^ ]* ([^"]*)`
	line := `failed to list: Get "https://10.0.0.1:443/api/v1/namespaces/shop/pods?limit=500&resourceVersion=0": dial tcp 10.0.0.1:443: connection refused`
	run := func(name string, find func(string) []int) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				find(line)
			}
		})
	}
	run("quick", New(expression).Find)
	run("regexp", regexp.MustCompile(expression).FindStringSubmatchIndex)
}
