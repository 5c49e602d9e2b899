package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/timeline"
)

var start = time.Date(2024, time.March, 1, 10, 0, 0, 0, time.UTC)

const (
	kubelet = "system:node:worker-1"
	podPath = "/api/v1/namespaces/shop/pods/api-1"
	mapPath = "/api/v1/namespaces/shop/configmaps/rates"
	allowed = `"authorization.k8s.io/decision":"allow"`
)

// call describes an event. It has no objectRef, so its object is read from the path.
type call struct {
	at, took                            float64 // seconds
	id, stage, user, verb, path         string
	code                                int
	status, annotations, sent, returned string // members of responseStatus and annotations; bodies
	more                                string
}

func (c call) json() string {
	stamp := func(seconds float64) string {
		return start.Add(time.Duration(seconds * float64(time.Second))).Format("2006-01-02T15:04:05.000000Z")
	}
	optional := func(before, text, after string) string {
		if text == "" {
			return ""
		}
		return before + text + after
	}
	return fmt.Sprintf(`{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Metadata","auditID":%q,"stage":%q,"requestURI":%q,"verb":%q,`+
		`"user":{"username":%q},"sourceIPs":["10.0.0.7"],"userAgent":"client/v1","responseStatus":{%s"code":%d}%s,`+
		`"requestReceivedTimestamp":%q,"stageTimestamp":%q}`,
		cmp.Or(c.id, fmt.Sprint(c.at, c.user, c.path)), cmp.Or(c.stage, "ResponseComplete"), c.path, c.verb, c.user,
		optional("", c.status, ","), cmp.Or(c.code, 200),
		optional(`,"requestObject":`, c.sent, "")+optional(`,"responseObject":`, c.returned, "")+
			optional(`,"annotations":{`, c.annotations, "}")+optional(",", c.more, ""),
		stamp(c.at), stamp(c.at+c.took))
}

func renewal(at float64, holder string) call {
	return call{at: at, user: "operator", verb: "update", path: "/apis/coordination.k8s.io/v1/namespaces/shop/leases/lock",
		sent: `{"metadata":{},"spec":{"holderIdentity":"` + holder + `","leaseDurationSeconds":15}}`}
}

func refusal(at float64) call {
	return call{at: at, user: "drainer", verb: "create", path: podPath + "/eviction", code: 429, annotations: allowed,
		status: `"reason":"TooManyRequests","message":"Cannot evict pod as it would violate the pod's disruption budget.",` +
			`"details":{"causes":[{"message":"The disruption budget api-pdb needs 2 healthy pods and has 2 currently"}]}`}
}

func logOf(calls ...call) string {
	var text strings.Builder
	for _, c := range calls {
		text.WriteString(c.json() + "\n")
	}
	return text.String()
}

func read(t testing.TB, collector *Collector, files ...string) (sheets []*intake.Sheet) {
	for i, text := range files {
		sheets = append(sheets, &intake.Sheet{File: fmt.Sprint("file", i)})
		if err := collector.read(sheets[i], strings.NewReader(text)); err != nil {
			t.Fatal(err)
		}
	}
	collector.Merge(sheets)
	return sheets
}

func analyze(t testing.TB, files ...string) []*intake.Sheet {
	return read(t, NewCollector(messages.Builtin(), nil), files...)
}

// expect compares the entries, in order of time, with lines like "5 eviction.refused pod/shop/api-1 x3..15 budget=api-pdb".
// Only the fields that a line names are compared.
func expect(t *testing.T, sheets []*intake.Sheet, want ...string) {
	t.Helper()
	var entries []*timeline.Entry
	for _, sheet := range sheets {
		entries = append(entries, sheet.Entries...)
	}
	slices.SortStableFunc(entries, func(a, b *timeline.Entry) int {
		return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Signal, b.Signal), cmp.Compare(a.Object.Name, b.Object.Name))
	})
	var got []string
	for i, entry := range entries {
		line := fmt.Sprint(entry.Time.Sub(start).Seconds(), " ", entry.Signal, " ", entry.Object)
		if entry.Count > 1 {
			line += fmt.Sprintf(" x%d..%v", entry.Count, entry.LastTime.Sub(start).Seconds())
		}
		if i < len(want) {
			for word := range strings.FieldsSeq(want[i]) {
				if name, _, isField := strings.Cut(word, "="); isField {
					line += " " + name + "=" + entry.Fields.With("actor", entry.Actor).With("uid", entry.Object.UID).Get(name)
				}
			}
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n  %s\nwant\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}
