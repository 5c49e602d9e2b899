package probes

import (
	"fmt"
	"slices"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

// Misfit asks whether a probe that fails fits the program that it checks.
var Misfit = analyzer.Question{Rules: []string{"pod-unready", "probe-killed"}, Ask: findMisfit}

const (
	refused      timeline.ClassID = "probe.refused"
	notConnected timeline.ClassID = "probe.not-connected"
	speaksHTTP2  timeline.ClassID = "probe.speaks-http2"
	speaksTLS    timeline.ClassID = "probe.speaks-tls"
	speaksOther  timeline.ClassID = "probe.not-http"
	speaksPlain  timeline.ClassID = "probe.not-tls"
	noHealthRPC  timeline.ClassID = "probe.no-health-service"
	rejected     timeline.ClassID = "probe.rejected"
)

// complaints are what a server logs of a client that speaks the wrong protocol.
var complaints = []struct {
	class                timeline.ClassID
	sent, spoken, advice string
}{
	{"listener.plain-request", "HTTP", "speaks TLS", "Set the probe's scheme to HTTPS."},
	{"listener.http1-request", "HTTP", "speaks only HTTP/2, as gRPC does", "Use a grpc or tcpSocket probe for that port."},
	{"listener.tls-request", "HTTPS", "does not speak TLS", "Set the probe's scheme to HTTP."},
}

// misfit is what is wrong with a probe.
type misfit struct {
	wrong    string // follows "The readiness probe of WORKLOAD"
	advice   string
	proven   bool
	evidence []*timeline.Entry
}

// inquiry is what the checks of one probe share.
type inquiry struct {
	failedProbe
	t     *timeline.Timeline
	class timeline.Class // of its failures
}

func findMisfit(t *timeline.Timeline, f *analyzer.Finding) *analyzer.Flaw {
	failures := analyzer.DetailOf[kit.Series](f)
	if kills := kit.Having(f.Evidence, timeline.ProbeRestart); len(kills) > 0 {
		failures = failuresOf(f.Object, f.Container, kit.LastOf(kills).Field("probe"))
	}
	failed, known := failedProbeOf(f.Object, f.Container, failures)
	if !known {
		return nil
	}
	class, telling := kit.CommonestClass(t, "probe", failures)
	q := inquiry{failed, t, class}
	checks := []func() *misfit{q.unknownPortName, q.wrongProtocol, q.wrongPath, q.wrongPort, q.loopbackOnly, q.tooEarly}
	if failed.hasPassed() {
		checks = nil
	}
	for _, check := range checks {
		if found := check(); found != nil {
			return q.flaw(found, telling)
		}
	}
	// A start that sometimes fits into the time proves nothing about the next.
	if found := q.tooEarly(); found != nil && kit.MostSeen(q.kills()) > 1 && q.patience() <= briefStart {
		return q.flaw(found, telling)
	}
	return nil
}

func (q inquiry) flaw(found *misfit, failure *timeline.Entry) *analyzer.Flaw {
	workload := q.pod.Workload().Ref
	outcome := "The kubelet keeps restarting " + kit.ContainerName(q.name()) + "."
	if q.kind == readiness || len(q.kills()) == 0 {
		outcome = "The pod never becomes ready."
	}
	flaw := &analyzer.Flaw{
		Object: workload, Kind: "probe", Basis: analyzer.Misfit, Lasting: true, Advice: found.advice,
		Summary: fmt.Sprintf("The %s probe of %s %s. %s", q.kind, workload, found.wrong, outcome),
		Fields:  kit.TemplateFields(q.pod, "containers."+q.kind+"Probe"),
	}
	if found.proven {
		flaw.Certainty = analyzer.Proven
	}
	spec := kit.CitePart(q.spec.Of.Ref, q.Value, "has this "+q.kind+" probe")
	flaw.Evidence = kit.Cited(append([]*timeline.Entry{spec, failure}, found.evidence...)...)
	return flaw
}

func (q inquiry) kills() kit.Series {
	return kit.OfContainer(q.pod.With(timeline.ProbeRestart), q.name())
}

// persists tells failures that go on from those of a program that is still starting.
func (q inquiry) persists() bool { return kit.MostSeen(q.failures) >= 3 || len(q.kills()) > 0 }

func (q inquiry) cannotConnect() bool { return q.class.ID == refused || q.class.ID == notConnected }

func (q inquiry) unknownPortName() *misfit {
	name := kit.ProbedPort(q.Value).String()
	if !kit.IsPortName(name) || q.port() != "" || !q.spec.ShowsPortNames() {
		return nil
	}
	return &misfit{
		wrong:  fmt.Sprintf("checks the port named %s, but %s has no port of that name", name, kit.ContainerName(q.name())),
		advice: "Give the probe the name or the number of one of the container's ports.", proven: true,
	}
}

func (q inquiry) wrongProtocol() *misfit {
	uses := func(spoken, advice string, proven bool) *misfit {
		port := kit.ProbedPort(q.Value).String()
		wrong := fmt.Sprintf("uses the wrong protocol: it sends %s to port %s, where the program %s", q.protocol(), port, spoken)
		return &misfit{wrong: wrong, advice: advice, proven: proven}
	}
	switch q.class.ID {
	case speaksHTTP2:
		return uses("speaks only HTTP/2, as gRPC does", "Use a grpc or tcpSocket probe for that port.", true)
	case speaksTLS:
		return uses("speaks TLS", "Set the probe's scheme to HTTPS.", true)
	case speaksPlain:
		return uses("does not speak TLS", "Set the probe's scheme to HTTP.", true)
	case speaksOther:
		return uses("does not speak HTTP", "Use a tcpSocket or exec probe for that port.", true)
	case noHealthRPC:
		return uses("has no gRPC health service", "Add the health service to the program, or use a tcpSocket probe.", true)
	}
	if !q.persists() {
		return nil
	}
	for _, complaint := range complaints {
		if said := q.logged(complaint.class); said != nil && q.protocol() == complaint.sent && !q.cannotConnect() {
			found := uses(complaint.spoken, complaint.advice, q.class.ID == rejected)
			found.evidence = []*timeline.Entry{said}
			return found
		}
	}
	for _, other := range q.passing() {
		if other.port() == q.port() && other.protocol() != q.protocol() && other.protocol() != "TCP" &&
			q.protocol() != "TCP" && (q.class.ID == notConnected || !q.class.Known() || q.status() == "400") {
			spoken := fmt.Sprintf("answers its %s probe in %s", other.kind, other.protocol())
			return uses(spoken, fmt.Sprintf("Check it as the %s probe does.", other.kind), false)
		}
	}
	return nil
}

// logged returns the last line of the container's logs that has the class, or nil.
func (q inquiry) logged(class timeline.ClassID) *timeline.Entry {
	return q.lastLine(func(text string) bool { return q.t.Match(class, text).Known() })
}

func (q inquiry) lastLine(matches func(string) bool) *timeline.Entry {
	for _, log := range q.pod.Logs {
		if log.Container != "" && log.Container != q.name() {
			continue
		}
		for _, line := range slices.Backward(log.Tail()) {
			if matches(line.Text) {
				return q.pod.Cite(log, line)
			}
		}
	}
	return nil
}

func (q inquiry) status() string { return q.class.Captures.Get("code") }

func (q inquiry) wrongPath() *misfit {
	answers := map[string]string{"404": "has no such path", "401": "asks for credentials", "403": "forbids the request"}
	answer := answers[q.status()]
	if q.class.ID != rejected || answer == "" || !q.persists() {
		return nil
	}
	found := &misfit{
		wrong:  fmt.Sprintf("asks for the path %s, and the program %s (HTTP %s)", q.Get("httpGet.path"), answer, q.status()),
		advice: "Give the probe a path that the program serves without credentials.",
	}
	for _, other := range q.passing() {
		if path := other.Get("httpGet.path"); path != "" && other.port() == q.port() && path != q.Get("httpGet.path") {
			found.wrong += fmt.Sprintf(", while its %s probe passes at %s", other.kind, path)
			found.proven = true
			break
		}
	}
	return found
}

func (q inquiry) wrongPort() *misfit {
	port := q.port()
	if port == "" || !q.cannotConnect() || !q.persists() {
		return nil
	}
	var served, declared []string
	var evidence []*timeline.Entry
	for _, listener := range kit.Listeners(q.t, q.pod, q.name()) {
		served, evidence = append(served, listener.Port), append(evidence, listener.Said)
	}
	for _, other := range q.passing() {
		served = append(served, other.port())
		evidence = append(evidence, kit.CitePart(q.spec.Of.Ref, other.Value, "passes its "+other.kind+" probe on port "+other.port()))
	}
	for _, own := range kit.DeclaredPorts(q.spec.Containers()...) {
		declared = append(declared, own.Number)
	}
	isDeclared := slices.Contains(declared, port)
	// A program may open its ports one by one, and announce only some.
	if slices.Contains(served, port) || isDeclared && len(declared) > 1 {
		return nil
	}
	verb, ports := "listens on", served
	if len(served) == 0 {
		verb, ports = "declares only", declared
	}
	if len(ports) == 0 || slices.Contains(ports, port) || (isDeclared || len(served) == 0) && q.loggedError() {
		return nil
	}
	others := wording.ShortList(slices.Compact(slices.Sorted(slices.Values(ports))))
	return &misfit{
		wrong:    fmt.Sprintf("checks port %s, but the program %s %s", port, verb, others),
		advice:   fmt.Sprintf("Set the probe's port to the one that the program serves (%s).", others),
		proven:   len(served) > 0 && !isDeclared && !q.loggedError(),
		evidence: evidence[:min(len(evidence), 2)],
	}
}

// loggedError reports whether the log gives another reason than the probe for a port that stays closed.
func (q inquiry) loggedError() bool {
	return q.lastLine(func(text string) bool {
		return kit.IsErrorLine(q.t, text) && q.t.Classify(timeline.General, text).Known()
	}) != nil
}

func (q inquiry) loopbackOnly() *misfit {
	listeners := slices.DeleteFunc(kit.Listeners(q.t, q.pod, q.name()), func(l kit.Listener) bool { return l.Port != q.port() })
	if !q.cannotConnect() || !q.persists() || len(listeners) == 0 || q.First("httpGet.host", "tcpSocket.host") != nil ||
		slices.ContainsFunc(listeners, func(l kit.Listener) bool { return !l.Loopback }) {
		return nil
	}
	return &misfit{
		wrong:    fmt.Sprintf("calls port %s at the pod's address, but the program listens only on localhost", q.port()),
		advice:   "Make the program listen on 0.0.0.0.",
		evidence: []*timeline.Entry{listeners[0].Said},
	}
}

// briefStart is less than most programs need on a busy node.
const briefStart = 10 * time.Second

func (q inquiry) tooEarly() *misfit {
	if q.kind == readiness || len(q.kills()) == 0 || !q.cannotConnect() || q.loggedError() ||
		q.kind == liveness && q.container.Key("startupProbe") != nil {
		return nil
	}
	found := &misfit{
		wrong: fmt.Sprintf("gives the program at most %s to start (initialDelaySeconds %d, periodSeconds %d, "+
			"failureThreshold %d), and fails before it listens", wording.Length(q.patience()), q.delay(), q.period(), q.threshold()),
		advice: "Add a startup probe, or raise initialDelaySeconds or failureThreshold.",
	}
	if q.kind == startup {
		found.advice = "Raise the startup probe's failureThreshold."
	}
	// The first probe may come at once, so the last may come a period early.
	soonest := q.patience() - time.Duration(q.period())*time.Second
	switch took, said := q.timeToListen(); {
	case said != nil && took > soonest:
		found.wrong += fmt.Sprintf(": that took %s", wording.Length(took))
		found.proven, found.evidence = true, []*timeline.Entry{said}
	case said != nil && q.patience() > briefStart: // it did listen in time
		return nil
	case len(q.pod.Logs) == 0 && q.patience() > briefStart: // nothing tells a slow start from a hang
		return nil
	}
	return found
}

// timeToListen returns how long after a start the program announced the probed port, and that line; or nil.
func (q inquiry) timeToListen() (time.Duration, *timeline.Entry) {
	var starts []time.Time
	for _, start := range kit.OfContainer(q.pod.With(timeline.ContainerStarted), q.name()) {
		if !start.Approximate && start.Times() == 1 {
			starts = append(starts, start.Time)
		}
	}
	for _, listener := range slices.Backward(kit.Listeners(q.t, q.pod, q.name())) {
		if listener.Port != q.port() || listener.Said.Time.IsZero() {
			continue
		}
		began := q.t.StreamOf(listener.Said).First.Time
		// The start of this run is the one just before its log begins.
		for _, start := range slices.Backward(starts) {
			if !start.After(began) && began.Sub(start) < kit.SameFailure {
				began = start
				break
			}
		}
		return listener.Said.Time.Sub(began), listener.Said
	}
	return 0, nil
}
