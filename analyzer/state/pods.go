package state

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

func (c *cluster) pods() *Area {
	kinds := []string{timeline.KindPod}
	all := slices.DeleteFunc(c.present(kinds...), func(pod *timeline.Object) bool { return pod.State.Pod == nil })
	worked := map[string]time.Time{} // when the latest pod of each series was made that runs or ran well
	hasFailures := map[string]bool{} // by namespace
	for _, pod := range all {
		hasFailures[pod.Ref.Namespace] = hasFailures[pod.Ref.Namespace] || pod.State.Phase == "Failed"
	}
	for _, pod := range all {
		if !hasFailures[pod.Ref.Namespace] || pod.State.Phase != "Succeeded" && having(pod, "Ready", "True") == nil {
			continue
		}
		if series := seriesOf(pod); pod.State.Created.After(worked[series]) {
			worked[series] = pod.State.Created
		}
	}
	live := slices.DeleteFunc(slices.Clone(all), func(pod *timeline.Object) bool {
		return pod.State.Phase == "Succeeded" || pod.State.Phase == "Failed" && worked[seriesOf(pod)].After(pod.State.Created)
	})
	area := c.survey(survey{"pods", "pod", "ready", kinds, "pods", c.judgePod}, live)
	switch over := len(all) - len(live); {
	case over > 0 && area.Total > 0:
		area.Summary += fmt.Sprintf("; %d more completed or were replaced", over)
	case over > 0:
		area.Health, area.Summary, area.Collect = Fine, count(over, "pod")+" completed", ""
	}
	return area
}

// seriesOf is the same for pods that take one another's place.
func seriesOf(pod *timeline.Object) string {
	if workload := pod.Workload(); workload != pod || len(pod.State.Labels) == 0 {
		return workload.Ref.String()
	}
	return fmt.Sprint(pod.Ref.Namespace, pod.State.Pod.Node, pod.State.Labels)
}

func (c *cluster) judgePod(pod *timeline.Object) Item {
	state, ready := pod.State, pod.State.Condition("Ready")
	switch {
	case !state.Deleting.IsZero() || state.Pod.Reason == "Terminating":
		return Item{Health: c.waiting(pod, state.Deleting, state.Grace+settling), Verdict: "terminating", Since: state.Deleting}
	case state.Phase == "Failed":
		return Item{Health: Warning, Verdict: "failed", Detail: cmp.Or(state.Pod.Message, state.Pod.Reason)}
	case ready != nil && ready.Status == "True":
		return Item{Health: Fine}
	case ready == nil && state.Phase != "Pending" && !slices.ContainsFunc(state.Pod.Containers, isWaiting):
		return Item{}
	}
	if unplaced := having(pod, "PodScheduled", "False"); unplaced != nil {
		return citing(unplaced, c.waiting(pod, unplaced.Since, settling), "waiting for a node")
	}
	item := Item{Verdict: "not ready", Detail: state.Pod.Reason, Since: state.Created}
	if ready != nil && !ready.Since.IsZero() {
		item = citing(ready, Moving, "not ready")
	}
	if item.Health = c.waiting(pod, item.Since, settling); state.Phase == "Pending" {
		item.Verdict = "pending"
	}
	for _, container := range state.Pod.Containers {
		switch {
		case isWaiting(container) && container.Waiting != "ContainerCreating" && container.Waiting != "PodInitializing":
			item.Health, item.Verdict, item.Detail = Broken, "in "+container.Waiting, container.Message
			return item
		case !container.Ready && container.Restarts > 1 && c.waiting(pod, state.Created, collecting) == Moving:
			item.Health, item.Verdict = Broken, "restarting"
		}
	}
	return item
}

func isWaiting(container timeline.ContainerState) bool { return container.Waiting != "" }

func (c *cluster) rollouts() *Area {
	kinds := []string{"deployment", "statefulset", "daemonset"}
	pods := map[*timeline.Object]Health{} // the worst of each workload
	for _, pod := range c.present(timeline.KindPod) {
		if pod.State.Pod != nil && pod.State.Phase != "Succeeded" && pod.State.Phase != "Failed" {
			pods[pod.Workload()] = max(pods[pod.Workload()], c.complete(c.judgePod(pod), pod, "").Health)
		}
	}
	return c.survey(survey{"rollouts", "workload", "rolled out and ready", kinds, "deployments,statefulsets,daemonsets",
		func(o *timeline.Object) Item {
			item := c.judgeWorkload(o, pods[o])
			item.Noun = o.Ref.Kind
			return item
		}}, c.present(kinds...))
}

func (c *cluster) judgeWorkload(workload *timeline.Object, pods Health) Item {
	state := workload.State
	wantedAt, readyAt, updatedAt := "spec.replicas", "status.readyReplicas", "status.updatedReplicas"
	if workload.Ref.Kind == "daemonset" {
		wantedAt, readyAt, updatedAt = "status.desiredNumberScheduled", "status.numberReady", "status.updatedNumberScheduled"
	}
	if state.Fields.Get(wantedAt) == "" {
		return Item{}
	}
	shows := func(path string) bool { return state.Form == timeline.FormWhole || state.Shows(path) }
	wanted, ready, updated := state.Int(wantedAt), state.Int(readyAt), state.Int(updatedAt)
	if !shows(readyAt) {
		ready = state.Int("status.availableReplicas")
	}
	item := Item{Health: max(pods, Moving), Verdict: "short of pods", Detail: fmt.Sprintf("%d of %d ready", ready, wanted)}
	old := state.Int("status.replicas") - updated
	progress := having(workload, "Progressing", "True")
	rolls := shows(updatedAt) && state.Fields.Get("spec.updateStrategy.type") != "OnDelete" &&
		(old > 0 || updated < min(wanted, ready) || ready < wanted && progress != nil && progress.Reason == "ReplicaSetUpdated")
	if rolls {
		item.Verdict = "rolling out"
	}
	if rolls && old > 0 {
		item.Detail += ", with " + count(old, "old pod") + " left"
	}
	switch stuck := bySigns(workload, sign{"ReplicaFailure", "True", Broken, "unable to make pods"}, sign{"Progressing", "False", Broken, "stuck"}); {
	case !rolls && ready >= wanted:
		return Item{Health: Fine}
	case stuck.Health == Broken:
		item.Health, item.Place, item.Since, item.Detail = Broken, stuck.Place, stuck.Since, item.Detail+": "+stuck.Detail
		if stuck.Verdict != "stuck" {
			item.Verdict = stuck.Verdict
			return item
		}
	case rolls && state.Fields.Get("spec.paused") == "true":
		item.Health, item.Verdict = Warning, "paused"
		return item
	case !rolls && pods < Moving: // no pod shows that it is on its way
		since := state.Created
		if unavailable := having(workload, "Available", "False"); unavailable != nil {
			since = cmp.Or(unavailable.Since, since)
		}
		item.Health = c.waiting(workload, since, settling)
	}
	if rolls && (item.Health == Broken || c.troubled[workload]) {
		item.Verdict = "stuck in a rollout"
	}
	return item
}

func (c *cluster) claims() *Area {
	kinds := []string{"persistentvolumeclaim"}
	return c.survey(survey{"claims", "claim", "bound", kinds, "pvc", func(o *timeline.Object) Item {
		switch state := o.State; {
		case !state.Deleting.IsZero() || state.Phase == "Terminating":
			return Item{Health: c.waiting(o, state.Deleting, settling), Verdict: "being deleted", Since: state.Deleting}
		case state.Phase == "Bound":
			return Item{Health: Fine}
		case state.Phase == "Lost":
			return Item{Health: Broken, Verdict: "without its volume"}
		case state.Phase == "Pending": // it may wait for its first pod, by design; a rule knows where it does not
			return Item{Health: Moving, Verdict: "pending", Since: state.Created}
		}
		return Item{}
	}}, c.present(kinds...))
}
