package messages

import (
	"net/url"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/timeline"
)

// resolveObject reads a filled-in object template.
func resolveObject(text string, line *Line) (timeline.Ref, bool) {
	if target, ok := strings.CutPrefix(text, "api:"); ok {
		return objectAt(target)
	}
	if text == "apiserver" {
		return apiServerOf(line.Base)
	}
	object := timeline.ParseRef(text)
	if object.Kind == timeline.KindPod && object.Namespace == "" {
		// The kubelet's NAME_NAMESPACE(UID).
		if name, rest, ok := strings.Cut(object.Name, "_"); ok {
			object.Name = name
			object.Namespace, object.UID, _ = strings.Cut(strings.TrimSuffix(rest, ")"), "(")
		}
	}
	return object, object.Kind != ""
}

// objectAt returns the object that a URL or path of the API names.
func objectAt(target string) (timeline.Ref, bool) {
	address, err := url.Parse(target)
	if err != nil {
		return timeline.Ref{}, false
	}
	var object timeline.Ref
	parts := strings.Split(strings.Trim(address.Path, "/"), "/")
	root := slices.IndexFunc(parts, func(part string) bool { return part == "api" || part == "apis" })
	switch {
	case root >= 0 && parts[root] == "api" && len(parts) > root+2:
		parts = parts[root+2:]
	case root >= 0 && len(parts) > root+3:
		object.Group, parts = parts[root+1], parts[root+3:]
	default:
		return object, false
	}
	if len(parts) > 2 && parts[0] == "namespaces" && parts[2] != "status" && parts[2] != "finalize" {
		object.Namespace, parts = parts[1], parts[2:]
	}
	object.Kind = timeline.KindOf(parts[0])
	if len(parts) > 1 {
		object.Name = parts[1]
	}
	return object, true
}

// apiServerOf returns the pod that an API server's event is about. A server that was not told its pod's
// name files its events under a namespace.
func apiServerOf(event timeline.Entry) (timeline.Ref, bool) {
	const namespace = "openshift-kube-apiserver"
	switch {
	case event.Object.Kind == timeline.KindPod:
		return event.Object, true
	case event.Reporter != nil:
		return *event.Reporter, true
	case strings.HasPrefix(event.Host, "apiserver-"):
		return timeline.PodRef("", event.Host), true // off the host's network, the host name is the pod's
	case event.Object.Name == namespace && event.Host != "":
		return timeline.PodRef(namespace, "kube-apiserver-"+event.Host), true
	}
	return timeline.Ref{}, false
}
