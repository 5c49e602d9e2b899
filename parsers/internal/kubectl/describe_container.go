package kubectl

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"github.com/aftwake/aftwake/timeline/quick"
)

// shownOfContainer lacks the names of ports, which older versions of kubectl leave out, and the headers of probes.
const shownOfContainer = "name image command args ports.containerPort ports.hostPort ports.protocol resources " +
	"livenessProbe readinessProbe startupProbe env envFrom volumeMounts.name volumeMounts.mountPath " +
	"volumeMounts.readOnly volumeMounts.subPath"

func addContainer(container draft, named heading) {
	container.set("name", named.key, named.line)
	for _, h := range named.inner() {
		switch h.key {
		case "Image":
			container.set("image", h.value, h.line)
		case "Port", "Ports":
			addContainerPorts(container, h)
		case "Host Port", "Host Ports":
			addHostPorts(container, h)
		case "Command", "Args":
			// An argument of several lines looks like several, and an empty one is lost.
			for _, line := range h.body {
				container.add(strings.ToLower(h.key), line.number).Text = strings.TrimSpace(line.text)
			}
		case "Limits", "Requests":
			container.putAll("resources."+strings.ToLower(h.key), h)
		case "Liveness", "Readiness", "Startup":
			addProbe(container.setEmpty(strings.ToLower(h.key)+"Probe", h.line), h)
		case "Environment":
			for _, variable := range h.inner() {
				addVariable(container.add("env", variable.line), variable)
			}
		case "Environment Variables from":
			addVariableSources(container, h)
		case "Mounts":
			addMounts(container, h)
		}
	}
}

// putAll makes a map of the "key: value" lines under a heading.
func (d draft) putAll(path string, h heading) {
	for _, inner := range h.inner() {
		if inner.key != "" {
			d.at(path, h.line).put(inner.key, inner.value, inner.line)
		}
	}
}

var containerPort = regexp.MustCompile(`(\d+)/(\w*)(?: \(([^)]+)\))?`)

func addContainerPorts(container draft, h heading) {
	for _, match := range containerPort.FindAllStringSubmatch(h.value, -1) {
		container.add("ports", h.line).setAll(h.line, "containerPort", match[1], "protocol", match[2], "name", match[3])
	}
}

func addHostPorts(container draft, h heading) {
	ports := container.Items("ports")
	for i, match := range containerPort.FindAllStringSubmatch(h.value, len(ports)) {
		if match[1] != "0" {
			draft{&ports[i]}.set("hostPort", match[1], h.line)
		}
	}
}

var probeLine = quick.New(`(?s)^(\S+) (.*?) ?delay=(\d+)s timeout=(\d+)s period=(\d+)s ` +
	`(?:#success|successThreshold)=(\d+) (?:#failure|failureThreshold)=(\d+)$`)

func addProbe(probe draft, h heading) {
	match := probeLine.Submatches(h.text())
	if match == nil {
		return
	}
	switch target := match[2]; match[1] {
	case "exec":
		probe.addTexts("exec.command", strings.Fields(strings.TrimSuffix(strings.TrimPrefix(target, "["), "]")), h.line)
	case "http-get":
		// A port may be a name, which package url refuses.
		scheme, rest, _ := strings.Cut(target, "://")
		address, _, _ := strings.Cut(rest, "/")
		host, port := cutPort(address)
		path, _ := url.PathUnescape(rest[len(address):])
		probe.at("httpGet", h.line).setAll(h.line, "scheme", strings.ToUpper(scheme), "host", host, "port", port, "path", path)
	case "tcp-socket":
		colon := strings.LastIndex(target, ":")
		probe.setAll(h.line, "tcpSocket.host", target[:max(colon, 0)], "tcpSocket.port", target[colon+1:])
	case "grpc":
		port, service, _ := strings.Cut(strings.TrimPrefix(target, "<pod>:"), " ")
		probe.setAll(h.line, "grpc.port", port, "grpc.service", strings.TrimSpace(service))
	}
	probe.setAll(h.line, "initialDelaySeconds", match[3], "timeoutSeconds", match[4], "periodSeconds", match[5],
		"successThreshold", match[6], "failureThreshold", match[7])
}

var (
	fromKey      = quick.New(`^<set to the key '(.*)' (in secret|of config map) '(.*)'>\s+Optional: (\w+)$`)
	fromField    = quick.New(`\(v1:((?:metadata|spec|status)\.\S+)\)$`)
	fromResource = quick.New(`\(((?:limits|requests)\.[\w-]+)\)$`)
	keySources   = map[string]string{"in secret": "valueFrom.secretKeyRef", "of config map": "valueFrom.configMapKeyRef"}
)

func addVariable(variable draft, h heading) {
	variable.set("name", h.key, h.line)
	if match := fromKey.Submatches(h.value); match != nil {
		variable.at(keySources[match[2]], h.line).setAll(h.line, "name", match[3], "key", match[1], "optional", match[4])
	} else if match := fromField.Submatches(h.value); match != nil {
		variable.set("valueFrom.fieldRef.fieldPath", match[1], h.line)
	} else if match := fromResource.Submatches(h.value); match != nil {
		variable.set("valueFrom.resourceFieldRef.resource", match[1], h.line)
	} else if text := cmp.Or(h.text(), h.value); text != "" {
		variable.put("value", text, h.line)
	}
}

var variableSource = quick.New(`^(\S+)\s+(ConfigMap|Secret)(?: with prefix '(.*)')?\s+Optional: (\w+)$`)

func addVariableSources(container draft, h heading) {
	for _, line := range h.values() {
		if match := variableSource.Submatches(line.text); match != nil {
			key := lowerFirst(match[2]) + "Ref"
			container.add("envFrom", line.number).setAll(line.number, "prefix", match[3], key+".name", match[1], key+".optional", match[4])
		}
	}
}

func lowerFirst(word string) string { return strings.ToLower(word[:1]) + word[1:] }

var mountLine = quick.New(`^(.+) from (\S+) \((ro|rw)(?:,path="(.*)")?\)$`)

func addMounts(container draft, h heading) {
	for _, line := range h.values() {
		if match := mountLine.Submatches(line.text); match != nil {
			mount := container.add("volumeMounts", line.number)
			mount.setAll(line.number, "name", match[2], "mountPath", match[1], "subPath", match[4])
			if match[3] == "ro" {
				mount.set("readOnly", "true", line.number)
			}
		}
	}
}
