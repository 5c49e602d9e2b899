package timeline_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/aftwake/aftwake/timeline"
)

func TestObjectsAreFoundByNamespaceAndByName(t *testing.T) {
	var evidence timeline.Evidence
	for _, name := range []string{"secret/shop/db", "secret/shop-2/db", "secret/bank/key", "secret/shop/api", "secret/db", "service/shop/db"} {
		evidence.Snapshots = append(evidence.Snapshots, &timeline.Snapshot{Object: timeline.ParseRef(name)})
	}
	tl := timeline.Correlate(evidence)
	for want, objects := range map[string][]*timeline.Object{
		"secret/shop/api secret/shop/db": tl.InNamespace("secret", "shop"),
		"secret/db":                      tl.InNamespace("secret", ""),
		"":                               tl.InNamespace("secret", "sho"),
		"secret/db secret/shop/db secret/shop-2/db": tl.Namesakes("secret", "db"),
		"service/shop/db": tl.Namesakes("service", "db"),
	} {
		var names []string
		for _, object := range objects {
			names = append(names, object.Ref.String())
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWorkIsRememberedByKeyAndTimeline(t *testing.T) {
	type one struct{}
	type another struct{}
	first, second := timeline.Correlate(timeline.Evidence{}), timeline.Correlate(timeline.Evidence{})
	runs := 0
	work := func() int {
		runs++
		return runs
	}
	got := []int{
		timeline.Remember(first, one{}, work), timeline.Remember(first, one{}, work),
		timeline.Remember(first, another{}, work), timeline.Remember(second, one{}, work),
	}
	if !slices.Equal(got, []int{1, 1, 2, 3}) {
		t.Errorf("got %v", got)
	}
}

func TestAFactThatManyDumpsRepeatIsOneEntry(t *testing.T) {
	var entries []*timeline.Entry
	for second := range 100 {
		entries = append(entries, said(float64(second), timeline.SourceObject, "pod/shop/api", timeline.PodScheduled))
	}
	pod := timeline.Correlate(timeline.Evidence{Entries: entries}).OfKind(timeline.KindPod)[0]
	if len(pod.Entries) != 1 || len(pod.Entries[0].Witnesses) != 99 {
		t.Errorf("got %d entries, the first with %d witnesses", len(pod.Entries), len(pod.Entries[0].Witnesses))
	}
}
