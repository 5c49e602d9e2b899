package graph

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"
)

type node struct {
	name     string
	small    int8
	weights  [2]float64
	at       time.Time
	next     *node
	children []*node
	labels   map[string][]int32
	byNode   map[*node]uint16
	held     fmt.Stringer
	outside  *strings.Builder
	call     func()
	lock     sync.Mutex
	cached   string `graph:"-"`
	summary  string `graph:"bulky"`
}

func (n *node) String() string { return n.name }

func codecWith(outside *strings.Builder) Codec {
	return Codec{Dynamic: []reflect.Type{reflect.TypeFor[*node]()}, Outside: []reflect.Value{reflect.ValueOf(outside)}}
}

func copyOf(t *testing.T, root *node, from, to *strings.Builder) *node {
	t.Helper()
	var data bytes.Buffer
	if err := Write(&data, codecWith(from), root); err != nil {
		t.Fatal(err)
	}
	return Read[node](data.Bytes(), codecWith(to))
}

func TestAGraphComesBackWithItsShape(t *testing.T) {
	from, to := new(strings.Builder), new(strings.Builder)
	shared := &node{name: "shared", children: []*node{}, labels: map[string][]int32{"a": {-1, 0}, "": nil}}
	root := &node{
		name: "root", small: -3, weights: [2]float64{0, -1.5}, at: time.Date(2024, 3, 5, 1, 2, 3, 4, time.FixedZone("x", 3600)),
		children: []*node{shared, nil, shared}, held: shared, outside: from,
	}
	shared.next = root
	got := copyOf(t, root, from, to)
	if !reflect.DeepEqual(got, root) {
		t.Errorf("got %+v", got)
	}
	if first := got.children[0]; first != got.children[2] || got.held != fmt.Stringer(first) || first.next != got || got.outside != to {
		t.Error("a pointer leads elsewhere")
	}
	root.byNode, root.cached = map[*node]uint16{shared: 7}, "x"
	root.lock.Lock()
	if got = copyOf(t, root, from, to); got.byNode[got.children[0]] != 7 || got.cached != "" || !got.lock.TryLock() {
		t.Errorf("got %+v", got)
	}
}

func TestABriefGraphLacksOnlyItsBulkyFields(t *testing.T) {
	for brief, want := range map[bool]string{false: "long", true: ""} {
		var data bytes.Buffer
		if err := Write(&data, Codec{Brief: brief}, &node{name: "root", summary: "long"}); err != nil {
			t.Fatal(err)
		}
		if got := Read[node](data.Bytes(), Codec{Brief: brief}); got.name != "root" || got.summary != want {
			t.Errorf("brief %t: got %+v", brief, got)
		}
	}
}

func TestALongChainSpansChunksAndItsSlicesStayApart(t *testing.T) {
	const length = 10 * chunkValues
	var root *node
	for i := range length {
		root = &node{name: fmt.Sprint(i), next: root, children: make([]*node, i%40)}
	}
	i := length
	for n := copyOf(t, root, new(strings.Builder), new(strings.Builder)); n != nil; n = n.next {
		if i--; n.name != fmt.Sprint(i) || len(n.children) != i%40 || cap(n.children) != i%40 {
			t.Fatalf("node %d is %s, with room for %d children", i, n.name, cap(n.children))
		}
	}
	if i != 0 {
		t.Errorf("%d nodes are missing", i)
	}
}

func TestWhatCannotComeBackIsRefused(t *testing.T) {
	for want, root := range map[string]*node{"func()": {call: func() {}}, "time.Duration": {held: time.Second}} {
		if err := Write(new(bytes.Buffer), codecWith(new(strings.Builder)), root); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with a %s: %v", want, err)
		}
	}
}
