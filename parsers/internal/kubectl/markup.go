package kubectl

import (
	"bytes"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/parsers/internal/logs"
	"github.com/aftwake/aftwake/timeline/quick"
)

var (
	fence = regexp.MustCompile("^(?:```|~~~|\\{(?:code|noformat)(?::[^}]*)?\\}$)")
	// openingMark and closingMark are fences on a line that holds more.
	openingMark = regexp.MustCompile("^\\s*(?:(?:[-*]|\\d+\\.) +)?(?:```+|(?:<(?:pre|code)\\b[^>]*>)+|\\{(?:code|noformat)(?::[^}]*)?\\})")
	closingMark = regexp.MustCompile("(?:```+|(?:</(?:pre|code)>)+|\\{(?:code|noformat)\\})\\s*$")
	language    = quick.New(`^\s*[\w+-]*\s*$`)
	layoutTag   = regexp.MustCompile(`</?(?:details|summary|p|br|b|strong)(?: open| ?/)?>`)
	tableRule   = quick.New(`^[|: -]+$`)
	bareFence   = []byte("```")
	// spanStart opens code in backticks that fills the line, or goes on in the next.
	spanStart = regexp.MustCompile("^\\s*``?([^`]+)(``?)?\\s*$")
	border    = []byte("│")
)

func isFence(content []byte) bool {
	return len(content) > 0 && bytes.IndexByte([]byte("`~{"), content[0]) >= 0 && fence.Match(content)
}

// mayHoldMarkup spares nearly all lines the search for it.
func mayHoldMarkup(content []byte) bool {
	if len(content) == 0 {
		return false
	}
	return strings.IndexByte("`<|*_", content[0]) >= 0 || bytes.HasPrefix(content, border) || bytes.HasPrefix(content, []byte("{code")) ||
		bytes.HasPrefix(content, []byte("{noformat")) || content[len(content)-1] == '`' ||
		content[len(content)-1] == '>' && bytes.Contains(content, []byte("</")) ||
		bytes.Contains(content[:min(len(content), len("10. ```"))], bareFence)
}

// takeMarkedUp takes a line of Markdown, HTML or Jira's markup as the plain lines and fences that it stands for.
func (s *session) takeMarkedUp(number int, line []byte) bool {
	if !s.fenced && bytes.HasPrefix(bytes.TrimSpace(line), []byte("|")) {
		return s.take(number, alignCells(string(line)))
	}
	if inner, framed := withoutFrame(line); framed {
		return s.take(number, inner)
	}
	if inner, closes := bytes.CutSuffix(bytes.TrimRight(line, " "), bareFence[:1]); s.inSpan && closes {
		return s.takeSpanEnd(number, bytes.TrimRight(inner, "`"))
	}
	if !s.fenced {
		if span := spanStart.FindSubmatch(line); span != nil && (span[2] == nil || logs.IsLogged(span[1])) {
			s.take(number, bareFence)
			if s.inSpan = true; span[2] == nil {
				return s.take(number, span[1])
			}
			return s.takeSpanEnd(number, span[1])
		}
		line = layoutTag.ReplaceAll(line, nil)
		if bold := emphasis.FindSubmatch(line); bold != nil && isOutput(bold[2]) {
			line = bold[2]
		}
	}
	if mark := openingMark.Find(line); mark != nil {
		s.take(number, bareFence)
		s.escaped = s.fenced && bytes.Contains(mark, []byte("<"))
		if line = line[len(mark):]; language.Match(line) {
			return true
		}
	}
	mark := closingMark.Find(line)
	if !s.fenced {
		mark = nil
	}
	understood := s.take(number, line[:len(line)-len(mark)])
	if mark != nil {
		s.take(number, bareFence)
	}
	return understood
}

func (s *session) takeSpanEnd(number int, line []byte) bool {
	understood := s.take(number, line)
	s.take(number, bareFence)
	return understood
}

// isOutput tells a command, a log's line or an error from a heading.
func isOutput(content []byte) bool {
	_, isCommand := parsePrompt(content)
	return isCommand || logs.IsLogged(content) || isOutrightError(content) && !bytes.HasSuffix(content, []byte(":"))
}

// withoutFrame takes off the borders of a window in a terminal, such as that of k9s.
func withoutFrame(line []byte) (inner []byte, framed bool) {
	inner, opens := bytes.CutPrefix(bytes.TrimSpace(line), border)
	inner, closes := bytes.CutSuffix(inner, border)
	return bytes.TrimRight(bytes.TrimPrefix(inner, []byte(" ")), " "), opens && closes && !bytes.Contains(inner, border)
}

func unescaped(line []byte) []byte { return []byte(html.UnescapeString(string(line))) }

// alignCells prints a row of a Markdown table as kubectl would.
func alignCells(line string) []byte {
	const width = 100 // more than a name has
	line = strings.TrimSpace(line)
	if tableRule.MatchString(line) {
		return nil
	}
	if strings.HasPrefix(line, "||") { // a header in Jira
		line = strings.ReplaceAll(line, "||", "|")
	}
	var row []byte
	for cell := range strings.SplitSeq(strings.Trim(line, "|"), "|") {
		row = fmt.Appendf(row, "%-*s  ", width, strings.Trim(cell, " *`"))
	}
	row = bytes.TrimRight(row, " ")
	first, _, _ := strings.Cut(strings.ToUpper(string(row)), "  ")
	if slices.Contains([]string{"NAME", "NAMESPACE", "LAST SEEN"}, first) {
		return bytes.ToUpper(row)
	}
	return row
}

var (
	codeSpan  = regexp.MustCompile("`+([^`]+)`+")
	proseMark = quick.New(`^(?:#{1,6} |h[1-6]\. |\*\*|(?:[-*]|\d+\.) +\S*[\p{Lu}*` + "`" + `]|` + "`" + `)`)
	// proseWords has none of the signs that programs print, and opens or closes as a sentence does.
	proseWords = quick.New(`^(?:\p{Lu}[^={}\[\]\t]* [^={}\[\]\t]*|\pL[^={}\[\]\t]*[.:?!]|\p{Lu}\p{Ll}+:)$`)
	// plainWords has none of those signs, however it opens and closes.
	plainWords = quick.New(`^\pL[^={}\[\]\t:"]*$`)
	pronoun    = quick.New(`\b(?:I|[Ww]e|me|[Mm]y|[Aa]ny(?:one|body| ideas?| help))[ '?,]|^[Tt]hank|\b(?:[Cc]an|[Cc]ould) you\b`)
	// traceWords are the sentences within a stack trace.
	traceWords = quick.New(`^(?:Traceback |During handling of|The above exception|Caused by|Exception in|Unhandled exception|` +
		`Stack ?trace|stack backtrace|goroutine |[\w.]+(?:Error|Exception)\b)`)
)

// isProse tells a line that a person wrote from one that a program printed.
func isProse(content []byte) bool {
	if proseMark.Match(content) || isPersonal(content) {
		return true
	}
	words := codeSpan.ReplaceAll(content, []byte("code"))
	return proseWords.Match(words) && !bytes.Contains(words, []byte("   ")) && !traceWords.Match(content) &&
		!logs.IsLogged(content) && !describedEvent.Match(content) && !isOutrightError(content)
}

// isPersonal tells a line in which a person speaks of themselves, or to the reader.
func isPersonal(content []byte) bool { return plainWords.Match(content) && pronoun.Match(content) }

var emphasis = regexp.MustCompile(`^(\s*)_?\*\*(\S.*\S)\*\*_?\s*$`)

// withoutEmphasis returns a line of output that somebody has set in bold as it was printed.
func (s *session) withoutEmphasis(line []byte) []byte {
	if !s.isTicket || s.fenced {
		return line
	}
	return emphasis.ReplaceAll(line, []byte("$1$2"))
}

// beginsProse tells whether a person's words begin or go on with the line. They stand apart from what was pasted.
func (s *session) beginsProse(content []byte, indent int) bool {
	const codeIndent = 4
	if s.fenced || indent >= codeIndent || len(content) == 0 || !s.standsApart(content) {
		return false
	}
	return isProse(content) || s.isTicket && quotesCode(content)
}

// standsApart also holds for a heading or a log's announcement with no empty line above it, unless a command printed it.
func (s *session) standsApart(content []byte) bool {
	return s.apart || s.command.program == "" &&
		(s.isTicket && leadIn.Match(content) || s.sheet.Origin.ByHand && markdownHeading.Match(content))
}

// quotesCode tells plain words around something in backticks.
func quotesCode(content []byte) bool {
	return codeSpan.Match(content) && !isOutput(content) && !bytes.ContainsAny(codeSpan.ReplaceAll(content, nil), `={}[]:"`)
}

var (
	markdownHeading = quick.New(`^#{1,6} `)
	leadIn          = quick.New(`^[\w' -]+ logs?:$`)
)

// errorAfterColon finds an error with which a sentence ends, less any question after it.
var errorAfterColon = regexp.MustCompile("^[^`]*?\\w: ((?:" + toolErrors + "|[Ee]rror: )[^`]*?)(?:\\. [A-Z][^.:]*\\?)?\\s*$")

// announcesLog is a sentence after which the output is some pod's or component's, and no longer the command's.
var announcesLog = quick.New(`(?i)\b(?:pod|container|kubelet|controller|operator|scheduler|server|etcd)(?:'s)? logs?\W*:\W*$`)

// namesLog is enough after kubectl, which has no log of its own.
var namesLog = quick.New(`(?i)\blogs?\b`)

// takeProse keeps a line for what it says of the output below it, and reads what it quotes.
func (s *session) takeProse(number int, line []byte) bool {
	const kept = 3 // lines
	s.endPart()
	if c := s.command; c.isOfCluster() && !c.showsLog() && (!c.isKubectl && announcesLog.Match(line) || c.isKubectl && namesLog.Match(line)) {
		s.endCommand()
	}
	s.isTicket = s.isTicket || s.command.verb == ""
	s.lead = append(s.lead[max(len(s.lead)-kept+1, 0):], string(line))
	s.wasProse, s.proseLines = true, append(s.proseLines, number)
	s.noticeCluster(line)
	for _, span := range codeSpan.FindAllSubmatch(line, -1) {
		s.takeQuoted(number, span[1], line)
	}
	if told := errorAfterColon.FindSubmatch(line); told != nil {
		s.takeQuoted(number, told[1], line)
		return s.readLog(number, told[1], s.printed, nil)
	}
	if bold, ok := bytes.CutPrefix(bytes.TrimSpace(line), []byte("**")); ok && !bytes.Contains(bold, []byte("`")) {
		s.takeQuoted(number, bytes.Trim(bold, "*: "), line)
	}
	return s.readLog(number, line, s.printed, nil)
}

// takeQuoted takes an error that stands within a sentence, or a command that the sentence announces the output of.
func (s *session) takeQuoted(number int, quoted, line []byte) {
	next, isCommand := parsePrompt(quoted)
	if !isCommand {
		s.holdFailure([]heldText{{textLine{number, string(quoted)}, s.printed}}, true)
		return
	}
	if end := bytes.TrimRight(line, "*` "); bytes.HasSuffix(end, []byte(":")) || bytes.HasSuffix(end, quoted) {
		next.listed = nil // what follows may be a part of the output, or none of it
		s.takeCommand(number, next)
	}
}
