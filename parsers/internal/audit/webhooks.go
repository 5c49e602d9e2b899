package audit

import (
	"bytes"
	"cmp"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

var (
	failedCall       = regexp.MustCompile(`failed calling (?:admission )?webhook "([^"]+)"`)
	failedConversion = regexp.MustCompile(`conversion webhook for ([^/\s]+)/\S+, Kind=(\w+) failed`)
	callTimeout      = regexp.MustCompile(`[?&]timeout=(\d+s)`)
)

// webhookCall is what one request shows of one webhook.
type webhookCall struct {
	name, configuration string
	kind                string // mutating, validating or conversion
	failed, open        bool
	took                time.Duration // zero unless it is this webhook's alone
}

// noteWebhooks notes the webhooks that the request passed through, and returns their names.
func (a *analysis) noteWebhooks() (names []string) {
	calls := a.webhookCalls()
	for _, call := range calls {
		names = append(names, call.name)
		switch {
		case call.failed:
			a.noteCall(timeline.WebhookFailed, call)
		case call.took > slowRequest:
			a.noteCall(timeline.WebhookSlow, call)
		}
		if call.configuration != "" {
			noted := a.noted
			a.fold(key(0).andText(string(timeline.WebhookCalled), call.name), math.MaxInt64, func() *note {
				return a.addCall(timeline.WebhookCalled, call, "was called")
			}).outlasts(call.took)
			a.noted = noted // the request itself is still routine
		}
	}
	return names
}

func (a *analysis) noteCall(signal timeline.Signal, call webhookCall) {
	burst := keyOf(a.Resource, a.Namespace, a.Name).andText(string(signal), call.name, flag(call.open))
	n := a.fold(burst, 2*time.Minute, func() *note {
		request := string(a.Verb) + " of " + a.target().String()
		switch {
		case !call.failed:
			return a.addCall(signal, call, "was slow on the "+request)
		case call.open:
			return a.addCall(signal, call, "failed, and the "+request+" went on without it")
		}
		n := a.addCall(signal, call, "failed, and stopped the "+request)
		n.set("message", a.failure())
		return n
	})
	if n.outlasts(call.took) || n.Count == 0 {
		n.set("requestTook", length(a.Took()))
	}
}

func (a *analysis) addCall(signal timeline.Signal, call webhookCall, summary string) *note {
	return a.add(signal, timeline.Ref{Kind: timeline.KindWebhook, Name: call.name}, summary,
		"request", a.target().String(), "namespace", a.intern(a.Namespace), "verb", a.intern(a.Verb),
		"configuration", call.configuration, "type", call.kind, "open", flag(call.open))
}

// webhookCalls returns the calls that the annotations and the message show, by name.
func (a *analysis) webhookCalls() (calls []webhookCall) {
	call := func(name string) *webhookCall {
		i := slices.IndexFunc(calls, func(call webhookCall) bool { return call.name == name })
		if i < 0 {
			i, calls = len(calls), append(calls, webhookCall{name: name})
		}
		return &calls[i]
	}
	mutations := 0
	if a.annotations.mentions(".webhook.admission.k8s.io") {
		for name, member := range a.annotations.members() {
			if bytes.HasPrefix(name, []byte("mutation.webhook.")) {
				mutations++
				made := a.mutation(member)
				known := call(made.name)
				known.kind, known.configuration = "mutating", made.configuration
			} else if bytes.HasPrefix(name, []byte("failed-open.")) {
				known := call(a.intern(member.text()))
				known.failed, known.open, known.kind = true, true, "mutating"
				if bytes.HasPrefix(name, []byte("failed-open.validating.")) {
					known.kind = "validating"
				}
			}
		}
	}
	if message := a.statusMessage(); a.Code >= http.StatusInternalServerError && message.mentions("webhook") {
		var known *webhookCall
		if match := failedCall.FindSubmatch(message.text()); match != nil {
			known = call(a.intern(match[1]))
		} else if match := failedConversion.FindSubmatch(message.text()); match != nil {
			resource := string(a.Resource)
			if kind := strings.ToLower(string(match[2])); kind != a.target().Kind {
				resource = kind + "s" // the request was for another kind, so the plural is a guess
			}
			known = call(resource + "." + string(match[1]))
			known.kind = "conversion"
		}
		if known != nil {
			known.failed, known.took = true, a.timeOfFailedCall(message)
		}
	}
	calls = slices.DeleteFunc(calls, func(call webhookCall) bool { return call.name == "" })
	slices.SortFunc(calls, func(a, b webhookCall) int { return cmp.Compare(a.name, b.name) })
	a.attributeTime(calls, mutations)
	return calls
}

// mutation reads an annotation that holds JSON in a string. The same few recur, so it keeps them.
func (a *analysis) mutation(annotation value) webhookCall {
	call, known := a.calls[string(annotation)]
	if !known {
		inner := value(annotation.text())
		call = webhookCall{name: inner.get("webhook").String(), configuration: inner.get("configuration").String()}
		a.calls[string(annotation)] = call
	}
	return call
}

// timeOfFailedCall returns the limit that a call ran into, which its URL states.
func (r *Record) timeOfFailedCall(message value) time.Duration {
	match := callTimeout.FindSubmatch(message.text())
	if match == nil || !saysTimeout(message) {
		return 0
	}
	limit, _ := time.ParseDuration(string(match[1]))
	return min(limit, r.Took())
}

// attributeTime gives a call the logged latency, where no other webhook can have used it.
func (r *Record) attributeTime(calls []webhookCall, mutations int) {
	failures := 0
	for _, call := range calls {
		if call.failed {
			failures++
		}
	}
	for i := range calls {
		call := &calls[i]
		if call.took != 0 || r.Took() < 500*time.Millisecond { // no latency is logged below that
			continue
		}
		latency, err := time.ParseDuration(r.latency(call.kind + "-webhook"))
		switch {
		case err == nil && call.kind == "mutating" && mutations == 1:
			call.took = latency
		case !call.open || failures > 1:
		case err == nil && endsAtLimit(latency):
			call.took = latency
		case err != nil && endsAtLimit(r.Took()):
			call.took = r.Took()
		}
	}
}

// endsAtLimit reports whether a wait looks like a webhook's timeout, which is 1 to 30 whole seconds.
func endsAtLimit(wait time.Duration) bool {
	return wait >= time.Second && wait < 31*time.Second && wait%time.Second < 150*time.Millisecond
}
