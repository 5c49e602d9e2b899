// Package audit reads the audit logs of Kubernetes API servers.
//
// Nearly every line is a routine read or a renewed lease, so a line is scanned for a few fields, and its
// bodies are left alone unless the request matters. Bursts of like requests become one entry. What
// depends on several files is settled by [Collector.Merge].
package audit

import (
	"bytes"
	"cmp"
	"io"
	"sync"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/parsers/internal/store"
	"github.com/aftwake/aftwake/timeline"
)

// Collector reads the audit logs of one bundle, any number of them at once.
type Collector struct {
	// Observe, if set, is shown each request that read or wrote an object in focus.
	Observe func(file string, object timeline.Ref, record *Record)
	// Store, if set, takes the writes that are not routine.
	Store *store.Requests
	// FocusOnly is for a second reading. It skips the objects that are not in focus, and gives the store
	// every request for those that are.
	FocusOnly bool

	messages *messages.Set
	focus    func(timeline.Ref) bool
	open     func(*intake.Sheet) tap

	mutex   sync.Mutex
	digests map[*intake.Sheet][]*digest
}

// tap takes the records of one file.
type tap interface {
	// take must copy what it keeps, since the records and their text are overwritten afterwards.
	take([]Record)
	close()
}

// NewCollector returns a collector that also keeps the routine requests for the objects that focus
// selects. Focus may be nil.
func NewCollector(set *messages.Set, focus func(timeline.Ref) bool) *Collector {
	c := &Collector{messages: set, focus: focus, digests: map[*intake.Sheet][]*digest{}}
	c.open = func(sheet *intake.Sheet) tap { return newAnalysis(c, sheet) }
	return c
}

// Format is the format of audit logs that have no wrapper.
func (c *Collector) Format() intake.Format {
	return intake.Format{Name: "audit log", Sniff: sniff, Read: c.read}
}

// maxTitle is how many lines of other text may stand above an audit log.
const maxTitle = 8

func sniff(head []byte, _ intake.Origin) bool {
	// A search is quick if it starts with a rare byte, which in JSON a quote is not.
	if !opensInTitle(head) || !bytes.Contains(head, []byte(`verb"`)) && !bytes.Contains(head, []byte(`uditID"`)) {
		return false
	}
	found := false
	events := newSplitter(bytes.NewReader(head), len(head))
	// The first event may be longer than the head.
	events.damaged = func(int, error) {
		found = found || events.foreign <= maxTitle && events.ID != nil
	}
	return events.next() && events.foreign <= maxTitle || found
}

// opensInTitle spares a search of the whole head for most texts that are no JSON.
func opensInTitle(head []byte) bool {
	title := 0
	for line := range bytes.Lines(head) {
		if bytes.IndexByte(line, '{') >= 0 {
			return true
		}
		if isForeign(bytes.TrimSuffix(line, []byte{'\n'})) {
			if title++; title > maxTitle {
				break
			}
		}
	}
	return false
}

func (c *Collector) read(sheet *intake.Sheet, text io.Reader) error {
	const maxReported = 10
	reader := c.NewReader(sheet)
	defer reader.Close()

	relay := &relay{reader: reader}
	defer relay.reading.Wait() // also when the text fails with a panic
	events := newSplitter(text, initialBuffer)
	events.limits, events.exchange = sheet.Limits, relay.exchange
	damaged, lastDamaged := 0, 0
	events.damaged = func(line int, why error) {
		if damaged, lastDamaged = damaged+1, line; damaged <= maxReported {
			relay.flush()
			sheet.Lose(line, "audit event is %v", why)
		}
	}
	for events.next() {
		if err := overLimit(&events.Record, sheet.Limits); err != nil {
			relay.flush()
			sheet.Lose(events.Line, "audit event is %v", err)
			continue
		}
		relay.take(&events.Record)
	}
	relay.flush()
	if damaged > maxReported {
		sheet.Lose(lastDamaged, "%d more audit events could not be read, up to here", damaged-maxReported)
	}
	sheet.Lines += events.lines()
	sheet.Understood += events.lines() - events.foreign
	return events.failure()
}

// Reader reads the events of one file.
type Reader struct {
	sheet   *intake.Sheet
	scanner scanner
	one     [1]Record
	tap     tap
}

// NewReader returns a reader for a file whose events are unwrapped by its caller.
func (c *Collector) NewReader(sheet *intake.Sheet) *Reader {
	return &Reader{sheet: sheet, tap: c.open(sheet)}
}

// Read takes one event in JSON, and reports whether that is what it was. Host may be empty.
func (r *Reader) Read(line int, host string, event []byte) bool {
	event = event[skipSpace(event, 0):]
	if !value(event).isObject() || r.scanner.scan(event) < 0 || !r.scanner.isEvent() {
		return false
	}
	r.scanner.Line, r.scanner.Host = line, host
	r.one[0] = r.scanner.Record
	if err := overLimit(&r.one[0], r.sheet.Limits); err != nil {
		r.sheet.Lose(line, "audit event is %v", err)
	} else {
		r.take(r.one[:])
	}
	return true
}

func overLimit(record *Record, limits intake.Limits) error {
	// Only a long event can hold too many values, and to count them in every one would cost a second scan.
	if len(record.JSON) <= limits.MaxValues() {
		return nil
	}
	return limits.CheckJSON(record.JSON)
}

func (r *Reader) take(records []Record) {
	for i := range records {
		records[i].Host = cmp.Or(records[i].Host, r.sheet.Origin.Node)
		records[i].completeTarget()
	}
	r.tap.take(records)
}

// Close ends the file. Its entries reach the sheet with [Collector.Merge].
func (r *Reader) Close() { r.tap.close() }
