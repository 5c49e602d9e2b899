package cli

import "testing"

func TestAHeapMayGrowByHalfOnlyWhileItStaysSmall(t *testing.T) {
	const mebibyte = 1 << 20
	for live, want := range map[int64]int{25: 200, 100: 50, 200: 50, 320: 20, 700: 14} {
		if got := new(heapGoals).growthPercent(live*mebibyte, 0); got != want {
			t.Errorf("%d MiB may grow by %d%%, want %d%%", live, got, want)
		}
	}
}

func TestTheHeapGrowsFurtherOnlyWhileThatAddsNothingToItsPeak(t *testing.T) {
	const mebibyte, atEnd = 1 << 20, 600 << 20
	goal := func(live, perMille int64) int64 {
		return live + live*int64(new(heapGoals).growthPercent(live, perMille))/100
	}
	peak := goal(atEnd, 0)
	if peak < atEnd+40*mebibyte || peak > atEnd*6/5 {
		t.Errorf("a heap of %d MiB may grow to %d", atEnd/mebibyte, peak/mebibyte)
	}
	var goals heapGoals
	goals.growthPercent(atEnd, 0)
	const shrunk = atEnd / 2
	if again := shrunk + shrunk*int64(goals.growthPercent(shrunk, 0))/100; again > peak || again < atEnd {
		t.Errorf("a heap that has shrunk by half may grow to %d MiB", again/mebibyte)
	}
	for perMille := int64(100); perMille < 1000; perMille += 100 {
		live := atEnd * perMille / 1000
		if early := goal(live, perMille); early > peak || early <= goal(live, 0) {
			t.Errorf("at %d per mille, %d MiB may grow to %d", perMille, live/mebibyte, early/mebibyte)
		}
	}
}
