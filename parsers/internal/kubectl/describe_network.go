package kubectl

import (
	"strings"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

var servicePaths = [][2]string{
	{"Type", "spec.type"}, {"IP", "spec.clusterIP"}, {"External Name", "spec.externalName"},
	{"Session Affinity", "spec.sessionAffinity"}, {"External Traffic Policy", "spec.externalTrafficPolicy"},
}

var servicePort = quick.New(`^(?:(\S+)\s+)?(\S+)/(\w*)$`)

// addService notes under described.endpoints the first few ready addresses behind each port.
func addService(service draft, described *description) {
	described.copyTo(service, [][2]string{{"Internal Traffic Policy", "spec.internalTrafficPolicy"}})
	number := ""
	last := func() draft { // its place moves as the service gains parts
		ports := service.Items("spec.ports")
		return draft{&ports[len(ports)-1]}
	}
	for _, h := range described.outline {
		match := servicePort.Submatches(h.value)
		switch {
		case h.key == "IPs":
			service.addTexts("spec.clusterIPs", words(h.value), h.line)
		case h.key == "Port" && match != nil:
			number = match[2]
			service.add("spec.ports", h.line).setAll(h.line, "name", match[1], "port", number, "protocol", match[3])
		case number == "":
		case (h.key == "TargetPort" || h.key == "NodePort") && match != nil:
			last().set(lowerFirst(h.key), match[2], h.line)
		case h.key == "Endpoints":
			behind := service.add("described.endpoints", h.line)
			behind.set("port", number, h.line)
			behind.addTexts("addresses", addressesIn(h.value), h.line)
		}
	}
	described.show("", "metadata.annotations described.endpoints")
	described.show("spec.ports.", "name port protocol targetPort nodePort")
}

func addSubsets(endpoints draft, described *description) {
	subset := newDraft(0)
	for _, h := range described.find("Subsets").inner() {
		if h.key == "Addresses" {
			subset = endpoints.add("subsets", h.line)
			subset.Type = timeline.MapValue
		}
		switch h.key {
		case "Addresses", "NotReadyAddresses":
			for _, address := range addressesIn(h.value) {
				subset.add(lowerFirst(h.key), h.line).set("ip", address, h.line)
			}
		case "Ports":
			addEndpointPorts(subset, h)
		}
	}
	described.show("", "metadata.annotations subsets.addresses.ip subsets.notReadyAddresses.ip subsets.ports")
}

func addEndpointPorts(parent draft, h heading) {
	for _, r := range plainRows(h.body) {
		parent.add("ports", r.line).setAll(r.line, "name", r.cell(0), "port", r.cell(1), "protocol", r.cell(2))
	}
}

func addSlice(slice draft, described *description) {
	addEndpointPorts(slice, described.find("Ports"))
	endpoint := newDraft(0)
	for _, line := range described.find("Endpoints").body {
		key, value, _ := strings.Cut(strings.Join(strings.Fields(line.text), ""), ":")
		switch key {
		case "-Addresses":
			endpoint = slice.add("endpoints", line.number)
			endpoint.Type = timeline.MapValue
			endpoint.addTexts("addresses", addressesIn(value), line.number)
		case "Ready":
			endpoint.set("conditions.ready", value, line.number)
		case "NodeName":
			endpoint.set("nodeName", value, line.number)
		case "TargetRef":
			endpoint.at("targetRef", line.number).setReference(value, line.number)
		}
	}
	described.show("", "ports endpoints.addresses endpoints.conditions.ready endpoints.targetRef.name")
}

var (
	ingressBackend = quick.New(`^(?:(\S+)\s+)??([a-z\d-]+):([\w-]+) \(`)
	ingressTLS     = quick.New(`^(?:(\S+) terminates|SNI routes) ?(.*)$`)
)

func addIngress(ingress draft, described *description) {
	h := described.find("Default backend")
	// Older versions of kubectl name a backend of this name where there is none.
	if match := ingressBackend.Submatches(h.value); match != nil && match[2] != "default-http-backend" {
		ingress.at("spec.defaultBackend", h.line).setBackend(match[2], match[3], h.line)
	}
	for _, line := range described.find("TLS").values() {
		if match := ingressTLS.Submatches(line.text); match != nil {
			tls := ingress.add("spec.tls", line.number)
			tls.Type = timeline.MapValue
			tls.set("secretName", match[1], line.number)
			tls.addTexts("hosts", words(match[2]), line.number)
		}
	}
	rule := newDraft(0)
	for _, line := range described.find("Rules").values() {
		if match := ingressBackend.Submatches(line.text); match != nil {
			path := rule.add("http.paths", line.number)
			path.set("path", match[1], line.number)
			path.at("backend", line.number).setBackend(match[2], match[3], line.number)
		} else if len(strings.Fields(line.text)) == 1 {
			rule = ingress.add("spec.rules", line.number)
			rule.Type = timeline.MapValue
			if line.text != "*" {
				rule.set("host", line.text, line.number)
			}
		}
	}
	described.show("spec.", "defaultBackend.service tls rules.host rules.http.paths.path rules.http.paths.backend.service")
}

func (d draft) setBackend(service, port string, line int) {
	key := "service.port.name"
	if strings.Trim(port, "0123456789") == "" {
		key = "service.port.number"
	}
	d.setAll(line, "service.name", service, key, port)
}

func addPolicy(policy draft, described *description) {
	for _, h := range described.find("Spec").inner() {
		switch h.key {
		case "PodSelector":
			policy.setSelector("spec.podSelector", h.value, h.line)
		case "Allowing ingress traffic":
			addPolicyRules(policy, "spec.ingress", h)
		case "Allowing egress traffic":
			addPolicyRules(policy, "spec.egress", h)
		case "Policy Types":
			policy.addTexts("spec.policyTypes", words(h.value), h.line)
		}
	}
	described.show("", "spec")
}

func addPolicyRules(policy draft, path string, list heading) {
	var rule draft
	for _, h := range list.inner() {
		if h.key == "" { // a line of dashes between two rules, or the word that there are none
			rule = draft{}
			continue
		}
		if rule.Value == nil {
			rule = policy.add(path, h.line)
			rule.Type = timeline.MapValue
		}
		switch {
		case strings.HasPrefix(h.value, "<any>"):
		case strings.HasPrefix(h.key, "To Port"):
			port, protocol, _ := strings.Cut(h.value, "/")
			end := ""
			if h.key == "To Port Range" {
				port, end, _ = strings.Cut(port, "-")
			}
			rule.add("ports", h.line).setAll(h.line, "port", port, "endPort", end, "protocol", protocol)
		default:
			addPeer(rule.add(strings.ToLower(h.key), h.line), h.inner())
		}
	}
}

func addPeer(peer draft, headings outline) {
	for _, key := range []string{"NamespaceSelector", "PodSelector"} {
		h := headings.find(key)
		peer.setSelector(lowerFirst(key), h.value, h.line)
	}
	headings.copyTo(peer, [][2]string{{"IPBlock > CIDR", "ipBlock.cidr"}})
	except := headings.find("IPBlock > Except")
	peer.addTexts("ipBlock.except", words(except.value), except.line)
}
