package kubectl

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// eventColumns are the names that people give the columns of events with -o custom-columns.
var eventColumns = map[string]string{
	"TIME": "LASTSEEN", "TIMESTAMP": "LASTSEEN", "LAST": "LASTSEEN", "LASTTIMESTAMP": "LASTSEEN", "FIRST": "FIRSTSEEN",
	"FIRSTTIMESTAMP": "FIRSTSEEN", "NS": "NAMESPACE", "OBJ": "OBJECT", "POD": "OBJECT", "COMPONENT": "SOURCE", "MSG": "MESSAGE",
}

var customHeader = quick.New(`^[A-Z][\w -]*  (?i:reason  [\w -]*(?:message|msg))(?:  [\w -]*)?$`)

// isEventHeader knows a table of events by its columns, whatever their order and case.
func isEventHeader(content []byte) bool {
	if !customHeader.Match(content) {
		return false
	}
	t := newTable(string(content))
	return t.listsEvents() && (t.has("OBJECT") || t.has("NAME"))
}

func (t *table) listsEvents() bool { return t.has("REASON", "MESSAGE", "LASTSEEN") }

var eventSuffix = regexp.MustCompile(`\.[\da-f]{16}$`)

// kindsByReason tells what an event is about where its table has no kind. Most events are about pods.
var kindsByReason = [][2]string{
	{"Node", timeline.KindNode}, {"Rebooted", timeline.KindNode}, {"Starting", timeline.KindNode}, {"RegisteredNode", timeline.KindNode},
	{"SystemOOM", timeline.KindNode}, {"EvictionThresholdMet", timeline.KindNode}, {"ScalingReplicaSet", "deployment"},
	{"SuccessfulCreate", "replicaset"}, {"SuccessfulDelete", "replicaset"}, {"", timeline.KindPod},
}

// involved returns the object of a row of events, as KIND/NAME.
func (r row) involved() string {
	name := cmp.Or(r.get("OBJECT"), eventSuffix.ReplaceAllString(r.get("NAME"), ""))
	if strings.Contains(name, "/") {
		return name
	}
	usual := slices.IndexFunc(kindsByReason, func(kind [2]string) bool { return strings.HasPrefix(r.get("REASON"), kind[0]) })
	return cmp.Or(r.get("KIND"), kindsByReason[usual][1]) + "/" + name
}
