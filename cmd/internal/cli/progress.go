package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	progressDelay    = 300 * time.Millisecond // keeps the bar from flashing up for a small bundle
	progressInterval = 100 * time.Millisecond
)

// newProgress returns a function that draws a bar on w, or nil where w is no terminal, and one that clears it.
func newProgress(w io.Writer) (update func(done, total int64), finish func()) {
	if terminalWidth(w) == 0 {
		return nil, func() {}
	}
	start := time.Now()
	screen, due := &curtain{w, start.Add(progressDelay)}, start
	bar := progressbar.NewOptions64(1, progressbar.OptionSetWriter(screen), progressbar.OptionShowBytes(true), progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(20), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	update = func(done, total int64) {
		if time.Now().Before(due) {
			return
		}
		due = time.Now().Add(progressInterval)
		// Standard input has no known size, and a full bar would end itself.
		if total = max(total, done+1); total != bar.GetMax64() {
			bar.ChangeMax64(total)
		}
		_ = bar.Set64(done) // a bar that cannot be drawn is no reason to stop
		left := time.Duration(float64(time.Since(start)) * float64(total-done) / float64(max(done, 1)))
		bar.Describe(fmt.Sprintf("Reading, %s left", left.Truncate(time.Second)+time.Second))
	}
	return update, func() { _ = bar.Clear() }
}

// curtain hides a bar at first. The bar must run all the same, since it takes its rate from its own first moment.
type curtain struct {
	screen io.Writer
	rises  time.Time
}

func (c *curtain) Write(p []byte) (int, error) {
	if time.Now().Before(c.rises) {
		return len(p), nil
	}
	return c.screen.Write(p)
}
