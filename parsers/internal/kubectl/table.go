package kubectl

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aftwake/aftwake/parsers/internal/objects"
	"github.com/aftwake/aftwake/timeline/quick"
)

// table is a header and its rows.
type table struct {
	columns []string // in capitals, without spaces
	offsets []int    // in characters; nil if it has no header
	rows    []row

	afterBlank bool // the line above was empty
	afterText  bool // something that is no part of the table has followed its last row
}

type row struct {
	*table
	line  int
	cells []string
}

var (
	header     = regexp.MustCompile(`^(EVENT\s+)?(NAMESPACE\s+)?(NAME|LAST SEEN)(\s+[A-Z][A-Z0-9()/_-]*)+$`)
	columnName = regexp.MustCompile(`(?:LAST|FIRST|MIN|MAX|ALLOWED|NOMINATED|READINESS) \S+|NODE SELECTOR|ACCESS MODES|RECLAIM POLICY|CREATED AT|(?:SYNC|HEALTH) STATUS|APP VERSION|\S+`)
	// spacedCell is a cell in a row that has lost its alignment.
	spacedCell = quick.New(`^\s*(\w{3}, \d\d \w{3} \d{4} \S+ \S+|\S+, \S+|\S+(?: \((?:x\d+ over \S+|\S+ ago)\))?)`)
)

func isHeader(content []byte) bool {
	const longest = 1 << 10
	if len(content) < len("NAME") || len(content) > longest || content[0] < 'A' || content[0] > 'Z' || bytes.ContainsAny(content, ":.") {
		return false
	}
	return header.Match(content) || isEventHeader(content)
}

func newTable(header string) *table {
	t := &table{}
	for _, place := range columnName.FindAllStringIndex(header, -1) {
		t.columns = append(t.columns, strings.ToUpper(strings.NewReplacer(" ", "", "_", "").Replace(header[place[0]:place[1]])))
		t.offsets = append(t.offsets, utf8.RuneCountInString(header[:place[0]]))
	}
	if t.has("REASON") {
		for i, column := range t.columns {
			t.columns[i] = cmp.Or(eventColumns[column], column)
		}
	}
	return t
}

func (t *table) has(columns ...string) bool {
	return !slices.ContainsFunc(columns, func(column string) bool { return !slices.Contains(t.columns, column) })
}

// isDated tells whether the table's rows may start with a time, as a log's lines do.
func (t *table) isDated() bool {
	return t != nil && t.listsEvents() && (len(t.rows) == 0 || !isAge(strings.Split(t.rows[0].get("LASTSEEN"), " ")[0]))
}

// get returns the cell in the first of the columns that the table has.
func (r row) get(columns ...string) string {
	for _, column := range columns {
		if i := slices.Index(r.columns, column); i >= 0 {
			return r.cells[i]
		}
	}
	return ""
}

const longestMessage = 16 << 10

// take tells whether the line is a row, or more of the last row's message.
func (t *table) take(line textLine) bool {
	if strings.Trim(line.text, " -\t") == "" {
		t.afterBlank = len(t.rows) > 0
		return true
	}
	afterBlank := t.afterBlank
	t.afterBlank = false
	for _, cells := range [][]string{t.cutAtTabs(line.text), t.cutAtOffsets(line.text), t.cutAtBlanks(line.text)} {
		if next := (row{t, line.number, cells}); cells != nil && next.isPlausible() {
			t.rows, t.afterText = append(t.rows, next), false
			return true
		}
	}
	message := slices.Index(t.columns, "MESSAGE")
	if message < 0 || len(t.rows) == 0 || t.offsets == nil || drainOutput.MatchString(line.text) {
		return false
	}
	cell := &t.rows[len(t.rows)-1].cells[message]
	if t.afterText = t.afterText || !t.continues(*cell, line.text, afterBlank); t.afterText {
		return false
	}
	if len(*cell) < longestMessage {
		*cell += "\n" + strings.TrimSpace(line.text)
	}
	return true
}

// sentence is what a person writes: plain words from a capital on, with none of a program's keys and brackets.
var sentence = regexp.MustCompile(`^(?:\p{Lu}\p{Ll}*\b[^:={}\[\]"]*:?|[^:={}\[\]"]*\?)$`)

// helmLogs is the heading that Flux puts into a message, after an empty line.
const helmLogs = "Last Helm logs:"

// continues tells a further line of a message from text that follows the table.
func (t *table) continues(message, line string, afterBlank bool) bool {
	content := strings.TrimSpace(line)
	if strings.HasSuffix(message, ":") || content == helmLogs {
		return true
	}
	return !afterBlank && (indentOf(line) > t.offsets[0] || !sentence.MatchString(content))
}

// drainOutput is what may follow a table with no prompt between them.
var drainOutput = quick.New(`^(node/|pod/|evicting pod |error when |[IWE]\d{4} )`)

// cutAtTabs is for Helm and Flux, which put one between any two cells.
func (t *table) cutAtTabs(text string) []string {
	cells := strings.Split(text, "\t")
	if len(cells) != len(t.columns) {
		return nil
	}
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

func (t *table) cutAtOffsets(text string) []string {
	if t.offsets == nil {
		return nil
	}
	runes := []rune(text)
	cells := make([]string, len(t.columns))
	for i, start := range slices.Backward(t.offsets) {
		if start >= len(runes) {
			continue
		}
		if start > 0 && runes[start-1] != ' ' {
			return nil
		}
		cells[i], runes = strings.TrimSpace(string(runes[start:])), runes[:start]
	}
	return cells
}

// cutAtBlanks is for rows after a message of several lines, and for pastes that lost their spaces.
func (t *table) cutAtBlanks(text string) []string {
	cells := make([]string, len(t.columns))
	last := len(cells) - 1
	if message := slices.Index(t.columns, "MESSAGE"); message >= 0 {
		for ; last > message; last-- {
			text = strings.TrimSpace(text)
			cut := strings.LastIndexAny(text, " \t") + 1
			text, cells[last] = text[:cut], text[cut:]
		}
	}
	for i := range last {
		match := spacedCell.Submatches(text)
		if match == nil {
			break
		}
		if t.columns[i] != "SUBOBJECT" || strings.HasPrefix(match[1], "spec.") {
			cells[i], text = match[1], text[len(match[0]):]
		}
	}
	cells[last] = strings.TrimSpace(text)
	return cells
}

func (r row) isPlausible() bool {
	if r.listsEvents() || r.has("TYPE", "REASON") && !r.has("STATUS") {
		age, _, _ := strings.Cut(r.get("LASTSEEN", "AGE"), " ")
		_, err := time.Parse(time.RFC3339, age)
		return (isAge(age) || err == nil || age == "<nil>" || age == "<none>") && !strings.Contains(r.get("REASON"), " ") &&
			(!r.has("TYPE") || slices.Contains([]string{"Normal", "Warning", "Error", "Info"}, r.get("TYPE")))
	}
	if r.has("TYPE", "STATUS") && !r.has("NAME") {
		return isStatus(r.get("STATUS"))
	}
	name := strings.TrimSuffix(r.get("NAME"), defaultMark)
	return name != "" && !strings.Contains(name, " ") && (isAge(r.get("AGE")) || !r.has("AGE") && r.cells[1] != "")
}

func isAge(text string) bool {
	_, ok := objects.ParseAge(text)
	return ok || text == "<unknown>" || text == "<invalid>"
}

func isStatus(text string) bool { return text == "True" || text == "False" || text == "Unknown" }
