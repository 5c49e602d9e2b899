package objects

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

func TestLongListIsReadWholeAndInOrder(t *testing.T) {
	const count, damaged, long = 3000, 2000, 2500
	for name, form := range map[string]struct{ opening, item, closing string }{
		"YAML":             {"items:\n", "- {kind: Pod, metadata: {name: %s}, padding: %s}\n", "kind: List\n"},
		"kind after items": {"items:\n", "- metadata:\n    name: %s\n  padding: %s\n", "kind: PodList\n"},
		"JSON":             {"{\"items\": [\n", "  {\"kind\": \"Pod\", \"metadata\": {\"name\": \"%s\"}, \"padding\": \"%s\"},\n", "]}\n"},
	} {
		var text strings.Builder
		var want []string
		text.WriteString(form.opening)
		lineOf := func(item int) int { return 2 + item*strings.Count(form.item, "\n") }
		for i := range count {
			pod, padding := fmt.Sprint("p", i), 1000
			if i == long {
				padding = batchSize
			}
			if i == damaged {
				pod = `"a" "b"`
			} else {
				want = append(want, fmt.Sprint("pod/", pod, "@", lineOf(i)))
			}
			fmt.Fprintf(&text, form.item, pod, strings.Repeat("x", padding))
		}
		for _, idle := range []bool{false, true} {
			sheet := readInto(&intake.Sheet{CoreIsIdle: func() bool { return idle }}, text.String()+form.closing)
			var got []string
			for _, snapshot := range sheet.Snapshots {
				got = append(got, fmt.Sprint(snapshot.Object, "@", snapshot.Line))
			}
			equal(t, name, got, want)
			if len(sheet.Problems) != 1 || sheet.Problems[0].Line != lineOf(damaged) {
				t.Errorf("%s: problems are %v", name, sheet.Problems)
			}
		}
	}
}
