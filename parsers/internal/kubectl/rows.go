package kubectl

import (
	"slices"
	"strings"

	"github.com/aftwake/aftwake/parsers/internal/objects"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

const (
	kindEvent   = "event"
	kindService = "service"
	kindClaim   = "persistentvolumeclaim"
	kindVolume  = "persistentvolume"
	kindRequest = "certificatesigningrequest"
)

type tableKind struct {
	kind    string
	columns []string
}

// likelyKinds knows a kind by columns that others may have too, so that a command's word counts for more.
var likelyKinds = []tableKind{
	{"replicaset", []string{"DESIRED", "CURRENT", "READY"}}, {"job", []string{"COMPLETIONS", "DURATION"}},
	{"cronjob", []string{"SCHEDULE", "SUSPEND", "LASTSCHEDULE"}}, {"storageclass", []string{"PROVISIONER"}},
	{"ingress", []string{"HOSTS", "ADDRESS", "PORTS"}}, {"networkpolicy", []string{"POD-SELECTOR"}},
	{"resourcequota", []string{"REQUEST", "LIMIT"}}, {"secret", []string{"TYPE", "DATA"}},
	{"serviceaccount", []string{"SECRETS"}}, {"horizontalpodautoscaler", []string{"REFERENCE", "MINPODS"}},
	{"certificate", []string{"READY", "SECRET"}}, {"challenge", []string{"STATE", "DOMAIN"}},
	{"application", []string{"SYNCSTATUS", "HEALTHSTATUS"}}, {"apiservice", []string{"SERVICE", "AVAILABLE"}},
	{"clusterserviceversion", []string{"DISPLAY", "REPLACES", "PHASE"}}, {"componentstatus", []string{"STATUS", "MESSAGE", "ERROR"}},
}

// tableKinds knows a kind by its columns.
var tableKinds = []tableKind{
	{timeline.KindPod, []string{"READY", "STATUS", "RESTARTS"}},
	{timeline.KindNode, []string{"STATUS", "ROLES"}},
	{timeline.KindBudget, []string{"ALLOWEDDISRUPTIONS"}},
	{"daemonset", []string{"DESIRED", "UP-TO-DATE", "NODESELECTOR"}},
	{"deployment", []string{"READY", "UP-TO-DATE", "AVAILABLE"}},
	{"endpointslice", []string{"ADDRESSTYPE", "ENDPOINTS"}},
	{"endpoints", []string{"ENDPOINTS"}},
	{"service", []string{"TYPE", "CLUSTER-IP"}},
	{"persistentvolumeclaim", []string{"STATUS", "VOLUME", "CAPACITY"}},
	{"persistentvolume", []string{"RECLAIMPOLICY", "CLAIM"}},
	{"clusteroperator", []string{"AVAILABLE", "PROGRESSING", "DEGRADED"}},
	{"clusterversion", []string{"VERSION", "AVAILABLE", "PROGRESSING", "STATUS"}},
	{"machineconfigpool", []string{"UPDATED", "UPDATING", "DEGRADED"}},
	{kindRequest, []string{"REQUESTOR", "CONDITION"}},
	{"release", []string{"REVISION", "UPDATED", "STATUS", "CHART"}}, // helm list
}

// columnPaths says where a column belongs: in any kind, or in the one named before it.
var columnPaths = map[string]string{
	"NAMESPACE": "metadata.namespace", "AGE": "metadata.creationTimestamp", "HOLDER": "spec.holderIdentity",
	"pod NODE": "spec.nodeName", "node VERSION": "status.nodeInfo.kubeletVersion",
	"ALLOWEDDISRUPTIONS":    "status.disruptionsAllowed",
	"deployment UP-TO-DATE": "status.updatedReplicas", "deployment AVAILABLE": "status.availableReplicas",
	"replicaset DESIRED": "spec.replicas", "replicaset CURRENT": "status.replicas", "replicaset READY": "status.readyReplicas",
	"daemonset DESIRED": "status.desiredNumberScheduled", "daemonset READY": "status.numberReady",
	"daemonset UP-TO-DATE": "status.updatedNumberScheduled", "service TYPE": "spec.type", "CLUSTER-IP": "spec.clusterIP",
	"namespace STATUS": "status.phase", "persistentvolume STATUS": "status.phase", "persistentvolumeclaim STATUS": "status.phase",
	"persistentvolumeclaim VOLUME": "spec.volumeName", "clusterversion VERSION": "status.desired.version",
	"MACHINECOUNT": "status.machineCount", "READYMACHINECOUNT": "status.readyMachineCount",
	"UPDATEDMACHINECOUNT": "status.updatedMachineCount", "DEGRADEDMACHINECOUNT": "status.degradedMachineCount",
	"SUSPENDED": "spec.suspend", "PACKAGE": "spec.package",
	"PHASE": "status.phase", "STATE": "status.state", "SYNCSTATUS": "status.sync.status", "HEALTHSTATUS": "status.health.status",
	"SIGNERNAME": "spec.signerName", "REQUESTOR": "spec.username",

	"pod IP": "status.podIP", "pod NOMINATEDNODE": "status.nominatedNodeName",
	"node OS-IMAGE": "status.nodeInfo.osImage", "node KERNEL-VERSION": "status.nodeInfo.kernelVersion",
	"node CONTAINER-RUNTIME": "status.nodeInfo.containerRuntimeVersion",
	"daemonset CURRENT":      "status.currentNumberScheduled", "daemonset AVAILABLE": "status.numberAvailable",
	"poddisruptionbudget MINAVAILABLE": "spec.minAvailable", "poddisruptionbudget MAXUNAVAILABLE": "spec.maxUnavailable",
	"persistentvolumeclaim CAPACITY": "status.capacity.storage", "persistentvolumeclaim STORAGECLASS": "spec.storageClassName",
	"persistentvolume CAPACITY": "spec.capacity.storage", "persistentvolume STORAGECLASS": "spec.storageClassName",
	"persistentvolume RECLAIMPOLICY": "spec.persistentVolumeReclaimPolicy", "VOLUMEMODE": "spec.volumeMode",
	"storageclass PROVISIONER": "provisioner", "storageclass RECLAIMPOLICY": "reclaimPolicy",
	"storageclass VOLUMEBINDINGMODE": "volumeBindingMode", "storageclass ALLOWVOLUMEEXPANSION": "allowVolumeExpansion",
	"cronjob SCHEDULE": "spec.schedule", "cronjob SUSPEND": "spec.suspend", "secret TYPE": "type",
	"ingress CLASS": "spec.ingressClassName", "endpointslice ADDRESSTYPE": "addressType",
	"horizontalpodautoscaler MINPODS": "spec.minReplicas", "horizontalpodautoscaler MAXPODS": "spec.maxReplicas",
	"horizontalpodautoscaler REPLICAS": "status.currentReplicas",
}

func (s *session) noteTable(t *table) {
	kind := s.sheet.Origin.Kind
	if s.command.verb == "get" && (!s.isTicket || !s.answer.shown) {
		kind = s.command.kind
	}
	for _, known := range likelyKinds {
		if kind == "" && t.has(known.columns...) {
			kind = known.kind
		}
	}
	for _, known := range slices.Backward(tableKinds) {
		if t.has(known.columns...) {
			kind = known.kind
		}
	}
	if kind == "" && t.has("AGE") && slices.ContainsFunc(t.columns, tellsHealth) {
		kind = timeline.KindUnknown
	}
	first := len(s.sheet.Snapshots)
	var shown []string // the same for all rows of a kind, so they share it
	for _, r := range t.rows {
		if t.listsEvents() {
			event := r.event()
			event.at("involvedObject", r.line).setReference(r.involved(), r.line)
			s.dateByName(r)
			s.note(event, objects.Carrier{})
		} else if object, paths := r.object(kind); object.Get("kind") != "" {
			if !slices.Equal(shown, paths) {
				shown = paths
			}
			s.note(object, objects.Carrier{Form: timeline.FormRow, Sparse: true, Shown: shown, Cells: r.printed()})
		} else {
			s.sheet.LoseMinor(r.line, "table skipped: neither its columns nor a command above it say what it lists")
			return
		}
	}
	if !s.objects.Prompted && t.offsets != nil && !s.elided && kind != timeline.KindUnknown {
		s.objects.ListItems(s.sheet.Snapshots[first:])
	}
}

func (r row) printed() timeline.Fields {
	cells := make(timeline.Fields, 0, len(r.columns))
	for i, column := range r.columns {
		if column != unknownColumns {
			cells = append(cells, timeline.Field{Key: column, Value: r.cells[i]})
		}
	}
	return cells
}

// dateByName finds the time of collection in a wide table of events, which shows both the age of the
// first occurrence and, in the name, its time. Ages round down, so the latest answer is the best.
func (s *session) dateByName(r row) {
	first := objects.TimeInName(r.get("NAME"))
	if age, ok := objects.ParseAge(r.get("FIRSTSEEN")); ok && !first.IsZero() && first.Add(age).After(s.sheet.Collected) {
		s.sheet.Collected = first.Add(age)
	}
}

var (
	repeatedAge   = quick.New(`^(\S+) \(x(\d+) over (\S+)\)$`)
	leadingObject = quick.New(`^(spec\.\w*ontainers\{[^}]+\}): `)
)

// event rebuilds a row of get events, of events, or of a description's events.
func (r row) event() draft {
	event := newDraft(r.line)
	last, count, first := r.get("LASTSEEN", "AGE"), r.get("COUNT"), r.get("FIRSTSEEN")
	if match := repeatedAge.Submatches(last); match != nil {
		last, count, first = match[1], match[2], match[3]
	}
	message, fieldPath, name := r.get("MESSAGE"), r.get("SUBOBJECT"), r.get("NAME")
	if !r.has("OBJECT") && !eventSuffix.MatchString(name) {
		name = "" // it is the object's
	}
	if match := leadingObject.Submatches(message); match != nil {
		message, fieldPath = message[len(match[0]):], match[1]
	}
	component, host, _ := strings.Cut(r.get("SOURCE", "FROM"), ", ")
	if component != "kubelet" {
		host = "" // others name their pod, or themselves again
	}
	for _, part := range [][2]string{
		{"kind", kindEvent}, {"metadata.name", name}, {"metadata.namespace", r.get("NAMESPACE")},
		{"type", r.get("TYPE")}, {"reason", r.get("REASON")}, {"message", message},
		{"firstTimestamp", first}, {"lastTimestamp", last}, {"count", count},
		{"source.component", component}, {"source.host", host}, {"involvedObject.fieldPath", fieldPath},
	} {
		event.set(part[0], part[1], r.line)
	}
	return event
}

// object also returns the paths that the row shows.
func (r row) object(kind string) (object draft, shown []string) {
	object = newDraft(r.line)
	name, isDefault := strings.CutSuffix(r.get("NAME"), defaultMark)
	if prefix, rest, prefixed := strings.Cut(name, "/"); prefixed {
		kind, name = timeline.KindOf(prefix), rest
	}
	object.setAll(r.line, "kind", kind, "metadata.name", name)
	if isDefault {
		object.markDefaultClass(r.line)
	}
	for i, column := range r.columns {
		for _, key := range []string{column, kind + " " + column} {
			if path, known := columnPaths[key]; known {
				object.set(path, r.cells[i], r.line)
				shown = append(shown, path)
			} else if reader, known := columnReaders[key]; known {
				reader.read(object, r.cells[i], r)
				shown = append(shown, strings.Fields(reader.shows)...)
			}
		}
	}
	r.addHealth(object, kind)
	ready, wanted, isFraction := strings.Cut(r.get("READY"), "/")
	switch {
	case kind == timeline.KindPod:
		r.addPodStatus(object, ready == wanted)
	case kind == timeline.KindNode:
		r.addNodeStatus(object)
		shown = append(shown, "spec.unschedulable")
	case isFraction:
		object.set("status.readyReplicas", ready, r.line)
		object.set("spec.replicas", wanted, r.line)
		shown = append(shown, "status.readyReplicas", "spec.replicas")
	}
	return object, shown
}

func (r row) addNodeStatus(node draft) {
	readiness := map[string]string{"Ready": "True", "NotReady": "False", "Unknown": "Unknown"}
	for word := range strings.SplitSeq(r.get("STATUS"), ",") {
		if status, known := readiness[word]; known {
			node.addCondition("Ready", status, r.line)
		} else if word == "SchedulingDisabled" {
			node.set("spec.unschedulable", "true", r.line)
		}
	}
	for role := range strings.SplitSeq(r.get("ROLES"), ",") {
		if !isUnset(role) && !r.has("LABELS") {
			node.at("metadata.labels", r.line).put("node-role.kubernetes.io/"+role, "", r.line)
		}
	}
}

var (
	podFailure    = quick.New(`^(Evicted|Shutdown|NodeShutdown|Terminated|NodeAffinity|Preempting|DeadlineExceeded|UnexpectedAdmissionError|OutOf\w+)$`)
	containerWait = quick.New(`BackOff$|^Err[A-Z]|^(Create|Run|Image)\w+Error$|^(ContainerCreating|PodInitializing|InvalidImageName|\d+/\d+)$`)
)

// addPodStatus takes apart the column in which kubectl shows a phase, a pod's reason or a container's.
func (r row) addPodStatus(pod draft, ready bool) {
	status, isInit := strings.CutPrefix(r.get("STATUS"), "Init:")
	restarts, _, _ := strings.Cut(r.get("RESTARTS"), " ")
	phase, reason := "", ""
	container := pod.add("status.containerStatuses", r.line)
	container.set("restartCount", restarts, r.line)
	switch {
	case status == "Running" || status == "Pending":
		phase = status
	case status == "Completed":
		phase = "Succeeded"
	case podFailure.MatchString(status):
		phase, reason = "Failed", status
	case containerWait.MatchString(status):
		phase = "Pending"
		if status == "CrashLoopBackOff" && !isInit {
			phase = "Running"
		} else if strings.Contains(status, "/") {
			status = "PodInitializing"
		}
		container.set("state.waiting.reason", status, r.line)
	case status == "OOMKilled" || status == "Error":
		reason = status
		container.set("state.terminated.reason", status, r.line)
	default:
		reason = status
	}
	if ready {
		container.set("ready", "true", r.line)
	}
	pod.set("status.phase", phase, r.line)
	pod.set("status.reason", reason, r.line)
	if status != "Pending" && status != "SchedulingGated" && status != "Terminating" {
		pod.addCondition("PodScheduled", "True", r.line)
	}
	pod.addCondition("Ready", map[bool]string{true: "True", false: "False"}[ready], r.line)
}
