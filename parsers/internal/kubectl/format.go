// Package kubectl reads what kubectl prints: dumps, descriptions, tables and whole terminal sessions.
package kubectl

import (
	"io"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/parsers/internal/objects"
)

// Format reads kubectl's output.
func Format(set *messages.Set) intake.Format {
	return intake.Format{
		Name:  "objects",
		Sniff: func(head []byte, origin intake.Origin) bool { return origin.Container == "" && objects.Sniff(head) },
		Read: func(sheet *intake.Sheet, text io.Reader) error {
			reader := objects.NewReader(sheet, set)
			defer reader.Flush()
			lines := sheet.ReadLines(text)
			for lines.Next() {
				if reader.Line(lines.Number(), lines.Bytes()) {
					sheet.Understood++
				}
			}
			return lines.Err()
		},
	}
}
