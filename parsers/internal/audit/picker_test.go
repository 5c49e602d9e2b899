package audit

import (
	"fmt"
	"slices"
	"testing"
)

func TestPickerGivesEachRequestOnceInOrder(t *testing.T) {
	watch := func(id, stage string, at float64, code int) call {
		return call{id: id, stage: stage, at: at, user: "u", verb: "watch", path: mapPath, code: code}
	}
	files := []string{
		logOf(watch("b", "ResponseStarted", 2, 200), watch("a", "", 1, 200), watch("failed", "ResponseStarted", 3, 200), watch("open", "ResponseStarted", 4, 200)),
		logOf(watch("a", "", 1.5, 200), watch("b", "", 2, 200), watch("failed", "Panic", 3, 500), watch("a", "", 60, 200)),
	}
	picker := NewPicker(func(file string, r *Record) (string, bool) {
		return fmt.Sprintf("%s %s:%d", r.ID, file, r.Line), r.Code == 200
	})
	read(t, picker.Collector(), files...)
	want := []string{"a file0:2", "b file1:2", "open file0:4", "a file1:4"}
	if got := slices.Collect(picker.All()); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPickerJoinsLongFiles(t *testing.T) {
	text := routineLog(2*runLength + 5)
	picker := NewPicker(func(_ string, r *Record) (int, bool) { return r.Line, true })
	read(t, picker.Collector(), text, text)
	if lines := slices.Collect(picker.All()); len(lines) != 2*runLength+5 || !slices.IsSorted(lines) {
		t.Errorf("%d requests, sorted: %v", len(lines), slices.IsSorted(lines))
	}
}
