package logs

import (
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

const (
	zoneStep  = 15 * time.Minute
	maxZone   = 14 * time.Hour
	promptLag = 2 * time.Second  // within which a wrapper stamps a line that is not buffered
	quotedLag = 10 * time.Second // beyond which a line from the past is another process's
)

// zoneIn returns the zone that a gap between two readings of one moment comes to, if it is that close to one.
func zoneIn(gap, within time.Duration) (time.Duration, bool) {
	zone := gap.Round(zoneStep)
	return zone, zone.Abs() <= maxZone && (gap-zone).Abs() < within
}

// clock settles one writer's own stamps by those of its wrappers.
type clock struct {
	last   stamp
	zone   time.Duration // wrapper less writer
	zoned  bool
	prompt bool // its last line was stamped as it was written
}

// settle returns when a line was written, and whether it is only a quotation of an older one.
func (c *clock) settle(outer, inner stamp) (at stamp, quoted bool) {
	switch {
	case !outer.known && !inner.known:
		return stamp{}, false
	case !inner.known:
		at = outer
	case !outer.known:
		at = inner
	default:
		at, quoted = c.combine(outer, inner)
	}
	if !quoted {
		c.last = at
	}
	return at, quoted
}

func (c *clock) combine(outer, inner stamp) (at stamp, quoted bool) {
	lag := outer.since(inner)
	if (outer.lacks|inner.lacks)&intake.NoZone != 0 {
		within := promptLag
		if !c.zoned {
			within = zoneStep / 2
		}
		if zone, ok := zoneIn(lag, within); ok {
			c.zone, c.zoned = zone, true
		}
		lag -= c.zone
	}
	if at = inner; inner.lacks != 0 {
		at = outer
		at.nanos, at.precision = outer.nanos-int64(lag), inner.precision
	}
	if lag.Abs() > day || c.prompt && lag > quotedLag && at.lacks == c.last.lacks && at.since(c.last) < -time.Second {
		return outer, c.prompt
	}
	c.prompt = lag.Abs() < promptLag
	if inner.precision < outer.precision && lag >= 0 && lag < inner.coarseness() {
		at.nanos, at.precision = at.nanos+int64(lag), outer.precision
	}
	return at, false
}
