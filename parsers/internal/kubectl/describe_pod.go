package kubectl

import "strings"

var (
	podPaths             = [][2]string{{"Start Time", "status.startTime"}}
	containerStatusPaths = [][2]string{{"Container ID", "containerID"}, {"Ready", "ready"}, {"Restart Count", "restartCount"}}
	containerSpecPaths   = [][2]string{
		{"Image", "image"}, {"Command", "command"}, {"Args", "args"}, {"Limits > memory", "resources.limits.memory"},
	}
	containerStatePaths = [][2]string{
		{"Reason", "reason"}, {"Message", "message"}, {"Exit Code", "exitCode"}, {"Started", "startedAt"}, {"Finished", "finishedAt"},
	}
)

func addPod(pod draft, described outline) {
	described.copyTo(pod, podPaths)
	node := described.find("Node")
	name, _, _ := strings.Cut(node.value, "/")
	pod.set("spec.nodeName", name, node.line)
	grace := described.find("Termination Grace Period")
	pod.set("metadata.deletionGracePeriodSeconds", strings.TrimSuffix(grace.value, "s"), grace.line)
	for _, selector := range described.find("Node-Selectors").values() {
		pod.setLabels("spec.nodeSelector", selector.text, selector.number)
	}
	for _, volume := range outlineOf(described.find("Volumes").body) {
		outlineOf(volume.body).copyTo(pod.add("spec.volumes", volume.line), [][2]string{{"ClaimName", "persistentVolumeClaim.claimName"}})
	}
	addContainers(pod, described.find("Init Containers"), "spec.initContainers", "status.initContainerStatuses")
	addContainers(pod, described.find("Containers"), "spec.containers", "status.containerStatuses")
}

func addContainers(pod draft, list heading, specPath, statusPath string) {
	for _, container := range outlineOf(list.body) {
		described := outlineOf(container.body)
		spec := pod.add(specPath, container.line)
		spec.set("name", container.key, container.line)
		described.copyTo(spec, containerSpecPaths)

		status := pod.add(statusPath, container.line)
		status.set("name", container.key, container.line)
		described.copyTo(status, containerStatusPaths)
		for _, names := range [][2]string{{"State", "state."}, {"Last State", "lastState."}} {
			if state := described.find(names[0]); state.value != "" {
				outlineOf(state.body).copyTo(status.at(names[1]+strings.ToLower(state.value), state.line), containerStatePaths)
			}
		}
	}
}
