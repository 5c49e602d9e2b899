package audit

import (
	"net/http"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

const (
	decisionKey = "authorization.k8s.io/decision"
	reasonKey   = "authorization.k8s.io/reason"
)

// successes are the first and last times in a file that one access was granted.
type successes struct {
	first, last success
	reason      string // the authorizer's, for the first that was read; in JSON, since few are ever asked for
}

type success struct {
	micros int64
	line   int
}

// login tells apart the clients that have no name.
func (r *Record) login() key { return keyOf(r.address(), r.Agent) }

func (r *Record) passedAccessControl() bool {
	return r.Code != http.StatusUnauthorized && r.Code != http.StatusForbidden && r.Code != http.StatusTooManyRequests
}

// throttled tells a 429 of priority and fairness, which is plain text and comes before authorization,
// from that of a budget or of a cache that is not ready.
func (r *Record) throttled() bool {
	if message := r.statusMessage(); message != nil {
		return message.mentions("oo many requests")
	}
	return r.reason == nil && r.annotations.get(decisionKey) == nil
}

// authorized reports whether a 403 came after RBAC had let the request in. Exports may drop the annotation
// that says so, but RBAC's own refusal always names the user.
func (r *Record) authorized() bool {
	if decision := r.annotations.get(decisionKey); decision != nil {
		return decision.is("allow")
	}
	message := r.statusMessage()
	return (message.mentions("forbidden: ") || message.mentions("denied ")) && !message.mentions("User ")
}

// noteClient notes a request that was turned away.
func (a *analysis) noteClient() {
	switch a.Code {
	case http.StatusTooManyRequests:
		if a.throttled() {
			burst := keyOf(a.actor()).andText(string(timeline.RequestThrottled))
			a.fold(burst, 2*time.Minute, func() *note {
				return a.addForClient(timeline.RequestThrottled, "was refused by priority and fairness")
			}).outlasts(a.Took())
		}
	case http.StatusUnauthorized:
		a.unauthenticated = true
		a.foldRefusal(a.login(), func() *note { return a.addForClient(timeline.RequestDenied, "failed to authenticate") })
	case http.StatusForbidden:
		a.foldRefusal(a.keys.access, func() *note {
			n := a.addForClient(timeline.RequestDenied, "was forbidden to "+string(a.Verb)+" "+a.resource())
			n.set("authorized", flag(a.authorized()))
			if earlier := a.successes.get(a.keys.access); earlier != nil {
				n.set("allowedBefore", value(earlier.reason).String())
			}
			return n
		})
	}
}

func (a *analysis) foldRefusal(access key, start func() *note) {
	n := a.fold(access, longPause, start)
	n.access, a.refusals[access] = access, n
}

func (a *analysis) addForClient(signal timeline.Signal, summary string) *note {
	return a.add(signal, timeline.Ref{Kind: timeline.KindUser, Name: a.client()}, summary,
		a.requestFields("resource", a.resource(), "namespace", a.intern(a.Namespace))...)
}

// resource is written as RBAC's messages write it, or is the path when there is none.
func (a *analysis) resource() string {
	if len(a.Resource) == 0 {
		return a.intern(a.path())
	}
	resource := string(a.Resource)
	if len(a.Group) > 0 {
		resource += "." + string(a.Group)
	}
	if len(a.Subresource) > 0 {
		resource += "/" + string(a.Subresource)
	}
	return a.internText(resource)
}

// noteSuccess ends the refusals of this access. They may also stand in another file, so it keeps the time.
func (a *analysis) noteSuccess() {
	a.granted(a.keys.access)
	if a.unauthenticated {
		a.granted(a.login())
	}
}

func (a *analysis) granted(access key) {
	now := success{a.Received.UnixMicro(), a.Line}
	switch seen, isNew := a.successes.put(access); {
	case isNew:
		*seen = successes{now, now, a.intern(a.annotations.get(reasonKey))}
	case now.micros < seen.first.micros:
		seen.first = now
	case now.micros > seen.last.micros:
		seen.last = now
	}
	if refusals := a.refusals[access]; refusals != nil && a.Received.After(refusals.Last()) {
		delete(a.open, access)
		delete(a.refusals, access)
		refusals.access = 0
		allowed := allowedAfter(refusals.Entry, timeline.Place{File: a.sheet.File, Line: a.Line}, a.Received)
		allowed.Host, allowed.Text = a.Host, a.text()
		a.newNote(allowed, a.identity())
	}
}

func allowedAfter(refusals *timeline.Entry, place timeline.Place, at time.Time) *timeline.Entry {
	verb, resource := refusals.Fields.Get("verb"), refusals.Fields.Get("resource")
	summary := "was allowed to " + verb + " " + resource
	if refusals.Fields.Get("code") == "401" {
		summary = "authenticated"
	}
	return &timeline.Entry{
		Place: place, Time: at, Object: refusals.Object, Signal: timeline.RequestAllowed, Source: timeline.SourceAudit,
		Actor: refusals.Actor, Summary: summary, Text: refusals.Actor + " " + summary,
		Fields: timeline.Fields{}.With("verb", verb).With("resource", resource).With("namespace", refusals.Fields.Get("namespace")),
	}
}

// laterSuccess finds the end of refusals that nothing in their own file ended.
func laterSuccess(refusals *note, digests []*digest) (allowed *timeline.Entry) {
	for _, other := range digests {
		seen := other.successes.get(refusals.access)
		if seen == nil {
			continue
		}
		for _, candidate := range []success{seen.first, seen.last} {
			if at := time.UnixMicro(candidate.micros).UTC(); at.After(refusals.Last()) && (allowed == nil || at.Before(allowed.Time)) {
				allowed = allowedAfter(refusals.Entry, timeline.Place{File: other.sheet.File, Line: candidate.line}, at)
			}
		}
	}
	return allowed
}

// noteEarlierSuccess tells refusals why the access was allowed before, where only another file shows that.
func noteEarlierSuccess(refusals *note, digests []*digest) {
	for _, other := range digests {
		seen := other.successes.get(refusals.access)
		if seen != nil && seen.first.micros < refusals.Time.UnixMicro() && refusals.Field("allowedBefore") == "" {
			refusals.set("allowedBefore", value(seen.reason).String())
		}
	}
}
