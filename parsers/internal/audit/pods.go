package audit

import (
	"net/http"
	"regexp"
	"time"

	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"

	"github.com/aftwake/aftwake/timeline"
)

var budgetName = regexp.MustCompile(`[Tt]he disruption budget ([^\s"\\]+)`)

func (a *analysis) noteEviction() {
	switch {
	case a.succeeded():
		delete(a.open, a.podBurst(timeline.EvictionRefused))
		delete(a.open, a.podBurst(timeline.ObjectPolled))
		a.addEffect(timeline.EvictionAccepted, a.target(), "eviction accepted, asked"+a.by(), "agent", a.sender().agent)
	case a.Code == http.StatusNotFound:
		a.noteMissing()
	case a.Code == http.StatusTooManyRequests && !a.throttled():
		a.fold(a.podBurst(timeline.EvictionRefused), shortPause, a.addBudgetRefusal)
	case a.Code == http.StatusInternalServerError && a.overlapsBudgets():
		a.fold(a.burst(timeline.EvictionRefused), shortPause, func() *note {
			return a.add(timeline.EvictionRefused, a.target(), "eviction refused: more than one budget covers the pod",
				a.requestFields("overlap", "true", "inferred", flag(a.statusMessage() == nil))...)
		})
	default:
		a.fold(a.burst(timeline.EvictionFailed), shortPause, func() *note {
			return a.add(timeline.EvictionFailed, a.target(), "eviction failed with "+a.code()+", asked"+a.by(), a.requestFields()...)
		})
	}
}

func (a *analysis) addBudgetRefusal() *note {
	details := a.details
	if details == nil {
		details = a.response.get("details")
	}
	summary, budget, why := "eviction refused by a disruption budget", "", ""
	for cause := range details.get("causes").elements() {
		if match := budgetName.FindSubmatch(cause.get("message").text()); match != nil {
			budget, why = a.intern(match[1]), a.intern(cause.get("message").text())
			summary = "eviction refused by budget " + budget
		}
	}
	n := a.add(timeline.EvictionRefused, a.target(), summary, a.requestFields("budget", budget, "cause", why)...)
	if why != "" {
		n.Text += " " + why
	}
	return n
}

// overlapsBudgets judges a 500. Before Kubernetes 1.24 no message is logged; this refusal is then
// known by coming at once and without a reason, unlike a failure of etcd or a webhook.
func (a *analysis) overlapsBudgets() bool {
	if message := a.statusMessage(); message != nil {
		return message.mentions("more than one PodDisruptionBudget")
	}
	return a.reason == nil && a.Took() < time.Second && !a.atStage(auditv1.StagePanic)
}

// podBurst is the key of one client's requests about the object, whatever their verb and outcome.
func (a *analysis) podBurst(signal timeline.Signal) key {
	return a.keys.object.and(a.actor()).andText(string(signal))
}

func (a *analysis) pollsPod() bool {
	return a.isCore("pods") && len(a.Subresource) == 0 && a.kubelet() == nil
}

// notePoll keeps every client's reads of a pod for now. Whether they matter may stand in another file.
func (a *analysis) notePoll() {
	switch {
	case a.Code == http.StatusNotFound && (a.pollsPod() || a.missesDeleted()):
		a.noteMissing()
	case a.findsFinalized():
		a.noteLingering(a.target())
	case a.succeeded() && a.pollsPod():
		delete(a.open, a.podBurst(timeline.ObjectMissing))
		a.fold(a.podBurst(timeline.ObjectPolled), 2*time.Minute, func() *note { return a.addRead(timeline.ObjectPolled) })
	}
}

func (a *analysis) noteMissing() {
	delete(a.open, a.podBurst(timeline.ObjectPolled))
	delete(a.deleting, a.keys.object)
	a.fold(a.podBurst(timeline.ObjectMissing), shortPause, func() *note { return a.addRead(timeline.ObjectMissing) })
}

func (a *analysis) addRead(signal timeline.Signal) *note {
	return a.add(signal, a.target(), a.summary(), "verb", a.intern(a.Verb), "code", a.code(), "agent", a.sender().agent)
}

func (a *analysis) notePodWrite(pod timeline.Ref) {
	placed := a.keys.object.andText("node")
	switch subresource := string(a.Subresource); {
	case subresource == "binding":
		node := a.intern(a.request.get("target", "name").text())
		a.states[placed] = node
		a.addScheduled(pod, node)
	case subresource == "" && a.does("create"):
		node := a.intern(a.body().get("spec", "nodeName").text())
		if node == "" {
			node = a.intern(a.kubelet())
		}
		placed = a.keys.collection.andText(pod.Name, "node")
		if a.states[placed] = node; node != "" {
			a.addScheduled(pod, node)
		}
		a.noteNewPod(pod)
	case subresource == "status":
		if node := a.kubelet(); node != nil && a.states[placed] != string(node) {
			a.states[placed] = a.intern(node)
			a.add(timeline.PodReported, pod, "status reported by the kubelet on "+string(node), "node", a.intern(node))
		}
		a.notePodReport(pod)
	case a.does("delete"):
		delete(a.states, placed)
		if !a.hasShown(pod) {
			a.noteBody(pod)
		}
	}
}

func (a *analysis) addScheduled(pod timeline.Ref, node string) {
	summary := "scheduled"
	if node != "" {
		summary += " to " + node
	}
	a.catchUp(pod)
	a.told[refKey(pod).andText(string(timeline.PodScheduled))] = true
	a.addEffect(timeline.PodScheduled, pod, summary+a.by(), "node", node)
}
