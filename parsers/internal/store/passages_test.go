package store

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestReplayPassesOverOnlyBlocksWithoutTheNeedle(t *testing.T) {
	const passages, rare = 5000, 3333
	log, draft := NewLog(new(Spool), "a.log"), new(Draft)
	log.Searchable = true
	for number := range passages {
		text := fmt.Appendf(nil, "served request %d", number)
		if number == rare {
			text = []byte("dial tcp: Connection Refused")
		}
		draft.Begin(time.Unix(int64(number), 0), "kubelet")
		draft.Add(number, []byte("stdout F "), text)
		log.AddPassage(draft, false)
	}
	log.Close()
	replayed := func(needles ...string) (numbers []int) {
		var sought [][]byte
		for _, needle := range needles {
			sought = append(sought, []byte(needle))
		}
		if err := log.Replay(sought, func(d *Draft) { numbers = append(numbers, d.Lines()[0].Number) }); err != nil {
			t.Fatal(err)
		}
		return numbers
	}
	for _, needles := range [][]string{nil, {"req"}, {"absent text", "F served"}} {
		if got := replayed(needles...); len(got) != passages {
			t.Errorf("%q: %d passages", needles, len(got))
		}
	}
	if got := replayed("connection refused"); !slices.Contains(got, rare) || len(got) > passages/5 {
		t.Errorf("%d passages; the one that holds it is among them: %v", len(got), slices.Contains(got, rare))
	}
}

func FuzzGramsRuleOutNothingThatIsThere(f *testing.F) {
	f.Add([]byte("E0305 dial tcp: Connection Refused é"), uint(6), uint(30))
	f.Fuzz(func(t *testing.T, text []byte, start, length uint) {
		part := text[start%uint(len(text)+1):]
		part = bytes.Clone(part[:length%uint(len(part)+1)])
		for i, c := range part {
			if 'A' <= c && c <= 'Z' {
				part[i] += 'a' - 'A'
			}
		}
		if !gramsOf(text).mayHold(part) {
			t.Errorf("%q is ruled out of %q", part, text)
		}
	})
}
