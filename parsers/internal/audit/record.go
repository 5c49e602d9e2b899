package audit

import (
	"bytes"
	"hash/maphash"
	"math/bits"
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
	if r.uri.mentions("dryRun=All") {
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

// A key stands for a list of texts in a map, so that looking one up copies nothing. Two lists share a
// key once in 2⁶⁴ times.
type key uint64

var seed = maphash.MakeSeed()

func keyOf(parts ...[]byte) key { return key(0).and(parts...) }

func (k key) and(parts ...[]byte) key {
	for _, part := range parts {
		k = k.mix(maphash.Bytes(seed, part))
	}
	return k
}

func (k key) andText(parts ...string) key {
	for _, part := range parts {
		k = k.mix(maphash.String(seed, part))
	}
	return k
}

func (k key) mix(n uint64) key {
	const odd = 0x9e3779b97f4a7c15
	return key((bits.RotateLeft64(uint64(k), 29) ^ n) * odd)
}

func (r *Record) objectKey() key { return keyOf(r.Group, r.Resource, r.Namespace, r.Name) }

// forwarding is the time within which an aggregated server receives a request that is passed on to it.
const forwarding = 2 * time.Second

// identity is the same for every stage of a request, and for every server that it passed through.
// It takes in more than the audit ID, since a client may choose that.
func (r *Record) identity() uint64 {
	identity := keyOf(r.ID, r.Verb, r.Resource, r.Subresource)
	if len(r.ID) == 0 {
		identity = identity.and(r.uri, r.User).mix(uint64(r.Received.UnixMicro()))
	}
	return uint64(identity)
}
