package edits

import (
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/changes"
	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/internal/signals"
)

// Of returns an object's edits, oldest first. They are worked out at the first call.
func Of(t *model.Timeline, object *model.Object) []*Edit {
	type key struct{ of *model.Object }
	return slices.Clip(model.Remember(t, key{object}, func() []*Edit { return gather(t, object) }))
}

// OfAll returns the edits of several objects, oldest first.
func OfAll(t *model.Timeline, objects []*model.Object) []*Edit {
	var all []*Edit
	for _, object := range objects {
		all = append(all, Of(t, object)...)
	}
	return byTime(all)
}

func gather(t *model.Timeline, object *model.Object) []*Edit {
	list := audited(t, object)
	list = withRevisions(t, object, list)
	list = withManagers(t, object, byTime(list))
	return byTime(withReleases(object, list))
}

func byTime(list []*Edit) []*Edit {
	slices.SortStableFunc(list, func(a, b *Edit) int { return a.Time.Compare(b.Time) })
	return list
}

// editingSubresources are those through which a request changes what the object is meant to be.
var editingSubresources = []string{"", "scale", "resize", "ephemeralcontainers"}

func audited(t *model.Timeline, object *model.Object) []*Edit {
	var list []*Edit
	for _, write := range t.Writes(object) {
		if !slices.Contains(editingSubresources, write.Subresource) {
			continue
		}
		edit := &Edit{
			Object: object.Ref, Time: write.Time, Actor: write.Actor, Client: write.Client,
			Program: changes.Program(write.Agent), Author: write.Author, BuiltIn: isBuiltIn(write.Request),
		}
		edit.addWitness(Audit, write.Cite())
		switch {
		case write.Verb == "delete":
			edit.Action = Deleted
		case write.Verb == "create" || write.Unknown != "" && len(list) == 0 && isCreationByApply(object, write):
			edit.Action = Created
		default:
			edit.Action, edit.Changes, edit.Unknown = Changed, telling(write.Changes), write.Unknown
		}
		if write.Subresource == "scale" {
			edit.within = []string{"spec.replicas"}
		}
		if !edit.IsOpaque() || edit.Unknown != "" && len(write.Changes) == 0 {
			list = append(list, edit)
		}
	}
	return list
}

// isCreationByApply knows the patch with which a server-side apply makes an object.
func isCreationByApply(object *model.Object, write *model.Write) bool {
	return object.State != nil && isSameSecond(write.Time, object.State.Created)
}

// isSameSecond reports whether the server can have stamped a request with a time in whole seconds.
func isSameSecond(request, stamp time.Time) bool {
	const handling = 500 * time.Millisecond
	return !stamp.IsZero() && request.After(stamp.Add(-handling)) && request.Before(stamp.Add(time.Second))
}

func isBuiltIn(r *model.Request) bool {
	return r.Author == model.ByKubelet || isBuiltInProgram(changes.Program(r.Agent)) ||
		r.Author == model.ByController && strings.HasPrefix(r.Actor, "system:kube-")
}

func isBuiltInProgram(program string) bool {
	return slices.Contains([]string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "k3s"}, program)
}

// cite returns a line of an object's dump as evidence of an edit.
func cite(object *model.Object, place model.Place, at time.Time, shows string) *model.Entry {
	return &model.Entry{
		Place: place, Time: at, Precision: time.Second, Object: object.Ref, Signal: signals.ObjectState,
		Source: object.State.Source, Summary: shows, Text: object.Ref.String() + ": " + shows,
	}
}

// withReleases adds the installs and upgrades in an object's history.
func withReleases(object *model.Object, list []*Edit) []*Edit {
	if object.State == nil {
		return list
	}
	releases := object.State.Releases
	for i, release := range releases[:max(len(releases)-1, 0)] {
		version := func(r model.Release) []byte { return (&model.Value{Text: r.Version}).JSON() }
		edit := &Edit{
			Object: object.Ref, Time: release.Started, Action: Changed, Author: model.ByController, Release: release.Version,
			Changes: changes.Diff(object.Ref.Kind, []string{"version"}, version(releases[i+1]), version(release)),
		}
		place := model.Place{File: object.State.File, Line: release.Line}
		edit.addWitness(Releases, cite(object, place, release.Started, "upgrade to "+release.Version))
		list = append(list, edit)
	}
	return list
}
