package kubectl

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// description is what kubectl describe printed of one object.
type description struct {
	outline
	lines []textLine
	data  []textLine // of a ConfigMap or a Secret, from the heading Data on
	shown []string   // the paths at which it would show whatever the object has
}

func (d *description) show(prefix, paths string) {
	for path := range strings.FieldsSeq(paths) {
		d.shown = append(d.shown, prefix+path)
	}
}

// describer undoes one of kubectl's. What it prints that is no field of the object goes under "described".
type describer struct {
	kinds string      // those that are printed in this way; without a command, it is the first
	sign  string      // a heading that no kind further down has
	last  string      // a late heading, without which the description was cut short
	paths [][2]string // of the headings that hold one value
	read  func(draft, *description)
}

var describers = []describer{
	{timeline.KindNode, "Roles", "System Info", nodePaths, addNode},
	{timeline.KindPod, "Node", "Tolerations", podPaths, addPod},
	{timeline.KindPod, "Containers", "Tolerations", podPaths, addPod},
	{"deployment", "StrategyType", templateEnd, deploymentPaths, addDeployment},
	{"daemonset", "Desired Number of Nodes Scheduled", templateEnd, daemonSetPaths, addWorkload},
	{"statefulset", "Update Strategy", "Volume Claims", statefulSetPaths, addStatefulSet},
	{"cronjob", "Schedule", templateEnd, cronJobPaths, addWorkload},
	{"job", "Parallelism", templateEnd, jobPaths, addJob},
	{"replicaset replicationcontroller", "Pods Status", templateEnd, nil, addWorkload},
	{timeline.KindBudget, "Status > Allowed disruptions", "Status > Total", budgetPaths, nil},
	{kindService, "Session Affinity", "Session Affinity", servicePaths, addService},
	{"endpoints", "Subsets", "Events", nil, addSubsets},
	{"endpointslice", "AddressType", "Events", [][2]string{{"AddressType", "addressType"}}, addSlice},
	{kindVolume, "Reclaim Policy", "Source", volumePaths, addVolume},
	{kindClaim, "Access Modes", "Access Modes", claimPaths, addClaim},
	{"storageclass", "IsDefaultClass", "VolumeBindingMode", classPaths, addClass},
	{"ingress", "Default backend", "Annotations", [][2]string{{"Ingress Class", "spec.ingressClassName"}}, addIngress},
	{"networkpolicy", "Spec > PodSelector", "Spec > Policy Types", nil, addPolicy},
	{"horizontalpodautoscaler", "Max replicas", "Max replicas", autoscalerPaths, addAutoscaler},
	{"serviceaccount", "Image pull secrets", "Events", nil, addAccount},
	{"role clusterrole", "PolicyRule", "PolicyRule", nil, addRules},
	{"rolebinding clusterrolebinding", "Subjects", "Subjects", bindingPaths, addBinding},
	{"secret", secretSign, secretSign, [][2]string{{"Type", "type"}}, addSecret},
	{"configmap", configMapSign, "Events", nil, addConfigMap},
	{"resourcequota", quotaSign, quotaSign, nil, addQuotas},
	{"limitrange", limitsSign, limitsSign, nil, addLimits},
}

// The signs that are not headings.
const (
	secretSign    = "Type, Data"
	configMapSign = "Data"
	quotaSign     = "Resource Used Hard"
	limitsSign    = "Type Resource Min Max Default Request Default Limit Max Limit/Request Ratio"
)

func (d *description) has(sign string) bool {
	switch sign {
	case secretSign:
		return d.data != nil && d.find("Type").line > 0
	case configMapSign:
		return d.data != nil
	case quotaSign, limitsSign:
		return slices.ContainsFunc(d.outline, func(h heading) bool { return strings.Join(strings.Fields(h.value), " ") == sign })
	}
	return d.find(sign).line > 0
}

// commonPaths are read in every kind, even one with no describer here, and in an excerpt.
var commonPaths = [][2]string{
	{"CreationTimestamp", "metadata.creationTimestamp"}, {"Reason", "status.reason"}, {"Message", "status.message"},
}

// addBuiltIn takes the kind that the command or the file's name gives, if any.
func addBuiltIn(object draft, described *description, named string) {
	i := slices.IndexFunc(describers, func(d describer) bool { return described.has(d.sign) })
	if i < 0 {
		i = slices.IndexFunc(describers, func(d describer) bool { return slices.Contains(strings.Fields(d.kinds), named) })
	}
	var known describer
	if i >= 0 {
		known = describers[i]
		if kinds := strings.Fields(known.kinds); !slices.Contains(kinds, named) {
			named = kinds[0]
		}
	}
	object.set("kind", named, object.Line)
	described.copyTo(object, commonPaths)
	described.copyTo(object, known.paths)
	for _, h := range described.outline {
		described.show("", addCommon(object, h))
	}
	for _, path := range known.paths {
		described.show("", path[1])
	}
	if known.read != nil {
		known.read(object, described)
	}
	if i < 0 || !described.has(known.last) {
		described.shown = nil
	}
}

var (
	terminating  = quick.New(`^Terminating \(lasts (\S+)\)`)
	replicaCount = regexp.MustCompile(`(\d+) (\w+)`)
	replicaPaths = map[string]string{
		"desired": "spec.replicas", "total": "status.replicas", "current": "status.replicas", "updated": "status.updatedReplicas",
		"available": "status.availableReplicas", "unavailable": "status.unavailableReplicas",
	}
)

// addCommon reads a heading that several kinds have, and returns the paths that it shows.
func addCommon(object draft, h heading) (shown string) {
	switch h.key {
	case "Labels":
		return "metadata.labels"
	case "Status":
		if match := terminating.Submatches(h.value); match != nil {
			object.at("metadata.deletionTimestamp", h.line).Text = match[1]
			h.value = "Terminating"
		}
		object.set("status.phase", h.value, h.line)
	case "Controlled By":
		owner := object.add("metadata.ownerReferences", h.line)
		owner.setReference(h.value, h.line)
		owner.set("controller", "true", h.line)
	case "Finalizers":
		object.addTexts("metadata.finalizers", words(h.value), h.line)
		return "metadata.finalizers"
	case "Selector":
		object.setPodSelector(h.value, h.line)
		return "spec.selector"
	case "Replicas":
		return object.setCounts(h, replicaPaths)
	case "Conditions":
		for _, r := range h.rows() {
			condition := object.addCondition(r.get("TYPE"), r.get("STATUS"), r.line)
			condition.setAll(r.line, "lastHeartbeatTime", r.get("LASTHEARTBEATTIME"),
				"lastTransitionTime", r.get("LASTTRANSITIONTIME"), "reason", r.get("REASON"), "message", r.get("MESSAGE"))
		}
		return "status.conditions.type status.conditions.status"
	}
	return ""
}

// setCounts reads "1 desired | 0 updated", and returns the paths that it has set.
func (d draft) setCounts(h heading, paths map[string]string) string {
	var set []string
	for _, match := range replicaCount.FindAllStringSubmatch(h.value, -1) {
		if path := paths[match[2]]; path != "" {
			d.set(path, match[1], h.line)
			set = append(set, path)
		}
	}
	return strings.Join(set, " ")
}
