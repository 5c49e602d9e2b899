package kubectl

import (
	"bytes"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/timeline/quick"
)

var (
	ellipsis       = quick.New(`^\s*[\[(<]?(?:\.\.\.+|…|snip)[\])>]?\s*$`)
	eventsHeader   = quick.New(`^\s*Type\s+Reason\s+Age\s+From\s+Message\s*$`)
	describedEvent = quick.New(`^\s*(?:Normal|Warning)\s+\w+\s+` + ageCell + `\s`)
	containerState = quick.New(`^\s*(?:Last )?State:\s+(?:Waiting|Running|Terminated)\s*$`)
	// excerptStart is a heading with which people begin to copy a description.
	excerptStart = quick.New(`^\s*(?:(?:Events|Status|Spec|Conditions|Containers|Init Containers):|Last Transition Time: .*|` +
		`(?:Last )?State:\s+(?:Waiting|Running|Terminated))\s*$`)
	stateDetail = quick.New(`^\s*(?:Reason|Message|Exit Code|Signal|Started|Finished):`)
	stateKey    = quick.New(`^\s*(?:State|Last State|Ready|Restart Count):`)
)

// isEllipsis tells whether a line stands for others that were left out.
func isEllipsis(line []byte) bool {
	const longest = 40
	if len(line) == 0 || len(line) > longest {
		return false
	}
	switch line[len(line)-1] {
	case '.', ']', ')', '>', "…"[2]:
		return ellipsis.Match(line)
	}
	return false
}

// beginExcerpt begins a description that has lost its top.
func (s *session) beginExcerpt(number int, line []byte) {
	if s.description != nil || s.inDump || s.status != nil || s.writer != nil || s.command.showsLog() || refusal.Match(line) {
		return
	}
	named := s.command.isKubectl && s.command.verb == "describe" && s.command.kind != "" && s.command.name != ""
	ofEvents := eventsHeader.Match(line) || describedEvent.Match(line) && !s.table.listsAnyEvents()
	isHeading := excerptStart.Match(line)
	if !ofEvents && !isHeading && (!named || !headingLine.Match(line)) {
		return
	}
	lead := s.lead
	s.endPart()
	s.description, s.excerpt, s.inEvents, s.lead = []textLine{{number, "Name:"}}, true, ofEvents || bytes.Contains(line, []byte("Events:")), lead
	if named {
		s.description[0].text += " " + s.command.name
	}
	if isHeading && bytes.HasSuffix(bytes.TrimSpace(line), []byte(":")) {
		s.margin = indentOf(string(line))
	}
	s.nameFormat("kubectl describe")
}

func (t *table) listsAnyEvents() bool { return t != nil && t.has("REASON", "MESSAGE") }

// restoreNesting puts the lines of an excerpt that begins within a container or within a custom resource's
// conditions where describe prints them.
func restoreNesting(lines []textLine) []textLine {
	const first = 1 // after the name
	if len(lines) <= first {
		return lines
	}
	top := lines[first]
	isCondition := func(line textLine) bool { return strings.Contains(line.text, "Last Transition Time:") }
	switch {
	case containerState.MatchString(top.text):
		for i, line := range lines {
			if stateKey.MatchString(line.text) {
				lines[i].text = "    " + strings.TrimSpace(line.text)
			} else if stateDetail.MatchString(line.text) {
				lines[i].text = "      " + strings.TrimSpace(line.text)
			}
		}
	case isCondition(top):
		return slices.Concat(lines[:first], []textLine{{top.number, "Status:"}, {top.number, "  Conditions:"}}, indented(lines[first:], 4))
	case strings.TrimSpace(top.text) == "Conditions:" && slices.ContainsFunc(lines, isCondition):
		return slices.Concat(lines[:first], []textLine{{top.number, "Status:"}}, indented(lines[first:], 2))
	}
	return lines
}

// indented moves in the lines above the events.
func indented(lines []textLine, depth int) []textLine {
	for i := 0; i < len(lines) && strings.TrimSpace(lines[i].text) != "Events:"; i++ {
		lines[i].text = strings.Repeat(" ", depth) + lines[i].text
	}
	return lines
}

// restoreHeadings puts back the headings above events and containers' states, if they were left out.
func restoreHeadings(lines []textLine) (whole []textLine) {
	section := ""
	begin := func(number int, headings ...string) {
		section = headings[0]
		for _, heading := range headings {
			whole = append(whole, textLine{number, heading})
		}
	}
	for _, line := range lines {
		switch {
		case section == "Events:":
		case eventsHeader.MatchString(line.text):
			begin(line.number, "Events:")
		case describedEvent.MatchString(line.text):
			begin(line.number, "Events:", "  Type Reason Age From Message")
		case indentOf(line.text) == 0 && line.text != "":
			section = strings.TrimSpace(line.text)
		case containerState.MatchString(line.text) && indentOf(line.text) > 2 && len(whole) == 1:
			begin(line.number, "Containers:", "  -")
		}
		whole = append(whole, line)
	}
	return whole
}
