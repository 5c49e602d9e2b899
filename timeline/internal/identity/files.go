package identity

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/quick"
)

// podNames finds pods by the name of a file. It looks parts of that name up, since to try every pod on
// every file is quadratic.
type podNames struct {
	namespaces map[string]string   // of the names that only one namespace has
	lengths    []int               // of those names
	byWord     map[string][]string // by what stands between their hyphens
	byBase     map[string][]string // earlier answers of mentionedIn
	workloads  map[string]*workload
}

func newPodNames(namespaces map[model.Key][]string, snapshots []*model.Snapshot) podNames {
	p := podNames{namespaces: map[string]string{}, byWord: map[string][]string{}, byBase: map[string][]string{}}
	p.workloads = workloadsOf(snapshots)
	for key, in := range namespaces {
		if key.Kind != model.KindPod || len(in) != 1 {
			continue
		}
		p.namespaces[key.Name] = in[0]
		if !slices.Contains(p.lengths, len(key.Name)) {
			p.lengths = append(p.lengths, len(key.Name))
		}
		for word := range strings.SplitSeq(key.Name, "-") {
			p.byWord[word] = append(p.byWord[word], key.Name)
		}
	}
	return p
}

// isNamedAfter tells whether the name of a file, or of its folder, holds a pod's.
func isNamedAfter(file, pod string) bool {
	return strings.Contains(path.Base(file), pod) || path.Base(path.Dir(file)) == pod
}

// namedLike returns the one known pod or workload that a file is named after, or else a stand-in.
func (p podNames) namedLike(file string) model.Ref {
	base, folder := path.Base(file), path.Base(path.Dir(file))
	stem, _, _ := strings.Cut(base, ".")
	if writer := p.workloads[stem].writer(""); writer.Name != "" && p.namespaces[stem] == "" && p.namespaces[folder] == "" {
		return writer
	}
	found, known := p.byBase[base]
	if !known {
		found = p.mentionedIn(base)
		p.byBase[base] = found
	}
	if p.namespaces[folder] != "" && !slices.Contains(found, folder) {
		found = append(slices.Clip(found), folder)
	}
	if len(found) == 1 {
		return model.PodRef(p.namespaces[found[0]], found[0])
	}
	return model.StandIn(model.KindPod, base)
}

// mentionedIn returns up to two of the names that a file's own name holds, or of which its stem is whole words.
func (p podNames) mentionedIn(base string) (found []string) {
	add := func(name string) {
		if len(found) < 2 && !slices.Contains(found, name) {
			found = append(found, name)
		}
	}
	for _, length := range p.lengths {
		for start := 0; start+length <= len(base); start++ {
			if name := base[start : start+length]; p.namespaces[name] != "" {
				add(name)
			}
		}
	}
	stem, _, _ := strings.Cut(base, ".")
	rarest := slices.MinFunc(strings.Split(stem, "-"), func(a, b string) int { return len(p.byWord[a]) - len(p.byWord[b]) })
	for _, name := range p.byWord[rarest] {
		if len(found) < 2 && strings.Contains("-"+name+"-", "-"+stem+"-") {
			add(name)
		}
	}
	return found
}

// resolve replaces a stand-in that a paste has named after a workload, as in "kubectl logs deploy/NAME".
func (p podNames) resolve(pod model.Ref) model.Ref {
	if writer := p.workloads[strings.Trim(pod.Name, "()")].writer(pod.Namespace); writer.Name != "" {
		return writer
	}
	return pod
}

// workload holds what bears one name: the dumped workloads, and the pods that are named after one.
type workload struct {
	owners []model.Ref
	pods   []*model.Snapshot // one pod may stand in several
}

// madeSuffix is what a controller adds to its workload's name.
var madeSuffix = quick.New(`(?:-[bcdfghjklmnpqrstvwxz2-9]{6,10})?-[bcdfghjklmnpqrstvwxz2-9]{5}$|-\d+$`)

func workloadsOf(snapshots []*model.Snapshot) map[string]*workload {
	workloads := map[string]*workload{}
	named := func(name string) *workload {
		if workloads[name] == nil {
			workloads[name] = new(workload)
		}
		return workloads[name]
	}
	for _, snapshot := range snapshots {
		ref := model.Ref{Kind: snapshot.Object.Kind, Namespace: snapshot.Object.Namespace, Name: snapshot.Object.Name}
		if snapshot.Pod != nil {
			name := ref.Name
			if spans := madeSuffix.Find(name); spans != nil {
				name = name[:spans[0]]
			}
			named(name).pods = append(named(name).pods, snapshot)
		} else if slices.Contains(model.WorkloadKinds, ref.Kind) && !slices.Contains(named(ref.Name).owners, ref) {
			named(ref.Name).owners = append(named(ref.Name).owners, ref)
		}
	}
	return workloads
}

// writer returns whose log it is that bears the workload's name: its only pod's, its only pod's that has run,
// the first pod's if all are down, or else the workload's own. It returns none if that is not known.
func (w *workload) writer(namespace string) model.Ref {
	if w == nil {
		return model.Ref{}
	}
	isElsewhere := func(ref model.Ref) bool { return namespace != "" && ref.Namespace != "" && ref.Namespace != namespace }
	states := map[model.Ref]*model.Snapshot{}
	for _, state := range w.pods {
		states[model.Ref{Kind: state.Object.Kind, Namespace: state.Object.Namespace, Name: state.Object.Name}] = state
	}
	pods := slices.DeleteFunc(slices.Collect(maps.Keys(states)), isElsewhere)
	slices.SortFunc(pods, func(a, b model.Ref) int { return strings.Compare(a.String(), b.String()) })
	if started := slices.DeleteFunc(slices.Clone(pods), func(pod model.Ref) bool { return !hasRun(states[pod]) }); len(started) > 0 {
		pods = started
	}
	differs := func(pod model.Ref) bool { return pod.Namespace != pods[0].Namespace || !isDown(states[pod]) }
	if len(pods) == 1 || len(pods) > 1 && !slices.ContainsFunc(pods, differs) {
		return pods[0]
	}
	if owners := slices.DeleteFunc(slices.Clone(w.owners), isElsewhere); len(owners) == 1 {
		return owners[0]
	}
	return model.Ref{}
}

func hasRun(pod *model.Snapshot) bool {
	return pod.Phase != "Pending" || slices.ContainsFunc(pod.Pod.Containers, func(c model.ContainerState) bool { return c.Restarts > 0 })
}

func isDown(pod *model.Snapshot) bool {
	ready := pod.Condition("Ready")
	return ready != nil && ready.Status == "False" && pod.Deleting.IsZero()
}
