package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/timeline/wording"
)

// timelinePage writes a timeline as text.
type timelinePage struct {
	*page
	*view.Timeline
	files map[string]int // footnote numbers, in order of first mention
}

func writeTimelineText(w io.Writer, timeline *view.Timeline, options Options) error {
	coverage := timeline.Coverage
	coverage.Start = time.Time{} // each new day gets a heading, so no time needs its own
	p := timelinePage{newPage(w, options, coverage), timeline, map[string]int{}}
	var files []string
	number := func(file string) {
		if p.files[file] == 0 && !p.Paged {
			files = append(files, file)
			p.files[file] = len(files)
		}
	}
	for _, life := range p.Lives {
		for _, dependency := range life.Dependencies {
			if dependency.File != "" {
				number(dependency.File)
			}
		}
	}
	for _, entry := range p.Entries {
		number(entry.File)
	}
	entriesOf, spansOf := make([][]view.Entry, len(p.Lives)), make([][]view.Span, len(p.Lives))
	for _, entry := range p.Entries {
		entriesOf[entry.Life] = append(entriesOf[entry.Life], entry)
	}
	for _, span := range p.Spans {
		spansOf[span.Life] = append(spansOf[span.Life], span)
	}
	for life, entries := range entriesOf {
		p.header(life, entries)
		if life == len(p.Lives)-1 {
			p.upgrade(p.Upgrade)
		}
		p.entries(entries)
		p.spans(spansOf[life])
		p.findings(p.Lives[life].Findings)
		p.line()
	}
	folder := commonFolder(files)
	if folder != "" {
		p.line(p.paint(faint, "In "+folder))
	}
	for _, file := range files {
		p.line(p.paint(faint, fmt.Sprintf("[%d] %s", p.files[file], file[len(folder):])))
	}
	p.unloggedWrites()
	p.omissions()
	p.problems(p.Problems)
	return p.err
}

func (p timelinePage) place(file string, line int) string {
	if p.Paged {
		return wording.Place(file, line)
	}
	return fmt.Sprintf("[%d]:%d", p.files[file], line)
}

func (p timelinePage) header(life int, entries []view.Entry) {
	var relations []string
	for _, alike := range groupBy(p.Lives[life].Relations, func(relation view.Relation) string { return relation.Relation }) {
		names := make([]string, len(alike))
		for i, relation := range alike {
			if names[i] = p.ShortName(relation.Object); relation.Inferred {
				names[i] += unbroken(" (inferred)")
			}
		}
		relations = append(relations, unbroken(alike[0].Relation+" ")+some(names, 3))
	}
	var start, end time.Time
	for _, entry := range entries {
		if start = cmp.Or(start, entry.Time); cmp.Or(entry.LastTime, entry.Time).After(end) {
			end = cmp.Or(entry.LastTime, entry.Time)
		}
	}
	which := ""
	if len(p.Lives) > 1 {
		which = joined(", uid ", fmt.Sprintf("%d of %d with this name", life+1, len(p.Lives)), p.Lives[life].UID)
	}
	p.hang("", bold, joined(" · ", cmp.Or(p.Object, "The cluster"), which, p.Stretch(start, end)))
	if len(relations) > 0 {
		p.hang("", plain, strings.Join(relations, ", "))
	}
	p.dependencies(p.Lives[life].Dependencies)
	p.line()
}

func (p timelinePage) entries(entries []view.Entry) {
	const timeWidth, deltaWidth = len("02:09:18.314"), len("+12m05s")
	sourceWidth, containers := 0, map[string]bool{}
	for _, entry := range entries {
		sourceWidth = max(sourceWidth, width(entry.SourceLabel()))
		if entry.Container != "" && entry.Object == p.Object {
			containers[entry.Container] = true
		}
	}
	if len(entries) == 0 {
		p.hang("", plain, joined(" The input covers ", "Nothing with a time is known here.", suffixed(p.Stretch(p.Coverage.Start, p.Coverage.End), ".")))
	}
	var previous time.Time
	for _, entry := range entries {
		delta := ""
		if !previous.IsZero() && !entry.Time.IsZero() {
			delta = "+" + preciseDuration(entry.Time.Sub(previous).Seconds())
		}
		if !p.SameDay(previous, entry.Time) {
			p.line(p.paint(bold, p.Day(entry.Time)))
		}
		previous = entry.Time
		columns := pad(p.preciseMoment(entry), timeWidth) + " " + p.paint(faint, padLeft(delta, deltaWidth)) + "  "
		p.entry(columns+p.paint(faint, pad(entry.SourceLabel(), sourceWidth))+"  ", entry, len(containers) > 1)
		p.write(blank(columns)+strings.Repeat(" ", sourceWidth+4), entry.Write)
		if entry.Silence > 0 {
			p.line(blank(columns), p.paint(yellow, "┊ "+duration(entry.Silence)+" of silence in its log"))
		}
	}
}

func (p timelinePage) entry(prefix string, entry view.Entry, nameContainer bool) {
	const mostLines = 3
	text, style := cmp.Or(entry.Summary, entry.Text), plain
	if nameContainer && entry.Container != "" && !strings.Contains(text, entry.Container) {
		text = entry.Container + ": " + text
	}
	if entry.Object != p.Object {
		text = p.ShortName(entry.Object) + ": " + text
		if p.Object != "" {
			style = cyan
		}
	}
	note := p.place(entry.File, entry.Line)
	if p.Paged { // a full place leaves no room for a column of text
		p.line(prefix, joined("  ", text, p.repeats(entry), note))
		return
	}
	room := max(p.room(prefix)-max(width(note), len("[1]:1234"))-2, narrowest)
	if !p.All && (len(entry.Changes) == 0 || entry.Brief != "") { // a summary of changes is short, and ends in who made them
		text = cut(text, mostLines*room*3/4)
	}
	for i, line := range fold(joined(" ", text, p.repeats(entry)), room) {
		if i > 0 {
			p.line(blank(prefix), p.paint(style, line))
		} else {
			p.line(prefix, p.paint(style, pad(line, room)), "  ", p.paint(faint, note))
		}
	}
}

// repeats says what was folded into an entry.
func (p timelinePage) repeats(entry view.Entry) string {
	var times, witnesses string
	if entry.Count > 1 {
		times = fmt.Sprintf("×%d", entry.Count)
		if entry.CountIsLeast {
			times += " or more"
		}
		if began := entry.FirstTime; !began.IsZero() && p.SameDay(began, entry.Time) {
			times += " from " + p.Moment(began, false)
		} else if !began.IsZero() {
			times += " from " + p.Day(began) + " " + p.Moment(began, false)
		}
		if !p.SameDay(entry.Time, entry.LastTime) {
			times += " until " + p.Day(entry.LastTime) + " " + p.Moment(entry.LastTime, entry.Approximate)
		} else if entry.LastTime.After(entry.Time) {
			times += " until " + p.Moment(entry.LastTime, entry.Approximate)
		}
	}
	if len(entry.Witnesses) > 0 {
		witnesses = "+" + wording.Count(len(entry.Witnesses), "witness")
	}
	if both := joined(", ", times, witnesses); both != "" {
		return unbroken("(" + both + ")")
	}
	return ""
}

// preciseMoment shows no more digits than the source gave.
func (p timelinePage) preciseMoment(entry view.Entry) string {
	switch {
	case entry.Time.IsZero():
		return "no time"
	case entry.Approximate || entry.Precision >= 1:
		return p.Moment(entry.Time, entry.Approximate)
	}
	return p.Format(entry.Time, wording.TimeOnlyMilli)
}

func (p timelinePage) findings(findings []view.Finding) {
	const most = 10
	if len(findings) > 0 {
		p.line()
	}
	if !p.All && len(findings) > most {
		findings = slices.Clone(findings)
		slices.SortStableFunc(findings, func(a, b view.Finding) int { return view.CompareSeverity(b.Severity, a.Severity) })
	}
	for i, finding := range findings {
		if i == most && !p.All {
			p.line(indent, p.paint(faint, fmt.Sprintf("… and %d more (--all)", len(findings)-most)))
			break
		}
		summary := strings.Replace(finding.Summary, finding.Object, p.ShortName(finding.Object), 1)
		p.hang(p.badge(finding.Severity)+suffixed(p.Moment(finding.Start, finding.Approximate), "  "), plain, summary)
	}
}

func (p timelinePage) omissions() {
	omitted := 0
	for _, life := range p.Lives {
		omitted += life.Omitted
	}
	if omitted > 0 {
		p.hang("", faint, "Not shown (--all): "+wording.Count(omitted, "routine entry")+", and each repeat and witness")
	}
	if p.LogsCommand != "" {
		p.line(p.paint(faint, "Most log lines are left out. All of them: "+p.LogsCommand))
	}
}
