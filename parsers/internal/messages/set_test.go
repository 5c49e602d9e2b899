package messages

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aftwake/aftwake/timeline"
)

func TestMistakesAreReportedWithTheirLine(t *testing.T) {
	const start = "- signal: a.b\n  summary: s\n"
	for text, want := range map[string]string{
		"signal: a":                             "mine:1: expected a list",
		"- text":                                "mine:1: a pattern needs a signal",
		start:                                   "mine:1: a pattern for logs needs match",
		start + "  macth: x":                    "mine:3: macth: unknown key",
		start + "  match: '('":                  "mine:3: match: error parsing regexp",
		start + "  match: x\n  object: {pod}":   "mine:4: object: expected text",
		start + "  match: x\n  object: '{a:b}'": "mine:4: object: unknown filter",
		start + "  match: x\n  from: pods":      "mine:4: from: unknown source",
		start + "  match: x\n  over: {took: 5}": "mine:4: over: took: time: missing unit",
		start + "\tmatch: x":                    "mine: yaml: line",
	} {
		if _, err := Builtin().With("mine", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: error %v, want %s", text, err, want)
		}
	}
}

func TestAddedPattern(t *testing.T) {
	set, err := Builtin().With("mine", []byte(`
- signal: call.slow
  match: 'took (?P<took>%{duration}) for (?P<url>\S+)'
  over: {took: 5s}
  object: api:{url}
  summary: slow for {took:duration}`))
	if err != nil {
		t.Fatal(err)
	}
	for message, want := range map[string]string{
		"took 6.04s for https://k/apis/apps/v1/namespaces/shop/deployments/api/scale?x=1": "deployment/shop/api slow for 6s",
		"took 2h0m1s for /api/v1/nodes":            "node slow for 2h",
		"took 70s for /api/v1/namespaces/a/status": "namespace/a slow for 70s",
		"took 5s for /api/v1/nodes":                "",
		"took 9s for /healthz":                     "",
	} {
		got := ""
		for _, match := range set.Match(set.Candidates([]byte(message), "", nil), &Line{Message: message}) {
			got += match.Entry.Object.String() + " " + match.Entry.Summary
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", message, got, want)
		}
	}
}

func TestUnknownEventKeepsItsWords(t *testing.T) {
	entries := Builtin().Event(timeline.Entry{Fields: timeline.Fields{{Key: "reason", Value: "Tuned"}, {Key: "message", Value: "a\nb"}}})
	if len(entries) != 1 || entries[0].Signal != timeline.ObjectEvent || entries[0].Summary != "Tuned: a" {
		t.Errorf("entries = %+v", entries[0])
	}
}

func TestRequiredLiterals(t *testing.T) {
	for text, want := range map[string][]string{
		`Starting|Stopping`:          {"starting", "stopping"},
		`a.*the longer "text" here`:  {"the longer "},
		`(?:Evicted )?pods? removed`: {"evicted pod removed", "evicted pods removed", "pod removed", "pods removed"},
		`long enough|no`:             nil,
		`(?:long enough)*`:           nil,
	} {
		if e, err := parseExpression(text, true); err != nil || !slices.Equal(e.literals, want) {
			t.Errorf("%s: literals %q, want %q", text, e.literals, want)
		}
	}
}

func FuzzPrefilterMissesNothing(f *testing.F) {
	for _, before := range []string{"", "a", "ab"} {
		f.Add(before, "SIGTERM", "")
		f.Add(before, "evicting pod ", "x")
	}
	f.Fuzz(func(t *testing.T, before, literal, after string) {
		if len(literal) < minLiteral {
			return
		}
		filter := new(prefilter)
		filter.add(7, []string{literal})
		if found := filter.find([]byte(before+literal+after), nil); !slices.Equal(found, []int{7}) {
			t.Errorf("found %v", found)
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		loadBuiltin()
	}
}

func FuzzPatternsLoadOrFail(f *testing.F) {
	f.Add(`a (?P<x>b+)|%{pod}`, `[{x|"y":lower}] z`, "a bb")
	f.Fuzz(func(t *testing.T, match, summary, message string) {
		set, err := new(Set).With("f", fmt.Appendf(nil, "- {signal: a.b, match: %q, summary: %q, object: %[2]q}", match, summary))
		if err != nil {
			return
		}
		for _, found := range set.Match(set.Candidates([]byte(message), "", nil), &Line{Message: message}) {
			if found.Entry.Signal != "a.b" && found.Entry.Signal != timeline.ObjectEvent {
				t.Errorf("signal %s", found.Entry.Signal)
			}
		}
	})
}
