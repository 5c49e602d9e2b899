package view

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// Audit is what the audit command reports. Just one of its parts is set. The lists of requests may be
// too long to hold, so they are scrubbed as they are read.
type Audit struct {
	Requests iter.Seq[ListedRequest]
	Top      *Top
	Webhooks []Webhook

	events iter.Seq[string] // the requests as they were logged
}

// ListedRequest is one request in a list.
type ListedRequest struct {
	Received                              time.Time
	Seconds                               *float64 // nil if the log does not give its length
	OpenFor                               *float64 // by the time that was asked about, if any
	Unended                               *float64 // how long its log goes on without its end, where slow requests were asked for
	Code                                  int      // 0 if it was never answered
	DryRun                                bool
	Verb, Resource, Namespace, Name, User string
	Origin                                *RequestOrigin // nil unless it was asked for
}

// RequestOrigin is where a request came from, and where it was logged.
type RequestOrigin struct {
	Node, SourceIPs, Agent, ID, URI, File string
	Line                                  int
}

// Target names what the request was for.
func (r ListedRequest) Target() string {
	switch {
	case r.Name == "" && r.Namespace == "":
		return r.Resource
	case r.Name == "":
		return r.Resource + " in " + r.Namespace
	case r.Namespace == "" || strings.HasPrefix(r.Resource+"/", "namespaces/"):
		return r.Resource + " " + r.Name
	}
	return r.Resource + " " + r.Namespace + "/" + r.Name
}

// Top is requests counted in groups, the largest first.
type Top struct {
	Dimensions []string
	Groups     []RequestGroup
	Total      int
}

// RequestGroup is one row of a [Top]. Its latencies, in seconds, leave out watches and other long-running requests.
type RequestGroup struct {
	By        map[string]string `json:"by"`
	Count     int               `json:"count"`
	Share     float64           `json:"share"`
	Errors    int               `json:"errors"`
	ErrorRate float64           `json:"errorRate"`
	P50       *float64          `json:"p50,omitempty"`
	P99       *float64          `json:"p99,omitempty"`
	Max       *float64          `json:"max,omitempty"`
	Start     time.Time         `json:"start"`
	End       time.Time         `json:"end"`
	OverTime  [20]int           `json:"overTime"` // counts in equal parts of the time from Start to End
}

// Values returns what a group's requests have in common, in the order of the dimensions.
func (t *Top) Values(group RequestGroup) []string {
	return each(t.Dimensions, func(dimension string) string { return group.By[dimension] })
}

// Webhook is what the evidence shows of one webhook.
type Webhook struct {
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
}

// NewRequestList builds the document for a list of requests.
func NewRequestList(requests iter.Seq[ListedRequest], scrubber scrub.Scrubber) *Audit {
	return &Audit{Requests: Sealed(requests, scrubber)}
}

// NewEventList builds the document for a list of audit events, each in JSON. All cores mask one batch of
// them while the one before it is written.
func NewEventList(events iter.Seq[[]byte], scrubber scrub.Scrubber) *Audit {
	mask := func(event string) string { return maskEvent(event, scrubber) }
	return &Audit{events: func(yield func(string) bool) {
		var masking parallel.Group
		var masked []string
		defer masking.Wait()
		for batch := range batchesOf(events) {
			masking.Wait()
			ready := masked
			masking.Go(func() { masked = parallel.Map(batch, mask) })
			for _, event := range ready {
				if !yield(event) {
					return
				}
			}
		}
		masking.Wait()
		slices.Values(masked)(yield)
	}}
}

// NewEventStream is [NewEventList] for events of which none may wait for the next.
func NewEventStream(events iter.Seq[[]byte], scrubber scrub.Scrubber) *Audit {
	return &Audit{events: func(yield func(string) bool) {
		for event := range events {
			if !yield(maskEvent(onOneLine(event), scrubber)) {
				return
			}
		}
	}}
}

func maskEvent(event string, scrubber scrub.Scrubber) string {
	return scrub.PrintableJSON(scrubber.Mask(event))
}

func onOneLine(event []byte) string {
	// Three searches for a byte are many times as fast as one for any of three.
	isSpaced := bytes.IndexByte(event, '\n') >= 0 || bytes.IndexByte(event, '\r') >= 0 || bytes.IndexByte(event, '\t') >= 0
	var compact bytes.Buffer
	if isSpaced && json.Compact(&compact, event) == nil {
		return compact.String()
	}
	return string(event)
}

func batchesOf(events iter.Seq[[]byte]) iter.Seq[[]string] {
	const batchBytes = 1 << 20
	return func(yield func([]string) bool) {
		var batch []string
		size := 0
		for event := range events {
			if batch, size = append(batch, onOneLine(event)), size+len(event); size >= batchBytes {
				if !yield(batch) {
					return
				}
				batch, size = nil, 0
			}
		}
		yield(batch)
	}
}

// NewTop builds the document for counted requests.
func NewTop(top *Top, scrubber scrub.Scrubber) *Audit { return &Audit{Top: seal(top, scrubber)} }

// NewWebhooks builds the document for webhooks.
func NewWebhooks(webhooks []Webhook, scrubber scrub.Scrubber) *Audit {
	return &Audit{Webhooks: *seal(&webhooks, scrubber)}
}

// Records yields each event, group or webhook as JSON on one line.
func (a *Audit) Records() iter.Seq[string] {
	switch {
	case a.events != nil:
		return a.events
	case a.Top != nil:
		return encoded(a.Top.Groups)
	}
	return encoded(a.Webhooks)
}

func encoded[Row RequestGroup | Webhook | LogPattern](rows []Row) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, row := range rows {
			record, _ := json.Marshal(row) // strings, finite numbers and times that were read from JSON
			if !yield(string(record)) {
				return
			}
		}
	}
}
