package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
	"pgregory.net/rapid"
)

// fields are what the scanner and a full decode must agree on.
type fields struct {
	ID, Stage, Verb, URI, Agent, User, Impersonated    string
	Group, Resource, Subresource, Namespace, Name, UID string
	Code                                               int
	Outcome, Reason, Message, Request, Response        string
	Received, Staged                                   time.Time
	SourceIPs                                          []string
	Annotations                                        map[string]string
}

func scanned(r *Record) fields {
	f := fields{
		ID: string(r.ID), Stage: string(r.Stage), Verb: string(r.Verb), URI: r.URI(), Agent: string(r.Agent),
		User: string(r.User), Impersonated: string(r.Impersonated), Group: string(r.Group), Resource: string(r.Resource),
		Subresource: string(r.Subresource), Namespace: string(r.Namespace), Name: string(r.Name), UID: string(r.UID),
		Code: r.Code, Outcome: r.outcome.String(), Reason: r.reason.String(), Message: r.message.String(),
		Request: string(r.request), Response: string(r.response), Received: r.Received, Staged: r.Staged,
		SourceIPs: r.SourceIPs(), Annotations: map[string]string{},
	}
	for name, text := range r.annotations.members() {
		f.Annotations[string(name)] = text.String()
	}
	return f
}

func decoded(e *auditv1.Event) fields {
	raw := func(body *runtime.Unknown) string {
		if body == nil {
			return ""
		}
		return string(body.Raw)
	}
	f := fields{
		ID: string(e.AuditID), Stage: string(e.Stage), Verb: e.Verb, URI: e.RequestURI, Agent: e.UserAgent, User: e.User.Username,
		Request: raw(e.RequestObject), Response: raw(e.ResponseObject),
		Received:  cmp.Or(e.RequestReceivedTimestamp.UTC(), e.StageTimestamp.UTC()),
		Staged:    cmp.Or(e.StageTimestamp.UTC(), e.RequestReceivedTimestamp.UTC()),
		SourceIPs: append([]string(nil), e.SourceIPs...), Annotations: map[string]string{},
	}
	maps.Copy(f.Annotations, e.Annotations)
	if e.ImpersonatedUser != nil {
		f.Impersonated = e.ImpersonatedUser.Username
	}
	if o := e.ObjectRef; o != nil {
		f.Group, f.Resource, f.Subresource, f.Namespace, f.Name, f.UID = o.APIGroup, o.Resource, o.Subresource, o.Namespace, o.Name, string(o.UID)
	}
	if s := e.ResponseStatus; s != nil {
		f.Code, f.Outcome, f.Reason, f.Message = int(s.Code), s.Status, string(s.Reason), s.Message
	}
	return f
}

// writer draws JSON text with any spacing, key order and escapes.
type writer struct {
	*rapid.T
	usual bool // it keeps mostly to an API server's order and spelling
}

var usualOrder = strings.Fields(`kind resource namespace name apiGroup apiVersion level auditID stage requestURI verb user username groups
	impersonatedUser sourceIPs userAgent objectRef responseStatus requestObject responseObject requestReceivedTimestamp stageTimestamp annotations`)

var (
	eventKeys = []string{"auditID", "verb", "user", "username", "objectRef", "name", "code", "items", "stageTimestamp", "spec"}
	anyText   = rapid.OneOf(rapid.String(), rapid.SampledFrom(eventKeys), rapid.StringOf(rapid.RuneFrom([]rune(`"\{}[],:abcdefgh |é`))))
)

func (w writer) strays() bool { return !w.usual || rapid.IntRange(0, 40).Draw(w.T, "stray") == 40 }

func (w writer) blank() string {
	if !w.strays() {
		return ""
	}
	return rapid.SampledFrom([]string{"", "", "", "", " ", "\n  ", "\r\n\t"}).Draw(w.T, "blank")
}

func (w writer) quote(text string) string {
	if !w.strays() || rapid.IntRange(0, 9).Draw(w.T, "escape") < 9 {
		quoted, _ := json.Marshal(text)
		return string(quoted)
	}
	var quoted strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		fmt.Fprintf(&quoted, `\u%04x`, unit)
	}
	return `"` + quoted.String() + `"`
}

func (w writer) text() string { return w.quote(anyText.Draw(w.T, "text")) }

func (w writer) time() string {
	at := time.UnixMicro(rapid.Int64Range(1.6e15, 1.6e15+2e8).Draw(w.T, "time"))
	zone := time.FixedZone("", rapid.SampledFrom([]int{0, 0, 0, 19800}).Draw(w.T, "zone"))
	return w.quote(at.In(zone).Format("2006-01-02T15:04:05.000000Z07:00"))
}

func (w writer) object(members map[string]string) string {
	var parts []string
	names := rapid.Permutation(slices.Sorted(maps.Keys(members))).Draw(w.T, "order")
	if !w.strays() {
		slices.SortStableFunc(names, func(a, b string) int { // those that it lacks go last
			return cmp.Compare(uint(slices.Index(usualOrder, a)), uint(slices.Index(usualOrder, b)))
		})
	}
	for _, name := range names {
		switch member := members[name]; rapid.IntRange(0, 11).Draw(w.T, "presence") {
		case 11:
		case 10:
			member = "null"
			fallthrough
		default:
			parts = append(parts, w.blank()+w.quote(name)+w.blank()+":"+w.blank()+member+w.blank())
		}
	}
	return "{" + strings.Join(parts, ",") + w.blank() + "}"
}

func (w writer) body(depth int) string {
	switch shape := rapid.IntRange(0, 4).Draw(w.T, "shape"); {
	case depth > 0 && shape < 2:
		members := map[string]string{}
		for _, name := range rapid.SliceOfN(anyText, 0, 4).Draw(w.T, "keys") {
			members[name] = w.body(depth - 1)
		}
		return w.object(members)
	case depth > 0 && shape == 2:
		return "[" + w.body(depth-1) + "," + w.blank() + w.body(depth-1) + "]"
	case shape == 3:
		return rapid.SampledFrom([]string{"-1.5e3", "true", "[]", "{}"}).Draw(w.T, "scalar")
	}
	return w.text()
}

func (w writer) event() string {
	user := func() string {
		return w.object(map[string]string{"username": w.text(), "groups": "[" + w.text() + "]", "extra": `{"username":["x"]}`})
	}
	event := w.object(map[string]string{
		"kind": `"Event"`, "apiVersion": `"audit.k8s.io/v1"`, "level": `"Metadata"`, "auditID": w.text(), "stage": w.text(), "verb": w.text(), "requestURI": w.text(), "userAgent": w.text(),
		"Verb": w.text(), "unknown": w.body(2), "user": user(), "impersonatedUser": user(),
		"sourceIPs": "[" + w.blank() + w.text() + w.blank() + "," + w.text() + "]",
		"objectRef": w.object(map[string]string{"resource": w.text(), "subresource": w.text(), "namespace": w.text(),
			"name": w.text(), "uid": w.text(), "apiGroup": w.text(), "apiVersion": w.text()}),
		"responseStatus": w.object(map[string]string{"code": fmt.Sprint(rapid.IntRange(0, 599).Draw(w.T, "code")),
			"status": w.text(), "reason": w.text(), "message": w.text(), "details": `{"name":"n"}`}),
		"requestObject": w.body(4), "responseObject": w.body(4),
		"requestReceivedTimestamp": w.time(), "stageTimestamp": w.time(),
		"annotations": w.object(map[string]string{"a": w.text(), "verb": w.text()}),
	})
	return strings.Replace(event, `"responseStatus":null`, `"responseStatus":{"metadata":{},"code":200}`, 1)
}

func TestScanAgreesWithFullDecode(t *testing.T) {
	var s scanner
	rapid.Check(t, func(t *rapid.T) {
		text := []byte(writer{t, rapid.Bool().Draw(t, "usual")}.event())
		var event auditv1.Event
		if err := utiljson.Unmarshal(text, &event); err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		if end := s.scan(text); end != len(text) {
			t.Fatalf("scan ended at %d of %d in %s", end, len(text), text)
		}
		if got, want := scanned(&s.Record), decoded(&event); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\n got %+v\nwant %+v", text, got, want)
		}
		if cut := rapid.IntRange(1, len(text)-1).Draw(t, "cut"); s.scan(text[:cut]) != incomplete {
			t.Fatalf("not found incomplete: %s", text[:cut])
		}
	})
}

func TestGetLastAgreesWithGet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := writer{T: t}
		body := value(w.object(map[string]string{"spec": w.body(2), "a": w.object(map[string]string{"b": "1", "spec": "{}"})}))
		if got, want := body.getLast("spec"), body.get("spec"); string(got) != string(want) {
			t.Fatalf("in %s: got %s, want %s", body, got, want)
		}
	})
}

func TestScanDoesNotAllocate(t *testing.T) {
	var s scanner
	line := []byte(renewal(0, "a").json())
	if allocations := testing.AllocsPerRun(10, func() { s.scan(line) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func FuzzSkipValue(f *testing.F) {
	f.Add([]byte(`{"a":["}\\\"",{"é":"\\"}],"long enough for a word":{}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		text = append([]byte("["), append(text, ']')...)
		if got, want := skipNested(text, 0), skipNestedByWords(text, 0); got != want {
			t.Errorf("ended at %d, and word by word at %d", got, want)
		}
		if end := skipValue(text, 0); json.Valid(text) && end != len(text) {
			t.Errorf("ended at %d of %d", end, len(text))
		}
	})
}
