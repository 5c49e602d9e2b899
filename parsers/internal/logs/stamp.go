package logs

import (
	"bytes"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

// stamp is a time as a line gives it. Its zero value is no time. With at most four fields, it stays in registers.
type stamp struct {
	nanos     int64 // since 1970; of the wall clock where the zone is lacking
	lacks     intake.Lack
	precision uint8 // digits after the seconds
	known     bool
}

const (
	day      = 24 * time.Hour
	halfYear = 183 * day
)

func (s stamp) time() time.Time {
	if !s.known {
		return time.Time{}
	}
	return time.Unix(0, s.nanos).UTC()
}

// coarseness is the stamp's [timeline.Entry.Precision].
func (s stamp) coarseness() time.Duration {
	if !s.known || s.precision >= 3 {
		return 0
	}
	return [...]time.Duration{time.Second, 100 * time.Millisecond, 10 * time.Millisecond}[s.precision]
}

// since returns how much later s is than other. If either lacks a year, it takes the nearest one.
func (s stamp) since(other stamp) time.Duration {
	gap := time.Duration(s.nanos - other.nanos)
	if (s.lacks|other.lacks)&intake.NoYear == 0 || gap.Abs() < halfYear {
		return gap
	}
	if s.lacks&intake.NoYear == 0 {
		return -other.since(s)
	}
	const meanYear = 365*day + 6*time.Hour
	year := intake.PlaceholderYear - int(gap.Round(meanYear)/meanYear)
	// Counting from March, or from January before it, steps over a leap day that only one year has.
	month := 1
	if s.nanos >= midnight(intake.PlaceholderYear, 3, 1) {
		month = 3
	}
	return gap + time.Duration(midnight(year, month, 1)-midnight(intake.PlaceholderYear, month, 1))
}

func stampOf(at time.Time) stamp {
	if at.Year() < minYear || at.Year() > maxYear {
		return stamp{}
	}
	s := stamp{nanos: at.UnixNano(), known: true}
	if at.Nanosecond() != 0 {
		s.precision = 9
	}
	return s
}

// The years that a stamp may name; nanoseconds in an int64 reach little further.
const minYear, maxYear = 1970, 2199

// midnight is time.Date for the hot path.
func midnight(year, month, date int) int64 {
	if month < 3 {
		year, month = year-1, month+12
	}
	days := 365*year + year/4 - year/100 + year/400 + (153*(month-3)+2)/5 + date - 719469
	return int64(days) * int64(day)
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// twoDigits returns a number out of any range if they are not digits.
func twoDigits(text []byte) int {
	if !isDigit(text[0]) || !isDigit(text[1]) {
		return 1 << 16
	}
	return int(text[0]-'0')*10 + int(text[1]-'0')
}

// readClock reads 15:04:05 and any fraction, on the given day.
func readClock(text []byte, year, month, date int) (s stamp, rest []byte) {
	if len(text) < 8 || text[2] != ':' || text[5] != ':' ||
		year < minYear || year > maxYear || month < 1 || month > 12 || date < 1 || date > 31 {
		return stamp{}, text
	}
	hour, minute, second := twoDigits(text), twoDigits(text[3:]), twoDigits(text[6:])
	if hour > 23 || minute > 59 || second > 60 {
		return stamp{}, text
	}
	s = stamp{nanos: midnight(year, month, date) + int64(hour*3600+minute*60+second)*1e9, lacks: intake.NoZone, known: true}
	rest = text[8:]
	if len(rest) > 1 && (rest[0] == '.' || rest[0] == ',') && isDigit(rest[1]) {
		var fraction int64
		fraction, s.precision, rest = readFraction(rest[1:])
		s.nanos += fraction
	}
	return s, rest
}

var powersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

func readFraction(text []byte) (billionths int64, digits uint8, rest []byte) {
	end := 0
	for ; end < len(text) && isDigit(text[end]); end++ {
		if digits < 9 {
			billionths = billionths*10 + int64(text[end]-'0')
			digits++
		}
	}
	return billionths * powersOfTen[9-digits], digits, text[end:]
}

// readDate reads RFC 3339 and its relatives: with slashes, a blank for the T, and any zone or none.
func readDate(text []byte) (stamp, []byte) {
	s, rest := readWallDate(text)
	if !s.known {
		return s, text
	}
	offset, after, ok := readZone(rest)
	if !ok {
		return s, rest
	}
	s.nanos, s.lacks = s.nanos-int64(offset), 0
	return s, after
}

func readWallDate(text []byte) (stamp, []byte) {
	if len(text) < 19 || text[4] != text[7] || text[4] != '-' && text[4] != '/' || text[10] != 'T' && text[10] != ' ' {
		return stamp{}, text
	}
	return readClock(text[11:], twoDigits(text)*100+twoDigits(text[2:]), twoDigits(text[5:]), twoDigits(text[8:]))
}

func readZone(text []byte) (offset time.Duration, rest []byte, ok bool) {
	if len(text) > 0 && text[0] == 'Z' {
		return 0, text[1:], true
	}
	text, spaced := bytes.CutPrefix(text, []byte(" "))
	if rest, ok := bytes.CutPrefix(text, []byte("UTC")); ok {
		return 0, rest, true
	}
	if len(text) < 3 || text[0] != '+' && text[0] != '-' {
		return 0, nil, false
	}
	hours, minutes := twoDigits(text[1:]), 0
	rest = text[3:]
	if more := bytes.TrimPrefix(rest, []byte(":")); len(more) >= 2 && isDigit(more[0]) {
		minutes, rest = twoDigits(more), more[2:]
	} else if spaced && len(rest) > 0 && rest[0] != ' ' && rest[0] != ',' && rest[0] != '.' {
		return 0, nil, false
	}
	if offset = time.Duration(hours*60+minutes) * time.Minute; text[0] == '-' {
		offset = -offset
	}
	return offset, rest, hours <= 14 && minutes < 60
}

const monthNames = "JanFebMarAprMayJunJulAugSepOctNovDec"

func monthNumber(name []byte) int {
	for month := range 12 {
		if monthNames[3*month:3*month+3] == string(name) {
			return month + 1
		}
	}
	return 0
}

// readSyslogDate reads "Oct  4 13:02:55".
func readSyslogDate(text []byte) (stamp, []byte) {
	if len(text) < 15 || text[3] != ' ' {
		return stamp{}, text
	}
	date, clock := twoDigits(text[4:]), text[7:]
	switch {
	case text[4] == ' ':
		date = int(text[5] - '0')
	case text[5] == ' ':
		date, clock = int(text[4]-'0'), text[6:]
	}
	s, rest := readClock(clock, intake.PlaceholderYear, monthNumber(text[:3]), date)
	if !s.known {
		return s, text
	}
	s.lacks |= intake.NoYear
	return s, rest
}

// readEpoch reads seconds, or milli-, micro- or nanoseconds, since 1970. Their size tells which.
func readEpoch(text []byte) (stamp, []byte) {
	var digits [19]byte
	count, whole, end := 0, -1, 0
	for ; end < len(text) && (isDigit(text[end]) || text[end] == '.' && whole < 0); end++ {
		if text[end] == '.' {
			whole = end
		} else if count < len(digits) {
			digits[count] = text[end] - '0'
			count++
		}
	}
	if whole < 0 {
		whole = end
	}
	if len(text) >= end+4 && text[end] == 'e' && text[end+1] == '+' {
		whole, end = whole+twoDigits(text[end+2:]), end+4
	}
	if whole < 10 || whole > 19 || whole%3 != 1 || digits[0] < 1 || digits[0] > 3 {
		return stamp{}, text
	}
	s := stamp{precision: uint8(max(count-10, 0)), known: true}
	for _, digit := range digits {
		s.nanos = s.nanos*10 + int64(digit)
	}
	return s, text[end:]
}

// readTime reads a date or an epoch.
func readTime(text []byte) (stamp, []byte) {
	if s, rest := readDate(text); s.known {
		return s, rest
	}
	return readEpoch(text)
}
