package kubectl

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/timeline/quick"
)

// heading is a "Key:  value" line of a description, with the lines that belong under it.
type heading struct {
	key, value string // an item of a list has no key
	line       int
	column     int // where its value begins
	body       []textLine
}

type outline []heading

var (
	headingLine = quick.New(`^\s*([\w./-]+(?: [\w./()-]+){0,6}):(?:\s+(.*))?$`)
	// afterMessage is a heading that can follow a nested message, whose further lines are not indented.
	afterMessage = quick.New(`^((Events|Status|Conditions|Containers):\s*(<none>)?$|\s+(Observed Generation|Reason|Severity|Status|Exit Code|Last State|Ready|Type):  )`)
)

func indentOf(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }

// outlineOf splits lines at the indent of the first.
func outlineOf(lines []textLine) outline {
	var found outline
	indent := -1
	for _, line := range lines {
		text := strings.TrimRight(line.text, " \t")
		switch last := len(found) - 1; {
		case text == "":
		case last >= 0 && (indentOf(text) > indent || found[last].key == "Events" && indent == 0):
			found[last].body = append(found[last].body, line)
		default:
			indent = indentOf(text)
			next := heading{value: text[indent:], line: line.number}
			if match := headingLine.Submatches(text); match != nil {
				next.key, next.value, next.column = match[1], match[2], len(text)-len(match[2])
			}
			found = append(found, next)
		}
	}
	return found
}

// indentMessages moves the further lines of each nested message under it.
func indentMessages(lines []textLine) {
	margin := 0 // of the message that is open
	for i, line := range lines {
		indent := indentOf(line.text)
		switch {
		case line.text == "Events:":
			return
		case indent > 0 && strings.HasPrefix(line.text[indent:], "Message:"):
			margin = indent
		case afterMessage.MatchString(line.text) || indent > 0 && indent <= margin && headingLine.MatchString(line.text):
			margin = 0
		case margin > 0:
			lines[i].text = strings.Repeat(" ", margin+1) + line.text
		}
	}
}

// find returns the heading at a path of keys joined by " > ", or one with line 0.
func (o outline) find(path string) heading {
	key, rest, nested := strings.Cut(path, " > ")
	for _, h := range o {
		if h.key == key && nested {
			return outlineOf(h.body).find(rest)
		} else if h.key == key {
			return h
		}
	}
	return heading{}
}

// values returns the heading's value and the lines under it, for one that lists an item on each line.
func (h heading) values() []textLine {
	var values []textLine
	for _, line := range append([]textLine{{h.line, h.value}}, h.body...) {
		if line.text = strings.TrimSpace(line.text); !isUnset(line.text) {
			values = append(values, line)
		}
	}
	return values
}

// text returns a value that may run over several lines.
func (h heading) text() string {
	var lines []string
	for _, line := range h.values() {
		lines = append(lines, line.text)
	}
	return strings.Join(lines, "\n")
}

// inner returns the headings under this one.
func (h heading) inner() outline { return outlineOf(h.body) }

var cellGap = regexp.MustCompile(`\s{2,}|\t`)

// plainRows returns the cells of each line below a table's rule of dashes. An empty cell is left out.
func plainRows(lines []textLine) []row {
	rule := slices.IndexFunc(lines, func(line textLine) bool { return strings.HasPrefix(strings.TrimSpace(line.text), "----") })
	if rule < 0 {
		return nil
	}
	var rows []row
	for _, line := range lines[rule+1:] {
		text := strings.TrimSpace(line.text)
		cells := cellGap.Split(text, -1)
		if len(cells) == 1 {
			cells = strings.Fields(text) // a paste may have lost its alignment
		}
		if len(cells) < 2 {
			break
		}
		rows = append(rows, row{line: line.number, cells: cells})
	}
	return rows
}

// cell returns "" beyond the row's end.
func (r row) cell(i int) string {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// rows reads the table under a heading.
func (h heading) rows() []row {
	if len(h.body) == 0 {
		return nil
	}
	t := newTable(h.body[0].text)
	if !t.has("TYPE", "STATUS") && !t.has("TYPE", "REASON") {
		return nil
	}
	for i, line := range h.body[1:] {
		t.afterBlank = line.number > h.body[i].number+1 // an outline keeps no empty lines
		t.take(line)
	}
	return t.rows
}

// copyTo sets a part of the object for each of the headings that the outline has.
func (o outline) copyTo(object draft, paths [][2]string) {
	for _, path := range paths {
		h := o.find(path[0])
		object.set(path[1], h.text(), h.line)
	}
}
