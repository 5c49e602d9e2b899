package timeline

import (
	"testing"
	"time"
)

func TestRotatedFilesAreOneLog(t *testing.T) {
	part := func(file string, from, to int) *Stream {
		line := func(second int) Line { return Line{Place: Place{File: file}, Time: time.Unix(int64(1e9+second), 0)} }
		return &Stream{Source: SourceAudit, Host: "cp-1", Lines: 1000, First: line(from), Last: line(to)}
	}
	for name, test := range map[string]struct {
		parts []*Stream
		logs  int
	}{
		"logrotate":       {[]*Stream{part("a.log", 120, 180), part("a.log.1", 60, 119), part("a.log.2.gz", 0, 60)}, 1},
		"by date":         {[]*Stream{part("a.log", 60, 120), part("a.log-20240305.gz", 0, 60)}, 1},
		"API server":      {[]*Stream{part("audit.log.gz", 60, 120), part("audit-2024-03-05T10-00-00.123.log.gz", 0, 60)}, 1},
		"part missing":    {[]*Stream{part("a.log", 600, 900), part("a.log.2", 0, 300)}, 2},
		"overlapping":     {[]*Stream{part("a.log", 30, 120), part("a.log.1", 0, 60)}, 2},
		"another name":    {[]*Stream{part("a.log", 60, 120), part("b.log.1", 0, 60)}, 2},
		"only compressed": {[]*Stream{part("a.log", 60, 120), part("a.log.gz", 0, 60)}, 2},
	} {
		if got := Correlate(Evidence{Streams: test.parts}).Streams; len(got) != test.logs {
			t.Errorf("%s: %d logs, want %d", name, len(got), test.logs)
		}
	}
}
