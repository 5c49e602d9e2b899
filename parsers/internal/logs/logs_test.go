package logs

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/timeline"
)

var podOrigin = intake.Origin{Namespace: "shop", Pod: "api-1", Container: "api"}

func read(t testing.TB, origin intake.Origin, lines ...string) *intake.Sheet {
	t.Helper()
	sheet := &intake.Sheet{File: "f", Origin: origin}
	if err := Format(messages.Builtin()).Read(sheet, strings.NewReader(strings.Join(lines, "\n")+"\n")); err != nil {
		t.Fatal(err)
	}
	return sheet
}

// when writes a time with what it lacks.
func when(sheet *intake.Sheet, at *time.Time) string {
	text := at.Format("2006-01-02T15:04:05.999999")
	for _, u := range sheet.Unsettled {
		if u.Time == at && u.Lacks&intake.NoYear != 0 {
			text = text[len("2006-"):]
		}
		if u.Time == at && u.Lacks&intake.NoZone != 0 {
			text += " local"
		}
	}
	return text
}

func wantEntries(t *testing.T, sheet *intake.Sheet, want ...string) {
	t.Helper()
	var got []string
	for _, e := range sheet.Entries {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%d %s %s %s", e.Line, e.Signal, e.Object, e.Host)))
	}
	if !slices.Equal(got, want) {
		t.Errorf("entries:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestEveryNestingGivesTheSameEntry(t *testing.T) {
	const (
		said  = "evicting pod shop/a"
		klog  = "I0301 10:00:00.250000       1 drain.go:1] " + said
		exact = "2023-03-01T10:00:00.25"
	)
	for _, test := range []struct{ line, time, host string }{
		{said, "0001-01-01T00:00:00", ""},
		{"\x1b[32m" + said + "\x1b[0m\r", "0001-01-01T00:00:00", ""},
		{klog, "03-01T10:00:00.25 local", ""},
		{"2023-03-01T10:00:00.2503Z " + klog, exact, ""},
		{"2023-03-01T02:00:00.2503Z " + klog, "2023-03-01T02:00:00.25", ""},
		{"2023-03-01T11:00:00.250300000+01:00 stderr F " + klog, exact, ""},
		{"[pod/x/y] 2023-03-01T10:00:00.2503Z " + klog, exact, ""},
		{`{"log": "` + klog + `\n", "stream": "stderr", "time": "2023-03-01T10:00:00.3Z"}`, exact, ""},
		{`{"time":"2023-03-01T10:00:00.3Z","stream":"stderr","log":"` + klog + `\n"}`, exact, ""},
		{`{"log":"` + klog + `\n","stream":"stderr","time":"2023-03-01T10:00:00.3Z"}`, exact, ""},
		{"Mar 01 10:00:00 n1 x[1]: " + klog, "03-01T10:00:00.25 local", "n1"},
		{"Mar  1 10:00:00 n1 x: " + said, "03-01T10:00:00 local", "n1"},
		{"Mar 01 10:00:00 x[1]: " + klog, "03-01T10:00:00.25 local", ""},
		{"2023-03-01 10:00:00\t" + klog, exact + " local", ""},
		{"<6>Mar 1 10:00:00 n1 x: " + said, "03-01T10:00:00 local", "n1"},
		{"<6>1 2023-03-01T10:00:00.25Z n1 x 1 - - " + said, exact, "n1"},
		{"2023-03-01T15:30:00.250000+0530 n1 x[1]: " + said, exact, "n1"},
		{"Wed 2023-03-01 10:00:00 UTC n1 x[1]: " + klog, exact, "n1"},
		{"Wed 2023-03-01 10:00:00 CET n1 x[1]: " + klog, exact + " local", "n1"},
		{"1677664800.250000 n1 x[1]: " + said, exact, "n1"},
		{"[   12.345678] n1 x[1]: " + klog, "03-01T10:00:00.25 local", "n1"},
		{"[Wed Mar  1 10:00:00 2023] " + said, "2023-03-01T10:00:00 local", ""},
		{`{"__REALTIME_TIMESTAMP":"1677664800250900","_HOSTNAME":"n1","MESSAGE":"` + klog + `"}`, exact, "n1"},
		{`{"ts":1677664800250.0,"caller":"a.go:1","msg":"` + said + `\n","v":0}`, exact, ""},
		{`{"level":"info","ts":1677664800.25,"msg":"` + said + `"}`, exact, ""},
		{`2023-03-01T10:00:00.25Z {"level":"info","ts":"2023-03-01T10:00:00Z","msg":"` + said + `"}`, exact, ""},
		{"2023-03-01T11:00:00.250+0100\tINFO\tdrainer\ta.go:1\t" + said + "\t{\"n\": 1}", exact, ""},
		{"1.67766480025e+09\tINFO\t" + said, exact, ""},
		{`Mar 01 18:00:00 n1 crio[1]: time="2023-03-01 10:00:00.250000000Z" level=info msg="` + said + `"`, exact, "n1"},
		{"2023-03-01 10:00:00.250000 W | etcdserver: " + said, exact + " local", ""},
		{"2023/03/01 10:00:00 [INFO] " + said, "2023-03-01T10:00:00 local", ""},
	} {
		sheet := read(t, intake.Origin{}, test.line)
		if len(sheet.Entries) != 1 || sheet.Entries[0].Object.String() != "pod/shop/a" {
			t.Errorf("%q: entries %v", test.line, sheet.Entries)
			continue
		}
		if e := sheet.Entries[0]; when(sheet, &e.Time) != test.time || e.Host != test.host {
			t.Errorf("%q: at %s on %q, want %s on %q", test.line, when(sheet, &e.Time), e.Host, test.time, test.host)
		}
		if !sniff([]byte(test.line), intake.Origin{}, messages.Builtin()) {
			t.Errorf("%q is not taken for a log", test.line)
		}
	}
}

func TestYearComesFromTheWrapperAcrossNewYear(t *testing.T) {
	for line, want := range map[string]string{
		"2024-01-01T00:00:00.1Z I1231 23:59:59.900000 1 a.go:1] evicting pod shop/a": "2023-12-31T23:59:59.9",
		"2023-12-31T20:00:00.1Z I0101 04:00:00.000000 1 a.go:1] evicting pod shop/a": "2023-12-31T20:00:00",
		"2023-03-01T00:00:00.1Z I0228 23:59:59.900000 1 a.go:1] evicting pod shop/a": "2023-02-28T23:59:59.9",
		"2024-02-29T12:00:00.1Z I0229 12:00:00.000000 1 a.go:1] evicting pod shop/a": "2024-02-29T12:00:00",
	} {
		sheet := read(t, podOrigin, line)
		if got := when(sheet, &sheet.Entries[0].Time); got != want {
			t.Errorf("%s: at %s, want %s", line, got, want)
		}
	}
}

func TestDocumentsAreNotLogs(t *testing.T) {
	for _, text := range []string{"", "kind: Pod\nmetadata:\n  name: a\n", `{"timestamp":"2023-03-01T10:00:00Z"}`, "Exiting.\n", strings.Repeat("prose\n", 30) + "2023-03-01 10:00:00 a date\n"} {
		if sniff([]byte(text), intake.Origin{}, messages.Builtin()) {
			t.Errorf("%q is taken for a log", text)
		}
	}
}

func TestPartialLinesAreJoinedByStream(t *testing.T) {
	wantEntries(t, read(t, podOrigin,
		"2023-03-01T10:00:00Z stderr P evicting po",
		"2023-03-01T10:00:01Z stdout F evicting pod shop/b",
		"2023-03-01T10:00:02Z stderr F d shop/a",
		"2023-03-01T10:00:03Z stderr P evicting pod shop/c",
	), "2 eviction.requested pod/shop/b", "1 eviction.requested pod/shop/a", "4 eviction.requested pod/shop/c")
}

func TestLongValuesAreJoinedByHost(t *testing.T) {
	sheet := read(t, intake.Origin{},
		`Mar 01 10:00:00 n1 kubelet[1]: I0301 10:00:00.000000 1 prober.go:1] "Probe failed" probeType="Readiness" output=<`,
		`Mar 01 10:00:00 n2 kubelet[1]: I0301 10:00:00.000000 1 kubelet.go:1] "Started kubelet"`,
		`Mar 01 10:00:00 n1 kubelet[1]:         not ok`,
		`Mar 01 10:00:00 n1 kubelet[1]:  > pod="shop/a"`,
	)
	wantEntries(t, sheet, "2 kubelet.started node n2", "1 probe.failed pod/shop/a n1")
	if got := sheet.Entries[1].Field("message"); got != "not ok" {
		t.Errorf("message = %q", got)
	}
}

func TestQuotedLineOfAnotherProcessSaysNothing(t *testing.T) {
	sheet := read(t, podOrigin,
		"2023-03-01T10:00:00.1Z I0301 10:00:00.100000 1 a.go:1] the installer said:",
		"2023-03-01T10:00:00.1Z F0301 09:53:00.000000 1 b.go:1] cannot start",
		"2023-03-01T10:00:40.0Z I0301 10:00:05.000000 1 a.go:1] Received SIGTERM", // only buffered
	)
	wantEntries(t, sheet, "3 container.sigterm pod/shop/api-1")
}

func TestFailedDrainIsToldOnce(t *testing.T) {
	const cause = `error when waiting for pod "a" terminating: global timeout reached: 1m0s`
	attempt := []string{
		"evicting pod shop/a",
		`There are pending pods in node "n1" when an error occurred: ` + cause,
		`error: unable to drain node "n1" due to error:` + cause + ", continuing command...",
		cause,
	}
	wantEntries(t, read(t, intake.Origin{}, slices.Repeat(attempt, 2)...),
		"1 eviction.requested pod/shop/a", "2 eviction.outlasted pod/a", "2 drain.failed node/n1",
		"5 eviction.requested pod/shop/a", "6 eviction.outlasted pod/a", "6 drain.failed node/n1")
}

func TestRepeatsFoldWhileCloseInTime(t *testing.T) {
	var lines []string
	for _, clock := range []string{"10:00:00", "10:00:50", "10:01:40", "10:02:41"} {
		lines = append(lines, "I0301 "+clock+`.000000 1 a.go:1] "Probe failed" probeType="Liveness" pod="shop/a"`)
	}
	sheet := read(t, intake.Origin{}, lines...)
	wantEntries(t, sheet, "1 probe.failed pod/shop/a", "4 probe.failed pod/shop/a")
	if e := sheet.Entries[0]; e.Count != 3 || e.LastLine != 3 || when(sheet, &e.LastTime) != "03-01T10:01:40 local" {
		t.Errorf("folded %d up to line %d at %s", e.Count, e.LastLine, when(sheet, &e.LastTime))
	}
	if got := sheet.Streams[0].Source; got != timeline.SourceKubelet {
		t.Errorf("a bare kubelet log is taken for %s", got)
	}
}

func TestARunSpansItsLinesInAnyOrderAndFromAnyPort(t *testing.T) {
	var lines []string
	for i, clock := range []string{"10:00:20", "10:00:30", "10:00:40", "10:00:10", "10:00:15"} {
		lines = append(lines, fmt.Sprintf(`I0301 %s.000000 1 a.go:1] "Probe failed" probeType="Liveness" pod="shop/a" output="read tcp 10.0.0.1:%d->10.0.0.2:80: reset"`, clock, 40000+i/2))
	}
	sheet := read(t, intake.Origin{}, lines...)
	wantEntries(t, sheet, "4 probe.failed pod/shop/a")
	e := sheet.Entries[0]
	if got := fmt.Sprint(e.Count, " ", when(sheet, &e.Time), " to ", when(sheet, &e.LastTime), " on ", e.LastLine); got != "5 03-01T10:00:10 local to 03-01T10:00:40 local on 3" || e.Text != lines[3] {
		t.Errorf("got %s: %s", got, e.Text)
	}
}

func TestSameWordsCountOnlyForTheirOwnWriter(t *testing.T) {
	const words = ` 1 a.go:1] error retrieving resource lock shop/lock: Get "https://10.0.0.1:443/apis": dial tcp 10.0.0.1:443: i/o timeout`
	var lines []string
	for i, pod := range []string{"a", "a", "b", "a", "b"} {
		lines = append(lines, fmt.Sprintf("[pod/%s/c] E0301 10:00:0%d.000000%s", pod, i, words))
	}
	var got []string
	for _, e := range read(t, intake.Origin{}, lines...).Entries {
		got = append(got, fmt.Sprintf("%s %s ×%d, lines %d-%d", e.Reporter.Name, e.Signal, e.Count, e.Line, e.LastLine))
	}
	want := []string{
		"a lease.renewal-failed ×3, lines 1-4", "a api.call-failed ×3, lines 1-4",
		"b lease.renewal-failed ×2, lines 3-5", "b api.call-failed ×2, lines 3-5",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBoots(t *testing.T) {
	const banner = "kernel: Linux version 5.14"
	journal := func(boot string) string {
		return `{"__REALTIME_TIMESTAMP":"1677664800000000","_HOSTNAME":"n1","_BOOT_ID":"` + boot + `","MESSAGE":"x"}`
	}
	for name, test := range map[string]struct{ lines, want []string }{
		"marker and banner are one boot": {
			[]string{"Mar 01 10:00:00 n1 a[1]: x", "-- Reboot --", "Mar 01 10:01:00 n1 kernel: microcode", "Mar 01 10:01:00 n1 " + banner},
			[]string{"3 node.booted node n1"},
		},
		"marker follows its host's last line": {
			[]string{"Mar 01 10:00:00 n1 a[1]: x", "-- Reboot --", "Mar 01 10:00:30 n2 a[1]: x", "Mar 01 10:01:00 n1 a[1]: x"},
			[]string{"4 node.booted node n1"},
		},
		"marker first": {[]string{"-- Boot " + strings.Repeat("a", 32) + " --", "Mar 01 10:01:00 n1 a[1]: x"}, []string{"2 node.booted node n1"}},
		"banner alone": {[]string{"Mar  1 10:01:00 n1 " + banner}, []string{"1 node.booted node n1"}},
		"new boot ID":  {[]string{journal("a"), journal("a"), journal("b")}, []string{"3 node.booted node n1"}},
		"newest first": {
			[]string{"Mar 01 10:02:00 n1 a[1]: x", "Mar 01 10:01:00 n1 a[1]: x", "-- Reboot --", "Mar 01 10:00:00 n1 a[1]: x"},
			[]string{"2 node.booted node n1"},
		},
	} {
		t.Run(name, func(t *testing.T) { wantEntries(t, read(t, intake.Origin{}, test.lines...), test.want...) })
	}
}

func TestSilencesKeepTheLongestAndEveryBoot(t *testing.T) {
	at := time.Date(2023, time.December, 31, 23, 30, 0, 0, time.UTC)
	line := func(gap int) string {
		at = at.Add(time.Duration(gap) * time.Second)
		return at.Format("Jan 02 15:04:05") + " n1 kubelet[1]: x"
	}
	lines := []string{line(0), "-- Reboot --", line(3), line(9)}
	for gap := 10; gap < 110; gap++ {
		lines = append(lines, line(gap))
	}
	silences := read(t, intake.Origin{}, lines...).Streams[0].Silences
	if len(silences) != maxSilences+1 || silences[0].After.Line != 3 || silences[1].Length() != 46*time.Second {
		t.Errorf("%d silences, starting with %v", len(silences), silences[:2])
	}
}

func TestStreamOfAContainer(t *testing.T) {
	var lines []string
	for i := range 250 {
		lines = append(lines, fmt.Sprintf("I0301 10:%02d:%02d.000000 1 a.go:1] line %d", i/60, i%60, i))
	}
	lines = append(lines, `{"ts":1677665100,"msg":"failed","error":"no"}`, "panic: "+strings.Repeat("word ", errorLength))
	origin := podOrigin
	origin.Previous = true
	sheet := read(t, origin, lines...)
	s := sheet.Streams[0]
	if s.Lines != 252 || sheet.Understood != 252 || !s.Previous || s.First.Text != "line 0" || s.Last.Text != "failed: no" {
		t.Errorf("stream of %d lines, from %v to %v", s.Lines, s.First, s.Last)
	}
	if len(s.Tail()) != tailLines || s.Tail()[0].Text != "line 52" || !strings.HasSuffix(s.Tail()[tailLines-1].Text, " word …") {
		t.Errorf("tail of %d lines, from %v to %v", len(s.Tail()), s.Tail()[0], s.Tail()[len(s.Tail())-1])
	}
	if crash := sheet.Entries[0]; crash.Signal != timeline.ContainerCrashed || !crash.Approximate || !crash.Time.Equal(s.Last.Time) {
		t.Errorf("crash = %+v", crash)
	}
}

func TestHeadingsNameThePod(t *testing.T) {
	wantEntries(t, read(t, intake.Origin{},
		"==== START logs for container api of pod shop/a ====", "Received SIGTERM", "==== END logs for container api of pod shop/a ====",
		"[me@box ~]$ kubectl -n shop logs --tail 5 pod/b -p | tail", "Received SIGTERM",
		"$ kubectl logs -l app=api --prefix", "[pod/c/api] Received SIGTERM",
	), "2 container.sigterm pod/shop/a", "5 container.sigterm pod/shop/b", "7 container.sigterm pod/c")
}

func TestWhatAFileProvesOfYearAndZone(t *testing.T) {
	const prefix = "Mar 01 18:00:00 n1 kubelet[1]: "
	type zones = map[string]time.Duration
	for _, test := range []struct {
		line  string
		year  int
		zones zones
	}{
		{prefix + `time="2023-03-01T10:00:00.2Z" level=info msg=x`, 2023, zones{"n1": 8 * time.Hour}},
		{prefix + "No retries permitted until 2023-03-01 18:02:02.5 +0800 CST m=+75.8", 2023, zones{"n1": 8 * time.Hour}},
		{prefix + `I0301 18:00:00.000000 1 trace.go:1] Trace[1]: "List" (01-Mar-2023 17:59:59.000) (total time: 1s):`, 2023, nil},
		{"-- Logs begin at Wed 2023-03-01 09:10:29 UTC, end at Wed 2023-03-01 10:13:48 UTC. --", 2023, zones{"": 0}},
		{"-- Logs begin at Wed 2023-03-01 09:10:29 CST, end at Wed 2023-03-01 10:13:48 CST. --", 2023, nil},
		{prefix + "Certificate expiration is 2024-03-01 17:55:00 +0000 UTC", 1, nil},
	} {
		if sheet := read(t, intake.Origin{}, test.line); sheet.Dated.Year() != test.year || !maps.Equal(sheet.Zones, test.zones) {
			t.Errorf("%s: dated %v, zones %v", test.line, sheet.Dated, sheet.Zones)
		}
	}
}

func TestResponsesArePairedOnlyWhenSure(t *testing.T) {
	line := func(millis int, text string) string {
		return fmt.Sprintf("I0301 10:00:00.%03d000 1 round_trippers.go:1] %s", millis, text)
	}
	get := func(millis int, pod string) string {
		return line(millis, "GET https://k/api/v1/namespaces/shop/pods/"+pod)
	}
	wantEntries(t, read(t, intake.Origin{},
		get(0, "a"), get(50, "b"),
		line(60, "Response Status: 404 Not Found in 10 milliseconds"), line(70, "Response Status: 200 OK in 70 milliseconds"),
		get(100, "c"), get(100, "d"),
		line(110, "Response Status: 404 Not Found in 10 milliseconds"), line(111, "Response Status: 200 OK in 11 milliseconds"),
		line(200, `"Request" verb="GET" url="https://k/api/v1/namespaces/shop/pods/e" headers=<`), "\tAccept: */*", " >",
		line(205, `"Response" status="404 Not Found" milliseconds=5`),
	), "3 object.missing pod/shop/b", "4 object.polled pod/shop/a", "12 object.missing pod/shop/e")
}

func TestRecordsMayRunNewestFirst(t *testing.T) {
	sheet := new(intake.Sheet)
	reader := NewReader(sheet, messages.Builtin())
	for i, text := range []string{"Shutdown complete", "draining\nstill draining", "Received SIGTERM"} {
		origin := podOrigin
		reader.Read(Record{Line: i + 1, Time: time.Unix(1677664800-int64(i), 0), Origin: &origin, Text: []byte(text)})
	}
	reader.Close()
	wantEntries(t, sheet, "3 container.sigterm pod/shop/api-1", "1 shutdown.finished pod/shop/api-1")
	if tail := sheet.Streams[0].Tail(); len(tail) != 4 || tail[1].Text != "draining" || sheet.Streams[0].Last.Line != 1 {
		t.Errorf("tail = %v", tail)
	}
}

func TestDroppedLinesAreReported(t *testing.T) {
	line := "Mar 01 10:00:00 n1 systemd-journald[1]: Suppressed 12 messages from kubelet.service"
	if problems := read(t, intake.Origin{}, line, line).Problems; len(problems) != 1 || problems[0].Line != 1 {
		t.Errorf("problems = %v", problems)
	}
}

func TestLinesStopsWhenAsked(t *testing.T) {
	var got []string
	for entry, lacks := range Lines(strings.NewReader(strings.Repeat("I0301 10:00:00.000000 1 a.go:1] hello\n", 5)), podOrigin) {
		if got = append(got, fmt.Sprint(entry.Line, entry.Summary, entry.Object, lacks)); len(got) == 2 {
			break
		}
	}
	if want := []string{"1hellopod/shop/api-1 3", "2hellopod/shop/api-1 3"}; !slices.Equal(got, want) {
		t.Errorf("lines = %q, want %q", got, want)
	}
}

var busyLines = []string{
	`Mar 01 10:00:00.000100 n1 kubelet[1]: I0301 10:00:00.000000 1 kubelet.go:1] "SyncLoop ADD" source="api" pods=[{"name":"a"}] x=<`,
	`2023-03-01T10:00:00.000000001Z I0301 10:00:00.000000       1 reflector.go:255] Listing and watching *v1.ConfigMap from k8s.io/client-go/informers/factory.go:134`,
	`2023-03-01T10:00:00.000000001Z {"level":"info","ts":"2023-03-01T10:00:00.000Z","caller":"mvcc/index.go:214","msg":"compact tree index","revision":81723}`,
	`2023-03-01T10:00:00Z stdout F time="2023-03-01T10:00:00Z" level=info msg="syncing the catalog source" id=abcde namespace=marketplace`,
	"2023-03-01T10:00:00.000Z\tINFO\tmain\tevicting pod shop/a\t{}",
}

func FuzzRead(f *testing.F) {
	for _, line := range busyLines {
		f.Add(line + "\n-- Reboot --\n<6>[    1.000000] " + line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		sniff([]byte(text), intake.Origin{}, messages.Builtin())
		for _, origin := range []intake.Origin{{}, podOrigin} {
			sheet := read(t, origin, text)
			for _, e := range sheet.Entries {
				if e.Line < 1 || e.Line > sheet.Lines || e.Signal == "" {
					t.Errorf("entry %+v in %d lines", e, sheet.Lines)
				}
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := strings.Repeat(strings.Join(busyLines[1:4], "\n")+"\n", 10000)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		read(b, podOrigin, text)
	}
}
