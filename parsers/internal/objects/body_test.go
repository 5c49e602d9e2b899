package objects

import (
	"encoding/json"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/parsers/internal/store"
	"github.com/aftwake/aftwake/timeline"
)

const widget = `apiVersion: example.com/v1
kind: Widget
metadata:
  name: a
  uid: u1
  labels:
    app.kubernetes.io/name: "10"
  managedFields:
  - manager: kubectl-edit
    operation: Update
    time: "2024-03-01T11:00:00Z"
    fieldsV1:
      f:spec:
        f:parts:
          k:{"name":"web"}:
            .: {}
            f:image: {}
  - manager: helm
    operation: Apply
    time: "2024-03-01T10:00:00Z"
    fieldsV1:
      f:spec:
        f:size: {}
spec:
  size: 3
  ratio: 0.5
  paused: true
  probed: null
  empty: {}
  none: []
  grid: [[1, "2"], []]
  script: |
    echo 1
  parts:
  - name: web
    image: web:1
`

func TestBodyHoldsEveryField(t *testing.T) {
	inJSON, _ := yaml.YAMLToJSON([]byte(widget))
	for name, text := range map[string]string{
		"document": widget,
		"item":     "items:\n- " + strings.ReplaceAll(strings.TrimSpace(widget), "\n", "\n  ") + "\nkind: List\n",
		"anchor":   strings.Replace(widget, "spec:\n  size", "spec: &s\n  size", 1),
		"JSON":     `{"items":[` + string(inJSON) + `]}`,
	} {
		var got, want any
		equal(t, name, read(text).Snapshots[0].Body().Decode(&got), nil)
		equal(t, name, json.Unmarshal(inJSON, &want), nil)
		equal(t, name, got, want)
	}
}

func TestBodyIsReadByManyAtOnce(t *testing.T) {
	state := readInto(&intake.Sheet{File: "w.yaml", Spool: new(store.Spool)}, "---\n"+widget).Snapshots[0]
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			body := state.Body()
			equal(t, "size", body.Int("spec.size"), 3)
			equal(t, "paused", body.Bool("spec.paused"), true)
			equal(t, "null", body.At("spec.probed"), nil)
			equal(t, "label", body.At("metadata.labels").Key("app.kubernetes.io/name").String(), "10")
			equal(t, "place", body.Items("spec.parts")[0].At("image").Place(), timeline.Place{File: "w.yaml", Line: 37})
			equal(t, "absent", body.At("no.such").Map("part"), nil)
		})
	}
	readers.Wait()
	var metadata metav1.ObjectMeta
	equal(t, "error", state.Body().At("metadata").Decode(&metadata), nil)
	equal(t, "labels", metadata.Labels, map[string]string{"app.kubernetes.io/name": "10"})
}

func TestManagedFields(t *testing.T) {
	managers := read(widget).Snapshots[0].ManagedFields()
	at := func(hour int) time.Time { return time.Date(2024, 3, 1, hour, 0, 0, 0, time.UTC) }
	equal(t, "managers", managers, []timeline.ManagedFields{
		{Place: timeline.Place{Line: 18}, Manager: "helm", Operation: "Apply", Time: at(10), Paths: []string{"spec.size"}},
		{
			Place: timeline.Place{Line: 9}, Manager: "kubectl-edit", Operation: "Update", Time: at(11),
			Paths: []string{`spec.parts[name="web"].image`},
		},
	})
	equal(t, "sets", [2]bool{managers[1].Sets("spec.parts"), managers[1].Sets("spec.part")}, [2]bool{true, false})
}

func TestBodyOfARequest(t *testing.T) {
	inJSON, _ := yaml.YAMLToJSON([]byte(widget))
	sheet := &intake.Sheet{Spool: new(store.Spool)}
	reader := NewReader(sheet, messages.Builtin())
	for range 2 {
		equal(t, "error", reader.Body(inJSON, Carrier{Line: 7, Source: timeline.SourceAudit}), nil)
	}
	equal(t, "line", sheet.Snapshots[0].Body().At("spec.size").Line, 7)

	equal(t, "error", sheet.Spool.Close(), nil)
	if body, err := sheet.Snapshots[1].ReadBody(); body != nil || err == nil {
		t.Errorf("after Close: got %v, %v", body, err)
	}
}

func TestAGlanceHoldsOnlyItsPaths(t *testing.T) {
	inJSON, _ := yaml.YAMLToJSON([]byte(widget))
	other := strings.NewReplacer(`"name":"a"`, `"name":"b"`, "web:1", "web:2").Replace(string(inJSON))
	for name, text := range map[string]string{
		"document":           widget,
		"anchor":             strings.Replace(widget, "spec:\n  size", "spec: &s\n  size", 1),
		"a list on one line": `{"kind":"List","items":[` + string(inJSON) + "," + other + `]}`,
	} {
		state := read(text).Snapshots[0]
		glance := state.Glance("spec.parts.image", "metadata.managedFields")
		equal(t, name, glance.Items("spec.parts")[0].At("image"), state.Body().Items("spec.parts")[0].At("image"))
		equal(t, name, glance.At("metadata.managedFields"), state.Body().At("metadata.managedFields"))
		equal(t, name, glance.At("spec.size"), nil)
	}
}
