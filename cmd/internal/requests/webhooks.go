package requests

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/timeline"
)

// webhook is a row while it is counted.
type webhook struct {
	view.Webhook
	counts map[timeline.Source]*callCounts
}

type callCounts struct{ called, slow, failed, open int }

// Webhooks gives what the evidence shows of each admission webhook.
func Webhooks(evidence timeline.Evidence, scrubber scrub.Scrubber) *view.Audit {
	byName := map[string]*webhook{}
	named := func(name string) *webhook {
		if byName[name] == nil {
			byName[name] = &webhook{Webhook: view.Webhook{Name: name}, counts: map[timeline.Source]*callCounts{}}
		}
		return byName[name]
	}
	for _, snapshot := range evidence.Snapshots {
		for _, configured := range snapshot.Webhooks {
			named(configured.Name).configure(snapshot.Object, configured, evidence.Snapshots)
		}
	}
	for _, entry := range evidence.Entries {
		if entry.Object.Kind == timeline.KindWebhook {
			named(entry.Object.Name).add(entry)
		}
	}
	var rows []view.Webhook
	for _, w := range byName {
		// Several sources can tell of one call, so the one that saw most is taken.
		for _, seen := range w.counts {
			w.Calls = max(w.Calls, seen.called, seen.slow+seen.failed)
			w.Failures, w.FailedOpen = max(w.Failures, seen.failed), max(w.FailedOpen, seen.open)
		}
		rows = append(rows, w.Webhook)
	}
	slices.SortFunc(rows, func(a, b view.Webhook) int {
		return cmp.Or(b.Failures-a.Failures, b.Calls-a.Calls, strings.Compare(a.Name, b.Name))
	})
	return view.NewWebhooks(rows, scrubber)
}

func (w *webhook) configure(configuration timeline.Ref, configured timeline.Webhook, snapshots []*timeline.Snapshot) {
	kind, admission := strings.CutSuffix(configuration.Kind, "webhookconfiguration")
	if !admission {
		kind = "conversion"
	}
	w.Type, w.Configuration, w.FailurePolicy, w.Service = kind, configuration.Name, configured.FailurePolicy, configured.URL
	if configured.Timeout > 0 {
		w.Timeout = new(configured.Timeout.Seconds())
	}
	if service := configured.Service; service.Name != "" {
		w.Service, w.ServiceState = service.Namespace+"/"+service.Name, serviceState(service, snapshots)
	}
}

// serviceState calls a service gone only if other services of its namespace were collected.
func serviceState(service timeline.Ref, snapshots []*timeline.Snapshot) string {
	state, hasEndpoints, ready := "not collected", false, 0
	for _, snapshot := range snapshots {
		switch object := snapshot.Object; {
		case object.Namespace != service.Namespace:
		case snapshot.Endpoints != nil && snapshot.Endpoints.Service == service.Name:
			hasEndpoints, ready = true, ready+snapshot.Endpoints.Ready
		case object.Kind == "service" && object.Name == service.Name:
			state = "exists"
		case object.Kind == "service" && state != "exists":
			state = "gone"
		}
	}
	switch {
	case ready > 0:
		return "ready"
	case hasEndpoints:
		return "no ready endpoints"
	}
	return state
}

func (w *webhook) add(entry *timeline.Entry) {
	if w.counts[entry.Source] == nil {
		w.counts[entry.Source] = &callCounts{}
	}
	switch seen := w.counts[entry.Source]; entry.Signal {
	case timeline.WebhookCalled:
		seen.called += entry.Times()
	case timeline.WebhookSlow:
		seen.slow += entry.Times()
	case timeline.WebhookFailed:
		if seen.failed += entry.Times(); entry.Field("open") == "true" {
			seen.open += entry.Times()
		}
	}
	w.Type, w.Configuration = cmp.Or(w.Type, entry.Field("type")), cmp.Or(w.Configuration, entry.Field("configuration"))
	if took, known := entry.Duration("took"); known && (w.Longest == nil || took.Seconds() > *w.Longest) {
		w.Longest = new(took.Seconds())
	}
	if entry.Source == timeline.SourceAudit {
		request := entry.Field("verb") + " " + entry.Field("request")
		if namespace := entry.Field("namespace"); namespace != "" && !strings.Contains(request, "/") {
			request += " in " + namespace
		}
		if !slices.Contains(w.Requests, request) {
			w.Requests = append(w.Requests, request)
		}
	}
}
