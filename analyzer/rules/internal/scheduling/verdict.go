package scheduling

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// The classes of the scheduler's reasons.
const (
	tooLittleCPU    timeline.ClassID = "scheduling.cpu"
	tooLittleMemory timeline.ClassID = "scheduling.memory"
	tooLittleOther  timeline.ClassID = "scheduling.resource"
	tooManyPods     timeline.ClassID = "scheduling.full"
	missingClaim    timeline.ClassID = "scheduling.missing-claim"
	volumeElsewhere timeline.ClassID = "scheduling.volume-zone"
	portInUse       timeline.ClassID = "scheduling.host-port"
	besideItsLike   timeline.ClassID = "scheduling.anti-affinity"
	withoutPartner  timeline.ClassID = "scheduling.pod-affinity"
	unevenSpread    timeline.ClassID = "scheduling.topology-spread"
	underPressure   timeline.ClassID = "scheduling.pressure"
	notReady        timeline.ClassID = "scheduling.not-ready"
	unreachable     timeline.ClassID = "scheduling.unreachable"
	cordonedNodes   timeline.ClassID = "scheduling.cordoned"
	wrongLabels     timeline.ClassID = "scheduling.selector"
	taintedNodes    timeline.ClassID = "scheduling.taint"
)

// filterOf gives the filter behind a class. The scheduler has one reason for a node selector and a node affinity.
var filterOf = map[timeline.ClassID]filter{
	tooLittleCPU: resources, tooLittleMemory: resources, tooLittleOther: resources, tooManyPods: resources,
	volumeElsewhere: volumeAffinity, portInUse: hostPort, besideItsLike: podAntiAffinity, withoutPartner: podAffinity,
	unevenSpread: topologySpread, underPressure: taint, notReady: taint, unreachable: taint, taintedNodes: taint,
	cordonedNodes: cordon, wrongLabels: nodeAffinity,
}

// schedulingReasons returns the part of a scheduler's message that says why the nodes did not fit.
func schedulingReasons(message string) string {
	for _, tail := range []string{" no new claims to deallocate", " preemption: "} {
		message, _, _ = strings.Cut(message, tail)
	}
	return strings.TrimRight(message, "., ")
}

// mainObstacle returns the class of what kept the pod from the nodes that were meant for it.
func mainObstacle(t *timeline.Timeline, message string) timeline.Class {
	return t.Classify("scheduling", schedulingReasons(message))
}

// reason is one clause of the scheduler's message. It counts each node under the first filter that the node failed.
type reason struct {
	text  string
	nodes int // 0 for a reason that holds on any node
	class timeline.Class
}

// verdict is a message of the scheduler, taken apart. The zero value stands for none.
type verdict struct {
	entry   *timeline.Entry
	nodes   int // how many the cluster had
	reasons []reason
}

var (
	verdictHead = quick.New(`^0/(\d+) nodes are (?:un)?available:? *`)
	nextReason  = regexp.MustCompile(`, (\d+ )`)
)

func readVerdict(t *timeline.Timeline, entry *timeline.Entry) verdict {
	read := verdict{entry: entry}
	text := schedulingReasons(strings.Join(strings.Fields(entry.Field("message")), " "))
	if head := verdictHead.Submatches(text); head != nil {
		read.nodes, _ = strconv.Atoi(head[1])
		text = text[len(head[0]):]
	}
	for clause := range strings.SplitSeq(nextReason.ReplaceAllString(text, "\n$1"), "\n") {
		figure, _, _ := strings.Cut(clause, " ")
		nodes, _ := strconv.Atoi(figure)
		read.reasons = append(read.reasons, reason{clause, nodes, t.Classify("scheduling", clause)})
	}
	return read
}

// names reports whether one of the reasons is that of the filter.
func (v verdict) names(f filter) bool {
	return slices.ContainsFunc(v.reasons, func(r reason) bool { return filterOf[r.class.ID] == f.reported() })
}

// wait is the detail of a finding.
type wait struct {
	reasons string             // the scheduler's, in its own words; "" if the input lacks them
	ailing  []*timeline.Object // the nodes that would take the pod if they were well
}

// pressureTaints returns the resources for whose shortage the scheduler says that nodes were tainted.
func pressureTaints(f *analyzer.Finding) (resources []string) {
	for _, taint := range f.Timeline().MatchAll("trait.pressure-taint", analyzer.DetailOf[wait](f).reasons) {
		resources = append(resources, taint.Captures.Get("resource"))
	}
	return resources
}
