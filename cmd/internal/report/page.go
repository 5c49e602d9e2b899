package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/timeline/wording"
)

// style is the parameters of an SGR escape sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	yellow style = "1;33"
	cyan   style = "36"
)

// narrowest is the least room that text gets, however narrow the terminal or deep the indent.
const narrowest = 30

// page writes lines of text for a terminal, and keeps the first error.
type page struct {
	text []byte // of the last line, whose room serves the next
	Options
	wording.Clock
	w   io.Writer
	err error

	nodePrefix string // is left out of the names in wrapped and clipped text
}

func newPage(w io.Writer, options Options, coverage view.Coverage) *page {
	return &page{Options: options, Clock: coverage.Clock(options.Zone), w: w}
}

func (p *page) line(parts ...string) {
	if p.err != nil {
		return
	}
	p.text = p.text[:0]
	for _, part := range parts {
		p.text = append(p.text, part...)
	}
	p.text = append(bytes.TrimRight(p.text, " "), '\n')
	_, p.err = p.w.Write(p.text)
}

func (p *page) paint(style style, text string) string {
	if !p.Color || style == plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// abridge shortens node names, but not in a `command`, which must work when it is copied.
func (p *page) abridge(text string) string {
	if p.nodePrefix == "" {
		return text
	}
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.ReplaceAll(parts[i], p.nodePrefix, "…")
	}
	return strings.Join(parts, "`")
}

// room returns how many cells are left on a line after the prefix.
func (p *page) room(prefix string) int { return max(p.Width-width(prefix), narrowest) }

// hang writes wrapped text after a prefix, with the further lines aligned under the first.
func (p *page) hang(prefix string, style style, text string) {
	p.wrap(prefix, blank(prefix), style, text)
}

// wrap writes wrapped text: the first line after first, the others after rest.
func (p *page) wrap(first, rest string, style style, text string) {
	for _, line := range fold(p.abridge(text), p.room(first)) {
		p.line(first, p.paint(style, line))
		first = rest
	}
}

// clip writes text on one line after a prefix. With --all it wraps, so that nothing is lost.
func (p *page) clip(prefix string, style style, text string) {
	if p.All {
		p.hang(prefix, style, text)
	} else {
		p.line(prefix, p.paint(style, cut(p.abridge(text), p.room(prefix))))
	}
}

// within is hang that keeps to so many lines, and ends on a whole word. With --all nothing is lost.
func (p *page) within(most int, prefix string, style style, text string) {
	lines := fold(p.abridge(text), p.room(prefix))
	// A name that is too long to stand beside the prefix takes the whole text below it.
	if width(lines[0]) > p.room(prefix) && width(prefix) > len(indent) {
		p.line(prefix)
		prefix, lines = indent, fold(p.abridge(text), p.room(indent))
	}
	if len(lines) > most && !p.All {
		lines = append(lines[:most-1], cutAtWord(strings.Join(lines[most-1:], " "), p.room(prefix)))
	}
	for _, line := range lines {
		if width(line) > p.room(prefix) && strings.TrimSpace(prefix) == "" {
			p.line(indent, p.paint(style, line)) // a long name must stay whole
		} else {
			p.line(prefix, p.paint(style, line))
		}
		prefix = blank(prefix)
	}
}

// table writes rows in aligned columns. The last column is wrapped, and those in right are aligned right.
func (p *page) table(rows [][]string, right ...bool) {
	widths := make([]int, len(rows[0])-1)
	for _, row := range rows {
		for i := range widths {
			widths[i] = max(widths[i], width(row[i]))
		}
	}
	for n, row := range rows {
		var prefix strings.Builder
		for i, cells := range widths {
			if i < len(right) && right[i] {
				prefix.WriteString(padLeft(row[i], cells) + "  ")
			} else {
				prefix.WriteString(pad(row[i], cells) + "  ")
			}
		}
		if n == 0 {
			p.line(p.paint(faint, prefix.String()+row[len(widths)]))
		} else {
			p.hang(prefix.String(), plain, row[len(widths)])
		}
	}
}

// badge returns a severity's label, padded to the widest.
func (p *page) badge(severity string) string {
	switch severity {
	case "error":
		return p.paint(red, "ERROR") + "  "
	case "warning":
		return p.paint(yellow, "WARN") + "   "
	}
	return p.paint(faint, "INFO") + "   "
}

const problemsAtMost = 3

// problems lists what could not be read or had to be assumed.
func (p *page) problems(problems []view.Problem) {
	const most = problemsAtMost
	for i, problem := range problems {
		if i == most && len(problems) > most+1 && !p.All {
			p.line(p.paint(faint, fmt.Sprintf("… and %d more problems (--all)", len(problems)-most)))
			return
		}
		label, text := "Note: ", problem.Message
		if problem.Lost {
			label = p.paint(yellow, "Not read in full: ")
		}
		if problem.File != "" {
			text = wording.Place(problem.File, problem.Line) + ": " + text
		}
		p.wrap(label, "  ", plain, text)
	}
}
