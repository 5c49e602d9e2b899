package cli

import (
	"context"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"
)

var keepShapes = flag.String("shapes", "", "a `folder` in which BenchmarkScale leaves its input, for a profiler")

// BenchmarkScale analyses each shape of large input and a tenth of it. It reports the ratio of their times,
// which is 10 for linear work, and the most memory that the large one held.
func BenchmarkScale(b *testing.B) {
	for _, shape := range []struct {
		name  string
		items int
		write func(bundle scaleBundle, items int)
	}{
		{"pods", 100_000, writePods},
		{"list", 100_000, writeList},
		{"must-gather", 3_200, writeMustGather},
		{"waiting", 5_000, writeWaiting},
		{"refusals", 1_000_000, writeRefusals},
		{"events", 200_000, writeEvents},
		{"flaps", 100_000, writeFlaps},
		{"timeouts", 40_000, writeTimeouts},
		{"outages", 20_000, writeOutages},
		{"deletions", 20_000, writeDeletions},
		{"reconciles", 20_000, writeReconciles},
		{"journal", 2_500_000, writeJournal},
		{"files", 50_000, writeSmallFiles},
	} {
		b.Run(shape.name, func(b *testing.B) {
			folderOf := func(items int) string {
				bundle := scaleBundle{b, b.TempDir()}
				if *keepShapes != "" {
					bundle.folder = filepath.Join(*keepShapes, fmt.Sprint(shape.name, "-", items))
				}
				shape.write(bundle, items)
				return bundle.folder
			}
			small, large := folderOf(shape.items/10), folderOf(shape.items)
			for b.Loop() {
				// Five runs of the tenth on either side meet about as much of a shared machine's noise as the whole does.
				before := meanOfFive(b, small)
				whole, peak := measureAnalysis(b, large)
				tenth := (before + meanOfFive(b, small)) / 2
				b.ReportMetric(whole.Seconds(), "s")
				b.ReportMetric(float64(whole)/float64(tenth), "x-a-tenth")
				b.ReportMetric(float64(peak>>20), "peak-MiB")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

func meanOfFive(b *testing.B, folder string) (mean time.Duration) {
	for range 5 {
		took, _ := measureAnalysis(b, folder)
		mean += took / 5
	}
	return mean
}

// measureAnalysis returns the time that it takes, and the most memory that the process held meanwhile.
func measureAnalysis(b *testing.B, folder string) (took time.Duration, peak uint64) {
	runtime.GC()
	debug.FreeOSMemory()
	pacing, stop := context.WithCancel(b.Context())
	defer stop()
	go paceCollections(pacing) // anew, since it remembers how large the heap has been
	root, done, start := NewRoot("aftwake"), make(chan error), time.Now()
	root.SetOut(io.Discard)
	root.SetArgs([]string{"analyze", folder})
	go func() { done <- root.ExecuteContext(b.Context()) }()
	held := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for tick := time.Tick(10 * time.Millisecond); ; {
		metrics.Read(held)
		peak = max(peak, held[0].Value.Uint64()-held[1].Value.Uint64())
		select {
		case <-tick:
		case err := <-done:
			if err != nil {
				b.Fatal(err)
			}
			return time.Since(start), peak
		}
	}
}
