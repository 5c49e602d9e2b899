package timeline

import "github.com/aftwake/aftwake/timeline/internal/model"

// The whole of an object.
type (
	// Value is an object's body, or a part of it.
	Value = model.Value
	// BodySource reads the whole of an object.
	BodySource = model.BodySource
	// ValueType is a value's type in JSON.
	ValueType = model.ValueType
	// Form is how a source wrote an object.
	Form = model.Form
	// Event is an Event object.
	Event = model.Event
	// EventList keeps events compressed.
	EventList = model.EventList
	// ManagedFields are the fields of an object that one client set last.
	ManagedFields = model.ManagedFields
)

// The types of values.
const (
	TextValue    = model.TextValue
	LiteralValue = model.LiteralValue
	NullValue    = model.NullValue
	MapValue     = model.MapValue
	ListValue    = model.ListValue
)

// The forms of a snapshot.
const (
	FormWhole       = model.FormWhole
	FormDescription = model.FormDescription
	FormRow         = model.FormRow
)

// ParseValue reads JSON, and returns nil for anything else. All its parts stand at one place.
func ParseValue(body []byte, at Place) *Value { return model.ParseValue(body, at) }
