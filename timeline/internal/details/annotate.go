// Package details adds to an object's story what only the store holds: routine requests, what each write
// changed, and the object itself at a time.
package details

import (
	"context"
	"slices"

	"github.com/aftwake/aftwake/timeline/internal/changes"
	"github.com/aftwake/aftwake/timeline/internal/merge"
	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/internal/signals"
)

// Annotations are what the store adds to stories. The zero value adds nothing.
type Annotations struct {
	entries   map[*model.Object][]*model.Entry // in place of the object's own
	writes    map[entryKey]*Annotation
	histories map[*model.Object]*model.History
}

// Annotation is the write that an entry stands for.
type Annotation struct {
	*model.Write
	// OwnsEntry is set where the entry tells of nothing else. Its summary names no change, since a value may be
	// a credential.
	OwnsEntry bool
}

// Of returns what the write that an entry stands for changed, or nil.
func (a Annotations) Of(entry *model.Entry) *Annotation {
	if write := a.writes[keyOf(entry)]; write != nil {
		return write
	}
	for _, witness := range entry.Witnesses {
		if write := a.writes[keyOf(witness)]; write != nil {
			return write
		}
	}
	return nil
}

// Unlogged counts the writes to an object, within a window, whose bodies were not logged.
func (a Annotations) Unlogged(object *model.Object, window model.Window) (count int) {
	history := a.histories[object]
	if history == nil {
		return 0
	}
	for _, write := range history.Writes {
		if write.Unknown == changes.NotLogged && window.Touches(write.Time, write.Time) {
			count++
		}
	}
	return count
}

// entryKey also fits the copies that a story makes of an entry.
type entryKey struct {
	model.Place
	object model.Key
	signal signals.Signal
}

func keyOf(entry *model.Entry) entryKey {
	return entryKey{entry.Place, model.KeyOf(entry.Object), entry.Signal}
}

// Subjects are the objects to annotate.
type Subjects struct {
	Main   []*model.Object // get their routine requests too, for which their audit logs are read again
	Others []*model.Object
	// WithStatus tells what writes to the status changed, which are otherwise routine. The others' audit logs
	// are then read again too.
	WithStatus bool
}

// Annotate works out what each write to the objects changed. With an error, it returns all that it could read.
func Annotate(ctx context.Context, t *model.Timeline, subjects Subjects) (Annotations, error) {
	objects := slices.Concat(subjects.Main, subjects.Others)
	var names []model.Key
	for i, object := range objects {
		if i < len(subjects.Main) || subjects.WithStatus {
			names = append(names, model.KeyOf(object.Ref))
		}
	}
	requests, err := model.StoreOf(t).Routine(ctx, names)
	a := Annotations{map[*model.Object][]*model.Entry{}, map[entryKey]*Annotation{}, map[*model.Object]*model.History{}}
	shares := map[model.Key]map[*model.Object]model.Requests{} // of the names that many objects bore
	for i, object := range objects {
		if a.histories[object] != nil {
			continue
		}
		name := model.KeyOf(object.Ref)
		all, isWhole := requests[name]
		if isWhole && len(t.Named(object.Ref)) > model.ManyLives {
			if shares[name] == nil {
				shares[name] = model.ShareOut(t, all)
			}
			all = shares[name][object]
		}
		if isWhole {
			a.histories[object] = model.NewHistory(t, object, all)
		} else {
			a.histories[object] = t.History(object)
		}
		entries := object.Entries
		if i < len(subjects.Main) {
			entries = withRoutine(t, object, all.Entries)
		}
		a.entries[object] = combined(entries, a.annotate(object, entries, subjects.WithStatus))
		if err == nil {
			err = a.histories[object].Err
		}
	}
	return a, err
}

// withRoutine returns the object's entries with its share of the routine ones of its name.
func withRoutine(t *model.Timeline, object *model.Object, routine []*model.Entry) []*model.Entry {
	part := &model.Object{Ref: object.Ref}
	for _, entry := range routine {
		if life := t.ObjectOf(entry); life == nil || life == object {
			own := *entry
			own.Object = object.Ref
			part.Entries = append(part.Entries, &own)
		}
	}
	model.SortEntries(part.Entries)
	entries := slices.Concat(object.Entries, merge.Repeats(merge.Witnesses(part)))
	slices.SortStableFunc(entries, model.CompareEntries)
	return entries
}

// annotate ties the object's writes to its entries, and returns an entry for each change that none tells of.
func (a Annotations) annotate(object *model.Object, entries []*model.Entry, withStatus bool) (added []*model.Entry) {
	tellers := tellersOf(entries)
	for _, write := range a.histories[object].Writes {
		isRoutine := write.Subresource == "status" && !withStatus
		switch teller := tellers[write.Place]; {
		case len(write.Changes) == 0 && write.Unknown == "":
		case teller != nil && (teller.Signal != signals.ObjectWritten || len(write.Own()) == 0):
			if !isRoutine || teller.Signal == signals.ObjectWritten {
				a.writes[keyOf(teller)] = &Annotation{Write: write}
			}
		case len(write.Own()) > 0:
			entry := entryOf(write, teller, isRoutine)
			entry.Object = object.Ref
			a.writes[keyOf(entry)], added = &Annotation{Write: write, OwnsEntry: true}, append(added, entry)
		}
	}
	return added
}

// tellersOf returns, by its line, the entry that tells of a request alone: the plain one for a write,
// or else one for its effect, such as a cordon.
func tellersOf(entries []*model.Entry) map[model.Place]*model.Entry {
	tellers := map[model.Place]*model.Entry{}
	for _, entry := range entries {
		for _, part := range slices.Concat([]*model.Entry{entry}, entry.Witnesses, entry.Repeats) {
			isBurst := part.Times() > 1 && part.Signal != signals.ObjectDeleting
			if part.Source == model.SourceAudit && !isBurst && (tellers[part.Place] == nil || part.Signal == signals.ObjectWritten) &&
				(part.Signal == signals.ObjectWritten || entry.Repeats == nil) {
				tellers[part.Place] = part
			}
		}
	}
	return tellers
}

// entryOf tells of a write, in place of its plain entry if it has one.
func entryOf(write *model.Write, plain *model.Entry, isRoutine bool) *model.Entry {
	entry := write.Cite()
	if plain != nil {
		*entry = *plain
	}
	entry.Signal, entry.Summary = signals.ObjectChanged, "changed "+write.By()
	if isRoutine {
		entry.Signal = signals.ObjectWritten
	}
	return entry
}
