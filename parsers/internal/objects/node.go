package objects

import (
	"strconv"
	"time"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

const (
	cordonTaint      = "node.kubernetes.io/unschedulable"
	updateFailureKey = "machineconfiguration.openshift.io/reason"
)

var overdueDrain = quick.New(`failed to drain node.* after (\d{1,4}) hours?`)

func (o object) readNode() {
	node := &timeline.NodeState{
		Unschedulable:  o.Bool("spec.unschedulable"),
		KubeletVersion: o.Get("status.nodeInfo.kubeletVersion"),
	}
	o.state.Node = node
	for _, item := range o.Items("status.addresses") {
		if address := item.Get("address"); address != "" {
			node.Addresses = append(node.Addresses, address)
		}
	}
	for _, item := range o.Items("spec.taints") {
		added := momentAt(&item, "timeAdded")
		taint := timeline.Taint{Key: item.Get("key"), Value: item.Get("value"), Effect: item.Get("effect"), Added: added.exact()}
		node.Taints = append(node.Taints, taint)
		if taint.Key == cordonTaint && !added.IsZero() {
			text := "taint " + cordonTaint + ", timeAdded: " + item.Get("timeAdded")
			o.tell(&timeline.Entry{Signal: timeline.NodeCordoned, Summary: "cordoned", Text: text}, added, item.At("timeAdded").Line)
		}
	}
	reason := o.At("metadata.annotations").Key(updateFailureKey)
	if match := overdueDrain.Submatches(reason.String()); match != nil {
		hours, _ := strconv.Atoi(match[1])
		o.tellOf(&timeline.Entry{
			Signal: timeline.DrainOverdue, Summary: "its drain was not done after " + match[1] + "h",
			Fields: fieldsOf("limit", (time.Duration(hours) * time.Hour).String(), "message", reason.Text),
		}, moment{}, reason)
	}
}
