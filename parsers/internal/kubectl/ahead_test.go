package kubectl

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/messages"
)

func TestReadingAheadChangesNothing(t *testing.T) {
	line := rapid.SampledFrom([]string{
		"apiVersion: v1", "kind: Pod", "kind: PodList", "items:", "- kind: Pod", "  - kind: Node", "metadata:", "  metadata:", "  name: a", "    name: b",
		"      name: c", "  labels:", "    app: web", "    app: \x1b[1mweb", "    app:\u00a0web", "  status:", "    phase: Failed", "  ...", "    # why",
		"", "   ", "---", "a title", "$ kubectl get pod a -o yaml", "  $ kubectl get pods", `{"kind":`, `  "Pod"}`, "    long: " + strings.Repeat("x", 80),
	})
	rapid.Check(t, func(t *rapid.T) {
		text := "apiVersion: v1\n" + strings.Join(rapid.SliceOfN(line, 0, 40).Draw(t, "lines"), "\n")
		limits := rapid.SampledFrom([]intake.Limits{{}, {Line: 60}, {Document: 100}, {Values: 5}}).Draw(t, "limits")
		read := func(ahead bool) *intake.Sheet {
			s := newSession(&intake.Sheet{Limits: limits}, messages.Builtin())
			defer s.endCommand()
			takeAhead := s.readAhead
			if !ahead {
				takeAhead = nil
			}
			if err := eachLine(s.sheet, strings.NewReader(text), s.read, takeAhead); err != nil {
				t.Fatal(err)
			}
			return s.sheet
		}
		if got, want := read(true), read(false); !reflect.DeepEqual(got, want) {
			t.Fatalf("read ahead, it gives\n%+v\nand line by line\n%+v", got, want)
		}
	})
}
