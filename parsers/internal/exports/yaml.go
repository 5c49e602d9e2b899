package exports

import (
	"bytes"
	"encoding/json"
	"io"
	"regexp"
	"slices"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

func likelyYAML(head []byte) bool {
	// The first search is for a rare letter, and so is quick; the others stop at every line.
	return bytes.Contains(head, []byte("Payload:")) && slices.ContainsFunc([]string{"protoPayload:", "jsonPayload:", "textPayload:"}, func(key string) bool {
		return bytes.HasPrefix(head, []byte(key)) || bytes.Contains(head, []byte("\n"+key))
	})
}

// splitYAML reads what gcloud logging read prints: a document for each entry.
func splitYAML(sheet *intake.Sheet, text io.Reader, yield func(*row) bool) error {
	var document []byte
	start := 0
	flush := func() bool {
		defer func() { document = document[:0] }()
		if len(document) == 0 {
			return true
		}
		r, err := yamlRow(start, document, sheet.Limits)
		if err != nil {
			sheet.Lose(start, "the entry that starts here cannot be read: %v", err)
		}
		return err != nil || yield(r)
	}
	lines := sheet.ReadLines(text)
	for lines.Next() {
		line := lines.Certain()
		switch {
		case string(bytes.TrimRight(line, " ")) == "---" || bytes.HasPrefix(line, []byte("```")):
			if !flush() {
				return nil
			}
		case len(document)+len(line) > sheet.Limits.MaxDocument():
			return sheet.Limits.DocumentError()
		case len(document) > 0:
			document = append(append(document, line...), '\n')
		case startsEntry(line):
			document, start = append(append(document, line...), '\n'), lines.Number()
		}
	}
	flush()
	return lines.Err()
}

var entryKeys = setOf("httpRequest insertId jsonPayload labels logName operation protoPayload receiveTimestamp resource severity textPayload timestamp")

func startsEntry(line []byte) bool {
	key, _, found := bytes.Cut(line, []byte{':'})
	return found && entryKeys[string(key)]
}

var payloadLine = regexp.MustCompile(`(?m)^(?:textPayload| {2,4}(?:MESSAGE|message|methodName)):`)

func yamlRow(line int, document []byte, limits intake.Limits) (*row, error) {
	root, err := limits.ParseYAML(document) // it starts with a key, so it is not empty
	if err != nil {
		return nil, err
	}
	var entry map[string]any
	if err := root.Decode(&entry); err != nil {
		return nil, err
	}
	whole, err := json.Marshal(entry)
	if at := payloadLine.FindIndex(document); at != nil {
		line += bytes.Count(document[:at[0]], []byte{'\n'})
	}
	r := newRow(line, nil)
	r.whole = whole
	r.setMembers("", whole)
	return r, err
}
