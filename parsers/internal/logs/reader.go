package logs

import (
	"bytes"
	"cmp"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/parsers/internal/systemctl"
	"github.com/aftwake/aftwake/timeline"
)

// Record is one line of a log, with what an export says about it.
type Record struct {
	Line   int
	Time   time.Time      // zero if the export gives none
	Origin *intake.Origin // nil for the sheet's
	Text   []byte         // not kept
}

// Reader notes on a sheet what records say. They may run oldest or newest first.
type Reader struct {
	sheet  *intake.Sheet
	set    *messages.Set
	origin intake.Origin // the sheet's, or what a heading in the text says
	order  order
	margin margin
	warned bool // of a time that cannot be read

	inContainer bool // the file is one container's log
	batches     batches
	ahead       *preview // of the line being read, if it has one

	writers map[writerKey]*writer
	streams map[streamKey]*stream
	hosts   map[string]*host
	created []*writer
	current *writer

	units    systemctl.Reader
	hostless *systemctl.Unit // its journal has not begun yet
	typedOn  string          // the node in the last prompt
	uptime   []byte          // of the line being read

	boots    boots
	calendar calendar
	folds    map[foldKey]*timeline.Entry // the entries that take repeats
	matched  map[string]matchedLine      // by a line's words
	keyText  []byte

	visit   func(timeline.Entry, intake.Lack) bool // takes every line, in place of matching
	stopped bool

	wrapper []byte // of the line being read
	decoded bool   // some line is not in the file as it reads
	logged  intake.Logged

	understood int
	syntaxes   [len(syntaxNames)]int
	candidates []int
	line       messages.Line
}

// NewReader returns a reader that writes to sheet.
func NewReader(sheet *intake.Sheet, set *messages.Set) *Reader {
	return &Reader{
		sheet: sheet, set: set, origin: sheet.Origin, margin: margin{file: sheet.Origin}, inContainer: sheet.Origin.Container != "",
		writers: map[writerKey]*writer{}, streams: map[streamKey]*stream{}, hosts: map[string]*host{},
		folds: map[foldKey]*timeline.Entry{},
	}
}

// NewLineReader returns a reader that gives each line to visit, as [Lines] does, until that returns false.
func NewLineReader(sheet *intake.Sheet, visit func(timeline.Entry, intake.Lack) bool) *Reader {
	reader := NewReader(sheet, nil)
	reader.visit = visit
	return reader
}

// Read takes the next record, and tells whether it is a log's. It does not count lines on the sheet.
func (r *Reader) Read(record Record) bool {
	if record.Time.IsZero() {
		record = r.bare(record)
	}
	understood := !record.Time.IsZero() || record.Origin != nil || timeOf(record).known ||
		r.set != nil && saysSomething(record.Text, r.set)
	for text := range bytes.Lines(record.Text) {
		record.Text = bytes.TrimRight(text, "\r\n")
		if r.takeUnitLine(record) {
			r.tellHeading(record)
			understood = true
		} else {
			r.take(record)
		}
	}
	return understood
}

// bare takes off the line's margin, unless the file's path shows that a collector wrote it.
func (r *Reader) bare(record Record) Record {
	if r.sheet.Origin.Container == "" {
		var labelled *intake.Origin
		line := record.Text
		record.Text, labelled = r.margin.strip(line)
		r.wrapperOf(line, record.Text)
		record.Origin = cmp.Or(record.Origin, labelled)
	}
	return record
}

// Close notes what is still pending, and the streams.
func (r *Reader) Close() {
	r.release()
	for _, w := range r.created {
		for i := range w.partial {
			if part := &w.partial[i]; part.text != nil {
				r.readPayload(w, part.line, part.outer, intake.WithoutLastFigure(part.text))
			}
		}
		r.closeBlock(w)
	}
	if r.visit != nil || r.sheet.Logged != nil {
		return
	}
	r.noteUnits()
	for _, w := range r.created {
		w.stream.note(r.sheet)
	}
	r.calendar.note(r.sheet)
}

// read takes a record in the order of time.
func (r *Reader) read(record Record) {
	origin := cmp.Or(record.Origin, &r.origin)
	f := r.frameOf(record.Text, origin.Container != "")
	if !record.Time.IsZero() && (!f.outer.known || f.outer.lacks != 0) {
		r.calendar.compare(string(f.host), f.outer, stampOf(record.Time))
		f.outer = stampOf(record.Time)
	}
	if !f.outer.known && !f.journal && r.readHeading(f.text, origin) {
		r.wrapperOf(record.Text, f.text)
		r.tellHeading(record)
		r.understood++
		return
	}
	w := r.writerOf(&f, origin)
	if origin.UTC {
		f.outer.lacks &^= intake.NoZone
	}
	if f.journal {
		r.watchBoot(w, &f, record.Line)
		r.watchLoss(w, &f, record.Line)
	}
	f.unescape()
	r.uptime = f.uptime
	noted := len(r.sheet.Entries)
	line, outer, text, whole := w.join(&f, record.Line)
	r.wrapper = r.wrapperOf(record.Text, text)
	if !whole {
		r.wrapper, r.decoded = nil, true
	}
	if !whole || r.readPayload(w, line, outer, text) {
		r.understood++
	}
	if f.unread != nil && len(r.sheet.Entries) > noted {
		r.warnOfStamp(&f, r.sheet.Entries[len(r.sheet.Entries)-1])
	}
}

// payload is a whole line of one writer.
type payload struct {
	line   int
	at     stamp
	header header
	text   []byte
}

// withoutPadding drops what a terminal adds to a copied line. bytes.TrimRight would build its set anew for every line.
func withoutPadding(text []byte) []byte {
	for len(text) > 0 && (text[len(text)-1] == ' ' || text[len(text)-1] == '\t') {
		text = text[:len(text)-1]
	}
	return text
}

// readPayload tells whether the line was understood.
func (r *Reader) readPayload(w *writer, line int, outer stamp, text []byte) bool {
	padded := text
	text = withoutPadding(text)
	p := payload{line: line, header: r.headerOf(text), text: text}
	if w.origin.UTC {
		p.header.inner.lacks &^= intake.NoZone
	}
	var quoted bool
	p.at, quoted = w.clock.settle(outer, p.header.inner)
	r.calendar.learn(w.stream.Host, outer, &p)
	r.syntaxes[p.header.syntax]++
	if r.sheet.Logged != nil {
		r.tellLine(w, &p, padded)
		return true
	}
	if r.visit != nil {
		whole := string(text)
		entry, lacks := w.entry(&p, whole)
		entry.File, entry.Signal = r.sheet.File, timeline.LogLine
		entry.Summary, _ = readable(whole, p.header)
		r.stopped = r.stopped || !r.visit(entry, lacks)
		return true
	}
	w.stream.add(&p, outer)
	w.stream.tally.add(p.line, r.wordsOf(&p), w.timeOf(&p), w.unit)
	if p.header.syntax == plainSyntax && w.unit == "" && (w.origin.Container == "" || w.kubectl.process != 0) {
		w.kubectl.read(text[p.header.start:])
	}
	if r.continueBlock(w, &p) || quoted || w.openBlock(&p) {
		return true
	}
	return r.match(w, &p) || p.at.known || len(text) == 0 || w.clock.last.known || w.unit != "" || w.origin.Container != ""
}

// match notes what a line says, and tells whether it says anything.
func (r *Reader) match(w *writer, p *payload) bool {
	line, request := &r.line, isRoundTrip(p)
	if !request {
		if r.candidates = r.candidatesOf(p); len(r.candidates) == 0 {
			return false
		}
		if r.countIfMatchedBefore(w, p) {
			return true
		}
	}
	text, context := string(p.text), w.contextOf(p)
	parsePayload(text, p.header, line)
	if request {
		w.stream.recognize(timeline.SourceClient, 0)
		line.Message = w.requests.complete(line, p.at)
		r.candidates = r.set.Candidates([]byte(line.Message), "", r.candidates[:0])
	}
	var lacks intake.Lack
	line.Base, lacks = w.entry(p, text)
	line.Unit, line.IsKept = w.unit, line.Base.Text == text
	if len(r.uptime) > 0 {
		line.Values = append(line.Values, timeline.Field{Key: "uptime", Value: string(r.uptime)})
	}
	if request && w.stream.Source == timeline.SourceDrain {
		line.Base.Source = timeline.SourceClient // kubectl drain -v is both
	}
	matches := r.set.Match(r.candidates, line)
	var runs []run
	noted := len(r.sheet.Entries)
	for i := range matches {
		w.stream.recognize(matches[i].Entry.Source, line.Base.Process)
		if into, folded := r.note(w, &matches[i], lacks); folded && !matches[i].Once {
			runs = append(runs, into)
		}
	}
	if request {
		w.kubectl.request(line.Base.Process, r.sheet.Entries[noted:])
	}
	if len(runs) > 0 && len(runs) == len(matches) && !request {
		r.rememberMatch(text[p.header.start:], context, runs)
	}
	return len(matches) > 0
}

// formatName says in a few words what the file was.
func (r *Reader) formatName() string {
	switch {
	case len(r.units.Units()) > 0:
		return "systemctl"
	case r.current == nil:
		return "log"
	case len(r.hosts) > 0:
		return "journal"
	case r.current.stream.Source == timeline.SourceClient:
		return "kubectl -v log"
	}
	commonest := plainSyntax
	for i, count := range r.syntaxes {
		if count > r.syntaxes[commonest] {
			commonest = syntax(i)
		}
	}
	return string(r.current.stream.Source) + " log (" + syntaxNames[commonest] + ")"
}
