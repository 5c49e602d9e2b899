package changed

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
)

// inSpec returns the edits to the victim's own spec, or to its template.
func (q inquiry) inSpec() []*suspect {
	switch ref := q.workload.Ref; {
	case isWorkload(ref):
		return q.inEffect(q.workload, true, q.paths(timeline.TemplatePath(ref.Kind)+".spec", q.finding.Container))
	case ref.Kind == timeline.KindPod:
		return q.inEffect(q.workload, false, q.paths("spec", q.finding.Container))
	case ref.Kind == timeline.KindNode:
		return nil
	}
	return named(q.inEffect(q.workload, false, []string{"spec", "version"}))
}

// dependencies returns the edges of the pod, or else of the finding's object, less those of other containers.
func (q inquiry) dependencies(relations ...timeline.Relation) []*timeline.Dependency {
	return slices.DeleteFunc(cmp.Or(q.pod, q.finding.Object).Dependencies(relations...), func(d *timeline.Dependency) bool {
		return d.To == nil || d.Container != "" && q.finding.Container != "" && d.Container != q.finding.Container
	})
}

// inConfig returns the edits to the keys of ConfigMaps and Secrets that the victim uses.
func (q inquiry) inConfig() []*suspect {
	relation := timeline.Uses
	if !q.config {
		relation = timeline.PullsWith
	}
	if !q.config && !slices.Contains(q.fields, "imagePullSecrets") {
		return nil
	}
	var sources []*timeline.Object
	keys := map[*timeline.Object][]string{}
	for _, d := range q.dependencies(relation) {
		if d.To.Ref.Kind != "configmap" && d.To.Ref.Kind != "secret" || !q.isMounted(d) {
			continue
		}
		if keys[d.To] == nil {
			sources = append(sources, d.To)
		}
		keys[d.To] = append(keys[d.To], d.Key)
	}
	var found []*suspect
	for _, source := range sources {
		found = append(found, q.inKeys(source, keys[source])...)
	}
	return found
}

// isMounted is false for a volume that the failing container is shown not to mount.
func (q inquiry) isMounted(d *timeline.Dependency) bool {
	if d.Container != "" || d.Relation != timeline.Uses || !q.runs || q.pod == nil {
		return true
	}
	for _, container := range q.pod.Body().Items("spec.containers") {
		if container.Get("name") == q.finding.Container && q.pod.State.Form == timeline.FormWhole {
			return slices.ContainsFunc(container.Items("volumeMounts"), func(m timeline.Value) bool { return m.Get("name") == d.Item })
		}
	}
	return true
}

// inKeys takes "" for all keys.
func (q inquiry) inKeys(source *timeline.Object, keys []string) []*suspect {
	var paths []string
	for _, key := range keys {
		for _, section := range []string{"data", "binaryData", "stringData"} {
			paths = append(paths, strings.TrimSuffix(section+"."+key, "."))
		}
	}
	found := q.inEffect(source, false, paths)
	for _, s := range found {
		if s.edit.IsOpaque() {
			q.weighContents(s, source, keys)
		}
		// A pod that is older than the edit may never have read it.
		if s.proof == contrasted && q.pod != nil && !isBy(s.edit, createdAt(q.pod)) && !q.isJustAfter(s.edit) {
			s.proof = noProof
		}
	}
	return found
}

// isJustAfter reports whether the trouble began within the time that a kubelet takes to update a mounted file.
func (q inquiry) isJustAfter(edit *timeline.Edit) bool {
	const refresh = 2 * time.Minute
	return !q.finding.Start.IsZero() && q.finding.Start.Sub(edit.Time) < refresh
}

// weighContents looks in the errors for the name of a ConfigMap or Secret, or for a key or a value that it now has.
func (q inquiry) weighContents(s *suspect, source *timeline.Object, keys []string) {
	words := append(wordsOf(strings.Join(keys, " ")), source.Ref.Name)
	if data := source.Body().At("data"); data != nil && source.Ref.Kind == "configmap" {
		for _, entry := range data.Parts {
			isUsed := slices.Contains(keys, "") || slices.Contains(keys, entry.Name)
			if !isUsed || !s.edit.MayTouch("data."+entry.Name) || strings.Contains(entry.Text, "\n") {
				continue
			}
			if naming(q.complaints, wordsOf(entry.Name+" "+entry.Text)) != nil {
				s.keys, words = append(s.keys, entry.Name), append(words, wordsOf(entry.Name+" "+entry.Text)...)
			}
		}
	}
	if s.said = naming(q.complaints, words); s.said != nil {
		s.proof = mentioned
	}
}

// inDependencies returns the deletions of what the victim needs, and the edits to Services that it calls, where an
// error names them.
func (q inquiry) inDependencies() []*suspect {
	var found []*suspect
	for _, d := range q.dependencies() {
		names := []string{d.To.Ref.Name}
		if d.To.Ref.Kind == "service" && d.To.State != nil {
			names = append(names, d.To.State.Fields.Get("spec.clusterIP"))
		}
		said := naming(q.complaints, names)
		if said == nil {
			continue
		}
		edits := slices.DeleteFunc(timeline.Edits(q.t, q.t.Named(d.To.Ref)...), func(e *timeline.Edit) bool {
			return !q.canHaveFelt(e, false)
		})
		if last := len(edits) - 1; last >= 0 && edits[last].Action == timeline.Deleted {
			found = append(found, &suspect{edit: edits[last], proof: mentioned, said: said})
		} else if d.To.Ref.Kind == "service" {
			for _, s := range q.inEffect(d.To, false, []string{"spec.selector", "spec.ports", "spec.externalName"}) {
				s.proof, s.said = mentioned, said
				found = append(found, s)
			}
		}
	}
	return found
}

// inLimits returns the edits to the LimitRanges that gave the pod its size.
func (q inquiry) inLimits() []*suspect {
	if !q.sized {
		return nil
	}
	var found []*suspect
	for _, limits := range q.defaulters() {
		if s := q.lastToSet(analyzer.FlawedField{Object: limits.Ref, Path: "spec.limits"}); s != nil {
			s.proof = contrasted
			found = append(found, s)
		}
	}
	return found
}

// inPool returns the changes to a node's or a pool's rendered config that an error names.
func (q inquiry) inPool() []*suspect {
	pools := q.finding.Object.Related(timeline.InPool)
	if q.finding.Object.Ref.Kind == timeline.KindPool {
		pools = append(pools, q.finding.Object)
	}
	var found []*suspect
	for _, pool := range pools {
		found = append(found, named(q.inEffect(pool, false, []string{"config"}))...)
	}
	return found
}
