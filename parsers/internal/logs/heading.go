package logs

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline/quick"
)

var (
	sectionStart = regexp.MustCompile(`^==== START logs for container (\S+) of pod ([^/ ]+)/(\S+) ====`)
	logsCommand  = regexp.MustCompile(`^(?:.{0,80}?[$#%>+❯] +)?(?:sudo )?(?:kubectl|oc|k)(?:\.exe)? ((?:\S+ +)*?logs [^|>]*)`)
)

func isJournalNote(text []byte) bool {
	return bytes.HasPrefix(text, []byte("-- ")) && bytes.HasSuffix(bytes.TrimSpace(text), []byte(" --"))
}

// readHeading tells whether a line with no wrapper speaks of the log, and is no part of it.
func (r *Reader) readHeading(text []byte, origin *intake.Origin) bool {
	switch {
	case len(text) < 10 || r.sheet.Origin.Container != "" && text[0] != '=':
		return false
	case isBootMarker(text):
		r.boots.mark(text)
	case isJournalNote(text):
		r.calendar.readRange(text)
	case bytes.HasPrefix(text, []byte("==== END logs for ")):
		r.origin = r.sheet.Origin
	case bytes.HasPrefix(text, []byte("==== START logs for ")):
		if parts := sectionStart.FindSubmatch(text); parts != nil {
			if r.origin = r.sheet.Origin; r.origin.Pod != string(parts[3]) {
				r.origin = intake.Origin{UTC: origin.UTC}
			}
			r.origin.Container, r.origin.Namespace, r.origin.Pod = string(parts[1]), string(parts[2]), string(parts[3])
		}
	case bytes.HasPrefix(text, []byte("Log file created at: ")):
		created, _ := readDate(text[len("Log file created at: "):])
		r.calendar.noteDate(created)
	case origin == &r.origin && bytes.Contains(text[:min(len(text), 200)], []byte(" logs ")):
		parts := logsCommand.FindSubmatch(text)
		if parts != nil {
			r.origin = originOfCommand(strings.Fields(string(parts[1])))
		}
		return parts != nil
	default:
		return false
	}
	return true
}

// valueFlags are the flags of kubectl logs that take the next word.
var valueFlags = []string{
	"-n", "--namespace", "-c", "--container", "-l", "--selector", "--tail", "--since", "--since-time", "--limit-bytes",
	"--context", "--cluster", "--kubeconfig", "--as", "--user", "--server", "-s", "-v",
}

// originOfCommand reads the arguments of kubectl logs.
func originOfCommand(words []string) intake.Origin {
	var origin intake.Origin
	var operands []string
	for i := 0; i < len(words); i++ {
		flag, value, joined := strings.Cut(words[i], "=")
		if !joined && slices.Contains(valueFlags, flag) && i+1 < len(words) {
			i++
			value = words[i]
		}
		switch {
		case flag == "-n" || flag == "--namespace":
			origin.Namespace = value
		case flag == "-c" || flag == "--container":
			origin.Container = value
		case flag == "-p" || flag == "--previous":
			origin.Previous = value != "false"
		case !strings.HasPrefix(flag, "-"):
			operands = append(operands, flag)
		}
	}
	if len(operands) > 1 {
		if pod := podOperand.Submatches(operands[1]); pod != nil {
			origin.Pod = pod[1]
		}
	}
	if len(operands) > 2 && origin.Container == "" {
		origin.Container = operands[2]
	}
	origin.Partial = slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "--limit-bytes") })
	return origin
}

var podOperand = quick.New(`^(?:(?:po|pods?)/)?([a-z0-9][a-z0-9.-]*)$`)
