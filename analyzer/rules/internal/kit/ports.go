package kit

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/aftwake/aftwake/timeline"
)

// PodSpec is the spec of a pod, with the object whose state holds it.
type PodSpec struct {
	*timeline.Value
	Of *timeline.Object
}

// SpecOf returns the pod's own spec or, where no source holds that, its owner's template. Its value may be nil.
func SpecOf(pod *timeline.Object) PodSpec {
	if pod.State != nil && pod.State.Form != timeline.FormRow && pod.Body().At("spec.containers") != nil {
		return PodSpec{pod.Body().At("spec"), pod}
	}
	if owner := pod.Owner(); owner != nil && owner.State != nil && owner.State.Form != timeline.FormRow {
		return PodSpec{owner.Body().At("spec.template.spec"), owner}
	}
	return PodSpec{}
}

// Containers returns the containers, and after them the init containers, of which some are sidecars.
func (s PodSpec) Containers() []timeline.Value {
	return slices.Concat(s.Items("containers"), s.Items("initContainers"))
}

// DeclaredPort is one of a container's ports.
type DeclaredPort struct {
	Number, Name, Protocol string
	At                     *timeline.Value
}

// DeclaredPorts returns the ports of the containers. A program may listen on others too.
func DeclaredPorts(containers ...timeline.Value) []DeclaredPort {
	var ports []DeclaredPort
	for _, container := range containers {
		for _, port := range container.Items("ports") {
			protocol := cmp.Or(port.Get("protocol"), "TCP")
			ports = append(ports, DeclaredPort{port.Get("containerPort"), port.Get("name"), protocol, port.At("containerPort")})
		}
	}
	return ports
}

// ShowsPortNames reports whether a port without a name has none. Older versions of kubectl describe print no names.
func (s PodSpec) ShowsPortNames() bool {
	return s.Of.State.Form == timeline.FormWhole ||
		slices.ContainsFunc(DeclaredPorts(s.Containers()...), func(port DeclaredPort) bool { return port.Name != "" })
}

// IsPortName tells a port's name from its number.
func IsPortName(port string) bool {
	_, err := strconv.Atoi(port)
	return port != "" && err != nil
}

// PortNumber resolves a port's name. It returns "" for one that is not declared.
func PortNumber(port string, declared []DeclaredPort) string {
	if !IsPortName(port) {
		return port
	}
	if i := slices.IndexFunc(declared, func(d DeclaredPort) bool { return d.Name == port }); i >= 0 {
		return declared[i].Number
	}
	return ""
}

// ProbedPort returns the port of a probe, by number or name, or nil for one that runs a command.
func ProbedPort(probe *timeline.Value) *timeline.Value {
	return probe.First("httpGet.port", "grpc.port", "tcpSocket.port")
}

// Listener is a port on which a program says that it listens.
type Listener struct {
	Port     string
	Loopback bool
	Said     *timeline.Entry
}

const (
	listening  timeline.ClassID = "listener.announced"
	onLoopback timeline.ClassID = "listener.loopback"
)

// Listeners returns what the first lines of a container's logs announce. Without a name, it reads all containers' logs.
func Listeners(t *timeline.Timeline, pod *timeline.Object, container string) []Listener {
	var found []Listener
	for _, log := range pod.Logs {
		if container != "" && log.Container != "" && log.Container != container {
			continue
		}
		for _, line := range firstLines(t, log) {
			if class := t.Match(listening, line.Text); class.Known() && !SoundsLikeError(t, line.Text) {
				loopback := t.Match(onLoopback, line.Text).Known()
				found = append(found, Listener{class.Captures.Get("port"), loopback, pod.Cite(log, line)})
			}
		}
	}
	return found
}

func firstLines(t *timeline.Timeline, log *timeline.Stream) []timeline.Line {
	const enough = 200
	if log.Lines <= log.TailLength() {
		return log.Tail()
	}
	var lines []timeline.Line
	for line, err := range t.Lines(context.Background(), []*timeline.Stream{log}, timeline.Window{}) {
		if err != nil {
			continue // the lines that could be read follow
		}
		if lines = append(lines, line.Line); len(lines) == enough {
			break
		}
	}
	return lines
}

// IsLive reports whether the pod was collected, and had neither ended nor been told to stop.
func IsLive(pod *timeline.Object) bool {
	return IsCollected(pod) && pod.State.Deleting.IsZero() && pod.State.Phase != "Terminating" && !HasEnded(pod)
}

// IsReady reports whether the pod's state shows it ready.
func IsReady(pod *timeline.Object) bool {
	ready := pod.State.Condition("Ready")
	return ready != nil && ready.Status == "True"
}
