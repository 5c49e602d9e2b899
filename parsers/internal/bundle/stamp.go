package bundle

import (
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/djherbis/times"
)

// version tells one content of a file from the next. A program can set back the time of modification,
// but not that of the last change.
type version struct{ modified, changed int64 }

func versionOf(info fs.FileInfo) version { return versionBy(times.Get(info)) }

func versionBy(stat times.Timespec) version {
	v := version{modified: stat.ModTime().UnixNano()}
	if stat.HasChangeTime() {
		v.changed = stat.ChangeTime().UnixNano()
	}
	return v
}

// Stamp writes what changes whenever a file is changed, added or removed. It returns the time from which that holds:
// a file system's clock ticks, and two changes within one tick look like one.
func (t *Tree) Stamp(to io.Writer) (sure time.Time) {
	var newest int64
	for _, file := range t.files {
		// A listing on Windows has no time of change.
		if file.version.changed == 0 && file.Size > 0 {
			if stat, err := times.Stat(file.disk); err == nil {
				file.version = versionBy(stat)
			}
		}
		newest = max(newest, file.version.changed)
		fmt.Fprintln(to, file.Path, "\x00", file.Link, "\x00", file.Reason, file.Err, file.Root, file.Size,
			file.version.modified, file.version.changed)
	}
	tick := 20 * time.Millisecond
	if newest%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return time.Unix(0, newest).Add(tick)
}
