package messages

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"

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

var (
	apiPath   = regexp.MustCompile(`/apis?/[^?\s"]*`) // a proxy may put its own path first
	apiParser = request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}
)

// objectAt returns the object that a URL or path of the API names.
func objectAt(target string) (timeline.Ref, bool) {
	path, _ := url.PathUnescape(apiPath.FindString(target))
	info, err := apiParser.NewRequestInfo(&http.Request{Method: http.MethodGet, URL: &url.URL{Path: path}})
	if err != nil || !info.IsResourceRequest || info.Resource == "" {
		return timeline.Ref{}, false
	}
	object := timeline.Ref{Kind: timeline.KindOf(info.Resource), Group: info.APIGroup, Namespace: info.Namespace, Name: info.Name}
	if object.Kind == timeline.KindNamespace {
		object.Namespace = ""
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
