package kubectl

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

// jobStamp is what GitHub Actions, its gh command, GitLab and Jenkins put before each line of a job's log.
var jobStamp = regexp.MustCompile(`^(?:[^\t]{1,100}\t[^\t]{1,100}\t\x{feff}?)?\[?(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d))\]?` +
	`(?: \d\d[OE][ +]| |$)(?:##\[(?:group\]Run |error\]))?`)

func cutJobStamp(line []byte) (rest []byte, printed time.Time) {
	const longest = 300
	match := jobStamp.FindSubmatch(line[:min(len(line), longest)])
	if match == nil {
		return line, time.Time{}
	}
	printed, _ = time.Parse(time.RFC3339, string(match[1]))
	return line[len(match[0]):], printed.UTC()
}

// isJobLog tells a job's log, in which kubectl may speak anywhere, from a program's own.
func isJobLog(head []byte) bool {
	if _, printed := cutJobStamp(head); printed.IsZero() {
		return false
	}
	if bytes.Contains(head, []byte(" ##[group]")) || bytes.Contains(head, []byte("] [Pipeline] ")) {
		return true
	}
	if !slices.ContainsFunc([]string{"NAME", "LAST SEEN", "Name:", "apiVersion:"}, func(word string) bool { return bytes.Contains(head, []byte(word)) }) {
		return false
	}
	for line := range bytes.Lines(head) {
		line, _ = cutJobStamp(plain(bytes.TrimRight(line, "\r\n")))
		if command, ok := parsePrompt(line); ok && command.isKubectl || beginsBlock(line) {
			return true
		}
	}
	return false
}

// eachLine gives each line as kubectl printed it, and when it did if a job's log says so.
// After each, takeAhead may take more at once.
func eachLine(sheet *intake.Sheet, text io.Reader, take func(number int, line []byte, printed time.Time), takeAhead func(*intake.LineReader)) error {
	lines, inJob := sheet.ReadLines(text), false
	for lines.Next() {
		line, printed := plain(certain(lines)), time.Time{}
		if inJob || lines.Number() == 1 {
			line, printed = cutJobStamp(line)
			inJob = inJob || !printed.IsZero()
		}
		if take(lines.Number(), line, printed); !inJob && takeAhead != nil {
			takeAhead(lines)
		}
	}
	return lines.Err()
}

// anchorAges counts the ages that were noted after the first so many back from when the part was printed.
func (s *session) anchorAges(first int) {
	if s.partPrinted.IsZero() {
		return
	}
	s.sheet.Collected = s.partPrinted
	left := slices.DeleteFunc(s.sheet.Unsettled[first:], func(age intake.Unsettled) bool {
		if age.Lacks == intake.NoNow {
			*age.Time = s.partPrinted.Add(age.Time.Sub(intake.PlaceholderNow))
		}
		return age.Lacks == intake.NoNow
	})
	s.sheet.Unsettled = s.sheet.Unsettled[:first+len(left)]
}
