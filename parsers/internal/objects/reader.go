// Package objects reads Kubernetes objects and events into snapshots and entries.
//
// A dump is cut into items as its lines arrive (split_*.go). Each item is decoded into a [Value] that
// holds only what shape.go lists, and its text is kept for those who want more (body.go).
// The other files say what a Value means, whatever form it came in.
package objects

import (
	"strings"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/timeline"
)

// Reader notes objects on a sheet.
type Reader struct {
	Prompted bool // a command says what the lines that come list, so the caller notes that
	Live     bool // the command has asked a cluster for them, so they are no manifests

	sheet    *intake.Sheet
	messages *messages.Set
	limits   *intake.Limits // a copy, which bodies may keep without the sheet

	yaml           yamlSplitter
	json           jsonSplitter
	document, item chunk // the document is all but its list's items
	batches        batches
	kindless       []decoded // items that wait for their list's kind
	body           arena
	event          timeline.Snapshot // stands for each event in turn, since none is kept

	labels     map[uint64]map[string]string // by their sum
	conditions map[conditionKey]conditionWords

	metTab bool // in a YAML line's indentation

	noted  struct{ snapshots, problems int } // how many the sheet had when the last document ended
	lists  int
	dump   *timeline.Stream
	events map[eventScope]*timeline.Stream
}

// NewReader returns a reader that writes to sheet.
func NewReader(sheet *intake.Sheet, set *messages.Set) *Reader {
	return &Reader{sheet: sheet, messages: set, limits: new(sheet.Limits), events: map[eventScope]*timeline.Stream{}}
}

// Carrier says where an object was found, and what is known of it from there.
type Carrier struct {
	Line   int             // of the record, of an audit log or an export, that holds it
	Source timeline.Source // SourceAudit for a request's body; else empty
	Time   time.Time       // when the object was so; zero for "at collection"
	Object timeline.Ref    // supplies what the object leaves out
	Actor  string
	Patch  bool // it is a part of the object, so it gives entries but no snapshot
	Sparse bool // it is a table's row, or one of the events of a single object

	Form  timeline.Form // of a value that was rebuilt, which then becomes the snapshot's body
	Shown []string      // see [timeline.Snapshot]
	Cells timeline.Fields

	text *keptText
}

// Line takes the next line of a dump in YAML or JSON, and tells whether it is part of one.
func (r *Reader) Line(number int, line []byte) bool {
	indent := indentOf(line)
	if r.json.depth == 0 {
		if r.yaml.open && indent > r.yaml.indent || !opensJSON(line[indent:]) {
			return r.yamlLine(number, line, indent)
		}
		r.endYAML()
	}
	r.jsonLine(number, line, indent)
	return true
}

// Within tells whether a document has begun and not yet ended.
func (r *Reader) Within() bool { return r.yaml.open || r.json.depth > 0 }

// Flush ends the dump that [Reader.Line] was given. Another may follow.
func (r *Reader) Flush() {
	r.endYAML()
	r.endJSON()
	r.document.release()
	r.item.release()
}

// Body notes one object, event, list or status patch, in JSON. All that it yields cites the carrier's line.
func (r *Reader) Body(json []byte, carrier Carrier) error {
	if err := r.sheet.Limits.CheckJSON(json); err != nil {
		return err
	}
	r.body.reuse()
	value, err := decodeJSON(json, objectShape, &r.body, func(int) int { return carrier.Line })
	if err != nil {
		return err
	}
	if !carrier.Patch && value.First("involvedObject", "regarding") == nil {
		if carrier.text = r.keepText(json, carrier.Line, inJSON); carrier.text != nil {
			carrier.text.numbers = []int{carrier.Line}
		}
	}
	r.Note(&value, carrier)
	return nil
}

func (r *Reader) gather(isItem bool, number int, text []byte, indent int) {
	target := &r.document
	if isItem {
		target = &r.item
	}
	target.add(number, text, indent, r.sheet.Limits)
}

// syntax is the language of a chunk.
type syntax uint8

const (
	inYAML syntax = iota
	inJSON
)

func (s syntax) decode(c *chunk, wanted *shape) (Value, error) {
	if s == inJSON {
		return decodeJSONChunk(c, wanted)
	}
	return decodeYAML(c, wanted)
}

// decoded is what is read at once of a chunk, and where its text is kept.
type decoded struct {
	Value
	text *keptText
}

// take decodes a chunk and empties it.
func (r *Reader) take(c *chunk, syntax syntax) decoded {
	if len(c.lines) == 0 {
		return decoded{}
	}
	defer c.reset()
	if len(r.kindless) == 0 {
		c.parts.reuse()
	}
	var value Value
	err := c.tooLarge
	if err == nil {
		value, err = syntax.decode(c, objectShape)
	}
	if err != nil {
		r.loseChunk(c, err)
		return decoded{}
	}
	return decoded{value, r.keep(c, &value, syntax)}
}

func (r *Reader) loseChunk(c *chunk, why error) {
	r.sheet.Lose(c.lines[0].number, "the object or list that starts here cannot be read: %v", why)
}

func (r *Reader) endItem(syntax syntax) {
	if len(r.item.lines) > 0 && !r.putInBatch(syntax) {
		r.noteItem(r.take(&r.item, syntax))
	}
}

func (r *Reader) noteItem(chunk decoded) {
	items := []Value{chunk.Value}
	if chunk.Type == timeline.ListValue {
		items = chunk.Parts
	}
	for i, item := range items {
		if item.Get("kind") == "" {
			r.kindless = append(r.kindless, decoded{item, chunk.text})
		} else {
			r.Note(&items[i], Carrier{text: chunk.text})
		}
	}
}

func (r *Reader) endDocument(syntax syntax) {
	r.endItem(syntax)
	r.finishBatches(syntax)
	r.batches.listed = 0
	document := r.take(&r.document, syntax)
	carrier := r.carrierOfItems(&document.Value, Carrier{})
	for i := range r.kindless {
		carrier.text = r.kindless[i].text
		r.Note(&r.kindless[i].Value, carrier)
	}
	r.kindless = nil
	r.noteListing(&document.Value)
	if len(document.Parts) > 0 {
		r.Note(&document.Value, Carrier{text: document.text})
	}
}

// carrierOfItems supplies the kind, which a list's items may leave to it.
func (r *Reader) carrierOfItems(list *Value, carrier Carrier) Carrier {
	if kind, isList := strings.CutSuffix(list.Get("kind"), "List"); isList && kind != "" {
		carrier.Object = NewRef(list.Get("apiVersion"), kind)
	}
	if carrier.Object.Kind == kindEvent && carrier.Source == "" {
		r.ExpectEvents(carrier)
	}
	return carrier
}
