package relate

import (
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/internal/signals"
)

func linkLeases(t *model.Timeline, pods []*model.Object) {
	byName := sync.OnceValue(func() map[string][]*model.Object {
		named := make(map[string][]*model.Object, len(pods))
		for _, pod := range pods {
			named[pod.Ref.Name] = append(named[pod.Ref.Name], pod)
		}
		return named
	})
	for _, lease := range t.Objects {
		if lease.Ref.Kind != model.KindLease {
			continue
		}
		for _, entry := range lease.With(signals.LeaseAcquired, signals.LeaseLost, signals.LeaseLeft, signals.LeaseHolder) {
			host := model.HolderName(entry.Field("holder"))
			if pod := t.Writer(entry); pod != nil {
				model.AddLink(pod, model.Holds, lease, false)
			} else if pod := model.LivingAt(byName()[host], entry.Time); pod != nil {
				model.AddLink(pod, model.Holds, lease, false)
			} else if pod := model.LivingAt(byName()[lease.Ref.Name+"-"+host], entry.Time); pod != nil {
				model.AddLink(pod, model.Holds, lease, true) // a static pod on its node's network
			}
		}
	}
}

// linkWebhooks links each object to the webhooks that a line says its requests met. For a request that
// timed out it adds, as inferred, those whose rules match.
func linkWebhooks(t *model.Timeline) {
	var configurations []*model.Snapshot
	for _, object := range t.Objects {
		if object.State != nil && len(object.State.Webhooks) > 0 {
			configurations = append(configurations, object.State)
		}
	}
	for _, object := range t.Objects {
		if object.Ref.Kind == model.KindWebhook {
			linkCallers(t, object)
		}
	}
	for _, object := range t.Objects {
		for _, timeout := range object.With(signals.RequestTimeout) {
			linkTimeout(t, object, timeout, configurations)
		}
	}
}

func linkCallers(t *model.Timeline, webhook *model.Object) {
	for _, entry := range webhook.With(signals.WebhookFailed, signals.WebhookSlow) {
		request := model.ParseRef(entry.Field("request"))
		if request.Name == "" {
			request.Namespace = entry.Field("namespace")
		}
		if object := t.At(request, entry.Time); object != nil {
			model.AddLink(object, model.Calls, webhook, false)
		}
	}
}

func linkTimeout(t *model.Timeline, object *model.Object, timeout *model.Entry, configurations []*model.Snapshot) {
	for name := range strings.FieldsFuncSeq(timeout.Field("webhooks"), func(r rune) bool { return r == ',' }) {
		model.AddLink(object, model.Calls, model.Ensure(t, model.Ref{Kind: model.KindWebhook, Name: name}), false)
	}
	for _, configuration := range configurations {
		for _, webhook := range configuration.Webhooks {
			if intercepts(t, webhook, object, timeout) && (timeout.Time.IsZero() || !configuration.Created.After(timeout.Last())) {
				model.AddLink(object, model.Calls, model.Ensure(t, model.Ref{Kind: model.KindWebhook, Name: webhook.Name}), true)
			}
		}
	}
}

// operations are what admission calls the verbs of audit logs and of HTTP.
var operations = map[string]string{
	"create": "CREATE", "post": "CREATE", "update": "UPDATE", "put": "UPDATE", "patch": "UPDATE",
	"delete": "DELETE", "deletecollection": "DELETE",
}

func intercepts(t *model.Timeline, webhook model.Webhook, object *model.Object, request *model.Entry) bool {
	operation := operations[request.Field("verb")]
	holds := func(list []string, value string) bool {
		return slices.Contains(list, "*") || slices.Contains(list, value)
	}
	matches := func(rule model.WebhookRule) bool {
		return holds(rule.Operations, operation) && holds(rule.Groups, object.Ref.Group) &&
			slices.ContainsFunc(rule.Resources, func(pattern string) bool {
				resource, subresource, _ := strings.Cut(pattern, "/")
				return (resource == "*" || model.KindOf(resource) == object.Ref.Kind) && holds([]string{subresource}, request.Field("subresource"))
			})
	}
	excludes := func(selector *model.Selector, selected *model.Object) bool {
		return selector != nil && selected != nil && selected.State != nil && !model.CompileSelector(selector).Matches(labels.Set(selected.State.Labels))
	}
	namespace := t.At(model.Ref{Kind: model.KindNamespace, Name: object.Ref.Namespace}, request.Time)
	return operation != "" && slices.ContainsFunc(webhook.Rules, matches) &&
		!excludes(webhook.NamespaceSelector, namespace) && !excludes(webhook.ObjectSelector, object)
}
