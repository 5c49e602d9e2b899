package timeline

import (
	"regexp"
	"slices"
	"strings"
)

var workloadKinds = []string{"replicaset", "deployment", "statefulset", "daemonset", "job", "cronjob", "replicationcontroller"}

// Workload returns the topmost workload that owns the object, or else the object itself.
func (o *Object) Workload() *Object {
	top := o
	for range len(workloadKinds) { // a damaged dump can hold a ring of owners
		owner := top.Owner()
		if owner == nil || !slices.Contains(workloadKinds, owner.Ref.Kind) {
			break
		}
		top = owner
	}
	return top
}

// Pods returns a node's or a budget's pods, or those that the object owns, directly or not.
func (o *Object) Pods() []*Object {
	switch o.Ref.Kind {
	case KindPod:
		return []*Object{o}
	case KindClusterVersion: // it owns half the cluster
		return nil
	case KindNode:
		return o.Referrers(RunsOn)
	case KindBudget:
		return o.Referrers(GuardedBy)
	}
	var pods []*Object
	seen := map[*Object]bool{o: true}
	for queue := o.Referrers(OwnedBy); len(queue) > 0; queue = queue[1:] {
		switch owned := queue[0]; {
		case owned.Ref.Kind == KindPod:
			pods = append(pods, owned)
		case !seen[owned]:
			seen[owned] = true
			queue = append(queue, owned.Referrers(OwnedBy)...)
		}
	}
	return pods
}

// Model returns the pod's state or, for a pod that no dump holds, that of a pod of the same workload,
// whose labels and spec are likely its own. It is nil if there is none.
func (o *Object) Model() *Snapshot {
	switch {
	case o.State != nil && len(o.State.Labels) > 0:
		return o.State
	case o.Owner() != nil && o.Owner().podModel != nil:
		return o.Owner().podModel
	case o.Workload().podModel != nil:
		return o.Workload().podModel
	}
	return o.State
}

// Container returns what [Object.Model] says of one container, or nil.
func (o *Object) Container(name string) *ContainerState {
	if model := o.Model(); model != nil && model.Pod != nil {
		for i, state := range model.Pod.Containers {
			if state.Name == name {
				return &model.Pod.Containers[i]
			}
		}
	}
	return nil
}

func (o *Object) containers() []ContainerState {
	if o.State == nil || o.State.Pod == nil {
		return nil
	}
	return o.State.Pod.Containers
}

// A template's hash uses this alphabet, which has no vowels, so that an ordinary word does not pass for one.
var (
	podOfReplicaSet        = regexp.MustCompile(`^(.+-[bcdfghjklmnpqrstvwxz2456789]{6,10})-[a-z0-9]{5}$`)
	replicaSetOfDeployment = regexp.MustCompile(`^(.+)-[bcdfghjklmnpqrstvwxz2456789]{6,10}$`)
)

func (t *Timeline) linkOwner(object *Object) {
	owner, inferred := t.ownerOf(object)
	if owner.Name == "" || object.Static {
		return
	}
	// An owner reference has no namespace: it is the object's own, unless the owner has none.
	if owner.Namespace = ""; len(t.Named(owner)) == 0 && owner.Kind != KindNode {
		owner.Namespace = object.Ref.Namespace
	}
	found := t.object(owner)
	link(object, OwnedBy, found, inferred)
	if object.State != nil && object.State.Pod != nil && len(object.State.Labels) > 0 && found.podModel == nil {
		found.podModel = object.State
	}
}

// shareModels lets the pods of a workload's older revisions borrow from its newer ones.
func (t *Timeline) shareModels() {
	for _, object := range t.Objects {
		if workload := object.Workload(); workload.podModel == nil {
			workload.podModel = object.podModel
		}
	}
}

func (t *Timeline) ownerOf(object *Object) (owner Ref, inferred bool) {
	if object.State != nil && object.State.Owner.Name != "" {
		return object.State.Owner, false
	}
	for _, entry := range object.With(ObjectCreated, ObjectDeleting) {
		if named := entry.Field("owner"); named != "" {
			return ParseRef(named), false
		}
	}
	if object.State != nil && object.State.Object.UID != "" {
		return Ref{}, false // a full dump would have named one
	}
	return t.ownerByName(object.Ref), true
}

func (t *Timeline) ownerByName(ref Ref) Ref {
	switch ref.Kind {
	case "replicaset":
		if match := replicaSetOfDeployment.FindStringSubmatch(ref.Name); match != nil {
			return Ref{Kind: "deployment", Name: match[1]}
		}
	case KindPod:
		stem := ref.Name[:max(strings.LastIndexByte(ref.Name, '-'), 0)]
		for _, kind := range workloadKinds {
			if candidate := (Ref{Kind: kind, Namespace: ref.Namespace, Name: stem}); kind != "deployment" && len(t.Named(candidate)) > 0 {
				return candidate
			}
		}
		if match := podOfReplicaSet.FindStringSubmatch(ref.Name); match != nil {
			return Ref{Kind: "replicaset", Name: match[1]}
		}
	}
	return Ref{}
}
