package logs

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

var (
	// journalctl names the month in the user's language.
	localMonth = regexp.MustCompile(`^ ?(?:(\d\d?)[月월]|(\pL{3,5})\.?) +([ \d]\d \d\d:\d\d:\d\d.*)$`)
	// unknownStamp is a time of day after no date, or after one whose order of day and month cannot be known.
	unknownStamp = regexp.MustCompile(`^\[?(?:(?:\pL{3}|\d{1,4})[ ,./:T-]+){0,4}\d?\d:\d\d:\d\d(?:[.,]\d+)?(?: ?[AP]M)?(?: ?(?:Z|UTC|[+-]\d\d:?\d\d))?\]?:?[ \t]+`)
)

// localMonths holds the short names in Dutch, French, German, Italian, Portuguese, Russian and Spanish.
var localMonths = [12]string{
	"jan janv gen ene янв", "feb févr fev фев", "mar mär mrz mars mrt мар", "apr avr avril abr апр",
	"may mai mei mag мая май", "jun juin giu июн", "jul juil lug июл", "aug août ago авг",
	"sep sept set сен", "oct okt ott out окт", "nov ноя", "dec dez déc dic дек",
}

// peelOtherStamp reads a journal in another language. A time that it cannot read it takes off all the same,
// so that the line still says what happened.
func (f *frame) peelOtherStamp() bool {
	const longestDate = 32
	text := f.text
	if klogLevels[text[0]] != "" && isDigit(text[1]) {
		return false
	}
	if f.peelUndatedJournal() {
		return true
	}
	if !hasClock(text[:min(len(text), longestDate)]) || readHeader(text).inner.known {
		return false
	}
	if parts := localMonth.FindSubmatch(text); parts != nil {
		month, _ := strconv.Atoi(string(parts[1]))
		if name := strings.ToLower(string(parts[2])); name != "" {
			month = 1 + slices.IndexFunc(localMonths[:], func(names string) bool { return slices.Contains(strings.Fields(names), name) })
		}
		if month >= 1 && month <= 12 {
			if f.text = fmt.Appendf(nil, "%s %s", monthNames[3*month-3:3*month], parts[3]); f.peelSyslog() {
				return true
			}
			f.text = text
		}
	}
	if f.unread = unknownStamp.Find(text); f.unread == nil {
		return false
	}
	if rest := text[len(f.unread):]; !f.peelJournalHeader(rest, false) {
		f.text = rest
	}
	return true
}

// undatedJournal is a journal's line that was copied without its time, with or without its host.
var undatedJournal = quick.New(`^(?:[a-z][\w.-]* )?(?:[a-z][\w.-]*\[\d+\]|kernel): `)

func (f *frame) peelUndatedJournal() bool {
	const longestHeader = 96
	if f.text[0] < 'a' || f.text[0] > 'z' {
		return false
	}
	start := f.text[:min(len(f.text), longestHeader)]
	mayBe := bytes.Contains(start, []byte("]: ")) || bytes.Contains(start, []byte("kernel: "))
	return mayBe && undatedJournal.Match(start) && f.peelJournalHeader(f.text, true)
}

func hasClock(text []byte) bool {
	for i := 1; i+3 < len(text); i++ {
		if text[i] == ':' && text[i+3] == ':' && isDigit(text[i-1]) && isDigit(text[i+1]) {
			return true
		}
	}
	return false
}

// warnOfStamp says once that a line which matters has a time that could not be used.
func (r *Reader) warnOfStamp(f *frame, entry *timeline.Entry) {
	if r.warned || !entry.Time.IsZero() && !entry.Approximate {
		return
	}
	// Every boot restarts journald, so a unit's progress is no reason to ask for dates.
	if !hasClock(f.unread) && isUnitsProgress(entry) {
		return
	}
	r.warned = true
	message := fmt.Sprintf("the time %q is not understood, so such lines have none (write it as 2021-11-30T02:09:18Z)", bytes.TrimSpace(f.unread))
	if !hasClock(f.unread) {
		message = "its times count from the node's boot, so its lines have no date (use journalctl -k -o short-iso, or dmesg -T)"
	}
	r.sheet.Problems = append(r.sheet.Problems, timeline.Problem{Place: entry.Place, Message: message})
}

func isUnitsProgress(entry *timeline.Entry) bool {
	return strings.HasPrefix(string(entry.Signal), "unit.") && entry.Signal != timeline.UnitFailed
}

// syslogEscapes are how rsyslog writes the control codes within a message.
var syslogEscapes = strings.NewReplacer("#012", "\n", "#011", "\t", "#015", "", "#033", "\x1b")

func (f *frame) unescape() {
	if f.journal && bytes.Contains(f.text, []byte("#0")) {
		f.text = colourCode.ReplaceAll([]byte(syslogEscapes.Replace(string(f.text))), nil)
	}
}
