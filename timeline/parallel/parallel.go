// Package parallel runs work on several cores. A panic in the work reaches the goroutine that waits for it,
// which can then lose one file or one rule in place of the whole run.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Group waits for goroutines. The zero value is ready, and it can be used again after Wait.
type Group struct {
	running sync.WaitGroup
	failure atomic.Pointer[string]
}

// Go starts the work.
func (g *Group) Go(work func()) {
	g.running.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				g.failure.CompareAndSwap(nil, new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
			}
		}()
		work()
	})
}

// Wait returns when all the work has ended, or repeats its first panic.
func (g *Group) Wait() {
	g.running.Wait()
	if failure := g.failure.Swap(nil); failure != nil {
		panic(*failure)
	}
}

// Each works on every item. The items must share nothing that the work changes.
func Each[T any](items []T, work func(T)) {
	EachIndex(len(items), func(i int) { work(items[i]) })
}

// Map converts every item, and keeps their order.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	EachIndex(len(items), func(i int) { converted[i] = convert(items[i]) })
	return converted
}

// EachIndex works on every index below count.
func EachIndex(count int, work func(int)) {
	if count == 1 {
		work(0)
		return
	}
	var group Group
	var taken atomic.Int64
	cores := runtime.GOMAXPROCS(0)
	batch := 1 + count/(256*cores) // neighbours share cache lines, and most items are too little work to be handed out alone
	for range min(count, cores) {
		group.Go(func() {
			for end := int(taken.Add(int64(batch))); end-batch < count; end = int(taken.Add(int64(batch))) {
				for i := end - batch; i < min(end, count); i++ {
					work(i)
				}
			}
		})
	}
	group.Wait()
}
