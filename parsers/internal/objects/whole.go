package objects

import (
	"bytes"
	"encoding/json"
	"io"

	"sigs.k8s.io/yaml"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

// Whole returns in JSON all of the object that a snapshot was taken from, or nil if the text holds it
// neither as YAML nor as JSON.
func Whole(sheet *intake.Sheet, text io.Reader, snapshot *timeline.Snapshot) (found []byte) {
	r := NewReader(sheet, nil)
	r.divert = func(c *chunk) {
		if found != nil || c.tooLarge != nil || snapshot.Line < c.number(0) || snapshot.Line > c.number(len(c.lines)) {
			return
		}
		if body := asJSON(c.text, c.limits); names(body, snapshot.Object) {
			found = body
		}
	}
	for lines := sheet.ReadLines(text); found == nil && lines.Next(); {
		r.Line(lines.Number(), lines.Bytes())
	}
	r.Flush()
	return found
}

func asJSON(text []byte, limits intake.Limits) []byte {
	if json.Valid(text) {
		return bytes.Clone(text)
	}
	text = bytes.ReplaceAll(text, []byte(mask), []byte(plainMask))
	if _, err := limits.ParseYAML(text); err != nil {
		return nil
	}
	converted, err := yaml.YAMLToJSON(text)
	if err != nil {
		return nil
	}
	converted = bytes.ReplaceAll(converted, []byte(plainMask), []byte(mask))
	// An item of a list still has its dash.
	return bytes.TrimSuffix(bytes.TrimPrefix(converted, []byte("[")), []byte("]"))
}

// names tells apart the items of a list that stands on one line.
func names(body []byte, wanted timeline.Ref) bool {
	var object struct {
		APIVersion, Kind string
		Metadata         struct{ Name, Namespace string }
	}
	return json.Unmarshal(body, &object) == nil && object.Metadata.Name == wanted.Name &&
		(object.Metadata.Namespace == "" || object.Metadata.Namespace == wanted.Namespace) &&
		(object.Kind == "" || NewRef(object.APIVersion, object.Kind).Kind == wanted.Kind)
}
