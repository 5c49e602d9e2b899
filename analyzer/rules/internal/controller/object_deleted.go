package controller

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// ObjectDeleted is the rule object-deleted.
var ObjectDeleted = analyzer.Rule{
	ID:          "object-deleted",
	Object:      "any",
	Doc:         "A namespace, workload, CRD, volume or claim was deleted by something other than its own controller.",
	Noun:        analyzer.Noun{One: "deleted object", Many: "deleted objects", CountsObjects: true},
	Harm:        2,
	Accompanies: []string{"deletion-stuck"},
	Needs: analyzer.Need{
		Met: kit.HasSource(timeline.SourceAudit), Missing: "audit log", Collect: kit.NeedsEvictions.Collect,
		CollectOpenShift: kit.NeedsEvictions.CollectOpenShift,
	},
	Run: func(p *analyzer.Pass) {
		for _, object := range p.Timeline.With(timeline.ObjectDeleting) {
			if !slices.Contains(valuableKinds, object.Ref.Kind) {
				continue
			}
			requests := object.With(timeline.ObjectDeleting)
			if i := slices.IndexFunc(requests, func(entry *timeline.Entry) bool {
				return entry.Actor != ""
			}); i >= 0 && !isOwnController(object, requests[i]) {
				p.Report(explainDeleted(object, requests[i]))
			}
		}
	},
}

// valuableKinds are those whose deletion takes something with it.
var valuableKinds = []string{
	timeline.KindNamespace, "deployment", "statefulset", "daemonset", "replicaset", "job", "cronjob", "replicationcontroller",
	"deploymentconfig", "customresourcedefinition", "persistentvolume", "persistentvolumeclaim",
}

func isOwnController(object *timeline.Object, request *timeline.Entry) bool {
	account, isProgram := strings.CutPrefix(request.Actor, "system:serviceaccount:")
	switch {
	case request.Field("owner") != "", request.Actor == "system:kube-controller-manager",
		strings.HasPrefix(request.Field("agent"), "kube-controller-manager/"):
		return true
	case strings.HasPrefix(account, "kube-system:") &&
		slices.ContainsFunc([]string{"-controller", ":generic-garbage-collector", ":persistent-volume-binder"},
			func(ending string) bool { return strings.HasSuffix(account, ending) }):
		return true
	case object.Ref.Kind == "persistentvolume":
		return isProgram && strings.Contains(account+request.Field("agent"), "provisioner")
	}
	// An operator may delete what its custom resource owns.
	owner := object.Owner()
	return isProgram && owner != nil && owner.Workload() != object.Workload()
}

// deleter says who asked for a deletion and with which client, or nothing if the entry does not tell.
func deleter(request *timeline.Entry) string {
	who := request.Actor
	if who == "" {
		return ""
	}
	if behind := request.Field("authenticatedAs"); behind != "" {
		who += " (impersonated by " + behind + ")"
	}
	if client, _, _ := strings.Cut(request.Field("agent"), " "); client != "" {
		who += ", with " + client
	}
	if manager := request.Field("prunedBy"); manager != "" {
		who += ", in a prune of " + manager
	}
	return who
}

func explainDeleted(object *timeline.Object, request *timeline.Entry) analyzer.Finding {
	actor := strings.TrimPrefix(request.Actor, "system:serviceaccount:")
	f := analyzer.Finding{
		Object: object, Start: request.Time, End: request.Time, Evidence: request.WithWitnesses(),
		Summary: fmt.Sprintf("%s was deleted by %s", object.Ref, actor),
		Brief:   fmt.Sprintf("%s/%s was deleted by %s", object.Ref.Kind, object.Ref.Name, actor), Likeness: "by " + actor,
		Facts:  analyzer.Facts{"actor": analyzer.Text(request.Actor)},
		Advice: "If that was not meant, restore it from its source or a backup, and review that user's right to delete it.",
	}
	var text kit.Sentences
	text.Say("The request came from %s.", deleter(request))
	if agent := request.Field("agent"); agent != "" {
		f.Facts["client"] = analyzer.Text(agent)
	}
	if request.Field("collection") != "" {
		text.Say("It asked for all objects of that kind at once.")
	}
	if manager := request.Field("prunedBy"); manager != "" {
		f.Facts["prunedBy"] = analyzer.Text(manager)
		text.Say("A prune removes what is no longer in the source.")
		f.Advice = fmt.Sprintf("If that was not meant, find the commit that took it out of the source of %s.", manager)
	}
	f.Explanation = text.String()
	return f
}
