package shutdown

import (
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// heldByOutage links an API server's shutdown to an outage that covers most of it, and its end. The minute for which
// one waits for open connections passes with or without an outage, and so does a grace period that is too short for it.
var heldByOutage = kit.CausedByControlPlane("the control plane, which an API server needs to finish its requests",
	func(shutdown, outage *analyzer.Finding) bool {
		middle := shutdown.Start.Add(shutdown.End.Sub(shutdown.Start) / 2)
		return strings.HasSuffix(shutdown.Container, "apiserver") && shutdown.Container != "kube-apiserver" &&
			!bool(analyzer.DetailOf[waitedForConnections](shutdown)) &&
			outage.Start.Before(middle) && outage.End.After(shutdown.End.Add(-kit.GiveUpDelay)) &&
			(!wasKilled(shutdown.Spans[0]) || hasTimeToDrain(shutdown.Spans[0], learnShutdownDelays(shutdown.Timeline())))
	})

const outageAdvice = "Mend the outage: its requests likely could not finish while that lasted."

func concludeOutage(f *analyzer.Finding) {
	if outage := kit.CauseOf(f, heldByOutage.Rules...); outage != nil {
		f.Explanation += " For most of that time " + outage.Brief + "."
		f.Advice = outageAdvice
	}
}

// retryAfterSet matches the setting as a flag, and as a key of a configuration in JSON or YAML.
var retryAfterSet = quick.New(`shutdown-send-retry-after(?:=true|(?:\s|\\|"|$)(?:[^:]|$)|[\\"]*:[\s\\"'\[n-]*true)`)

// sendsRetryAfter reports whether the pod's spec, or a ConfigMap that it uses, has the server turn clients away.
func sendsRetryAfter(pod *timeline.Object) bool {
	settings := []*timeline.Value{kit.SpecShowing(pod, "containers")}
	for _, config := range slices.Concat(pod.Needs(timeline.Uses), pod.Workload().Needs(timeline.Uses)) {
		if config.Ref.Kind == "configmap" {
			settings = append(settings, config.Body().At("data"))
		}
	}
	return slices.ContainsFunc(settings, func(value *timeline.Value) bool { return value != nil && retryAfterSet.Match(value.JSON()) })
}

func connectionsAdvice(pod *timeline.Object) string {
	if sendsRetryAfter(pod) {
		return "It already turns new requests away while it drains. Its audit log shows which clients held connections open."
	}
	return "Have the server turn clients away while it drains (--shutdown-send-retry-after), " +
		"so that open connections do not hold it for a minute."
}

// hasTimeToDrain reports whether the grace period covers the server's delay and the minute that it may wait after that.
func hasTimeToDrain(run *timeline.Span, delays shutdownDelays) bool {
	delay, known := delays.of(run)
	grace := kit.GraceOf(run)
	length, _ := run.Length()
	return known && grace > delay+time.Minute && length > delay+time.Minute
}
