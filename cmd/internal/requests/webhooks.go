package requests

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aftwake/aftwake/timeline"
)

// webhook is one row of --webhooks.
type webhook struct {
	Name          string   `json:"webhook"`
	Type          string   `json:"type,omitempty"`
	Configuration string   `json:"configuration,omitempty"`
	FailurePolicy string   `json:"failurePolicy,omitempty"`
	Timeout       *float64 `json:"timeout,omitempty"`
	Service       string   `json:"service,omitempty"` // or its URL
	ServiceState  string   `json:"serviceState,omitempty"`
	Calls         int      `json:"calls"` // at least: a validating webhook that works leaves no mark
	Failures      int      `json:"failures"`
	FailedOpen    int      `json:"failedOpen"`
	Longest       *float64 `json:"longest,omitempty"`
	Requests      []string `json:"requests,omitempty"` // the first of each burst

	counts map[timeline.Source]*callCounts
}

type callCounts struct{ called, slow, failed, open int }

// Webhooks writes what the evidence shows of each admission webhook, and returns how many there are.
func Webhooks(ctx context.Context, evidence timeline.Evidence, o Output) (int, error) {
	byName := map[string]*webhook{}
	named := func(name string) *webhook {
		if byName[name] == nil {
			byName[name] = &webhook{Name: name, counts: map[timeline.Source]*callCounts{}}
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
	// Several sources can tell of one call, so the one that saw most is taken.
	for _, w := range byName {
		for _, seen := range w.counts {
			w.Calls = max(w.Calls, seen.called, seen.slow+seen.failed)
			w.Failures, w.FailedOpen = max(w.Failures, seen.failed), max(w.FailedOpen, seen.open)
		}
	}
	rows := slices.SortedFunc(maps.Values(byName), func(a, b *webhook) int {
		return cmp.Or(b.Failures-a.Failures, b.Calls-a.Calls, strings.Compare(a.Name, b.Name))
	})
	if len(rows) == 0 {
		return 0, nil
	}
	header := []string{"webhook", "type", "calls", "failed", "open", "longest", "timeout", "policy", "configuration", "service", "requests"}
	return len(rows), writeTable(ctx, o, header, rows, func(w *webhook) []string {
		const shown = 2
		service, requests := w.Service, strings.Join(w.Requests, ", ")
		if w.ServiceState != "" {
			service += " (" + w.ServiceState + ")"
		}
		if len(w.Requests) > shown && o.Format == formatText && !o.All {
			requests = fmt.Sprintf("%s and %d more", strings.Join(w.Requests[:shown], ", "), len(w.Requests)-shown)
		}
		return []string{w.Name, w.Type, strconv.Itoa(w.Calls), strconv.Itoa(w.Failures), strconv.Itoa(w.FailedOpen),
			o.length(w.Longest), o.length(w.Timeout), w.FailurePolicy, w.Configuration, service, requests}
	})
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
