package changes

import (
	"slices"
	"strings"

	"github.com/aftwake/aftwake/timeline"
)

// Changed is the signal of a write whose bodies show that it changed the object. It takes the writes of
// all files in their order, so no parser gives it and no rule sees it.
const Changed timeline.Signal = "object.changed"

// Of returns what the write that an entry stands for changed, or nil. Its object must have been annotated.
func (h *History) Of(entry *timeline.Entry) *Write {
	if write := h.writes[keyOf(entry)]; write != nil {
		return write
	}
	for _, witness := range entry.Witnesses {
		if write := h.writes[keyOf(witness)]; write != nil {
			return write
		}
	}
	return nil
}

// entryKey also fits the copies that a story makes of an entry.
type entryKey struct {
	timeline.Place
	object timeline.Ref
	signal timeline.Signal
}

func keyOf(entry *timeline.Entry) entryKey {
	return entryKey{entry.Place, NameOf(entry.Object), entry.Signal}
}

// Annotate rewrites the object's entries so that each write that changed something has one. It is for
// display, so the rules must have run. Writes to the status stay routine, unless withStatus is set.
func (h *History) Annotate(t *timeline.Timeline, object *timeline.Object, withStatus bool) error {
	tellers := tellersOf(object)
	var state replay
	var added []*timeline.Entry
	replaced := map[timeline.Place]bool{}
	for _, r := range h.requestsOf(t, object) {
		sent, answer, err := h.bodiesOf(r)
		if err != nil {
			return err
		}
		step := state.apply(r, sent, answer)
		write := &Write{Changes: h.changesOf(step, object.Ref.Kind), Unknown: step.unknown}
		if write.Unknown == notLogged {
			h.unlogged[object] = append(h.unlogged[object], r.received)
		}
		isRoutine := r.subresource == "status" && !withStatus
		switch teller := tellers[r.Place]; {
		case len(write.Changes) == 0 && (step.after != nil || write.Unknown == ""):
		case teller != nil && (teller.Signal != timeline.ObjectWritten || len(write.own()) == 0):
			if !isRoutine || teller.Signal == timeline.ObjectWritten {
				h.writes[keyOf(teller)] = write
			}
		case len(write.own()) > 0:
			entry := r.entry(object, write, teller, isRoutine)
			h.writes[keyOf(entry)], replaced[r.Place], added = write, true, append(added, entry)
		}
	}
	object.Entries = append(without(object.Entries, replaced), added...)
	slices.SortStableFunc(object.Entries, timeline.CompareEntries)
	return nil
}

// Unlogged counts the writes to an annotated object, within a window, whose bodies were not logged.
func (h *History) Unlogged(object *timeline.Object, window timeline.Window) (count int) {
	for _, received := range h.unlogged[object] {
		if window.Touches(received, received) {
			count++
		}
	}
	return count
}

// tellersOf returns, by its line, the entry that tells of a request alone: the plain one for a write,
// or else one for its effect, such as a cordon.
func tellersOf(object *timeline.Object) map[timeline.Place]*timeline.Entry {
	tellers := map[timeline.Place]*timeline.Entry{}
	for _, entry := range object.Entries {
		for _, part := range slices.Concat([]*timeline.Entry{entry}, entry.Witnesses, entry.Repeats) {
			isBurst := part.Times() > 1 && part.Signal != timeline.ObjectDeleting
			if part.Source == timeline.SourceAudit && !isBurst && (tellers[part.Place] == nil || part.Signal == timeline.ObjectWritten) &&
				(part.Signal == timeline.ObjectWritten || entry.Repeats == nil) {
				tellers[part.Place] = part
			}
		}
	}
	return tellers
}

// entry tells of a write, in place of its plain entry if it has one.
func (r *request) entry(object *timeline.Object, write *Write, plain *timeline.Entry, isRoutine bool) *timeline.Entry {
	entry := timeline.Entry{Place: r.Place, Time: r.received, Object: object.Ref, Source: timeline.SourceAudit, Actor: r.actor,
		Text:   strings.TrimSpace(r.verb+" "+r.subresource) + " by " + r.actor,
		Fields: timeline.Fields{}.With("verb", r.verb).With("agent", r.agent).With("auditID", r.id)}
	if r.subresource != "" {
		entry.Fields = entry.Fields.With("subresource", r.subresource)
	}
	if plain != nil {
		entry = *plain
	}
	entry.Signal, entry.Summary = Changed, write.Brief()+r.by()
	if isRoutine {
		entry.Signal = timeline.ObjectWritten
	}
	return &entry
}

// without leaves out the plain entries of the writes at these places, also from the runs that they were folded into.
func without(entries []*timeline.Entry, replaced map[timeline.Place]bool) []*timeline.Entry {
	isReplaced := func(entry *timeline.Entry) bool {
		return entry.Signal == timeline.ObjectWritten && replaced[entry.Place]
	}
	var kept []*timeline.Entry
	for _, entry := range entries {
		if !slices.ContainsFunc(entry.Repeats, isReplaced) {
			if !isReplaced(entry) {
				kept = append(kept, entry)
			}
			continue
		}
		rest := slices.DeleteFunc(slices.Clone(entry.Repeats), isReplaced)
		if len(rest) > 1 {
			run := *rest[0]
			run.Repeats, run.Count, run.LastTime = rest, len(rest), rest[len(rest)-1].Time
			rest = []*timeline.Entry{&run}
		}
		kept = append(kept, rest...)
	}
	return kept
}
