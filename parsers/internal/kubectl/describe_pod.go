package kubectl

import (
	"strings"

	"github.com/aftwake/aftwake/timeline/quick"
)

var (
	podPaths = [][2]string{
		{"Start Time", "status.startTime"}, {"IP", "status.podIP"}, {"QoS Class", "status.qosClass"},
		{"NominatedNodeName", "status.nominatedNodeName"}, {"Priority", "spec.priority"},
	}
	podSpecPaths = [][2]string{
		{"Service Account", "serviceAccountName"}, {"Priority Class Name", "priorityClassName"},
		{"Runtime Class Name", "runtimeClassName"},
	}
	containerStatusPaths = [][2]string{
		{"Container ID", "containerID"}, {"Image ID", "imageID"}, {"Ready", "ready"}, {"Restart Count", "restartCount"},
	}
	containerStatePaths = [][2]string{
		{"Reason", "reason"}, {"Message", "message"}, {"Exit Code", "exitCode"}, {"Started", "startedAt"}, {"Finished", "finishedAt"},
	}
)

func addPod(pod draft, described *description) {
	node := described.find("Node")
	name, address, _ := strings.Cut(node.value, "/")
	pod.setAll(node.line, "spec.nodeName", name, "status.hostIP", address)
	for _, ip := range described.find("IPs").inner() {
		pod.add("status.podIPs", ip.line).set("ip", ip.value, ip.line)
	}
	grace := described.find("Termination Grace Period")
	pod.set("metadata.deletionGracePeriodSeconds", strings.TrimSuffix(grace.value, "s"), grace.line)
	addPodSpec(pod.setEmpty("spec", pod.Line), "spec.", described.outline, described)
	addStatuses(pod, described.find("Init Containers"), "status.initContainerStatuses")
	addStatuses(pod, described.find("Containers"), "status.containerStatuses")
	described.show("", "spec.nodeName metadata.annotations metadata.ownerReferences metadata.deletionTimestamp")
	described.show("status.", "phase reason message hostIP podIPs containerStatuses initContainerStatuses")
}

// addPodSpec reads what the description of a pod and that of a pod's template share.
func addPodSpec(spec draft, prefix string, headings outline, described *description) {
	headings.copyTo(spec, podSpecPaths)
	for _, list := range [][2]string{{"Init Containers", "initContainers"}, {"Containers", "containers"}} {
		for _, h := range headings.find(list[0]).inner() {
			addContainer(spec.add(list[1], h.line), h)
		}
		described.show(prefix+list[1]+".", shownOfContainer)
	}
	for _, h := range headings.find("Volumes").inner() {
		if h.key != "" {
			volume := spec.add("volumes", h.line)
			volume.set("name", h.key, h.line)
			addVolumeSource(volume, h.inner())
		}
	}
	described.show(prefix, "priorityClassName")
	described.show(prefix+"volumes.", "name persistentVolumeClaim configMap.name configMap.optional secret.secretName secret.optional "+
		"hostPath emptyDir projected.sources.configMap.name projected.sources.secret.name")
	for _, selector := range headings.find("Node-Selectors").values() {
		spec.setLabels("nodeSelector", selector.text, selector.number)
	}
	for _, line := range headings.find("Tolerations").values() {
		addToleration(spec, line)
	}
	// Older versions of kubectl leave these out.
	for _, path := range [][2]string{{"Service Account", "serviceAccountName"}, {"Node-Selectors", "nodeSelector"}, {"Tolerations", "tolerations"}} {
		if headings.find(path[0]).line > 0 {
			described.show(prefix, path[1])
		}
	}
}

var toleration = quick.New(`^(?:([^\s=:]*)(?:=([^\s:]*))?(?::(\w+))?)?? ?(op=Exists)?(?: for (-?\d+)s)?$`)

func addToleration(spec draft, line textLine) {
	if match := toleration.Submatches(line.text); match != nil {
		spec.add("tolerations", line.number).setAll(line.number, "key", match[1], "value", match[2], "effect", match[3],
			"operator", strings.TrimPrefix(match[4], "op="), "tolerationSeconds", match[5])
	}
}

func addStatuses(pod draft, list heading, path string) {
	for _, container := range list.inner() {
		described := container.inner()
		if described.find("State").line+described.find("Last State").line+described.find("Restart Count").line == 0 {
			continue // no kubelet has reported on it
		}
		status := pod.add(path, container.line)
		status.set("name", container.key, container.line)
		described.copyTo(status, containerStatusPaths)
		for _, names := range [][2]string{{"State", "state."}, {"Last State", "lastState."}} {
			if state := described.find(names[0]); state.value != "" {
				state.inner().copyTo(status.setEmpty(names[1]+strings.ToLower(state.value), state.line), containerStatePaths)
			}
		}
	}
}
