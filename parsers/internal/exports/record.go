package exports

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/bundle"
	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline/quick"
)

type kind uint8

const (
	logLine kind = iota
	auditEvent
	clusterEvent
)

// record is a row, unwrapped.
type record struct {
	line    int
	time    time.Time
	origin  intake.Origin
	kind    kind
	payload []byte
}

// What the services call each part of a record, the likeliest first.
var (
	// Only a log service has these.
	servicePayloadKeys = strings.Fields("@message log_s properties.log textpayload _raw logmessage logentry syslogmessage " +
		"additionalfields.log")
	payloadKeys = slices.Concat(servicePayloadKeys,
		strings.Fields("jsonpayload.message line log message body.text body.structured body content attributes.message"))

	collectorPodKeys = strings.Fields("kubernetes.pod_name kubernetes.pod.name kubernetes_pod_name k8s.pod.name k8s_pod_name " +
		"resource.k8s.pod.name resource.labels.pod_name pod_s properties.pod additionalfields.pod")
	podKeys       = slices.Concat(collectorPodKeys, labelKeys("pod pod_name podname kubernetes_pod_name k8s_pod_name"))
	namespaceKeys = slices.Concat(strings.Fields("kubernetes.namespace_name kubernetes.namespace k8s.namespace.name "+
		"resource.k8s.namespace.name resource.labels.namespace_name"),
		labelKeys("namespace namespace_name podnamespace kubernetes_namespace_name k8s_namespace_name kube_namespace"))
	containerKeys = slices.Concat(strings.Fields("kubernetes.container_name kubernetes.container.name k8s.container.name "+
		"resource.k8s.container.name resource.labels.container_name resource.labels.component_name"),
		labelKeys("container container_name containername kubernetes_container_name k8s_container_name kube_container_name"), []string{"category"})
	nodeKeys = slices.Concat(strings.Fields("kubernetes.host kubernetes.node.name k8s.node.name resource.k8s.node.name "+
		"resource.labels.node_name labels.compute.googleapis.com/resource_name jsonpayload._hostname _hostname host.name "+
		"attributes.host"),
		labelKeys("node_name node nodename kubernetes_host k8s_node_name hostname host computer"))
	unitKeys = slices.Concat(strings.Fields("jsonpayload.syslog_identifier jsonpayload._systemd_unit systemd.u.syslog_identifier "+
		"systemd.t.systemd_unit processname process.name"), labelKeys("syslog_identifier _systemd_unit systemd_unit unit"))
	podUIDKeys      = strings.Fields("kubernetes.pod_id kubernetes.pod.uid k8s.pod.uid")
	containerIDKeys = strings.Fields("kubernetes.docker_id kubernetes.container_id containerid")
	streamKeys      = strings.Fields("@logstream logstreamname logstream")
	pathKeys        = slices.Concat(strings.Fields("source log.file.path tag"), labelKeys("filename"), streamKeys)
	auditKeys       = strings.Fields("event kubernetes.audit")
)

// labelKeys returns the keys of labels, which stand in the row itself or in one of Loki's or Grafana's groups.
func labelKeys(names string) (keys []string) {
	for name := range strings.FieldsSeq(names) {
		keys = append(keys, name, "labels."+name, "stream."+name, "fields."+name, "labels.structuredmetadata."+name)
	}
	return keys
}

// isExported tells a service's record from the JSON that a program, Docker or kubectl writes.
func (r *row) isExported() bool {
	switch {
	case r.empty:
		return true
	case r.has(cloudAuditKeys...), r.has("jsonpayload"), r.has(servicePayloadKeys...), r.isAuditTable(), r.isFlatAuditEvent(), r.isEventTable():
		return true
	case r.isAuditEvent(), r.isClusterEvent() && r.has("metadata"):
		return r.wrapped
	case r.has(collectorPodKeys...), r.isRoutedEvent(), r.nestedAuditEvent() != nil:
		return true
	case !r.has(payloadKeys...):
		return false
	case r.has("timegenerated"): // every table of Azure's has it
		return true
	}
	ownLine := r.has("level", "severity", "caller", "__realtime_timestamp")
	// The reader of logs takes a journal that has one record on each line.
	if r.has("__realtime_timestamp") && r.spread || !ownLine && r.has("_systemd_unit", "syslog_identifier") {
		return true
	}
	return r.wrapped && r.has(timeKeys...) || r.has(streamKeys...) || r.has("line") && r.has("timestamp") && !r.has("message", "msg") ||
		!ownLine && r.has(podKeys...) || !ownLine && r.has("log") && r.has(unitKeys...) || kindOf(r.first(payloadKeys...)) == auditEvent
}

func (r *row) isAuditEvent() bool {
	return r.has("auditid") && r.has("verb") && r.whole != nil && !r.isAuditTable()
}
func (r *row) isClusterEvent() bool { return r.has("involvedobject", "regarding") && r.whole != nil }

// nestedAuditEvent returns the audit event that a collector has parsed into a field, if there is one.
func (r *row) nestedAuditEvent() []byte {
	for _, key := range auditKeys {
		if event := r.first(key); kindOf(event) == auditEvent {
			return event
		}
	}
	return nil
}

func (r *row) isJournalRecord() bool { return r.has("message") && r.has(unitKeys...) }

// isRoutedEvent reports whether the row is as eventrouter or a watch gives an event.
func (r *row) isRoutedEvent() bool {
	return r.has("verb", "type") && kindOf(r.first("event", "object")) == clusterEvent
}

// kindOf only has to choose a reader, which then checks the payload.
func kindOf(payload []byte) kind {
	if !bytes.HasPrefix(payload, []byte{'{'}) {
		return logLine
	}
	switch {
	case bytes.Contains(payload, []byte(`"auditID"`)) && bytes.Contains(payload, []byte(`"stage"`)):
		return auditEvent
	case bytes.Contains(payload, []byte(`"involvedObject":`)), bytes.Contains(payload, []byte(`"regarding":`)):
		return clusterEvent
	}
	return logLine
}

// unwrapper turns the rows of one file into records.
type unwrapper struct {
	sheet    *intake.Sheet
	zone     *time.Location
	guessed  bool // a zone
	misspelt bool // a time
}

func (u *unwrapper) record(r *row) (record, bool) {
	result := record{line: r.line, origin: r.origin(u.sheet.Origin)}
	at, local := r.time(timeKeys, u.zone)
	result.time = at
	switch {
	case r.has(cloudAuditKeys...):
		event, err := cloudLoggingEvent(r, at)
		if err != nil {
			u.sheet.Lose(r.line, "audit entry cannot be read: %v", err)
		}
		result.kind, result.payload = auditEvent, event
	case r.isAuditTable():
		result.kind, result.payload = auditEvent, azureTableEvent(r, u.zone)
	case r.isFlatAuditEvent():
		result.kind, result.payload = auditEvent, r.unflatten(at.Format(time.RFC3339Nano))
	case r.nestedAuditEvent() != nil:
		result.kind, result.payload = auditEvent, r.nestedAuditEvent()
	case r.has("__realtime_timestamp") && r.whole != nil:
		result.payload = oneLine(r.whole)
	case r.isEventTable():
		result.kind, result.payload = clusterEvent, r.tableEvent(u.zone)
	case r.isRoutedEvent():
		result.kind, result.payload = clusterEvent, r.first("event", "object")
	case r.isAuditEvent():
		result.kind, result.payload = auditEvent, r.whole
	case r.isClusterEvent() && !r.has("log"):
		result.kind, result.payload = clusterEvent, r.whole
	default:
		result.payload = bytes.TrimRight(r.payload(), "\r\n")
		result.kind = kindOf(result.payload)
		if inner := r.inner(&result); inner != nil {
			return u.record(inner)
		}
		if result.kind == logLine && bytes.HasPrefix(result.payload, []byte("{\n")) {
			result.payload = oneLine(result.payload) // it was one line, until the export indented it
		}
	}
	if local && !u.guessed && (result.kind == logLine || r.isAuditTable()) {
		u.guessed = true
		note(u.sheet, 0, "the export's times have no zone, and are taken as UTC (set it with --input-tz)")
	}
	if written := r.get(timeKeys...); at.IsZero() && written != "" && !u.misspelt && result.kind == logLine {
		u.misspelt = true
		note(u.sheet, r.line, fmt.Sprintf(
			"the time %.40q is not understood, so only the lines' own times count (export it as 2021-11-30T02:09:18Z)", written))
	}
	if result.kind == auditEvent {
		result.payload = restoreDots(result.payload)
		// An API server writes its events in this order; a service's own time is coarser, or later.
		result.time = cmp.Or(stageTime(result.payload), at)
	}
	return result, len(result.payload) > 0
}

func (r *row) payload() []byte {
	// Cloud Logging takes a JSON line apart, and makes one of a klog line's message.
	if whole := r.fields["jsonpayload"].data; whole != nil && (!r.has("jsonpayload.message") || kindOf(whole) != logLine) {
		return whole
	}
	if payload := r.first(payloadKeys...); payload != nil || !r.has(collectorPodKeys...) {
		return payload
	}
	return r.whole // the collector has merged a JSON line into the record
}

// inner returns the record's payload as a row, if one collector has wrapped what another one wrote.
func (r *row) inner(outer *record) *row {
	if outer.kind == auditEvent || len(outer.payload) == len(r.whole) || !bytes.HasPrefix(outer.payload, []byte{'{'}) {
		return nil
	}
	inner := newRow(r.line, nil)
	inner.whole = outer.payload
	if !inner.setMembers("", outer.payload) || !inner.isExported() && !inner.isJournalRecord() {
		return nil
	}
	for key, value := range r.fields {
		if !inner.has(key) && !slices.Contains(payloadKeys, key) && !strings.HasPrefix(key, "jsonpayload") {
			inner.fields[key] = value
		}
	}
	return inner
}

var (
	// controlPlaneStream is how EKS names the stream of one process of its control plane.
	controlPlaneStream = quick.New(`^(kube-[a-z-]+|authenticator|cloud-controller-manager)-[0-9a-f]{32}$`)
	plainName          = quick.New(`^[\w.@-]+$`)
)

func (r *row) origin(file intake.Origin) intake.Origin {
	name := func(keys []string) string {
		for _, key := range keys {
			// Datadog's CSV quotes names once more.
			if text := bytes.Trim(r.fields[key].text(), `"`); len(text) > 0 && plainName.Match(text) {
				return string(text)
			}
		}
		return ""
	}
	origin := intake.Origin{
		Pod: name(podKeys), Node: cmp.Or(name(nodeKeys), file.Node), Unit: strings.TrimSuffix(name(unitKeys), ".service"),
		Partial: file.Partial, UTC: file.UTC,
	}
	if stream := controlPlaneStream.Submatches(r.get(streamKeys...)); stream != nil && origin.Pod == "" {
		origin.Pod, origin.Container = stream[0], stream[1]
	} else if origin.Pod != "" || r.has("resource.labels.component_name") {
		origin.Namespace, origin.Container, origin.PodUID = name(namespaceKeys), name(containerKeys), name(podUIDKeys)
		origin.ContainerID = intake.BareContainerID(r.get(containerIDKeys...))
	} else if path := r.get(pathKeys...); strings.HasSuffix(path, ".log") {
		// Fluent Bit's tags are the path, with dots for its slashes.
		if _, name, tagged := strings.Cut(path, "var.log.containers."); tagged {
			path = name
		}
		located := bundle.OriginOf(path)
		origin.Namespace, origin.Pod, origin.PodUID = located.Namespace, located.Pod, located.PodUID
		origin.Container, origin.ContainerID = located.Container, located.ContainerID
	}
	return origin
}
