package cli

import (
	"errors"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone database
)

// zoneFlag is a time zone, by name or by offset.
type zoneFlag struct{ location *time.Location }

func (z *zoneFlag) Type() string { return "zone" }

func (z *zoneFlag) String() string {
	if z.location == nil {
		return ""
	}
	return z.location.String()
}

func (z *zoneFlag) Set(text string) error {
	for _, layout := range []string{"Z07:00", "Z0700", "Z07"} {
		if parsed, err := time.Parse(layout, text); err == nil {
			_, offset := parsed.Zone()
			z.location = time.FixedZone(text, offset)
			return nil
		}
	}
	location, err := time.LoadLocation(text)
	if err != nil {
		return errors.New("use a name such as Europe/Prague, UTC or Local, or an offset such as +05:30")
	}
	z.location = location
	return nil
}
