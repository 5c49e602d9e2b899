package audit

import (
	"reflect"
	"strings"
	"testing"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/messages"
)

func TestASecondCoreChangesNothing(t *testing.T) {
	const lineLimit = 200 << 10
	var text strings.Builder
	for i := range 6000 {
		at := float64(i)
		text.WriteString(logOf(renewal(at, string(rune('a'+i/500))), refusal(at+float64(i/700*60))))
		switch i % 1500 {
		case 400:
			text.WriteString(refusal(at).json()[:150] + "\n")
		case 900:
			text.WriteString(logOf(call{at: at, user: "admin", verb: "delete", path: podPath, sent: `"` + strings.Repeat("x", lineLimit) + `"`}))
		}
	}
	for _, limits := range []intake.Limits{{}, {Line: lineLimit}} {
		readWith := func(idle func() bool) *intake.Sheet {
			collector, sheet := NewCollector(messages.Builtin(), nil), &intake.Sheet{File: "f", Limits: limits, CoreIsIdle: idle}
			if err := collector.read(sheet, strings.NewReader(text.String())); err != nil {
				t.Fatal(err)
			}
			collector.Merge([]*intake.Sheet{sheet})
			sheet.CoreIsIdle = nil
			return sheet
		}
		want := readWith(nil)
		if lost := 4 + 4*limits.Line/lineLimit; len(want.Problems) != lost || len(want.Entries) < 12 {
			t.Fatalf("%d entries, and not %d problems but %v", len(want.Entries), lost, want.Problems)
		}
		for _, busyFills := range []int{0, 3} {
			asked := 0
			if got := readWith(func() bool { asked++; return asked > busyFills }); !reflect.DeepEqual(got, want) {
				t.Errorf("with a core idle after %d fills and limits %v, the sheet differs; problems: %v", busyFills, limits, got.Problems)
			}
		}
	}
}
