package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"pgregory.net/rapid"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/messages"
)

func TestLayouts(t *testing.T) {
	a, b := refusal(0).json(), refusal(5).json()
	indent := func(text string) string {
		var indented bytes.Buffer
		if err := json.Indent(&indented, []byte(text), "", "  "); err != nil {
			t.Fatal(err)
		}
		return indented.String()
	}
	huge := refusal(0)
	huge.sent = `{"data":"` + strings.Repeat("x", 3<<20) + `"}`
	list := `{"kind":"EventList","apiVersion":"audit.k8s.io/v1","metadata":{},"items":[` + a + "," + b + "]}"
	tests := []struct {
		name, text string
		line, lost int
	}{
		{"lines", a + "\n" + b + "\n", 1, 0},
		{"no last newline", a + "\n" + b, 1, 0},
		{"CRLF and blank lines", "\r\n" + a + "\r\n\r\n" + b + "\r\n", 2, 0},
		{"title", "Audit log {from Friday}\n=====\n" + a + "\n" + b, 3, 0},
		{"node prefix", "master-0 " + a + "\nmaster-0 " + b, 1, 0},
		{"joined", a + b, 1, 0},
		{"array", "[" + a + "," + b + "]", 1, 0},
		{"indented", indent(a) + "\n" + indent(b), 1, 0},
		{"indented array", indent("[" + a + "," + b + "]"), 2, 0},
		{"list", list, 1, 0},
		{"indented list", indent(list), 6, 0},
		{"newest first", b + "\n" + a, 2, 0},
		{"repeated", a + "\n" + b + "\n" + a + "\n" + b, 1, 0},
		{"megabytes", huge.json() + "\n" + b, 1, 0},
		{"NUL bytes", a + "\n\x00\x00\x00" + b, 1, 0},
		{"starts mid-line", b[200:] + "\n" + a + "\n" + b, 2, 0},
		{"retyped", strings.NewReplacer(":429", `:"429"`, "01T10", "01 10").Replace(a) + "\n" + strings.NewReplacer(":429", ":429.0", `Z"`, `+0000"`).Replace(b), 1, 0},
		{"no time", a + "\n" + b + "\n" + strings.ReplaceAll(b, "2024-03-01T", "3/1/24 "), 1, 3},
		{"last line cut", a + "\n" + b + "\n" + b[:150], 1, 3},
		{"line cut", a + "\n" + b[:400] + "\n" + b, 1, 2},
		{"cut, and written on", a + "\n" + b[:150] + b, 1, 2},
		{"indented and cut", indent(a) + indent(b) + indent(b)[:150], 1, 1 + 2*strings.Count(indent(a), "\n")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if !sniff([]byte(test.text[:min(len(test.text), 64<<10)]), intake.Origin{}) {
				t.Error("not recognised")
			}
			sheets := analyze(t, test.text)
			expect(t, sheets, "0 eviction.refused pod/shop/api-1 x2..5 budget=api-pdb")
			sheet, lost := sheets[0], 0
			for _, problem := range sheet.Problems {
				lost += problem.Line
			}
			if lines := len(slices.Collect(strings.Lines(test.text))); sheet.Entries[0].Line != test.line || lost != test.lost || sheet.Lines != lines {
				t.Errorf("entry on line %d, %d of %d lines, problems %v", sheet.Entries[0].Line, sheet.Lines, lines, sheet.Problems)
			}
			// The end of the buffer may fall anywhere.
			for size := 1; size < 200 && len(test.text) < 1<<20; size += 7 {
				events, found := newSplitter(strings.NewReader(test.text), size), 0
				events.damaged = func(int, error) {}
				for events.next() {
					found++
				}
				if found != sheet.Streams[0].Lines || events.lines() != sheet.Lines {
					t.Fatalf("with a buffer of %d: %d events in %d lines", size, found, events.lines())
				}
			}
		})
	}
}

func TestSniffLeavesOtherText(t *testing.T) {
	quoted, _ := json.Marshal(refusal(0).json())
	for _, text := range []string{
		`{"kind":"Event","apiVersion":"v1","reason":"Killing","verb":"x"}`,
		`{"timestamp":"2024-03-01T10:00:00Z","line":` + string(quoted) + `}`,
		`{"ts":1709287200000,"msg":"HTTP","verb":"GET","auditID":"a","URI":"/"}`,
		strings.Repeat("I0301 10:00:00.000000 1 main.go:1] started\n", 20) + refusal(0).json(),
	} {
		if sniff([]byte(text), intake.Origin{}) {
			t.Errorf("took %s", text)
		}
	}
}

func TestEachHostHasAStream(t *testing.T) {
	streams := analyze(t, "m-0 "+refusal(0).json()+"\nm-1 "+refusal(1).json()+"\n2024-03-01T10:00:02Z "+refusal(2).json())[0].Streams
	if len(streams) != 3 || streams[0].Host != "m-0" || streams[1].Host != "m-1" || streams[2].Host != "" {
		t.Errorf("streams: %+v", streams)
	}
}

func TestSilencesHoldInAnyOrder(t *testing.T) {
	for _, order := range [][]float64{{0, 5, 55, 60}, {60, 55, 5, 0}, {0, 60, 5, 55}} {
		var calls []call
		for _, at := range order {
			calls = append(calls, call{at: at, user: "u", verb: "get", path: mapPath + "?token=secret"})
		}
		stream := analyze(t, logOf(calls...))[0].Streams[0]
		if len(stream.Silences) != 1 || stream.Silences[0].Length().Seconds() != 50 || stream.Last.Time.Sub(stream.First.Time).Seconds() != 60 ||
			stream.First.Text != "get "+mapPath+" 200 by u" {
			t.Errorf("%v: %+v", order, stream)
		}
	}
}

func TestReadErrorKeepsWhatCameBefore(t *testing.T) {
	collector, sheets := NewCollector(messages.Builtin(), nil), []*intake.Sheet{{}}
	err := collector.read(sheets[0], io.MultiReader(strings.NewReader(logOf(refusal(0))), iotest.ErrReader(io.ErrUnexpectedEOF)))
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("error: %v", err)
	}
	collector.Merge(sheets)
	expect(t, sheets, "0 eviction.refused pod/shop/api-1")
}

func TestLineOverTheLimitCostsOnlyItself(t *testing.T) {
	huge := refusal(0)
	huge.sent = `{"data":[` + strings.Repeat(`{"a":1},`, 1<<20) + `1]}`
	collector, sheets := NewCollector(messages.Builtin(), nil), []*intake.Sheet{{Limits: intake.Limits{Line: 1 << 20}}}
	if err := collector.read(sheets[0], strings.NewReader(logOf(huge, refusal(5)))); err != nil {
		t.Fatal(err)
	}
	collector.Merge(sheets)
	expect(t, sheets, "5 eviction.refused pod/shop/api-1")
	if problems := sheets[0].Problems; len(problems) != 1 || !strings.Contains(problems[0].Message, "--limit line-bytes") {
		t.Errorf("problems: %v", problems)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(logOf(refusal(0), renewal(1, "a"), call{at: 2, user: kubelet, verb: "patch", path: podPath + "/status", sent: `{"status":{"phase":"Failed"}}`}))
	f.Add(`{"items":[` + call{verb: "deletecollection", path: mapPath, returned: `{"items":[{"metadata":{"finalizers":["a"]}}]}`}.json())
	f.Fuzz(func(t *testing.T, text string) {
		sniff([]byte(text), intake.Origin{})
		for _, sheet := range analyze(t, text, text) {
			if sheet.Understood < 0 || sheet.Understood > sheet.Lines {
				t.Errorf("%d of %d lines understood", sheet.Understood, sheet.Lines)
			}
		}
	})
}

func routineLog(requests int) string {
	var calls []call
	for i := range requests {
		c := call{at: float64(i) / 400, user: "system:serviceaccount:shop:operator", verb: "get", path: mapPath, annotations: allowed,
			more: `"objectRef":{"resource":"configmaps","namespace":"shop","name":"rates","apiVersion":"v1"}`}
		if i%5 == 0 {
			c = renewal(c.at, "a")
			c.more = `"objectRef":{"resource":"leases","namespace":"shop","name":"lock","apiGroup":"coordination.k8s.io"}`
		}
		calls = append(calls, c)
	}
	return logOf(calls...)
}

func BenchmarkScan(b *testing.B) {
	text := routineLog(10_000)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		for events := newSplitter(strings.NewReader(text), initialBuffer); events.next(); {
			continue
		}
	}
}

func BenchmarkRoutine(b *testing.B) { benchmarkLog(b, routineLog(10_000)) }

func BenchmarkRefusals(b *testing.B) {
	for name, requests := range map[string]int{"100k": 100_000, "1M": 1_000_000} {
		b.Run(name, func(b *testing.B) {
			calls := make([]call, requests)
			for i := range calls {
				calls[i] = call{at: float64(i) / 1000, user: "storm", verb: "list", code: 429, more: `"objectRef":{"resource":"pods"}`}
			}
			benchmarkLog(b, logOf(calls...))
		})
	}
}

func benchmarkLog(b *testing.B, text string) {
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		analyze(b, text)
	}
}

func TestTheQuickReadingOfATimeAgreesWithTheLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "2021-11-30T02:09:" + rapid.StringMatching(`[0-5][0-9]\.[0-9]{5}[0-9/:x]Z`).Draw(t, "seconds")
		want, _ := time.Parse(time.RFC3339, text)
		if got := new(scanner).parseTime([]byte(text)); !got.Equal(want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
