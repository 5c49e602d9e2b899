package parallel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestMapKeepsTheOrder(t *testing.T) {
	if got := Map([]int{3, 1, 2, 5, 4}, strconv.Itoa); !slices.Equal(got, []string{"3", "1", "2", "5", "4"}) {
		t.Errorf("got %q", got)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "bad item") || !strings.Contains(cause, "parallel_test.go") {
			t.Errorf("recovered %s", cause)
		}
	}()
	Each([]int{1, 2, 3}, func(int) { panic("bad item") })
}

func TestAheadKeepsTheOrderAndEndsWithItsCaller(t *testing.T) {
	for _, wanted := range []int{1, 128, 1000} {
		ended, taken := false, 0
		counting := func(yield func(int, string) bool) {
			defer func() { ended = true }()
			for i := 0; i < 1000 && yield(i, strconv.Itoa(i)); {
				i++
			}
		}
		for i, text := range Ahead(counting) {
			if i != taken || text != strconv.Itoa(taken) {
				t.Fatalf("item %d is %d, %q", taken, i, text)
			}
			if taken++; taken == wanted {
				break
			}
		}
		if taken != wanted || !ended {
			t.Errorf("took %d of %d; the sequence has ended: %v", taken, wanted, ended)
		}
	}
}

func TestSortStableAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	byKey := func(a, b [2]int) int { return a[0] - b[0] }
	for _, length := range []int{0, 1, 13, 100, 20_001} {
		got := make([][2]int, length)
		for i := range got {
			got[i] = [2]int{random.IntN(50), i}
		}
		want := slices.SortedStableFunc(slices.Values(got), byKey)
		if SortStable(got, byKey); !slices.Equal(got, want) {
			t.Errorf("%d items are in another order", length)
		}
	}
}
