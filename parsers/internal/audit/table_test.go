package audit

import (
	"testing"

	"pgregory.net/rapid"
)

func TestATableHoldsWhatAMapDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var counts table[int]
		want := map[key]int{}
		for _, n := range rapid.SliceOfN(rapid.Uint64Range(0, 300), 0, 500).Draw(t, "keys") {
			k := key(0).mix(2 * n) // the lowest bit does not count
			if got := counts.get(k); (got == nil) != (want[k] == 0) {
				t.Fatalf("get(%d) = %v, want %d", k, got, want[k])
			}
			count, isNew := counts.put(k)
			if *count != want[k] || isNew != (want[k] == 0) {
				t.Fatalf("put(%d) = %d, %t; want %d", k, *count, isNew, want[k])
			}
			*count++
			want[k]++
		}
	})
}
