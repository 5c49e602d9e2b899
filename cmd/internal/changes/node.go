package changes

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/cmd/internal/scrub"
)

// node is a value beside its masked form. Secrets are compared as they are, so that a change to one
// shows, and are masked within their whole object, since a value alone does not look like one.
type node struct{ raw, shown any }

func newNode(object document, kind string, scrubber scrub.Scrubber) node {
	if object == nil {
		return node{}
	}
	wrapped := document{"object": object}
	if kind == "secret" {
		wrapped["kind"] = "Secret" // which a patch or an item of a list does not say
	}
	return node{object, parse([]byte(scrubber.Mask(encode(wrapped))))["object"]}
}

func encode(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // what was decoded from JSON can be encoded
	return strings.TrimSuffix(text.String(), "\n")
}

func (n node) field(key string) node {
	raw, _ := n.raw.(document)
	shown, _ := n.shown.(document)
	return node{raw[key], shown[key]}
}

func (n node) items() []node {
	raw, _ := n.raw.([]any)
	shown, _ := n.shown.([]any)
	items := make([]node, len(raw))
	for i := range raw {
		if items[i].raw = raw[i]; len(shown) == len(raw) {
			items[i].shown = shown[i]
		}
	}
	return items
}

func (n node) String() string {
	switch text, isText := n.shown.(string); {
	case n.raw == nil:
		return ""
	case n.shown == nil:
		return "[redacted]"
	case isText && text != "":
		return text
	}
	return encode(n.shown)
}

// location is a field's place in its object.
type location struct {
	path   string
	keys   []string // up to the first list
	inList bool
	name   string // what people call the field, where that is not its path
	isItem bool
}

var plainKey = regexp.MustCompile(`^[\w-]+$`)

// nouns name the members of the maps and lists that people speak of.
var nouns = map[string]string{"metadata.labels": "label", "metadata.annotations": "annotation", "metadata.finalizers": "finalizer",
	"spec.finalizers": "finalizer", "spec.taints": "taint", "status.conditions": "condition"}

func (l location) field(key string) location {
	next := location{path: strings.TrimPrefix(l.path+"."+key, "."), keys: l.keys, inList: l.inList}
	if !plainKey.MatchString(key) {
		next.path = l.path + "[" + key + "]"
	}
	if !l.inList {
		next.keys = append(slices.Clip(l.keys), key)
	}
	if noun := nouns[l.path]; noun != "" {
		next.name = noun + " " + key
	} else if l.name != "" {
		next.name = l.name + " " + key
	}
	return next
}

func (l location) item(name string) location {
	next := location{path: l.path + "[" + name + "]", keys: l.keys, inList: true, isItem: true}
	if noun := nouns[l.path]; noun != "" {
		next.name = noun + " " + name
	}
	return next
}
