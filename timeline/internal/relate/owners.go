package relate

import (
	"strings"

	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/internal/signals"
	"github.com/aftwake/aftwake/timeline/quick"
)

var podOfReplicaSet = quick.New(`^(.+-[bcdfghjklmnpqrstvwxz2456789]{6,10})-[a-z0-9]{5}$`)

var replicaSetOfDeployment = quick.New(`^(.+)-[bcdfghjklmnpqrstvwxz2456789]{6,10}$`)

func linkOwner(t *model.Timeline, object *model.Object) {
	owner, inferred := ownerOf(t, object)
	if owner.Name == "" || object.Static {
		return
	}
	// An owner reference has no namespace: it is the object's own, unless the owner has none.
	if owner.Namespace = ""; len(t.Named(owner)) == 0 && owner.Kind != model.KindNode {
		owner.Namespace = object.Ref.Namespace
	}
	model.AddLink(object, model.OwnedBy, model.Ensure(t, owner), inferred)
}

func ownerOf(t *model.Timeline, object *model.Object) (owner model.Ref, inferred bool) {
	if object.State != nil && object.State.Owner.Name != "" {
		return object.State.Owner, false
	}
	for _, entry := range object.With(signals.ObjectCreated, signals.ObjectDeleting) {
		if named := entry.Field("owner"); named != "" {
			return model.ParseRef(named), false
		}
	}
	if object.State != nil && object.State.Object.UID != "" {
		return model.Ref{}, false // a full dump would have named one
	}
	return ownerByName(t, object.Ref), true
}

func ownerByName(t *model.Timeline, ref model.Ref) model.Ref {
	switch ref.Kind {
	case "replicaset":
		if match := replicaSetOfDeployment.Submatches(ref.Name); match != nil {
			return model.Ref{Kind: "deployment", Name: match[1]}
		}
	case model.KindPod:
		stem := ref.Name[:max(strings.LastIndexByte(ref.Name, '-'), 0)]
		for _, kind := range model.WorkloadKinds {
			if candidate := (model.Ref{Kind: kind, Namespace: ref.Namespace, Name: stem}); kind != "deployment" && len(t.Named(candidate)) > 0 {
				return candidate
			}
		}
		if match := podOfReplicaSet.Submatches(ref.Name); match != nil {
			return model.Ref{Kind: "replicaset", Name: match[1]}
		}
	}
	return model.Ref{}
}
