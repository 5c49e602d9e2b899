package changed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
)

// suspect is an edit, with those of its changes that matter.
type suspect struct {
	edit    *timeline.Edit
	changes []timeline.Change
	proof   proof
	said    *timeline.Entry  // the error that names it, if one does
	working *timeline.Object // a pod from before the edit that worked
	keys    []string         // of an opaque edit's object, those that the error has
}

// maker returns the edit that gave one of a flaw's fields its value, or nil.
func (v victim) maker(flaw *analyzer.Flaw) *suspect {
	if flaw == nil {
		return nil
	}
	q := inquiry{victim: v, complaints: v.complaints(flaw)}
	var all []*suspect
	for _, field := range v.withOrigins(flaw.Fields) {
		if found := q.lastToSet(field); found != nil {
			all = append(all, found)
		}
	}
	var best *suspect
	for _, found := range all {
		switch {
		case found.edit.Action == timeline.Created && v.wasSoundAtFirst(found.edit, all):
		case best != nil && found.edit == best.edit:
			best.changes = appendNew(best.changes, found.changes)
		case best == nil || isBetterMaker(found.edit, best.edit, flaw):
			best = found
		}
	}
	return best
}

// wasSoundAtFirst reports whether an object may have got its flaw after its creation: from one of the suspects, or
// after pods had worked with it.
func (v victim) wasSoundAtFirst(creation *timeline.Edit, suspects []*suspect) bool {
	c := v.contrastOf(creation)
	return c.workedAfter && c.workedBefore == nil || slices.ContainsFunc(suspects, func(s *suspect) bool {
		return s.edit.Object == creation.Object && s.edit.Time.After(creation.Time)
	})
}

func appendNew(list, more []timeline.Change) []timeline.Change {
	for _, change := range more {
		if !slices.ContainsFunc(list, func(c timeline.Change) bool { return c.Path == change.Path }) {
			list = append(list, change)
		}
	}
	return list
}

// isBetterMaker prefers the edit that is surer to have made the flaw, and then the later one.
func isBetterMaker(edit, other *timeline.Edit, flaw *analyzer.Flaw) bool {
	rank := func(e *timeline.Edit) int {
		switch {
		case e.Action == timeline.Created && timeline.KeyOf(e.Object) != timeline.KeyOf(flaw.Object):
			return 0
		case e.BuiltIn:
			return 1
		case e.IsOpaque() && !e.IsScaling():
			return 2
		}
		return 3
	}
	if rank(edit) != rank(other) {
		return rank(edit) > rank(other)
	}
	return edit.Time.After(other.Time)
}

// withOrigins adds the fields from which the given ones get their values.
func (v victim) withOrigins(fields []analyzer.FlawedField) []analyzer.FlawedField {
	all := slices.Clone(fields)
	for _, field := range fields {
		object := v.t.At(field.Object, v.t.End)
		if object == nil || field.Path == "" {
			continue
		}
		if workload := object.Workload(); workload != object {
			path := strings.TrimPrefix(field.Path, timeline.TemplatePath(object.Ref.Kind)+".")
			if object.Ref.Kind == timeline.KindPod || path != field.Path {
				path = timeline.TemplatePath(workload.Ref.Kind) + "." + path
			}
			all = append(all, analyzer.FlawedField{Object: workload.Ref, Path: path})
		}
		if object.Workload() == v.workload && slices.Contains(strings.Split(field.Path, "."), "resources") {
			for _, limits := range v.defaulters() {
				all = append(all, analyzer.FlawedField{Object: limits.Ref, Path: "spec.limits"})
			}
		}
	}
	return all
}

// defaulters returns the LimitRanges that may have given the pod its requests or limits.
func (v victim) defaulters() []*timeline.Object {
	if v.pod.Body().At("metadata.annotations").Key("kubernetes.io/limit-ranger") == nil {
		return nil
	}
	return v.t.InNamespace("limitrange", v.pod.Ref.Namespace)
}

// lastToSet returns the edit before the trouble that set a field, or nil. Of several that changed parts of it, that is
// the one that an error names, or else the last. One whose changes are not known counts only where no known change did.
func (q inquiry) lastToSet(field analyzer.FlawedField) *suspect {
	inTemplate := strings.HasPrefix(field.Path, timeline.TemplatePath(field.Object.Kind))
	var known, opaque, automatic *suspect
	overwritten := pathSet{}
	for _, edit := range slices.Backward(timeline.Edits(q.t, q.t.Named(field.Object)...)) {
		if !q.canHaveFelt(edit, inTemplate) || edit.Action == timeline.Changed && field.Path == "" {
			continue
		}
		changes := overwritten.take(touching(edit, field.Path))
		switch found := (&suspect{edit: edit, changes: changes}); {
		case edit.Action != timeline.Changed:
			if edit.BuiltIn && (edit.Action == timeline.Created || timeline.EditBehind(q.t, edit) == nil) {
				found = nil
			}
			return cmp.Or(known, opaque, automatic, found)
		case edit.BuiltIn && len(changes) > 0:
			automatic = cmp.Or(automatic, found)
		case len(changes) > 0:
			if weighed := q.weigh(edit, changes); weighed.proof >= mentioned {
				return weighed
			}
			known = cmp.Or(known, found)
		case edit.MayTouch(field.Path) && !edit.BuiltIn:
			opaque = cmp.Or(opaque, found)
		}
	}
	return cmp.Or(known, opaque, automatic)
}

// pathSet holds the paths of changes.
type pathSet map[string]bool

// take adds the changes, and returns those whose paths it did not hold.
func (s pathSet) take(changes []timeline.Change) []timeline.Change {
	changes = slices.DeleteFunc(changes, func(c timeline.Change) bool { return s[c.Path] })
	for _, change := range changes {
		s[change.Path] = true
	}
	return changes
}

func touching(edit *timeline.Edit, paths ...string) []timeline.Change {
	return slices.DeleteFunc(slices.Clone(edit.Changes), func(c timeline.Change) bool {
		return !slices.ContainsFunc(paths, c.Touches)
	})
}
