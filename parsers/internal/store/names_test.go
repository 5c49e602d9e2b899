package store

import (
	"slices"
	"strconv"
	"testing"

	"github.com/aftwake/aftwake/timeline"
)

func TestEveryNameIsFoundAcrossFilesAndBlocks(t *testing.T) {
	const pods = 2000
	requests := NewRequests(new(Spool))
	podAt := func(i int) timeline.Ref { return timeline.PodRef("shop", "web-"+strconv.Itoa(i)) }
	for name, step := range map[string]int{"all.log": 1, "even.log": 2, "copy.log": 1} {
		file := requests.Open(name)
		for i := 0; i < pods; i += step {
			file.Add(file.Mention(podAt(i)), &timeline.Request{Verb: "patch", Object: podAt(i)}, nil, nil)
		}
		file.Close()
	}
	requests.Keep(func(file string) bool { return file != "copy.log" })

	if written := requests.Written(func(timeline.Ref) bool { return true }); len(written) != pods {
		t.Errorf("%d names", len(written))
	}
	for i := range pods + 1 {
		want := []string{"all.log", "even.log"}[:2-i%2]
		if i == pods {
			want = nil
		}
		if files, err := requests.Files([]timeline.Key{timeline.KeyOf(podAt(i))}); err != nil || !slices.Equal(files, want) {
			t.Fatalf("pod %d is in %q, error %v", i, files, err)
		}
	}
}
