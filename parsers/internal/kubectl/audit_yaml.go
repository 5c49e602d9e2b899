package kubectl

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline/quick"
)

var auditKey = quick.New(`(?m)^[ -]{0,6}(?:auditID|requestURI): `)

// AuditYAMLFormat reads audit events that were turned into YAML to be read by eye. It gives each to the format
// of audit logs as JSON, on the line where it starts.
func AuditYAMLFormat(auditLog intake.Format) intake.Format {
	return intake.Format{
		Name: auditLog.Name,
		Sniff: func(head []byte, origin intake.Origin) bool {
			return origin.Container == "" && (bytes.Contains(head, []byte("ID: ")) || bytes.Contains(head, []byte("URI: "))) &&
				bytes.Contains(head, []byte("verb: ")) && auditKey.Match(head)
		},
		Read: func(sheet *intake.Sheet, text io.Reader) error {
			events := auditEvents{sheet: sheet}
			if err := events.read(text); err != nil {
				return err
			}
			sheet.Lines = 0
			return auditLog.Read(sheet, &events.log)
		},
	}
}

type auditEvents struct {
	sheet   *intake.Sheet
	log     bytes.Buffer
	written int // lines of the log

	document []byte
	start    int      // its line
	margin   int      // of its own keys
	keys     []string // its own; a repeat begins another document
}

func (a *auditEvents) read(text io.Reader) error {
	lines := a.sheet.ReadLines(text)
	for lines.Next() {
		line := plain(lines.Bytes())
		content, indent := bytes.TrimSpace(line), indentOf(string(line))
		if a.log.Len()+len(a.document) > a.sheet.Limits.MaxDocument() {
			return a.sheet.Limits.DocumentError()
		}
		if len(content) > 0 && (a.document == nil || indent <= a.margin) {
			key, _, _ := bytes.Cut(content, []byte(":"))
			isYAML := yamlGoesOn.Match(content)
			if !isYAML || content[0] != '-' && slices.Contains(a.keys, string(key)) {
				a.flush()
			}
			if !isYAML {
				continue
			}
			if a.keys = append(a.keys, string(key)); a.document == nil {
				a.document, a.start, a.margin = []byte{}, lines.Number(), indent
			}
		}
		if a.document != nil {
			a.document = append(append(a.document, line...), '\n')
		}
	}
	a.flush()
	return lines.Err()
}

func (a *auditEvents) flush() {
	root, err := a.sheet.Limits.ParseYAML(a.document)
	if err == nil && root != nil {
		err = a.write(root)
	}
	if err != nil {
		a.sheet.Lose(a.start, "the audit event that starts here cannot be read: %v", err)
	}
	a.document, a.keys = nil, nil
}

// write takes an event, a list of them or an EventList.
func (a *auditEvents) write(node *yaml.Node) error {
	if node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			if err := a.write(item); err != nil {
				return err
			}
		}
		return nil
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Value == "items" {
			return a.write(pair[1])
		}
	}
	var event map[string]any
	if err := node.Decode(&event); err != nil {
		return err
	}
	for ; a.written < a.start+node.Line-2; a.written++ {
		a.log.WriteByte('\n')
	}
	a.written++
	return json.NewEncoder(&a.log).Encode(event)
}
