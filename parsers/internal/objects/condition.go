package objects

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/timeline"
)

func (o object) readConditions() {
	items := o.Items("status.conditions")
	o.state.Conditions = make([]timeline.Condition, 0, len(items)) // never moved, as ages are settled in place
	for _, item := range items {
		condition := timeline.Condition{
			Type: item.Get("type"), Status: conditionStatus(item.Get("status")),
			Reason: item.Get("reason"), Message: item.Get("message"), Line: item.Line,
		}
		if condition.Type == "" || condition.Status == "" && o.carrier.Patch {
			continue // a patch repeats only what changed, and a heartbeat changes nothing
		}
		condition.Status = cmp.Or(condition.Status, "True")
		since := momentAt(&item, "lastTransitionTime")
		if !since.IsZero() {
			condition.Line = item.At("lastTransitionTime").Line
		}
		o.state.Conditions = append(o.state.Conditions, condition)
		o.setTime(&o.state.Conditions[len(o.state.Conditions)-1].Since, since)
		if o.echoes(condition, &item, items) {
			continue
		}
		if entry := o.conditionEntry(condition); !since.IsZero() || o.isNewsWithoutTime(entry.Signal) {
			o.tell(entry, since, condition.Line)
			o.state.Conditions[len(o.state.Conditions)-1].Fields = entry.Fields
		}
	}
}

// conditionStatus restores the capital of a status that was written as a YAML boolean.
func conditionStatus(text string) string {
	if text == "true" || text == "false" {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}

// isNewsWithoutTime keeps good health that cannot be dated out of the timeline; the snapshot has it.
func (o object) isNewsWithoutTime(signal timeline.Signal) bool {
	switch signal {
	case timeline.PodScheduled, timeline.PodReady, timeline.PodNotReady, timeline.NodeReady, timeline.BudgetAvailable:
		return o.carrier.Patch
	case timeline.ObjectCondition:
		return o.state.Object.Kind != timeline.KindPod
	}
	return true
}

type conditionKey struct{ name, status, reason, message, node string }

// conditionWords is what the entries of like conditions share, as most objects of a kind have the same ones.
type conditionWords struct {
	summary, text string
	fields        timeline.Fields
}

// wordsOf takes a node for the condition which says that a pod was scheduled to it.
func (r *Reader) wordsOf(c timeline.Condition, node string) conditionWords {
	const most = 8192
	key := conditionKey{c.Type, c.Status, c.Reason, c.Message, node}
	words, known := r.conditions[key]
	if !known {
		state := c.Type + "=" + c.Status
		words = conditionWords{
			summary: state + inBrackets(c.Reason), text: joined(": ", joined(" ", state, c.Reason), c.Message),
			fields: slices.Clip(fieldsOf("condition", c.Type, "status", c.Status, "reason", c.Reason, "message", c.Message, "node", node)),
		}
		if node != "" {
			words.summary = "scheduled to " + node
		}
		if r.conditions == nil || len(r.conditions) == most {
			r.conditions = map[conditionKey]conditionWords{}
		}
		r.conditions[key] = words
	}
	return words
}

func (o object) conditionEntry(c timeline.Condition) *timeline.Entry {
	words := o.wordsOf(c, "")
	entry := &timeline.Entry{Signal: timeline.ObjectCondition, Summary: words.summary, Text: words.text, Fields: words.fields}
	holds := c.Status == "True"
	switch kind := o.state.Object.Kind; {
	case kind == timeline.KindPod:
		o.namePodCondition(entry, c)
	case kind == timeline.KindNode && c.Type == "Ready" && holds:
		entry.Signal, entry.Summary = timeline.NodeReady, "became Ready"
	case kind == timeline.KindNode && c.Type == "Ready":
		entry.Signal, entry.Summary = timeline.NodeNotReady, "became NotReady"+inBrackets(c.Reason)
	case kind == timeline.KindBudget && c.Type == "DisruptionAllowed" && holds:
		entry.Signal, entry.Summary = timeline.BudgetAvailable, "allows a disruption"
	case kind == timeline.KindBudget && c.Type == "DisruptionAllowed":
		entry.Signal, entry.Summary = timeline.BudgetSpent, "allows no disruption"
		entry.Fields = entry.Fields.With("healthy", o.Get("status.currentHealthy")).With("desired", o.Get("status.desiredHealthy"))
	}
	return entry
}

func (o object) namePodCondition(entry *timeline.Entry, c timeline.Condition) {
	switch holds := c.Status == "True"; {
	case c.Type == "PodScheduled" && holds:
		entry.Signal, entry.Summary = timeline.PodScheduled, "scheduled"
		if node := o.Get("spec.nodeName"); node != "" {
			words := o.wordsOf(c, node)
			entry.Summary, entry.Fields = words.summary, words.fields
		}
	case c.Type == "PodScheduled" && c.Reason != "SchedulingGated":
		entry.Signal, entry.Summary = timeline.PodUnschedulable, "fits on no node"
	case c.Type == "Ready" && holds:
		entry.Signal, entry.Summary = timeline.PodReady, "became ready"
	case c.Type == "Ready":
		entry.Signal, entry.Summary = timeline.PodNotReady, "not ready"+inBrackets(c.Reason)
	case c.Type == "DisruptionTarget" && holds && c.Reason == "EvictionByEvictionAPI":
		entry.Signal, entry.Summary = timeline.EvictionAccepted, "eviction accepted"
	case c.Type == "DisruptionTarget" && holds:
		entry.Signal, entry.Summary = timeline.PodDisrupted, "marked for termination"+inBrackets(c.Reason)
	}
}

func inBrackets(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

// echoedBy holds the steps of a pod's start that mostly pass in the same second as another.
var echoedBy = map[string]string{"Initialized": "PodScheduled", "ContainersReady": "Ready"}

// echoes reports whether a pod's condition only says what another's entry does. The snapshot still has it.
func (o object) echoes(c timeline.Condition, item *Value, all []Value) bool {
	twin := echoedBy[c.Type]
	return twin != "" && o.state.Object.Kind == timeline.KindPod && c.Status == "True" && c.Reason+c.Message == "" &&
		slices.ContainsFunc(all, func(other Value) bool {
			return other.Get("type") == twin && other.Get("status") == c.Status && other.Get("lastTransitionTime") == item.Get("lastTransitionTime")
		})
}
