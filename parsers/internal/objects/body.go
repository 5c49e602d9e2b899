package objects

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/store"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// keptText is the text of a chunk, which waits in the spool until somebody asks for the body of an object in it.
type keptText struct {
	spool   *store.Spool
	extent  store.Extent
	limits  *intake.Limits
	syntax  syntax
	first   int   // the file's number for its first line
	numbers []int // for all its lines, unless they follow one another
}

// keep spools a chunk, unless its value is an event, which has no snapshot.
func (r *Reader) keep(c *chunk, value *Value, syntax syntax) *keptText {
	if value.Type == timeline.ListValue && len(value.Parts) == 1 {
		value = &value.Parts[0]
	}
	if len(value.Parts) == 0 || value.First("involvedObject", "regarding") != nil {
		return nil
	}
	kept := r.keepText(c.text, c.number(0), syntax)
	for i, line := range c.lines {
		if kept != nil && line.number != kept.first+i {
			kept.numbers = c.numbers()
			break
		}
	}
	return kept
}

func (r *Reader) keepText(text []byte, line int, syntax syntax) *keptText {
	spool := r.sheet.Spool
	if spool == nil {
		return nil
	}
	return &keptText{spool: spool, extent: spool.PutPacked(text), limits: r.limits, syntax: syntax, first: line}
}

// BodyTypes returns the types of the sources that snapshots read their bodies from.
func BodyTypes() []reflect.Type {
	return []reflect.Type{reflect.TypeFor[*keptBody](), reflect.TypeFor[*rebuiltBody]()}
}

// keptBody is the whole of the object that a snapshot was taken from.
type keptBody struct {
	text  *keptText
	place timeline.Place
	key   timeline.Key // as the text has it
}

func (b *keptBody) Read(paths ...string) (*Value, error) {
	root, err := b.text.read(shapeOfPaths(paths))
	if err != nil {
		return nil, fmt.Errorf("%s:%d: the object is %w", b.place.File, b.place.Line, err)
	}
	if root.Type == timeline.MapValue && root.Get("metadata.name") == b.key.Name || root.At("items") == nil && root.Type != timeline.ListValue {
		return &root, nil
	}
	return findItem(&root, b.key), nil
}

func (k *keptText) read(wanted *shape) (_ Value, err error) {
	c, _ := spareChunks.Get().(*chunk)
	defer c.release()
	if c.text, err = k.spool.GetPacked(c.text, k.extent); err != nil {
		return Value{}, fmt.Errorf("no longer at hand: %w", err)
	}
	c.limits = *k.limits
	c.parts.reuse()
	start := 0
	for line := range bytes.Lines(c.text) {
		number := k.first + len(c.lines)
		if k.numbers != nil {
			number = k.numbers[min(len(c.lines), len(k.numbers)-1)]
		}
		c.lines = append(c.lines, chunkLine{number, start, start + len(line) - 1, indentOf(line)})
		start += len(line)
	}
	value, err := k.syntax.decode(c, wanted)
	if err != nil && !isLimit(err) {
		err = fmt.Errorf("damaged: %w", err)
	}
	return detached(value), err
}

// findItem returns the object in a list, or in a list of lists.
func findItem(list *Value, wanted timeline.Key) *Value {
	items := list.Items("items")
	if list.Type == timeline.ListValue {
		items = list.Parts
	}
	for i := range items {
		item := &items[i]
		kind, namespace := NewRef(item.Get("apiVersion"), item.Get("kind")).Kind, item.Get("metadata.namespace")
		if item.Get("metadata.name") == wanted.Name && (kind == "" || kind == wanted.Kind) && (namespace == "" || namespace == wanted.Namespace) {
			return item
		}
		if found := findItem(item, wanted); found != nil {
			return found
		}
	}
	return nil
}

func isLimit(err error) bool {
	_, is := errors.AsType[*intake.LimitError](err)
	return is
}

// rebuiltBody is the body of an object that was rebuilt from a description or a row.
type rebuiltBody struct {
	root  *Value
	state *timeline.Snapshot
}

func (b *rebuiltBody) Read(...string) (*Value, error) {
	restoreTimes(b.root)
	if metadata := b.root.At("metadata"); metadata != nil && metadata.At("namespace") == nil && b.state.Object.Namespace != "" {
		metadata.Parts = append(metadata.Parts, Value{Name: "namespace", Text: b.state.Object.Namespace, Line: metadata.Line})
	}
	return b.root, nil
}

var (
	timeKey = quick.New(`^[a-z]\w*(Time|Timestamp|At)$`)
	// freeMaps are those whose keys and values a user chooses.
	freeMaps = []string{"labels", "annotations", "data", "parameters"}
)

// restoreTimes writes times as the API does, and drops ages: the snapshot's own fields have what those come to.
func restoreTimes(v *Value) {
	v.Parts = slices.DeleteFunc(v.Parts, func(part Value) bool {
		return timeKey.MatchString(part.Name) && parseMoment(part.Text).lacks != 0 || part.Text == "<invalid>"
	})
	for i := range v.Parts {
		switch part := &v.Parts[i]; {
		case slices.Contains(freeMaps, part.Name):
		case !timeKey.MatchString(part.Name):
			restoreTimes(part)
		default:
			if at, err := time.Parse(time.RFC1123Z, part.Text); err == nil {
				part.Text = at.UTC().Format(time.RFC3339)
			}
		}
	}
}
