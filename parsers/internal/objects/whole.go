package objects

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"sigs.k8s.io/yaml"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

// Whole returns in JSON all of the object that a snapshot was taken from, or nil if the text holds it
// neither as YAML nor as JSON. The error names a limit that kept it from being read.
func Whole(sheet *intake.Sheet, text io.Reader, snapshot *timeline.Snapshot) (found []byte, refused error) {
	r := NewReader(sheet, nil)
	r.divert = func(c *chunk) {
		if found != nil || c.tooLarge != nil || snapshot.Line < c.number(0) || snapshot.Line > c.number(len(c.lines)) {
			return
		}
		if body, err := asJSON(c.text, c.limits); names(body, snapshot.Object) {
			found, refused = body, nil
		} else if limit, isLimit := errors.AsType[*intake.LimitError](err); isLimit {
			refused = fmt.Errorf("%s:%d: the object is %w", sheet.File, snapshot.Line, limit)
		}
	}
	for lines := sheet.ReadLines(text); found == nil && lines.Next(); {
		r.Line(lines.Number(), lines.Bytes())
	}
	r.Flush()
	return found, refused
}

func asJSON(text []byte, limits intake.Limits) ([]byte, error) {
	if json.Valid(text) {
		return bytes.Clone(text), nil
	}
	text = bytes.ReplaceAll(text, []byte(mask), []byte(plainMask))
	if _, err := limits.ParseYAML(text); err != nil {
		return nil, err
	}
	converted, err := yaml.YAMLToJSON(text)
	if err != nil {
		return nil, err
	}
	converted = bytes.ReplaceAll(converted, []byte(plainMask), []byte(mask))
	// An item of a list still has its dash.
	return bytes.TrimSuffix(bytes.TrimPrefix(converted, []byte("[")), []byte("]")), nil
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
