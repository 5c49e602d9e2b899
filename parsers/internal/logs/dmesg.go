package logs

import (
	"bytes"
	"regexp"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline/quick"
)

var (
	// decoded is the facility and level that dmesg -x puts first.
	decoded = regexp.MustCompile(`^(?:kern  |user  |daemon|syslog):[a-z]+ *: `)
	// relative is the stamp of dmesg -H: the minute where a new one begins, and else the time since the line above.
	relative = quick.New(`^\[(?:([A-Z][a-z]{2}[ \d]\d \d\d:\d\d)| *\+\d+\.\d{6})\] `)
	// caller is the task or CPU that some kernels print after the time.
	caller = regexp.MustCompile(`^(\[ *\d+\.\d{6}\])\[ *[TC]\d+\]`)
	// isoStamp is that of dmesg --time-format iso, which alone has a comma before six digits.
	isoStamp = quick.New(`^[\d-]{10}T[\d:]{8},\d{6}[+-][\d:]{4,5} `)
)

// peelDmesg reads the forms of dmesg that [frame.peelUptime] does not.
func (f *frame) peelDmesg() bool {
	const facility, wallClock = len("daemon"), len("2006-01-02T15:04:05")
	text := f.text
	switch {
	case text[facility] == ':' && decoded.Match(text):
		f.text = text[len(decoded.Find(text)):]
		return true
	case text[0] == '[' && bytes.Contains(text, []byte("][")) && caller.Match(text):
		f.text = caller.ReplaceAll(text, []byte("$1"))
		return true
	case text[0] == '[' && relative.Match(text):
		parts := relative.Submatches(string(text))
		if at, err := time.Parse("Jan_2 15:04", parts[1]); err == nil {
			s := stampOf(at.AddDate(intake.PlaceholderYear, 0, 0))
			s.lacks = intake.NoYear | intake.NoZone
			f.note(s)
		}
		f.text = text[len(parts[0]):]
	case len(text) > wallClock && text[wallClock] == ',' && isoStamp.Match(text):
		s, rest := readDate(text)
		f.note(s)
		f.text = bytes.TrimPrefix(rest, []byte(" "))
	default:
		return false
	}
	f.nameKernel()
	return true
}

// systemdTag is what systemd puts before the lines that it writes into the kernel's buffer.
var systemdTag = quick.New(`^systemd[a-z-]*\[\d+\]: `)

// nameKernel makes the line the kernel's, unless it names another writer.
func (f *frame) nameKernel() {
	if !f.peelJournalHeader(f.text, systemdTag.Match(f.text)) {
		f.ident, f.journal = []byte("kernel"), true
	}
}
