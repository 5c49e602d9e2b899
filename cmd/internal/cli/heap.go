package cli

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// perMilleRead is how much of its files the reading that is under way has behind it, or 0.
var perMilleRead atomic.Int64

// notingProgress tells the garbage collector's pacing of a reading's progress too. update may be nil.
func notingProgress(update func(done, total int64), finish func()) (func(done, total int64), func()) {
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
func paceCollections() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/cycles/total:gc-cycles"}}
	var cycles uint64
	for tick := time.Tick(10 * time.Millisecond); ; <-tick {
		if metrics.Read(samples); samples[1].Value.Uint64()+1 != cycles {
			cycles = samples[1].Value.Uint64() + 1
			debug.SetGCPercent(growthPercent(int64(samples[0].Value.Uint64()), perMilleRead.Load()))
		}
	}
}

// growthPercent returns by how much a heap may grow before it is collected: by 44 MiB and a twelfth. While files are
// read, it may also grow to the size that it will have at their end, since that adds nothing to the peak.
func growthPercent(live, perMille int64) int {
	const headroom, leastHeap = 44 << 20, 4 << 20 // the runtime takes any smaller heap for one of that size
	live = max(live, leastHeap)
	growth := headroom + live/12
	if perMille > 0 {
		const baseline = 24 << 20 // what even a small bundle takes
		toCome := max(live-baseline, 0) * max(1000-perMille, 0) / perMille
		growth += min(toCome, live) // the files still to come may hold less
	}
	return int(100 * growth / live)
}
