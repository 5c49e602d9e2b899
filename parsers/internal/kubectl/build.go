package kubectl

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/aftwake/aftwake/parsers/internal/objects"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// draft is an object, or a part of one, while it is rebuilt from text.
type draft struct{ *objects.Value }

func newDraft(line int) draft { return draft{&objects.Value{Line: line, Type: timeline.MapValue}} }

// isUnset knows the ways in which kubectl prints nothing.
func isUnset(text string) bool {
	return slices.Contains([]string{"", "<none>", "<unset>", "<unknown>", "<nil>", "<invalid>", "N/A"}, text)
}

// at returns the part at a path, which it makes if need be. It is valid until a sibling is made.
func (d draft) at(path string, line int) draft {
	for key := range strings.SplitSeq(path, ".") {
		i := slices.IndexFunc(d.Parts, func(part objects.Value) bool { return part.Name == key })
		if d.Type = timeline.MapValue; i < 0 {
			i, d.Parts = len(d.Parts), append(d.Parts, objects.Value{Name: key, Line: line})
		}
		d = draft{&d.Parts[i]}
	}
	return d
}

func (d draft) set(path, text string, line int) {
	if !isUnset(text) {
		part := d.at(path, line)
		part.Text, part.Type = typed(part.Name, text)
	}
}

var literalKey = quick.New(`^(port|controller|optional|readOnly|ready|unschedulable|suspend|priority|parallelism|completions|` +
	`active|succeeded|failed|exitCode|partition|allowVolumeExpansion|disruptionsAllowed|expectedPods|m..(Available|Unavailable|Surge))$|` +
	`(Port|[rR]eplicas|Seconds|Threshold|Count|Limit|Healthy|Utilization|cheduled)$|^number`)

// typed tells by its key whether the API has a text as a number or as true or false. A name may look like either.
func typed(key, text string) (string, timeline.ValueType) {
	if scalar := objects.Scalar(strings.ToLower(text)); scalar.Type == timeline.LiteralValue && literalKey.MatchString(key) {
		return scalar.Text, scalar.Type
	}
	return text, timeline.TextValue
}

// setAll takes paths and texts in turn.
func (d draft) setAll(line int, pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		d.set(pair[0], pair[1], line)
	}
}

// setEmpty makes a map that means something even with no keys.
func (d draft) setEmpty(path string, line int) draft {
	part := d.at(path, line)
	part.Type = timeline.MapValue
	return part
}

func (d draft) addTexts(path string, texts []string, line int) {
	for _, text := range texts {
		d.add(path, line).Text = text
	}
}

// words returns the items of a list such as "a, b" or "[a b]".
func words(text string) []string {
	return slices.DeleteFunc(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("[], \t\n", r) }), isUnset)
}

// add appends an item to the list at a path. It is valid until the next is added.
func (d draft) add(path string, line int) draft {
	list := d.at(path, line)
	list.Type, list.Parts = timeline.ListValue, append(list.Parts, objects.Value{Line: line})
	return draft{&list.Parts[len(list.Parts)-1]}
}

// put sets a key that may hold dots, as those of labels do.
func (d draft) put(key, text string, line int) {
	d.Type = timeline.MapValue
	d.Parts = append(d.Parts, objects.Value{Name: key, Text: text, Line: line})
}

// setLabels reads a=b,c=d.
func (d draft) setLabels(path, text string, line int) {
	for label := range strings.SplitSeq(text, ",") {
		if key, value, ok := strings.Cut(strings.TrimSpace(label), "="); ok {
			d.at(path, line).put(key, value, line)
		}
	}
}

var selectorOperators = map[string]string{"in": "In", "notin": "NotIn", "!=": "NotIn", "exists": "Exists", "!": "DoesNotExist"}

// setSelector reads a label selector. An empty one is printed as <none>, and none at all as <unset>.
func (d draft) setSelector(path, text string, line int) {
	requirements, _ := labels.ParseToRequirements(text)
	if len(requirements) == 0 && !strings.HasPrefix(text, "<none>") {
		return
	}
	selector := d.setEmpty(path, line)
	for _, requirement := range requirements {
		values, operator := requirement.ValuesUnsorted(), selectorOperators[string(requirement.Operator())]
		if operator == "" {
			selector.at("matchLabels", line).put(requirement.Key(), values[0], line)
			continue
		}
		expression := selector.add("matchExpressions", line)
		expression.set("key", requirement.Key(), line)
		expression.set("operator", operator, line)
		expression.addTexts("values", values, line)
	}
}

// setPodSelector reads spec.selector, which older kinds have as plain labels.
func (d draft) setPodSelector(text string, line int) {
	switch d.Get("kind") {
	case kindService, "replicationcontroller":
		d.setLabels("spec.selector", text, line)
	case "cronjob":
	case timeline.KindBudget:
		d.setSelector("spec.selector", text, line)
	default:
		if !isUnset(text) {
			d.setSelector("spec.selector", text, line)
		}
	}
}

func (d draft) addCondition(conditionType, status string, line int) draft {
	condition := d.add("status.conditions", line)
	condition.set("type", conditionType, line)
	condition.set("status", status, line)
	return condition
}

// setReference reads Kind/name, where the kind may be followed by its group.
func (d draft) setReference(text string, line int) {
	kind, name, _ := strings.Cut(text, "/")
	kind, group, hasGroup := strings.Cut(kind, ".")
	if hasGroup {
		d.set("apiVersion", group+"/", line)
	}
	d.set("kind", kind, line)
	d.set("name", name, line)
}
