package kubectl

import (
	"regexp"
	"strings"

	"github.com/aftwake/aftwake/timeline/quick"
)

const templateEnd = "Pod Template > Volumes"

var (
	deploymentPaths = [][2]string{{"StrategyType", "spec.strategy.type"}, {"MinReadySeconds", "spec.minReadySeconds"}}
	daemonSetPaths  = [][2]string{
		{"Desired Number of Nodes Scheduled", "status.desiredNumberScheduled"},
		{"Current Number of Nodes Scheduled", "status.currentNumberScheduled"},
		{"Number of Nodes Scheduled with Up-to-date Pods", "status.updatedNumberScheduled"},
		{"Number of Nodes Scheduled with Available Pods", "status.numberAvailable"},
		{"Number of Nodes Scheduled with Available Pods", "status.numberReady"}, // the nearest that it prints
		{"Number of Nodes Misscheduled", "status.numberMisscheduled"},
	}
	statefulSetPaths = [][2]string{{"Update Strategy > Partition", "spec.updateStrategy.rollingUpdate.partition"}}
	jobPaths         = [][2]string{
		{"Parallelism", "spec.parallelism"}, {"Completions", "spec.completions"}, {"Start Time", "status.startTime"},
		{"Completed At", "status.completionTime"},
	}
	cronJobPaths = [][2]string{
		{"Schedule", "spec.schedule"}, {"Concurrency Policy", "spec.concurrencyPolicy"}, {"Suspend", "spec.suspend"},
		{"Last Schedule Time", "status.lastScheduleTime"},
	}
	budgetPaths = [][2]string{
		{"Min available", "spec.minAvailable"}, {"Max unavailable", "spec.maxUnavailable"},
		{"Status > Allowed disruptions", "status.disruptionsAllowed"}, {"Status > Current", "status.currentHealthy"},
		{"Status > Desired", "status.desiredHealthy"}, {"Status > Total", "status.expectedPods"},
	}
	autoscalerPaths = [][2]string{{"Min replicas", "spec.minReplicas"}, {"Max replicas", "spec.maxReplicas"}}
)

func templatePath(workload draft) string {
	if workload.Get("kind") == "cronjob" {
		return "spec.jobTemplate.spec.template"
	}
	return "spec.template"
}

func addWorkload(workload draft, described *description) {
	h, path := described.find("Pod Template"), templatePath(workload)
	if h.line == 0 {
		return
	}
	template, headings := workload.at(path, h.line), h.inner()
	addLabels(template, headings)
	addPodSpec(template.setEmpty("spec", h.line), path+".spec.", headings, described)
	described.show(path+".", "metadata.labels metadata.annotations spec.serviceAccountName")
	described.show("", "metadata.annotations")

	// A DaemonSet has always shown this, which older versions of kubectl leave out of a template.
	if selector := described.find("Node-Selector"); selector.line > 0 && headings.find("Node-Selectors").line == 0 {
		template.setLabels("spec.nodeSelector", selector.value, selector.line)
		described.show(path+".", "spec.nodeSelector")
	}
}

var (
	rollingUpdate  = quick.New(`^(\S+) max unavailable, (\S+) max surge`)
	replicaSetName = regexp.MustCompile(`(\S+) \(\d+/\d+ replicas created\)`)
)

func addDeployment(deployment draft, described *description) {
	addWorkload(deployment, described)
	h := described.find("RollingUpdateStrategy")
	if match := rollingUpdate.Submatches(h.value); match != nil {
		deployment.at("spec.strategy.rollingUpdate", h.line).setAll(h.line, "maxUnavailable", match[1], "maxSurge", match[2])
	}
	h = described.find("NewReplicaSet")
	if match := replicaSetName.FindStringSubmatch(h.value); match != nil {
		deployment.set("described.newReplicaSet", match[1], h.line)
	}
	h = described.find("OldReplicaSets")
	for _, match := range replicaSetName.FindAllStringSubmatch(h.value, -1) {
		deployment.add("described.oldReplicaSets", h.line).Text = match[1]
	}
	described.show("spec.", "strategy")
}

func addStatefulSet(set draft, described *description) {
	addWorkload(set, described)
	described.copyTo(set, [][2]string{{"Service Name", "spec.serviceName"}, {"Pod Management Policy", "spec.podManagementPolicy"}})
	strategy := described.find("Update Strategy")
	set.set("spec.updateStrategy.type", strategy.value, strategy.line)
	claim := newDraft(0)
	for _, h := range described.find("Volume Claims").inner() {
		switch h.key {
		case "Name":
			claim = set.add("spec.volumeClaimTemplates", h.line)
			claim.set("metadata.name", h.value, h.line)
		case "StorageClass":
			claim.set("spec.storageClassName", h.value, h.line)
		case "Capacity":
			claim.set("spec.resources.requests.storage", strings.TrimPrefix(h.value, "<default>"), h.line)
		case "Access Modes":
			claim.addAccessModes("spec.accessModes", h.value, h.line)
		}
	}
	described.show("spec.volumeClaimTemplates.", "metadata.name spec.storageClassName spec.resources.requests spec.accessModes")
}

var jobCounts = map[string]string{
	"Active": "status.active", "Running": "status.active", "Succeeded": "status.succeeded", "Failed": "status.failed",
}

func addJob(job draft, described *description) {
	addWorkload(job, described)
	described.copyTo(job, [][2]string{{"Suspend", "spec.suspend"}, {"Backoff Limit", "spec.backoffLimit"}})
	deadline := described.find("Active Deadline Seconds")
	job.set("spec.activeDeadlineSeconds", strings.TrimSuffix(deadline.value, "s"), deadline.line)
	described.show("", "spec.activeDeadlineSeconds "+job.setCounts(described.find("Pods Statuses"), jobCounts))
}

var (
	autoscalerCounts = map[string]string{"current": "status.currentReplicas", "desired": "status.desiredReplicas"}
	utilization      = quick.New(`^resource (\S+) on pods\s+\(as a percentage of request\):\s+(?:(\d+)%|<unknown>).* / (\d+)%$`)
)

func addAutoscaler(autoscaler draft, described *description) {
	target := described.find("Reference")
	autoscaler.at("spec.scaleTargetRef", target.line).setReference(target.value, target.line)
	counts := described.find(autoscaler.Get("spec.scaleTargetRef.kind") + " pods")
	described.show("", "spec.scaleTargetRef "+autoscaler.setCounts(counts, autoscalerCounts))
	for _, line := range described.find("Metrics").values() {
		match := utilization.Submatches(line.text)
		if match == nil {
			continue
		}
		autoscaler.add("spec.metrics", line.number).setAll(line.number, "type", "Resource", "resource.name", match[1],
			"resource.target.type", "Utilization", "resource.target.averageUtilization", match[3])
		if match[2] != "" {
			autoscaler.add("status.currentMetrics", line.number).setAll(line.number, "type", "Resource", "resource.name", match[1],
				"resource.current.averageUtilization", match[2])
		}
	}
}
