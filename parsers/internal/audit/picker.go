package audit

import (
	"cmp"
	"container/heap"
	"iter"
	"slices"
	"sync"
	"time"

	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

// Picker keeps one value for each request that its function picks.
//
// Lines are written as requests end, and one request may stand in several lines and files, so nothing
// can be handed out before all is read. Until then a request costs 24 bytes beside its value.
type Picker[T any] struct {
	pick  func(file string, record *Record) (T, bool)
	mutex sync.Mutex
	runs  []*run[T]

	early  func(T)
	handed map[uint64]int64 // when each request that went to early was received
}

// HandOut has the value of each request that ended go to early at once, and no longer to [Picker.All].
// The files must then be read by one goroutine.
func (p *Picker[T]) HandOut(early func(T)) { p.early, p.handed = early, map[uint64]int64{} }

func (p *Picker[T]) hand(record *Record, value T) {
	identity, received := record.identity(), record.Received.UnixMicro()
	if earlier, found := p.handed[identity]; !found || (time.Duration(received-earlier)*time.Microsecond).Abs() > forwarding {
		p.handed[identity] = received
		p.early(value)
	}
}

// NewPicker returns a picker whose function is called from many goroutines, for every stage and copy.
func NewPicker[T any](pick func(file string, record *Record) (T, bool)) *Picker[T] {
	return &Picker[T]{pick: pick}
}

// Collector returns a collector that feeds the picker, and notes no entries.
func (p *Picker[T]) Collector() *Collector {
	return &Collector{open: func(sheet *intake.Sheet) tap { return &fileRows[T]{picker: p, sheet: sheet} }}
}

type row[T any] struct {
	identity uint64
	received int64 // microseconds
	line     int32
	stage    int8
	picked   bool // else it only overrules the earlier stages of its request
	value    T
}

// run is a sorted part of a file. Parts of one size spare the copying that one growing slice would need.
type run[T any] struct {
	file string
	rows []row[T]
}

const runLength = 1 << 13

// compareRows orders requests by receipt, and the stages of one from the last to the first.
func compareRows[T any](a, b *row[T]) int {
	if a.received != b.received {
		return cmp.Compare(a.received, b.received)
	}
	return cmp.Compare(b.stage, a.stage)
}

// fileRows is the tap of one file.
type fileRows[T any] struct {
	picker      *Picker[T]
	sheet       *intake.Sheet
	rows        []row[T]
	stream      timeline.Stream
	opened      time.Time // when the first line was written
	logsReceipt bool
}

func (f *fileRows[T]) takeOne(record *Record) {
	stage := int8(2)
	switch {
	case record.atStage(auditv1.StageRequestReceived):
		stage, f.logsReceipt = 0, true
	case record.atStage(auditv1.StageResponseStarted):
		stage = 1
	}
	if f.opened.IsZero() {
		f.opened, f.stream.First.Time = record.Staged, record.Staged
	}
	if f.stream.Lines++; record.Staged.After(f.stream.Last.Time) {
		f.stream.Last.Time = record.Staged
	} else if record.Staged.Before(f.stream.First.Time) {
		f.stream.First.Time = record.Staged
	}
	value, picked := f.picker.pick(f.sheet.File, record)
	if picked && f.picker.early != nil && !record.Unfinished() {
		f.picker.hand(record, value)
		value, picked = *new(T), false
	}
	hasEarlierStage := stage > 0 && (f.logsReceipt || record.LongRunning() || !record.Received.After(f.opened))
	if !picked && !hasEarlierStage {
		return
	}
	f.rows = append(f.rows, row[T]{record.identity(), record.Received.UnixMicro(), int32(record.Line), stage, picked, value})
	if len(f.rows) == runLength {
		f.endRun()
		f.rows = make([]row[T], 0, runLength)
	}
}

func (f *fileRows[T]) take(records []Record) {
	for i := range records {
		f.takeOne(&records[i])
	}
}

func (f *fileRows[T]) close() {
	f.endRun()
	if f.stream.Lines > 0 {
		f.stream.Source = timeline.SourceAudit
		f.sheet.Streams = append(f.sheet.Streams, &f.stream)
	}
}

func (f *fileRows[T]) endRun() {
	if len(f.rows) == 0 {
		return
	}
	slices.SortStableFunc(f.rows, func(a, b row[T]) int { return compareRows(&a, &b) })
	f.picker.mutex.Lock()
	defer f.picker.mutex.Unlock()
	f.picker.runs = append(f.picker.runs, &run[T]{f.sheet.File, f.rows})
}

// All yields the values in order of receipt, one for each request: that of its last stage.
func (p *Picker[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		var runs runHeap[T]
		for _, r := range p.runs {
			runs = append(runs, *r)
		}
		heap.Init(&runs)
		// The copies of a request lie close together, so only the latest identities are remembered.
		recent, older, since := map[uint64]struct{}{}, map[uint64]struct{}{}, int64(0)
		for len(runs) > 0 && len(runs[0].rows) > 0 {
			next := &runs[0].rows[0]
			runs[0].rows = runs[0].rows[1:]
			heap.Fix(&runs, 0)
			if passed := time.Duration(next.received-since) * time.Microsecond; since == 0 || passed > forwarding {
				if clear(older); passed > 2*forwarding {
					clear(recent)
				}
				recent, older, since = older, recent, next.received
			}
			_, inRecent := recent[next.identity]
			if _, inOlder := older[next.identity]; inRecent || inOlder {
				continue
			}
			recent[next.identity] = struct{}{}
			if next.picked && !yield(next.value) {
				return
			}
		}
	}
}

// runHeap has the run with the earliest row on top. One that is used up sinks to the bottom.
type runHeap[T any] []run[T]

func (h runHeap[T]) Len() int      { return len(h) }
func (h runHeap[T]) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h runHeap[T]) Push(any)      {}
func (h runHeap[T]) Pop() any      { return nil }

func (h runHeap[T]) Less(i, j int) bool {
	if len(h[i].rows) == 0 || len(h[j].rows) == 0 {
		return len(h[i].rows) > 0
	}
	a, b := &h[i].rows[0], &h[j].rows[0]
	if order := compareRows(a, b); order != 0 {
		return order < 0
	}
	return cmp.Or(cmp.Compare(h[i].file, h[j].file), cmp.Compare(a.line, b.line)) < 0
}
