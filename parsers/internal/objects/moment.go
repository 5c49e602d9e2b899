package objects

import (
	"strconv"
	"strings"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline/quick"
)

// moment is a time as an object or kubectl writes it. The zero moment is an unknown time.
type moment struct {
	time.Time
	precision time.Duration
	lacks     intake.Lack
}

func momentAt(v *Value, paths ...string) moment { return parseMoment(v.Get(paths...)) }

func parseMoment(text string) moment {
	if at := intake.ParseTime(text); at.Unix() > 0 {
		if strings.Contains(text, ".") {
			return moment{Time: at}
		}
		return moment{Time: at, precision: time.Second}
	}
	if age, ok := ParseAge(text); ok {
		return moment{intake.PlaceholderNow.Add(-age), agePrecision(age), intake.NoNow}
	}
	return moment{}
}

const (
	day  = 24 * time.Hour
	year = 365 * day
)

var (
	agePattern = quick.New(`^(?:(\d\d?)y)?(?:(\d{1,4})d)?(?:(\d{1,4})h)?(?:(\d{1,4})m)?(?:(\d{1,4})s)?$`)
	ageUnits   = []time.Duration{year, day, time.Hour, time.Minute, time.Second}
)

// ParseAge reads an age as kubectl prints it, such as 3m51s or 7d23h.
func ParseAge(text string) (time.Duration, bool) {
	if text == "" {
		return 0, false
	}
	match := agePattern.Submatches(text)
	if match == nil {
		return 0, false
	}
	var age time.Duration
	for i, unit := range ageUnits {
		count, _ := strconv.Atoi(match[i+1])
		age += time.Duration(count) * unit
	}
	return age, true
}

// agePrecision returns the step to which kubectl rounds an age down.
func agePrecision(age time.Duration) time.Duration {
	switch {
	case age < 10*time.Minute:
		return time.Second
	case age < 8*time.Hour:
		return time.Minute
	case age < 8*day:
		return time.Hour
	case age < 8*year:
		return day
	}
	return year
}

// exact returns the time unless it is an age, for places that cannot be settled later.
func (m moment) exact() time.Time {
	if m.lacks != 0 {
		return time.Time{}
	}
	return m.Time
}
