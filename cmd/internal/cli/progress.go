package cli

import (
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progressDelay keeps the bar from flashing up for a small bundle.
const progressDelay = 300 * time.Millisecond

// newProgress returns a function that draws a bar on w, or nil where w is no terminal, and one that clears it.
func newProgress(w io.Writer) (update func(done, total int64), finish func()) {
	if terminalWidth(w) == 0 {
		return nil, func() {}
	}
	var bar *progressbar.ProgressBar
	started := time.Now()
	update = func(done, total int64) {
		if bar == nil && time.Since(started) < progressDelay {
			return
		}
		if total <= done {
			total = done + 1 // standard input has no known size, and a full bar would end itself
		}
		if bar == nil {
			bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription("Reading"),
				progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionSetWidth(20),
				progressbar.OptionThrottle(100*time.Millisecond))
		}
		if total != bar.GetMax64() {
			bar.ChangeMax64(total)
		}
		_ = bar.Set64(done) // a bar that cannot be drawn is no reason to stop
	}
	return update, func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
}
