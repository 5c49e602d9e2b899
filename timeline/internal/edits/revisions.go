package edits

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/changes"
	"github.com/aftwake/aftwake/timeline/internal/model"
)

// revision is a copy of a part of an object, which a controller made when that part changed.
type revision struct {
	holder  *model.Object
	number  int
	since   time.Time
	content *model.Value
}

// series is an object's revisions, oldest first.
type series struct {
	path      string // of the part that they copy
	revisions []revision
	// prompt is set where each change gives a revision at once. Else a revision shows all that changed since the last.
	prompt bool
	keep   func(changes.Change) bool // nil keeps all
}

// TemplatePath returns where a workload of that kind has the template of its pods.
func TemplatePath(kind string) string {
	if kind == "cronjob" {
		return "spec.jobTemplate.spec.template"
	}
	return "spec.template"
}

func seriesOf(t *model.Timeline, object *model.Object) series {
	template := TemplatePath(object.Ref.Kind)
	switch object.Ref.Kind {
	case "deployment":
		return series{path: template, revisions: owned(object, "replicaset", "spec.template"), prompt: true}
	case "deploymentconfig":
		return series{path: template + ".spec", revisions: owned(object, "replicationcontroller", "spec.template.spec")}
	case "cronjob":
		return series{path: template + ".spec", revisions: owned(object, "job", "spec.template.spec")}
	case "statefulset", "daemonset":
		if kept := owned(object, "controllerrevision", "data.spec.template"); len(kept) > 0 {
			return series{path: template, revisions: kept, prompt: true}
		}
		return series{path: template + ".spec", revisions: firstPods(object), keep: isInEveryPod}
	case model.KindPool:
		return series{path: "config", revisions: renderedConfigs(t, object)}
	}
	return series{}
}

// owned returns the revisions that the object's dependents of a kind hold at a path.
func owned(object *model.Object, kind, path string) []revision {
	var list []revision
	for _, holder := range object.Referrers(model.OwnedBy) {
		if holder.Ref.Kind != kind {
			continue
		}
		body := holder.State.Glance(path, "metadata.annotations", "revision")
		if body.At(path) == nil || holder.State.Form == model.FormRow {
			continue
		}
		annotated, _ := strconv.Atoi(body.At("metadata.annotations").Key("deployment.kubernetes.io/revision").String())
		list = append(list, revision{holder, cmp.Or(annotated, body.Int("revision")), holder.State.Created, body.At(path)})
	}
	slices.SortStableFunc(list, func(a, b revision) int { return cmp.Or(a.number-b.number, a.since.Compare(b.since)) })
	for i := 1; i < len(list); i++ {
		if list[i].since.Before(list[i-1].since) {
			list[i].since = firstPodAfter(list[i].holder, list[i-1].since) // a rollback takes up an old revision again
		}
	}
	return list
}

func firstPodAfter(owner *model.Object, after time.Time) time.Time {
	var first time.Time
	for _, pod := range owner.Pods() {
		if pod.State != nil && pod.State.Created.After(after) {
			first = model.Earliest(first, pod.State.Created)
		}
	}
	return first
}

// firstPods lets the oldest pod of each revision stand for it.
func firstPods(workload *model.Object) []revision {
	pods := slices.DeleteFunc(workload.Pods(), func(pod *model.Object) bool {
		return pod.State == nil || pod.State.Form == model.FormRow || pod.State.Created.IsZero()
	})
	slices.SortStableFunc(pods, func(a, b *model.Object) int { return a.State.Created.Compare(b.State.Created) })
	var list []revision
	seen := map[string]bool{"": true}
	for _, pod := range pods {
		if hash := pod.State.Labels["controller-revision-hash"]; !seen[hash] {
			seen[hash] = true
			list = append(list, revision{holder: pod, since: pod.State.Created, content: pod.Body().At("spec")})
		}
	}
	return list
}

// isInEveryPod leaves out what a controller or admission makes different for each pod.
func isInEveryPod(c changes.Change) bool {
	inContainer := c.Item("containers") != "" || c.Item("initContainers") != ""
	return inContainer && !strings.HasPrefix(c.Item("volumeMounts"), "kube-api-access-")
}

// renderedConfigs returns the config that a pool's nodes have, and the one that they should have.
func renderedConfigs(t *model.Timeline, pool *model.Object) []revision {
	var list []revision
	for _, path := range []string{"status.configuration.name", "spec.configuration.name"} {
		config := t.At(model.Ref{Kind: "machineconfig", Name: pool.Body().Get(path)}, t.End)
		if content := config.Body().At("spec"); content != nil {
			list = append(list, revision{holder: config, since: config.State.Created, content: content})
		}
	}
	return list
}

// withRevisions adds the differences between an object's revisions to its audited edits.
func withRevisions(t *model.Timeline, object *model.Object, audited []*Edit) []*Edit {
	s := seriesOf(t, object)
	list := slices.Clone(audited)
	for i := 1; i < len(s.revisions); i++ {
		shown := s.edit(object, s.revisions[i-1], s.revisions[i])
		if shown == nil {
			continue
		}
		write := s.writeOf(audited, s.revisions[i-1].since, s.revisions[i].since)
		if write == nil {
			list = append(list, shown)
			continue
		}
		if write.Unknown != "" {
			others := slices.DeleteFunc(write.Changes, func(c changes.Change) bool { return c.Touches(s.path) })
			write.Changes, write.Unknown = slices.Concat(shown.Changes, others), ""
			write.addWitness(Revisions, shown.Evidence...)
		}
	}
	for _, edit := range audited {
		if s.prompt && len(s.revisions) > 0 && edit.Time.After(s.revisions[0].since) && edit.IsOpaque() {
			edit.spared = append(edit.spared, s.path) // or it would have a revision
		}
	}
	return list
}

// edit returns the difference between two revisions, or nil if there is none.
func (s series) edit(object *model.Object, before, after revision) *Edit {
	if before.holder.State.Form != after.holder.State.Form {
		return nil // a description leaves out what a dump shows
	}
	list := changes.Diff(object.Ref.Kind, strings.Split(s.path, "."), before.content.JSON(), after.content.JSON())
	list = slices.DeleteFunc(telling(list), func(c changes.Change) bool { return s.keep != nil && !s.keep(c) })
	if len(list) == 0 {
		return nil
	}
	edit := &Edit{Object: object.Ref, Time: after.since, Action: Changed, Changes: list}
	differs := "differs from " + before.holder.Ref.Kind + "/" + before.holder.Ref.Name
	edit.addWitness(Revisions, cite(after.holder, after.content.Place(), after.since, differs))
	return edit
}

// writeOf returns the audited write that led from one revision to the next, or nil if that is not clear.
func (s series) writeOf(audited []*Edit, before, after time.Time) *Edit {
	const controllerDelay = 10 * time.Second
	var known, opaque []*Edit
	for _, edit := range audited {
		if edit.BuiltIn || edit.Time.Before(before) || !edit.Time.Before(after.Add(time.Second)) {
			continue
		}
		if slices.ContainsFunc(edit.Changes, func(c changes.Change) bool { return c.Touches(s.path) }) {
			known = append(known, edit)
		} else if edit.MayTouch(s.path) && (!s.prompt || after.Sub(edit.Time) < controllerDelay) {
			opaque = append(opaque, edit)
		}
	}
	switch {
	case len(known) > 0:
		return known[len(known)-1]
	case len(opaque) == 1 || len(opaque) > 1 && s.prompt:
		return opaque[len(opaque)-1]
	}
	return nil
}
