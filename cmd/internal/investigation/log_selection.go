package investigation

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
	"github.com/agnivade/levenshtein"
)

// chosenLog is a log that a question means.
type chosenLog struct {
	stream *timeline.Stream
	writer view.LogWriter
	names  podNames // if set, only the lines that hold one are meant
}

// chooseLogs returns the logs that the question's object, namespace and node leave, in the timeline's order.
func (inv *Investigation) chooseLogs(q LogsQuestion) ([]chosenLog, error) {
	named, err := inv.find(StoryQuestion{Object: q.Object, Namespace: q.Namespace})
	if err != nil {
		return nil, err
	}
	if len(named) > 0 && named[0].Ref.Kind == timeline.KindNamespace {
		q.Namespace, named = named[0].Ref.Name, nil
	}
	if q.Node != "" {
		nodes, err := inv.find(StoryQuestion{Object: "node/" + q.Node})
		if err != nil {
			return nil, err
		}
		q.Node = nodes[0].Ref.Name
	}
	meant, owners := writersFor(named), map[*timeline.Stream]*timeline.Object{}
	for _, object := range inv.timeline.Objects {
		for _, log := range object.Logs {
			owners[log] = object
		}
	}
	var all, chosen []chosenLog
	for _, stream := range inv.timeline.Streams {
		if stream.Source != timeline.SourceAudit && stream.Source != timeline.SourceEvent && stream.Source != timeline.SourceObject {
			all = append(all, chosenLog{stream: stream, writer: view.NewLogWriter(stream, owners[stream])})
		}
	}
	for _, log := range all {
		switch {
		case q.Node != "" && log.writer.Node != q.Node:
			continue
		case len(named) > 0 && !slices.Contains(meant, owners[log.stream]):
			if log.names = namesIn(log, meant); log.names == nil {
				continue
			}
		case len(named) == 0 && q.Namespace != "" && log.stream.Pod.Namespace != q.Namespace:
			continue
		}
		chosen = append(chosen, log)
	}
	if len(chosen) == 0 {
		return nil, noLogs(q, named, all)
	}
	return chosen, nil
}

// writersFor returns the objects whose logs are those of the named ones.
func writersFor(named []*timeline.Object) (writers []*timeline.Object) {
	for _, object := range named {
		switch object.Ref.Kind {
		case timeline.KindNode:
			writers = append(writers, object)
		case "service":
			writers = append(writers, slices.DeleteFunc(object.Needs(), func(o *timeline.Object) bool { return o.Ref.Kind != timeline.KindPod })...)
		default:
			writers = append(writers, object.Pods()...)
		}
	}
	return writers
}

func noLogs(q LogsQuestion, named []*timeline.Object, all []chosenLog) error {
	if len(all) == 0 {
		return errors.New("the bundle holds no log of a container or a node")
	}
	subject := ""
	switch {
	case len(named) > 0:
		subject = " of " + named[0].Ref.String()
	case q.Namespace != "":
		var namespaces []string
		for _, log := range all {
			if namespace := log.stream.Pod.Namespace; namespace != "" {
				namespaces = append(namespaces, namespace)
			}
		}
		if subject = " in namespace " + q.Namespace; len(namespaces) > 0 && !slices.Contains(namespaces, q.Namespace) {
			return fmt.Errorf("the bundle holds no log%s; the nearest that have logs are:%s", subject, wording.Column(nearestNames(q.Namespace, namespaces)))
		}
	}
	if q.Node != "" {
		subject += " on node " + q.Node
	}
	return errors.New("the bundle holds no log" + subject)
}

// nearestNames returns the few names that are most like the typed one.
func nearestNames(typed string, names []string) []string {
	const most = 5
	distance := func(name string) int {
		if strings.Contains(name, typed) {
			return 1
		}
		return levenshtein.ComputeDistance(typed, name)
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	slices.SortStableFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	return names[:min(len(names), most)]
}

// podNames are the texts by which a node's log speaks of some pods.
type podNames []string

// namesIn returns the names of those pods that may have run on the node whose log it is, or nil for any other log.
func namesIn(log chosenLog, pods []*timeline.Object) (names podNames) {
	const shortID = 12
	if source := log.stream.Source; source != timeline.SourceKubelet && source != timeline.SourceRuntime && source != timeline.SourceJournal {
		return nil
	}
	addID := func(id string) {
		if len(id) >= shortID {
			names = append(names, id[:shortID])
		}
	}
	for _, pod := range pods {
		ref, node := pod.Ref, pod.Node()
		if ref.Kind != timeline.KindPod || node != nil && log.writer.Node != "" && node.Ref.Name != log.writer.Node {
			continue
		}
		if ref.Namespace != "" {
			names = append(names, ref.Namespace+"/"+ref.Name, ref.Name+"_"+ref.Namespace, ref.Namespace+"_"+ref.Name)
		}
		uids := []string{ref.UID}
		if pod.State != nil && pod.State.Pod != nil {
			uids = append(uids, pod.State.Pod.StaticUID)
			for _, container := range pod.State.Pod.Containers {
				addID(container.ID)
			}
		}
		for _, stream := range pod.Logs {
			addID(stream.ContainerID)
		}
		for _, entry := range pod.Entries {
			for _, witness := range slices.Concat([]*timeline.Entry{entry}, entry.Witnesses, entry.Repeats) {
				addID(witness.ContainerID)
				uids = append(uids, witness.Object.UID)
			}
		}
		for _, uid := range uids {
			if len(uid) >= shortID {
				names = append(names, uid, strings.ReplaceAll(uid, "-", "_")) // the second is its cgroup's
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// areIn tells shop/api-1 from shop/api-10 and from workshop/api-1. An ID counts wherever it stands.
func (names podNames) areIn(text string) bool {
	isOfName := func(at int) bool {
		return 0 <= at && at < len(text) && strings.IndexByte("abcdefghijklmnopqrstuvwxyz0123456789-", text[at]) >= 0
	}
	for _, name := range names {
		isID := strings.Trim(name, "0123456789abcdef-_") == ""
		for from := 0; ; from++ {
			skip := strings.Index(text[from:], name)
			if skip < 0 {
				break
			}
			if from += skip; isID || !isOfName(from-1) && !isOfName(from+len(name)) {
				return true
			}
		}
	}
	return false
}

// logsCommand returns the command for the log lines that a story leaves out, or "" if it leaves out none.
func (inv *Investigation) logsCommand(q StoryQuestion, objects []*timeline.Object, window timeline.Window) string {
	question := LogsQuestion{Namespace: q.Namespace}
	if len(objects) > 0 {
		question.Object = objects[0].Ref.String()
	}
	logs, _ := inv.chooseLogs(question) // an error says that there are none
	if !slices.ContainsFunc(logs, func(log chosenLog) bool {
		isTold := q.All && slices.ContainsFunc(objects, func(object *timeline.Object) bool { return slices.Contains(object.Logs, log.stream) })
		return !isTold && log.names == nil && window.Touches(log.stream.First.Time, log.stream.Last.Time)
	}) {
		return ""
	}
	command := inv.options.Command("logs")
	add := func(flag, value string) {
		if value != "" {
			command += " " + flag + " " + shellescape.Quote(value)
		}
	}
	if len(objects) > 0 {
		add("--object", objects[0].Ref.String())
	} else {
		add("-n", q.Namespace)
	}
	add("--since", q.Period.Since.String())
	add("--until", q.Period.Until.String())
	return command
}
