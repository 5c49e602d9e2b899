package timeline

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
)

// Writer returns the pod whose log holds the entry, or nil.
func (t *Timeline) Writer(entry *Entry) *Object {
	if entry.Reporter == nil {
		return nil
	}
	lives := t.Named(*entry.Reporter)
	for _, life := range lives {
		if slices.ContainsFunc(life.Logs, func(log *Stream) bool { return log.Last.File == entry.Log() }) {
			return life
		}
	}
	return livingAt(lives, entry.Time)
}

// HolderName returns the host name in a lease holder's identity, which is HOST or HOST_UUID.
func HolderName(identity string) string {
	host, _, _ := strings.Cut(identity, "_")
	return host
}

func (t *Timeline) linkLeases(pods []*Object) {
	byName := map[string][]*Object{}
	for _, pod := range pods {
		byName[pod.Ref.Name] = append(byName[pod.Ref.Name], pod)
	}
	for _, lease := range t.Objects {
		if lease.Ref.Kind != KindLease {
			continue
		}
		for _, entry := range lease.With(LeaseAcquired, LeaseLost, LeaseLeft, LeaseHolder) {
			host := HolderName(entry.Field("holder"))
			if pod := t.Writer(entry); pod != nil {
				link(pod, Holds, lease, false)
			} else if pod := livingAt(byName[host], entry.Time); pod != nil {
				link(pod, Holds, lease, false)
			} else if pod := livingAt(byName[lease.Ref.Name+"-"+host], entry.Time); pod != nil {
				link(pod, Holds, lease, true) // a static pod on its node's network
			}
		}
	}
}

// linkWebhooks links each object to the webhooks that a line says its requests met. For a request that
// timed out it adds, as inferred, those whose rules match.
func (t *Timeline) linkWebhooks() {
	var configurations []*Snapshot
	for _, object := range t.Objects {
		if object.State != nil && len(object.State.Webhooks) > 0 {
			configurations = append(configurations, object.State)
		}
	}
	for _, object := range t.Objects {
		if object.Ref.Kind == KindWebhook {
			t.linkCallers(object)
		}
	}
	for _, object := range t.Objects {
		for _, timeout := range object.With(RequestTimeout) {
			t.linkTimeout(object, timeout, configurations)
		}
	}
}

func (t *Timeline) linkCallers(webhook *Object) {
	for _, entry := range webhook.With(WebhookFailed, WebhookSlow) {
		request := ParseRef(entry.Field("request"))
		if request.Name == "" {
			request.Namespace = entry.Field("namespace")
		}
		if object := t.At(request, entry.Time); object != nil {
			link(object, Calls, webhook, false)
		}
	}
}

func (t *Timeline) linkTimeout(object *Object, timeout *Entry, configurations []*Snapshot) {
	for name := range strings.FieldsFuncSeq(timeout.Field("webhooks"), func(r rune) bool { return r == ',' }) {
		link(object, Calls, t.object(Ref{Kind: KindWebhook, Name: name}), false)
	}
	for _, configuration := range configurations {
		for _, webhook := range configuration.Webhooks {
			if t.intercepts(webhook, object, timeout) && (timeout.Time.IsZero() || !configuration.Created.After(timeout.Last())) {
				link(object, Calls, t.object(Ref{Kind: KindWebhook, Name: webhook.Name}), true)
			}
		}
	}
}

// operations are what admission calls the verbs of audit logs and of HTTP.
var operations = map[string]string{
	"create": "CREATE", "post": "CREATE", "update": "UPDATE", "put": "UPDATE", "patch": "UPDATE",
	"delete": "DELETE", "deletecollection": "DELETE",
}

func (t *Timeline) intercepts(webhook Webhook, object *Object, request *Entry) bool {
	operation := operations[request.Field("verb")]
	holds := func(list []string, value string) bool {
		return slices.Contains(list, "*") || slices.Contains(list, value)
	}
	matches := func(rule WebhookRule) bool {
		return holds(rule.Operations, operation) && holds(rule.Groups, object.Ref.Group) &&
			slices.ContainsFunc(rule.Resources, func(pattern string) bool {
				resource, subresource, _ := strings.Cut(pattern, "/")
				return (resource == "*" || KindOf(resource) == object.Ref.Kind) && holds([]string{subresource}, request.Field("subresource"))
			})
	}
	excludes := func(selector *Selector, selected *Object) bool {
		return selector != nil && selected != nil && selected.State != nil && !compileSelector(selector).Matches(labels.Set(selected.State.Labels))
	}
	namespace := t.At(Ref{Kind: KindNamespace, Name: object.Ref.Namespace}, request.Time)
	return operation != "" && slices.ContainsFunc(webhook.Rules, matches) &&
		!excludes(webhook.NamespaceSelector, namespace) && !excludes(webhook.ObjectSelector, object)
}
