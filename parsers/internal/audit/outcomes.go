package audit

import (
	"net/http"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

const (
	slowRequest   = 5 * time.Second
	latencyPrefix = "apiserver.latency.k8s.io/"
)

// noteOutcome notes a request that failed on the server's side, met a conflict, or was slow.
func (a *analysis) noteOutcome(webhooks []string) {
	var signal timeline.Signal
	switch message := a.statusMessage(); {
	case a.Code == http.StatusConflict && !a.reason.is("AlreadyExists") && !a.does("create"):
		a.fold(a.burst(timeline.RequestConflict), shortPause, func() *note {
			return a.add(timeline.RequestConflict, a.target(), a.summary()+": it had changed since it was read",
				"verb", a.intern(a.Verb), "subresource", a.intern(a.Subresource), "agent", a.sender().agent)
		})
		return
	case a.LongRunning():
		return
	case message.mentions("Too large resource version"): // a cache that lags for a moment, which clients expect
		return
	case a.timedOut(message):
		signal = timeline.RequestTimeout
	case a.Code >= http.StatusInternalServerError:
		signal = timeline.RequestFailed
	case a.Took() > slowRequest:
		signal = timeline.RequestSlow
	default:
		return
	}
	n := a.fold(a.burst(signal), 2*time.Minute, func() *note { return a.add(signal, a.target(), a.summary(), a.requestFields()...) })
	if n.outlasts(a.Took()) {
		if a.Took() >= time.Second {
			n.Summary = a.summary() + " after " + a.Took().Round(100*time.Millisecond).String()
		}
		n.set("webhooks", strings.Join(webhooks, ","), "etcd", a.latency("etcd"), "queue", a.latency("apf-queue-wait"),
			"mutating", a.latency("mutating-webhook"), "validating", a.latency("validating-webhook"))
	}
}

func (r *Record) timedOut(message value) bool {
	if r.Code == http.StatusGatewayTimeout {
		return true
	}
	// A webhook's own deadline is that webhook's failure.
	return r.Code >= http.StatusInternalServerError && !message.mentions("webhook") &&
		(r.reason.is("Timeout") || r.reason.is("ServerTimeout") || saysTimeout(message))
}

func saysTimeout(message value) bool {
	return message.mentions("deadline exceeded") || message.mentions("timed out") ||
		message.mentions("Timeout exceeded") || message.mentions("i/o timeout")
}

func (r *Record) latency(part string) string { return r.annotations.get(latencyPrefix + part).String() }
