package changed

import (
	"cmp"
	"slices"

	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// inPolicies returns the edits to network policies that cover a call that got no answer. A policy drops packets.
func (q inquiry) inPolicies() []*suspect {
	if !q.runs || q.pod == nil {
		return nil
	}
	i := slices.IndexFunc(q.complaints, func(c complaint) bool {
		text := kit.ErrorOf(c.entry)
		return c.entry.Signal != timeline.ProbeFailed && (q.t.Match(noAnswer, text).Known() || q.t.Match(timedOut, text).Known())
	})
	if i < 0 {
		return nil
	}
	called := q.called(q.complaints[i : i+1])
	covering := slices.Clone(policiesOver(q.t, q.pod, "Egress"))
	for _, pod := range called {
		covering = append(covering, policiesOver(q.t, pod, "Ingress")...)
	}
	slices.SortStableFunc(covering, func(a, b *timeline.Object) int {
		return cmp.Or(cmp.Compare(a.Ref.Namespace, b.Ref.Namespace), cmp.Compare(a.Ref.Name, b.Ref.Name))
	})
	var found []*suspect
	for _, policy := range slices.Compact(covering) {
		if s := q.lastToSet(analyzer.FlawedField{Object: policy.Ref, Path: "spec"}); s != nil {
			s.proof, s.said = contrasted, q.complaints[i].entry
			found = append(found, s)
		}
	}
	return found
}

// The classes of a call whose packets may have been dropped.
const (
	noAnswer timeline.ClassID = "network.no-answer"
	timedOut timeline.ClassID = "network.timed-out"
)

// called returns the pods behind the addresses and Services that the errors name.
func (q inquiry) called(complaints []complaint) (pods []*timeline.Object) {
	if len(q.t.OfKind("networkpolicy")) == 0 {
		return nil
	}
	services, neighbours := servicesByAddress(q.t), podsByAddress(q.t, q.pod.Ref.Namespace)
	for _, c := range complaints {
		for _, said := range c.words {
			for _, address := range slices.Compact([]string{said, serviceIn(said)}) {
				for _, service := range services[address] {
					pods = append(pods, service.Needs(timeline.Selects)...)
				}
			}
			pods = append(pods, slices.DeleteFunc(slices.Clone(neighbours[said]), func(pod *timeline.Object) bool { return pod == q.pod })...)
		}
	}
	return pods
}

// servicesByAddress has each Service under its name and its cluster IP.
func servicesByAddress(t *timeline.Timeline) map[string][]*timeline.Object {
	type key struct{}
	return timeline.Remember(t, key{}, func() map[string][]*timeline.Object {
		services := map[string][]*timeline.Object{}
		for _, service := range t.OfKind("service") {
			if service.State != nil {
				for _, address := range []string{service.Ref.Name, service.State.Fields.Get("spec.clusterIP")} {
					services[address] = append(services[address], service)
				}
			}
		}
		return services
	})
}

func podsByAddress(t *timeline.Timeline, namespace string) map[string][]*timeline.Object {
	type key struct{ namespace string }
	return timeline.Remember(t, key{namespace}, func() map[string][]*timeline.Object {
		pods := map[string][]*timeline.Object{}
		for _, pod := range t.InNamespace(timeline.KindPod, namespace) {
			address := pod.Body().Get("status.podIP")
			pods[address] = append(pods[address], pod)
		}
		return pods
	})
}

// policiesOver returns the network policies that restrict a pod's traffic in one direction.
func policiesOver(t *timeline.Timeline, pod *timeline.Object, direction string) []*timeline.Object {
	type key struct {
		pod       *timeline.Object
		direction string
	}
	return timeline.Remember(t, key{pod, direction}, func() (covering []*timeline.Object) {
		for _, p := range policiesIn(t, pod.Ref.Namespace) {
			if pod.Model() != nil && slices.Contains(p.directions, direction) && p.pods.Matches(labels.Set(pod.Model().Labels)) {
				covering = append(covering, p.Object)
			}
		}
		return covering
	})
}

type policy struct {
	*timeline.Object
	directions []string
	pods       labels.Selector
}

func policiesIn(t *timeline.Timeline, namespace string) []policy {
	type key struct{ namespace string }
	return timeline.Remember(t, key{namespace}, func() (policies []policy) {
		for _, object := range t.InNamespace("networkpolicy", namespace) {
			var written meta.LabelSelector
			if object.Body().At("spec.podSelector").Decode(&written) != nil {
				continue
			}
			if selector, err := meta.LabelSelectorAsSelector(&written); err == nil {
				policies = append(policies, policy{object, object.Body().Texts("spec.policyTypes"), selector})
			}
		}
		return policies
	})
}
