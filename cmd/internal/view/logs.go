package view

import (
	"cmp"
	"encoding/json"
	"iter"
	"strings"
	"time"

	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/parsers"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// Logs is what the logs command reports: lines, or else patterns.
type Logs struct {
	Coverage Coverage
	Searched int // logs
	// Lines are read as they are asked for, while the bundle is open. They end at an error.
	Lines    iter.Seq2[LogLine, error]
	Patterns []LogPattern
}

// LogWriter says whose log a line is of.
type LogWriter struct {
	Source    string `json:"source"`
	Object    string `json:"object,omitempty"` // the pod, or the node of a journal
	Container string `json:"container,omitempty"`
	Previous  bool   `json:"previous,omitempty"` // the container had ended when it was collected
	Node      string `json:"node,omitempty"`
	Unit      string `json:"unit,omitempty"`
}

// LogLine is one line of a log.
type LogLine struct {
	SchemaVersion int       `json:"schemaVersion"`
	Time          time.Time `json:"time,omitzero"`
	LogWriter
	Level     string `json:"level,omitempty"` // only in [Logs.Records]
	File      string `json:"file"`
	Line      int    `json:"line"`
	Text      string `json:"text"`
	Continues bool   `json:"continues,omitempty"` // it belongs to the line before, as in a stack trace
	Context   bool   `json:"context,omitempty"`   // it does not match, but belongs to or stands near a line that does

	head string // the first line of its passage, from which [Logs.Records] takes the level
}

// LogPattern is the lines of like logs that differ only in figures, addresses and IDs. The writer, the place and
// the example are those of its first line.
type LogPattern struct {
	SchemaVersion int       `json:"schemaVersion"`
	Count         int       `json:"count"`
	Pattern       string    `json:"pattern" max:"400"`
	Level         string    `json:"level,omitempty"`
	First         time.Time `json:"first,omitzero"`
	Last          time.Time `json:"last,omitzero"`
	LogWriter
	File    string `json:"file"`
	Line    int    `json:"line"`
	Example string `json:"example" max:"1000"`
}

// NewLogWriter names a log by its object, which may be nil.
func NewLogWriter(log *timeline.Stream, object *timeline.Object) LogWriter {
	writer := LogWriter{Source: string(log.Source), Container: log.Container, Previous: log.Previous, Node: log.Host}
	if object != nil && object.Ref.Name != "" && !object.Ref.IsStandIn() {
		writer.Object = object.Ref.String()
		if node := object.Node(); node != nil {
			writer.Node = node.Ref.Name
		}
	}
	return writer
}

// Label names the writer in a few words. A log whose writer is not known goes by its file.
func (w LogWriter) Label(file string) string {
	label := cmp.Or(strings.TrimPrefix(w.Object, timeline.KindPod+"/"), file)
	if part := cmp.Or(w.Container, w.Unit); part != "" {
		label += " " + part
	}
	if w.Previous {
		label += " (previous)"
	}
	return label
}

// MaskPassage masks the lines as one text, since a credential may run over several or be named on an earlier one.
// Whatever selects or groups lines by their text must see only this.
func MaskPassage(lines []parsers.PassageLine, scrubber scrub.Scrubber) []parsers.PassageLine {
	texts := each(lines, func(line parsers.PassageLine) string { return line.Text })
	if len(lines) > 1 {
		texts = scrubber.MaskParts("", each(texts, func(text string) string { return text + "\n" }))
	}
	masked := make([]parsers.PassageLine, len(lines))
	for i, line := range lines {
		masked[i], masked[i].Text = line, scrubber.Mask(strings.TrimSuffix(texts[i], "\n"))
	}
	return masked
}

// MaskPassages masks passages on all cores, but for those that were masked when they were selected.
func MaskPassages(passages iter.Seq2[parsers.Passage, error], scrubber scrub.Scrubber) iter.Seq2[parsers.Passage, error] {
	const batchBytes, overhead = 512 << 10, 100
	return func(yield func(parsers.Passage, error) bool) {
		var batch []parsers.Passage
		size := 0
		flush := func() bool {
			parallel.EachIndex(len(batch), func(i int) {
				if passage := &batch[i]; !passage.Masked {
					passage.Lines = MaskPassage(passage.Lines, scrubber)
				}
			})
			for _, passage := range batch {
				if !yield(passage, nil) {
					return false
				}
			}
			batch, size = batch[:0], 0
			return true
		}
		for passage, err := range passages {
			if err != nil {
				_ = flush() && yield(passage, err)
				return
			}
			batch = append(batch, passage)
			for _, line := range passage.Lines {
				size += len(line.Text) + overhead
			}
			if (size >= batchBytes || batch[0].Masked) && !flush() { // one that is masked need not wait for others
				return
			}
		}
		flush()
	}
}

// NewLogLines builds the document for passages. matches tells which masked lines of a selected passage were sought.
func NewLogLines(t *timeline.Timeline, writers map[*timeline.Stream]LogWriter, passages iter.Seq2[parsers.Passage, error],
	matches func(parsers.PassageLine) bool, scrubber scrub.Scrubber) *Logs {
	return &Logs{Coverage: newCoverage(t), Searched: len(writers), Lines: func(yield func(LogLine, error) bool) {
		names, sealedWriters := sealer(scrubber), map[*timeline.Stream]*LogWriter{}
		for passage, err := range parallel.Ahead(MaskPassages(passages, scrubber)) {
			if err != nil {
				yield(LogLine{}, err)
				return
			}
			if sealedWriters[passage.Log] == nil {
				sealedWriters[passage.Log] = seal(new(writers[passage.Log]), scrubber)
			}
			w := *sealedWriters[passage.Log]
			w.Unit = names.scrub(passage.Unit, 0)
			for i, line := range passage.Lines {
				if !yield(LogLine{SchemaVersion: SchemaVersion, Time: passage.Time.UTC(), LogWriter: w, head: passage.Lines[0].Text,
					File: names.scrub(passage.File, 0), Line: line.Number, Text: scrub.Printable(line.Text), Continues: i > 0,
					Context: passage.Neighbour || len(passage.Lines) > 1 && !matches(line)}, nil) {
					return
				}
			}
		}
	}}
}

// NewLogPattern describes a template of masked lines.
func NewLogPattern(template *timeline.Template, writer LogWriter) LogPattern {
	return LogPattern{SchemaVersion: SchemaVersion, Count: template.Count, Pattern: template.Text, Level: template.Level,
		First: template.First.Time.UTC(), Last: template.Last.Time.UTC(), LogWriter: writer,
		File: template.First.File, Line: template.First.Line, Example: template.First.Text}
}

// NewLogPatterns builds the document for the patterns of a number of logs.
func NewLogPatterns(t *timeline.Timeline, searched int, patterns []LogPattern, scrubber scrub.Scrubber) *Logs {
	return &Logs{Coverage: newCoverage(t), Searched: searched, Patterns: *seal(&patterns, scrubber)}
}

// Records yields each line or pattern as JSON on one line. It ends at an error.
func (l *Logs) Records() iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if l.Lines == nil {
			for record := range encoded(l.Patterns) {
				if !yield(record, nil) {
					return
				}
			}
			return
		}
		var record strings.Builder
		encoder := json.NewEncoder(&record)
		encoder.SetEscapeHTML(false)
		var level timeline.Level
		for line, err := range l.Lines {
			if record.Reset(); err == nil {
				if !line.Continues {
					level = parsers.LevelOf(line.head)
				}
				line.Level = string(level)
				err = encoder.Encode(line)
			}
			if !yield(strings.TrimSuffix(record.String(), "\n"), err) || err != nil {
				return
			}
		}
	}
}
