package access

import (
	"slices"
	"strings"

	rbac "k8s.io/api/rbac/v1"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
)

// WhyForbidden finds what RBAC lacks, for a client that is refused and for a pod that fails of it.
var WhyForbidden = analyzer.Question{Rules: []string{"request-denied", "crash-loop", "pod-failed"}, Ask: denialFlaw}

const (
	accessRefused timeline.ClassID = "detail.access-refused"
	cacheUnsynced timeline.ClassID = "detail.cache-unsynced"

	accountPrefix = "system:serviceaccount:"
	kindAccount   = "serviceaccount"
)

// denial is a request that RBAC refused.
type denial struct {
	t                     *timeline.Timeline
	user, verb, namespace string
	resource              string // as RESOURCE.GROUP/SUBRESOURCE
	said                  *timeline.Entry
	pod                   *timeline.Object // that made it, or nil
}

func denialOf(t *timeline.Timeline, refusal *timeline.Entry) denial {
	return denial{
		t: t, user: refusal.Object.Name, verb: refusal.Field("verb"), resource: refusal.Field("resource"),
		namespace: refusal.Field("namespace"), said: refusal,
	}
}

func (d denial) String() string {
	if d.namespace == "" {
		return d.verb + " " + d.resource + " across the cluster"
	}
	return d.verb + " " + d.resource + " in " + d.namespace
}

// subject names the client as a binding does.
func (d denial) subject() timeline.Ref {
	if account, found := strings.CutPrefix(d.user, accountPrefix); found {
		namespace, name, _ := strings.Cut(account, ":")
		return timeline.Ref{Kind: kindAccount, Namespace: namespace, Name: name}
	}
	return timeline.Ref{Kind: timeline.KindUser, Name: d.user}
}

// rule returns the least rule that would allow the request.
func (d denial) rule() rbac.PolicyRule {
	qualified, _, _ := strings.Cut(d.resource, "/")
	resource, group, _ := strings.Cut(qualified, ".")
	return rbac.PolicyRule{
		Verbs: []string{d.verb}, APIGroups: []string{group}, Resources: []string{resource + d.resource[len(qualified):]},
	}
}

func denialFlaw(t *timeline.Timeline, f *analyzer.Finding) *analyzer.Flaw {
	if f.Rule != "request-denied" {
		return fatalDenialFlaw(t, f)
	}
	i := slices.IndexFunc(f.Evidence, isOfResource)
	if i < 0 || f.Object.Ref.Name == "system:anonymous" {
		return nil
	}
	d := denialOf(t, f.Evidence[i])
	if len(f.Related) > 0 {
		d.pod = f.Related[0]
	}
	return d.flaw(f.Ongoing && !f.Background)
}

// isOfResource leaves out what roles do not decide, and requests for a bare path.
func isOfResource(refusal *timeline.Entry) bool {
	return refusal.Field("code") == "403" && refusal.Field("authorized") == "" &&
		!strings.HasPrefix(refusal.Field("resource"), "/") && !strings.HasPrefix(refusal.Object.Name, "system:node:")
}

// fatalDenialFlaw needs the pod's last error to tell of the refusal, as many programs live with being refused.
func fatalDenialFlaw(t *timeline.Timeline, f *analyzer.Finding) *analyzer.Flaw {
	for _, said := range f.Evidence {
		if named := t.Match(accessRefused, said.Field("message")).Captures; named != nil {
			resource, _, _ := strings.Cut(named.Get("resource"), "/")
			qualified := strings.TrimSuffix(resource+"."+named.Get("group"), ".") + named.Get("resource")[len(resource):]
			d := denial{t, named.Get("user"), named.Get("verb"), named.Get("namespace"), qualified, said, f.Object}
			return d.flaw(f.Ongoing)
		}
		if !t.Match(cacheUnsynced, said.Field("message")).Known() {
			continue
		}
		if refusal := refusedList(t, f.Object); refusal != nil {
			d := denialOf(t, refusal)
			d.pod = f.Object
			flaw := d.flaw(f.Ongoing)
			flaw.Evidence = append(flaw.Evidence, said)
			return flaw
		}
	}
	return nil
}

// refusedList returns the last list or watch that the pod's own log shows refused, or nil.
func refusedList(t *timeline.Timeline, pod *timeline.Object) *timeline.Entry {
	for _, user := range t.With(timeline.RequestDenied) {
		if !strings.HasPrefix(user.Ref.Name, accountPrefix+pod.Ref.Namespace+":") {
			continue
		}
		for _, refusal := range slices.Backward(user.With(timeline.RequestDenied)) {
			isOwn := slices.ContainsFunc(refusal.WithWitnesses(), func(line *timeline.Entry) bool { return t.Writer(line) == pod })
			if verb := refusal.Field("verb"); isOwn && isOfResource(refusal) && (verb == "list" || verb == "watch") {
				return refusal
			}
		}
	}
	return nil
}
