package store

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"github.com/aftwake/aftwake/timeline"
)

func TestBodiesComeBackAcrossBlocks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sizes := rapid.SliceOfN(rapid.SampledFrom([]int{0, 1, 900, bodiesBlock / 2, 2 * bodiesBlock}), 1, 12).Draw(t, "sizes")
		bodyAt := func(i int) []byte { return bytes.Repeat([]byte{byte('a' + i)}, sizes[i%len(sizes)]) }
		requests, pod := NewRequests(new(Spool)), timeline.PodRef("shop", "web")
		file := requests.Open("audit.log")
		mention := file.Mention(pod)
		for i := range sizes {
			file.Add(mention, &timeline.Request{Verb: "patch", Object: pod}, bodyAt(i), bodyAt(i+1))
		}
		file.Close()
		requests.Keep(func(string) bool { return true })
		found, err := requests.Requests(timeline.KeyOf(pod))
		if err != nil || len(found.All) != len(sizes) {
			t.Fatalf("got %d requests, error %v", len(found.All), err)
		}
		for i, request := range found.All {
			if sent, answer, err := request.Bodies(); err != nil || !bytes.Equal(sent, bodyAt(i)) || !bytes.Equal(answer, bodyAt(i+1)) {
				t.Fatalf("request %d has bodies of %d and %d bytes, error %v", i, len(sent), len(answer), err)
			}
		}
	})
}
