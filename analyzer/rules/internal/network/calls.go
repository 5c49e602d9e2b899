package network

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

const (
	noResolver  timeline.ClassID = "call.no-resolver"
	unknownHost timeline.ClassID = "call.unknown-host"
	refused     timeline.ClassID = "call.refused"
	unanswered  timeline.ClassID = "call.unanswered"
	noEndpoints timeline.ClassID = "call.no-endpoints"
	viaWebhook  timeline.ClassID = "call.webhook"
	namedHost   timeline.ClassID = "address.named"
)

// calls are the failures of one pod to reach one server.
type calls struct {
	caller   *timeline.Object
	target   timeline.Ref     // a Service, which may not exist, or a pod
	server   *timeline.Object // nil if no dump holds the target
	port     string           // empty if no error gives it
	class    timeline.Class   // of the last failure
	failures kit.Series
	log      *timeline.Stream // that holds the last failure
	onset    *timeline.Entry  // the first failure of its kind in that log, or nil
	after    int              // how many lines follow it there
}

func (c *calls) last() *timeline.Entry { return c.failures[len(c.failures)-1] }

// directory finds the object that a host stands for.
type directory struct {
	t        *timeline.Timeline
	services map[string]*timeline.Object            // by cluster IP
	pods     map[string]map[string]*timeline.Object // by namespace and IP, read on first use
}

func newDirectory(t *timeline.Timeline) *directory {
	d := &directory{t, map[string]*timeline.Object{}, map[string]map[string]*timeline.Object{}}
	for _, service := range t.OfKind(kindService) {
		if kit.IsCollected(service) {
			d.services[service.State.Fields.Get("spec.clusterIP")] = service
		}
	}
	return d
}

func (d *directory) podAt(namespace, ip string) *timeline.Object {
	if d.pods[namespace] == nil {
		d.pods[namespace] = map[string]*timeline.Object{}
		for _, pod := range podsIn(d.t, namespace) {
			body := pod.State.Glance("spec.hostNetwork", "status.podIP", "status.hostIP")
			if !body.Bool("spec.hostNetwork") && body.Get("status.podIP") != body.Get("status.hostIP") {
				d.pods[namespace][strings.Clone(body.Get("status.podIP"))] = pod
			}
		}
	}
	return d.pods[namespace][ip]
}

// resolve returns what the host is to a pod of the namespace, or the zero ref if it is nothing in the cluster.
// A word that only looks like a host counts if a Service or a variable has that name.
func (d *directory) resolve(namespace, host string, isSurelyHost bool) timeline.Ref {
	if _, err := netip.ParseAddr(host); err == nil {
		if service := d.services[host]; service != nil {
			return service.Ref
		}
		if pod := d.podAt(namespace, host); pod != nil {
			return pod.Ref
		}
		return timeline.Ref{}
	}
	labels := strings.Split(strings.TrimSuffix(host, "."), ".")
	ref := timeline.Ref{Kind: kindService, Namespace: namespace, Name: labels[0]}
	switch svc := slices.Index(labels, "svc"); {
	case svc == 2 || svc == 3:
		return timeline.Ref{Kind: kindService, Namespace: labels[svc-1], Name: labels[svc-2]}
	case len(labels) > 2 || host == "localhost":
		return timeline.Ref{}
	case len(labels) == 2:
		ref.Namespace = labels[1]
		if headless := (timeline.Ref{Kind: kindService, Namespace: namespace, Name: labels[1]}); collected(d.t, headless) != nil {
			return headless
		}
		isSurelyHost = isSurelyHost && len(podsIn(d.t, ref.Namespace)) > 0
	}
	if isSurelyHost || collected(d.t, ref) != nil || len(d.t.Dependents(ref, timeline.ConnectsTo)) > 0 {
		return ref
	}
	return timeline.Ref{}
}

// targetOf returns the server and the port that a failure is about.
func (d *directory) targetOf(caller *timeline.Object, class timeline.Class, text string) (timeline.Ref, string) {
	if class.ID == noResolver {
		return dnsService(d.t), "53"
	}
	if host := class.Captures.Get("host"); host != "" {
		return d.resolve(cmp.Or(class.Captures.Get("namespace"), caller.Ref.Namespace), host, true), ""
	}
	// The innermost error stands last.
	addresses := d.t.MatchAll(namedHost, text)
	slices.SortStableFunc(addresses, func(a, b timeline.Class) int { return b.End - a.End })
	for _, address := range addresses {
		if address.Captures.Get("source") != "" {
			continue
		}
		if ref := d.resolve(caller.Ref.Namespace, address.Captures.Get("host"), false); ref.Name != "" && ref != caller.Ref {
			return ref, address.Captures.Get("port")
		}
	}
	return timeline.Ref{}, ""
}

// dnsService names the Service of the cluster's DNS.
func dnsService(t *timeline.Timeline) timeline.Ref {
	openShift := timeline.Ref{Kind: kindService, Namespace: "openshift-dns", Name: "dns-default"}
	if len(t.Named(openShift)) > 0 {
		return openShift
	}
	return timeline.Ref{Kind: kindService, Namespace: "kube-system", Name: "kube-dns"}
}

// failedCalls reads the ends of a pod's logs, and its containers' last words.
func (d *directory) failedCalls(pod *timeline.Object) []*calls {
	var found []*calls
	for _, log := range currentLogs(pod) {
		tail := log.Tail()
		for i, line := range tail {
			if !line.Time.IsZero() && log.Last.Time.Sub(line.Time) > kit.RetryPause {
				continue
			}
			class := d.t.Classify("call", line.Text)
			if !class.Known() || class.ID == viaWebhook {
				continue
			}
			target, port := d.targetOf(pod, class, line.Text)
			target.UID = ""
			if target.Name == "" || target == timeline.APIService() { // the API has rules of its own
				continue
			}
			at := slices.IndexFunc(found, func(c *calls) bool { return c.target == target })
			if at < 0 {
				at, found = len(found), append(found, &calls{caller: pod, target: target, server: collected(d.t, target)})
			}
			c := found[at]
			c.failures = append(c.failures, kit.Saying(pod.Cite(log, line), line.Text))
			c.port, c.class, c.log, c.after = cmp.Or(port, c.port), class, log, len(tail)-1-i
		}
	}
	for _, c := range found {
		c.onset = d.onsetOf(c)
	}
	return found
}

// onsetOf looks for the first failure before the end of the log, among the first lines of its templates.
func (d *directory) onsetOf(c *calls) *timeline.Entry {
	for _, template := range c.log.Templates() {
		line := template.First
		if line.Time.IsZero() || template.Last.Time.Before(c.failures[0].Time) || d.t.Classify("call", line.Text).ID != c.class.ID {
			continue
		}
		target, _ := d.targetOf(c.caller, d.t.Classify("call", line.Text), line.Text)
		if timeline.KeyOf(target) == timeline.KeyOf(c.target) {
			return c.caller.Cite(c.log, line)
		}
	}
	return nil
}

// areAsOldAsTheLog reports whether the program has long logged this error, and from its start.
func (c *calls) areAsOldAsTheLog() bool {
	return c.onset.Time.Sub(c.log.First.Time) < time.Minute && c.last().Time.Sub(c.onset.Time) > time.Hour
}

// currentLogs returns the last log of each container that is ready, and all of any other, oldest first.
func currentLogs(pod *timeline.Object) []*timeline.Stream {
	logs := slices.Clone(pod.Logs)
	slices.SortStableFunc(logs, func(a, b *timeline.Stream) int { return a.Last.Time.Compare(b.Last.Time) })
	var current []*timeline.Stream
	for i, log := range logs {
		state := pod.Container(log.Container)
		hasEnded := log.Previous || state != nil && state.Init ||
			slices.ContainsFunc(logs[i+1:], func(later *timeline.Stream) bool { return later.Container == log.Container })
		if !hasEnded || !kit.IsReady(pod) && (state == nil || !state.Ready) {
			current = append(current, log)
		}
	}
	if len(current) > 0 || kit.IsReady(pod) {
		return current
	}
	return lastWords(pod)
}

// lastWords makes a log of the termination message in a pod's status.
func lastWords(pod *timeline.Object) []*timeline.Stream {
	exit := pod.Last(timeline.ContainerExited)
	if exit == nil || exit.Field("message") == "" {
		return nil
	}
	log := &timeline.Stream{Source: exit.Source, Container: exit.Container, Previous: true, Summary: new(timeline.LogSummary)}
	for text := range strings.Lines(exit.Field("message")) {
		log.Last = timeline.Line{Place: exit.Place, Time: exit.Time, Text: strings.TrimSpace(text)}
		log.Summary.Tail = append(log.Summary.Tail, log.Last)
	}
	return []*timeline.Stream{log}
}

// reachTheEnd reports whether the log goes on for no longer after the last failure than the next might take to come.
func (c *calls) reachTheEnd() bool {
	const lastLines, shortestPause = 12, 10 * time.Second
	last := c.last()
	switch {
	case last.Time.IsZero() || c.log.Last.Time.IsZero():
		return c.after < max(lastLines, 3*(c.log.TailLength()-c.after)/len(c.failures)) && c.after < c.log.TailLength()/2+lastLines
	case len(c.failures) == 1:
		return c.after < lastLines
	}
	pause := c.failures.Length() / time.Duration(len(c.failures)-1)
	return c.log.Last.Time.Sub(last.Time) <= max(3*pause, shortestPause)
}

// persist reports whether the calls failed often, and still did when the evidence ends.
func (c *calls) persist(t *timeline.Timeline) bool {
	const often, long, lately = 5, 20 * time.Second, 2 * time.Minute
	last := c.last()
	if last.Time.IsZero() {
		return len(c.failures) >= often && c.reachTheEnd()
	}
	// The end of a busy log spans only seconds.
	isLong := c.failures.Length() >= long || len(c.failures) >= 4*often
	return len(c.failures) >= often && isLong && c.reachTheEnd() && t.End.Sub(last.Time) < lately
}

// AreLastWords reports whether the failure is among the last words of a container that is still down.
func (c *calls) AreLastWords() bool {
	const lastLines = 40 // a stack trace may follow the error
	return c.after < lastLines && !kit.IsReady(c.caller) && kit.IsCollected(c.caller) &&
		(c.log.Previous || kit.WaitingFor(c.caller, "CrashLoopBackOff") != nil)
}
