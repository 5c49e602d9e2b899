package cli

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	headroom  = 50 << 20
	smallHeap = 384 << 20 // up to here, time matters more than memory
	leastHeap = 4 << 20   // the runtime takes any smaller heap for one of that size
)

// mayLoadIndex pauses collections, which would find nothing to free in an index and slow each write of a pointer.
var mayLoadIndex atomic.Bool

// perMilleRead is how much of its files the reading that is under way has behind it, or 0.
var perMilleRead atomic.Int64

// notingProgress tells the garbage collector's pacing of a reading's progress too. update may be nil.
func notingProgress(update func(done, total int64), finish func()) (func(done, total int64), func()) {
	mayLoadIndex.Store(false)
	return func(done, total int64) {
			perMilleRead.Store(1000 * done / max(total, 1))
			if update != nil {
				update(done, total)
			}
		}, func() {
			perMilleRead.Store(0)
			finish()
		}
}

// paceCollections sets when the garbage collector runs, unless the user has. Left alone, it runs when the
// heap has doubled: too often for a small heap, and too late for a large one.
func paceCollections(ctx context.Context) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	pacedFor, isPaused := int64(-1), false
	var goals heapGoals
	for tick := time.Tick(10 * time.Millisecond); ctx.Err() == nil; <-tick {
		metrics.Read(samples)
		live, held := int64(samples[0].Value.Uint64()), int64(samples[1].Value.Uint64())
		switch {
		case mayLoadIndex.Load():
			debug.SetGCPercent(-1)
			isPaused = true
		case isPaused: // nearly all that it holds is in use
			debug.SetGCPercent(int(100 * (held*3/2 + headroom) / max(live, leastHeap)))
			pacedFor, isPaused = live, false
		case live != pacedFor:
			debug.SetGCPercent(goals.growthPercent(live, perMilleRead.Load()))
			pacedFor = live
		}
	}
}

// heapGoals remembers the most that the heap was allowed, apart from guesses at what files still hold.
type heapGoals struct{ highest int64 }

// growthPercent returns by how much a heap may grow before it is collected: by 50 MiB, by half while it stays
// small, or by a seventh. It may also grow to a size that it was allowed before, or will have once all files
// are read, since that adds nothing to the peak.
func (g *heapGoals) growthPercent(live, perMille int64) int {
	live = max(live, leastHeap)
	growth := max(headroom, min(live/2, smallHeap-live), live/7)
	g.highest = max(g.highest, live+growth)
	if perMille > 0 {
		const baseline = 24 << 20 // what even a small bundle takes
		toCome := max(live-baseline, 0) * max(1000-perMille, 0) / perMille
		growth = max(growth, max(headroom, live/7)+min(toCome, live)) // the files still to come may hold less
	}
	return int(100 * max(growth, g.highest-live) / live)
}
