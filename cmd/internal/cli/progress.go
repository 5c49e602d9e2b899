package cli

import (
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
	bar := progressbar.NewOptions64(1, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription("Reading"),
		progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionSetWidth(20))
	due := time.Now().Add(progressDelay)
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
	}
	return update, func() { _ = bar.Clear() }
}
