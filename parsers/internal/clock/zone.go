package clock

import (
	"cmp"
	"slices"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

// wallClock is the zoneless times that one host wrote into one file.
type wallClock struct {
	file  *File
	host  string
	times []*time.Time
	zone  *time.Location
}

// settleZones takes each wall clock's zone from the first that tells: the file itself, its collector,
// the user, its node, the same facts in other files, another file of its host. Else it is UTC.
func (o *Outcome) settleZones(files []*File, given *time.Location) {
	clocks := wallClocks(files)
	var open []*wallClock
	for _, clock := range clocks {
		if clock.zone = cmp.Or(clock.provenZone(), given, clock.file.Zone); clock.zone == nil {
			open = append(open, clock)
		} else {
			clock.apply()
		}
	}
	if len(open) == 0 {
		return
	}
	confirmed := o.lineUp(open, files)
	byHost := hostZones(files)
	allUTC := true
	for _, zone := range byHost {
		allUTC = allUTC && offsetOf(zone) == 0
	}
	var assumed []*File
	for _, clock := range open {
		if clock.zone != nil {
			continue
		}
		clock.zone = cmp.Or(byHost[clock.node()], time.UTC)
		if byHost[clock.node()] == nil && (!confirmed || !allUTC) {
			assumed = append(assumed, clock.file)
		}
		clock.apply()
	}
	o.assume(slices.Compact(assumed), "its times have no zone, and are taken as UTC (set it with --input-tz)")
}

func wallClocks(files []*File) (clocks []*wallClock) {
	for _, file := range files {
		file.zones = map[string]*time.Location{}
		for host, offset := range file.Sheet.Zones {
			file.zones[host] = fixedZone(offset)
		}
		byHost := map[string]*wallClock{}
		for _, unsettled := range file.lacking(intake.NoZone) {
			clock := byHost[unsettled.Host]
			if clock == nil {
				clock = &wallClock{file: file, host: unsettled.Host}
				byHost[clock.host], clocks = clock, append(clocks, clock)
			}
			clock.times = append(clock.times, unsettled.Time)
		}
	}
	return clocks
}

// hostZones returns the zones that are settled so far, by node.
func hostZones(files []*File) map[string]*time.Location {
	byHost := map[string]*time.Location{}
	for _, file := range files {
		for host, zone := range file.zones {
			// A container has a zone of its own.
			if host != "" && byHost[host] == nil && file.Sheet.Origin.Container == "" {
				byHost[host] = zone
			}
		}
	}
	return byHost
}

func (c *wallClock) node() string { return cmp.Or(c.host, c.file.Sheet.Origin.Node) }

func (c *wallClock) provenZone() *time.Location {
	for _, host := range []string{c.host, ""} {
		if offset, proven := c.file.Sheet.Zones[host]; proven {
			return fixedZone(offset)
		}
	}
	if c.file.Sheet.Origin.UTC {
		return time.UTC
	}
	return nil
}

func (c *wallClock) apply() {
	c.file.zones[c.host] = c.zone
	for _, at := range c.times {
		*at = inZone(*at, c.zone)
	}
}

// inZone reads a wall-clock time that is written as if in UTC.
func inZone(at time.Time, zone *time.Location) time.Time {
	if zone == time.UTC {
		return at
	}
	year, month, day := at.Date()
	return time.Date(year, month, day, at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), zone).UTC()
}

func fixedZone(offset time.Duration) *time.Location { return time.FixedZone("", int(offset.Seconds())) }

func offsetOf(zone *time.Location) int {
	_, seconds := intake.PlaceholderNow.In(zone).Zone()
	return seconds
}
