package objects

import (
	"slices"
	"strings"
	"sync"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

// shape says which parts of a value are read at once; the decoders skip all others, which is most of a dump.
// A list has the shape of its items. One shape serves all kinds, as the kind may come last.
type shape struct {
	key    string
	parts  map[string]*shape
	whole  bool                  // all under it is read
	others func(key string) bool // which further keys to read, as scalars
}

var (
	scalarShape = &shape{}
	wholeShape  = &shape{} // stands for all parts, at any depth, and keeps nulls
)

// part returns the shape under a key, or nil if that is not read.
func (s *shape) part(key []byte, names *intake.Strings) (*shape, string) {
	if s == wholeShape {
		return s, names.Of(key)
	}
	if part := s.parts[string(key)]; part != nil {
		if part.whole {
			return wholeShape, part.key
		}
		return part, part.key
	}
	if s.others != nil {
		if name := names.Of(key); s.others(name) {
			return scalarShape, name
		}
	}
	return nil, ""
}

func (s *shape) add(keys ...string) *shape {
	for _, key := range keys {
		if s.parts == nil {
			s.parts = map[string]*shape{}
		}
		if s.parts[key] == nil {
			s.parts[key] = &shape{key: key}
		}
		s = s.parts[key]
	}
	return s
}

func (s *shape) addPath(path string) *shape { return s.add(strings.Split(path, ".")...) }

const (
	referenceKeys = "apiVersion kind namespace name uid fieldPath"
	stateKeys     = "running.startedAt waiting.reason waiting.message terminated.exitCode terminated.reason " +
		"terminated.message terminated.startedAt terminated.finishedAt terminated.containerID"
)

// readPaths pairs parents with the paths that are read under each, besides [fieldPaths].
var readPaths = [][2]string{
	{"", "apiVersion kind namespace type reason message note count eventTime firstTimestamp lastTimestamp " +
		"deprecatedCount deprecatedFirstTimestamp deprecatedLastTimestamp series.count series.lastObservedTime " +
		"reportingComponent reportingController reportingInstance"},
	{"source deprecatedSource", "component host"},
	{"involvedObject regarding metadata.ownerReferences spec.dependsOn status.resources endpoints.targetRef " +
		"subsets.addresses.targetRef subsets.notReadyAddresses.targetRef", referenceKeys},
	{"metadata", "name namespace uid resourceVersion creationTimestamp deletionTimestamp deletionGracePeriodSeconds " +
		"finalizers ownerReferences.controller continue"},
	{"spec", "finalizers schedulerName restartPolicy terminationGracePeriodSeconds " +
		"volumes.persistentVolumeClaim.claimName unschedulable conversion.strategy"},
	{"spec.containers spec.initContainers", "name image command args restartPolicy resources.limits.memory lifecycle.preStop"},
	{"spec.taints", "key value effect timeAdded"},
	{"status", "phase startTime nodeInfo.kubeletVersion addresses.address " +
		"disruptionsAllowed currentHealthy desiredHealthy expectedPods versions.name versions.version " +
		"inventory.entries.id resources.group"},
	{"status.conditions", "type status reason message lastTransitionTime"},
	{"status.history", "version chartVersion state status startedTime completionTime lastDeployed"},
	{"status.containerStatuses status.initContainerStatuses", "name containerID ready restartCount"},
	{"status.containerStatuses.state status.containerStatuses.lastState " +
		"status.initContainerStatuses.state status.initContainerStatuses.lastState", stateKeys},
	{"endpoints", "conditions.ready"},
	{"webhooks", "name failurePolicy timeoutSeconds rules.operations rules.apiGroups rules.resources"},
	{"webhooks.clientConfig spec.conversion.webhook.clientConfig spec.conversion.webhookClientConfig",
		"url service.namespace service.name"},
}

// objectShape is that of an object, or of a list of them.
var objectShape = func() *shape {
	list := newObjectShape()
	list.add("items").parts = newObjectShape().parts
	return list
}()

func newObjectShape() *shape {
	object := &shape{}
	for _, paths := range readPaths {
		for parent := range strings.SplitSeq(paths[0], " ") {
			for path := range strings.FieldsSeq(paths[1]) {
				object.addPath(strings.TrimPrefix(parent+"."+path, "."))
			}
		}
	}
	for _, path := range fieldPaths {
		object.addPath(path)
	}
	for _, path := range []string{"spec.selector", "spec.nodeSelector", "webhooks.namespaceSelector", "webhooks.objectSelector"} {
		selector := object.addPath(path)
		selector.others = anyKey
		selector.add("matchLabels").others = anyKey
		for _, key := range []string{"key", "operator", "values"} {
			selector.add("matchExpressions", key)
		}
	}
	addReferenceShapes(object)
	object.add("metadata", "labels").others = anyKey
	object.add("metadata", "annotations").others = isReadAnnotation
	object.add("data", serverConfigKey)
	return object
}

// pathShapes holds a *shape for each list of paths that was asked for. The code names only a few.
var pathShapes sync.Map

// shapeOfPaths is that of all under the paths, and of what finds an object in a list. With none, it is the whole.
func shapeOfPaths(paths []string) *shape {
	if len(paths) == 0 {
		return wholeShape
	}
	key := strings.Join(paths, " ")
	known, _ := pathShapes.Load(key)
	if object, isKnown := known.(*shape); isKnown {
		return object
	}
	object := &shape{}
	for _, path := range slices.Concat(paths, []string{"apiVersion", "kind", "metadata.name", "metadata.namespace"}) {
		object.addPath(path).whole = true
	}
	object.add("items").parts = object.parts
	pathShapes.Store(key, object)
	return object
}

func anyKey(string) bool { return true }

// readAnnotations are prefixes. Other annotations can be huge, and can hold a Secret's data.
var readAnnotations = []string{
	"kubernetes.io/config.", "deployment.kubernetes.io/revision", "cluster-autoscaler.kubernetes.io/",
	"volume.kubernetes.io/selected-node", "control-plane.alpha.kubernetes.io/leader", "karpenter.sh/do-not-",
	"machineconfiguration.openshift.io/", "machine.openshift.io/machine", "meta.helm.sh/", "helm.sh/hook",
	"kustomize.toolkit.fluxcd.io/", "helm.toolkit.fluxcd.io/", "argocd.argoproj.io/tracking-id", "crossplane.io/paused",
}

func isReadAnnotation(key string) bool {
	return slices.ContainsFunc(readAnnotations, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}
