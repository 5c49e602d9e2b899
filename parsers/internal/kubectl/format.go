// Package kubectl reads what kubectl prints: dumps, descriptions, tables and whole terminal sessions.
// It rebuilds the objects that descriptions and tables show, and leaves their meaning to package objects.
package kubectl

import (
	"bytes"
	"io"
	"regexp"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/parsers/internal/objects"
)

// Format reads kubectl's output. Dumps are part of it, because a file that begins as one may go on
// as a session, or with the logs of cluster-info dump.
func Format(set *messages.Set) intake.Format {
	return intake.Format{
		Name:  "objects",
		Sniff: sniff,
		Read: func(sheet *intake.Sheet, text io.Reader) error {
			s := &session{sheet: sheet, messages: set, objects: objects.NewReader(sheet, set)}
			defer s.endCommand()
			lines := sheet.ReadLines(text)
			for lines.Next() {
				if s.take(lines.Number(), plain(lines.Bytes())) {
					sheet.Understood++
				}
			}
			return lines.Err()
		},
	}
}

func sniff(head []byte, origin intake.Origin) bool {
	if origin.Container != "" {
		return false
	}
	if objects.Sniff(head) {
		return true
	}
	// A log may quote a table, so what kubectl printed must begin near the top.
	const titleLines = 40
	seen := 0
	for line := range bytes.Lines(plain(head)) {
		line = bytes.TrimSpace(line)
		if command, ok := parsePrompt(line); ok && command.isKubectl || beginsBlock(line) {
			return true
		}
		if seen++; seen > titleLines {
			break
		}
	}
	return false
}

var terminalCodes = regexp.MustCompile(`\x1b(\[[0-9;?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[()][A-Z0-9])`)

// plain removes a terminal's colours, and the no-break spaces of text that was copied from a web page.
func plain(text []byte) []byte {
	if noBreakSpace := []byte("\u00a0"); bytes.IndexByte(text, noBreakSpace[0]) >= 0 {
		text = bytes.ReplaceAll(text, noBreakSpace, []byte(" "))
	}
	if bytes.IndexByte(text, '\x1b') < 0 {
		return text
	}
	return terminalCodes.ReplaceAll(text, nil)
}
