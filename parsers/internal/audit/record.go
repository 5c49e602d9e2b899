package audit

import (
	"bytes"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
	"k8s.io/apiserver/pkg/endpoints/request"
)

var uriParser = request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}

// completeTarget reads the object from the URI, as the API server does, when the event names none.
func (r *Record) completeTarget() {
	if r.Resource != nil || !bytes.HasPrefix(r.uri, []byte(`"/api`)) {
		return
	}
	address, err := url.ParseRequestURI(r.uri.String())
	if err != nil {
		return
	}
	info, err := uriParser.NewRequestInfo(&http.Request{Method: http.MethodGet, URL: &url.URL{Path: address.Path}})
	if err == nil && info.IsResourceRequest {
		r.Group, r.Resource, r.Subresource = []byte(info.APIGroup), []byte(info.Resource), []byte(info.Subresource)
		r.Namespace, r.Name = []byte(info.Namespace), []byte(info.Name)
	}
}

// Took returns how long the request had run when it was logged.
func (r *Record) Took() time.Duration {
	return time.Duration(r.Staged.UnixMicro()-r.Received.UnixMicro()) * time.Microsecond
}

// LongRunning reports whether the request stays open by design, as a watch or an exec does.
func (r *Record) LongRunning() bool {
	switch string(r.Subresource) {
	case "attach", "exec", "proxy", "log", "portforward":
		return true
	}
	return r.does("watch") || r.does("proxy") || len(r.Resource) == 0 && bytes.HasPrefix(r.path(), []byte("/debug/pprof/"))
}

func (r *Record) does(verb string) bool { return string(r.Verb) == verb }

func (r *Record) writes() bool {
	switch string(r.Verb) {
	case "create", "update", "patch", "delete", "deletecollection":
		return true
	}
	return false
}

// succeeded also holds for an event from which the status was filtered out.
func (r *Record) succeeded() bool { return r.Code < http.StatusBadRequest }

func (r *Record) isCore(resource string) bool {
	return len(r.Group) == 0 && string(r.Resource) == resource
}

func (r *Record) isLease() bool {
	return string(r.Resource) == "leases" && string(r.Group) == "coordination.k8s.io"
}

// DryRun reports whether the request asked for nothing to be stored.
func (r *Record) DryRun() bool {
	if r.uri.mentionsJoined("dry", "Run=All") {
		return true
	}
	options := r.request
	if string(r.Subresource) == "eviction" {
		options = options.get("deleteOptions")
	} else if !bytes.HasPrefix(r.Verb, []byte("delete")) {
		return false
	}
	return options.get("dryRun").mentions("All")
}

// actor returns the user whose rights the request ran with.
func (r *Record) actor() []byte {
	if len(r.Impersonated) > 0 {
		return r.Impersonated
	}
	return r.User
}

// kubelet returns the node whose kubelet made the request, if one did.
func (r *Record) kubelet() []byte {
	if node, found := bytes.CutPrefix(r.actor(), []byte("system:node:")); found {
		return node
	}
	return nil
}

// ObjectName returns the object's name, which only the response holds if the server made it up.
func (r *Record) ObjectName() []byte {
	if len(r.Name) == 0 && r.does("create") {
		return r.object().get("metadata", "name").text()
	}
	return r.Name
}

// Unfinished reports whether a later stage is still to come. A refused login has none.
func (r *Record) Unfinished() bool {
	return r.atStage(auditv1.StageRequestReceived) || r.atStage(auditv1.StageResponseStarted) && r.succeeded()
}

// URI returns the request's URI, with its query.
func (r *Record) URI() string { return r.uri.String() }

// SourceIPs returns the client's address, and then those of any proxies.
func (r *Record) SourceIPs() []string { return r.sourceIPs.strings() }

// Bodies returns the request's and the response's JSON, where it was logged.
func (r *Record) Bodies() (request, response []byte) { return r.request, r.response }

// address returns the client's own address, which comes before those of any proxies.
func (r *Record) address() []byte {
	for address := range r.sourceIPs.elements() {
		return address.text()
	}
	return nil
}

// path returns the URI without its query, which can hold secrets.
func (r *Record) path() []byte {
	if i := bytes.IndexByte(r.uri, '?'); i > 0 && bytes.IndexByte(r.uri[:i], '\\') < 0 {
		return r.uri[1:i]
	}
	path, _, _ := bytes.Cut(r.uri.text(), []byte("?"))
	return path
}

// statusMessage is in the status since Kubernetes 1.24, and before that only in the response.
func (r *Record) statusMessage() value {
	if r.message == nil && !r.succeeded() {
		return r.response.get("message")
	}
	return r.message
}

// object returns the object as the request left it, or nil if the response is absent or a Status.
func (r *Record) object() value {
	if !r.response.isObject() || r.response.get("kind").is("Status") {
		return nil
	}
	return r.response
}

// appendText renders the request in one line.
func (r *Record) appendText(text []byte) []byte {
	text = append(append(append(text, r.Verb...), ' '), r.path()...)
	if r.Code != 0 {
		text = strconv.AppendInt(append(text, ' '), int64(r.Code), 10)
	}
	if len(r.User) > 0 {
		text = append(append(text, " by "...), r.User...)
	}
	if len(r.Impersonated) > 0 {
		text = append(append(text, " as "...), r.Impersonated...)
	}
	return text
}

// Client returns what people call the user who made the request.
func (r *Record) Client() string {
	if len(r.Impersonated) > 0 {
		return shortName(string(r.User)) + " as " + shortName(string(r.Impersonated))
	}
	return shortName(string(r.User))
}

// shortName is what people call a user.
func shortName(user string) string {
	switch {
	case strings.HasPrefix(user, "system:node:"):
		return "the kubelet"
	case strings.HasPrefix(user, "system:kube-"):
		return strings.TrimPrefix(user, "system:")
	case strings.HasPrefix(user, "system:serviceaccount:") && !strings.HasSuffix(user, ":default"):
		return user[strings.LastIndexByte(user, ':')+1:]
	}
	return user
}
