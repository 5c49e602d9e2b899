package timeline

import (
	"slices"
	"strings"
	"time"
)

// relate derives the relations that need no spans. It may add objects that are only known as owners or nodes.
func (t *Timeline) relate() {
	var pods []*Object
	for i := 0; i < len(t.Objects); i++ { // owners that it adds have owners too
		object := t.Objects[i]
		t.linkOwner(object)
		if object.Ref.Kind == KindPod && object.Ref.Group == "" {
			pods = append(pods, object)
			t.linkNode(object)
		}
	}
	t.shareModels()
	t.linkBudgets(pods)
	t.linkLeases(pods)
	t.linkWebhooks()
	t.linkReplacements(pods)
}

func link(from *Object, relation Relation, to *Object, inferred bool) {
	if from == to || slices.Contains(from.Related(relation), to) {
		return
	}
	added := &Link{Relation: relation, From: from, To: to, Inferred: inferred}
	from.Links, to.Links = append(from.Links, added), append(to.Links, added)
	from.outgoing = append(from.outgoing, added)
}

func (t *Timeline) linkNode(pod *Object) {
	if name := nodeName(pod); name != "" {
		link(pod, RunsOn, t.object(NodeRef(name)), false)
	}
}

func nodeName(pod *Object) string {
	if pod.State != nil && pod.State.Pod != nil && pod.State.Pod.Node != "" {
		return pod.State.Pod.Node
	}
	for _, entry := range pod.Entries {
		if name := nodeShownBy(entry); name != "" {
			return name
		}
	}
	for _, stream := range pod.Logs {
		if stream.Host != "" {
			return stream.Host
		}
	}
	return ""
}

// nodeShownBy returns the node that an entry shows its pod to run on, or "".
func nodeShownBy(entry *Entry) string {
	if name := entry.Field("node"); name != "" {
		return name
	}
	if name, ok := strings.CutPrefix(entry.Actor, nodeUserPrefix); ok && entry.Signal == ObjectRemoved {
		return name
	}
	if entry.Source == SourceKubelet || entry.Source == SourceRuntime || entry.Source == SourceEvent && entry.Actor == "kubelet" {
		return entry.Host
	}
	return ""
}

// replacementDelay is how soon a controller makes a new pod once it learns that one is going.
const replacementDelay = 5 * time.Second

func (t *Timeline) linkReplacements(pods []*Object) {
	type moment struct {
		pod *Object
		at  time.Time
	}
	leaving, created := map[*Object][]moment{}, map[*Object][]moment{}
	var workloads []*Object
	for _, pod := range pods {
		lives := t.Named(pod.Ref)
		if i := slices.Index(lives, pod); i+1 < len(lives) {
			link(pod, ReplacedBy, lives[i+1], false)
		}
		workload := pod.Workload()
		if workload == pod || workload.Ref.Kind == "statefulset" {
			continue
		}
		if entry := pod.First(ObjectCreated); entry != nil {
			created[workload] = append(created[workload], moment{pod, entry.Time})
		}
		if entry := pod.First(ObjectDeleting, EvictionAccepted, PodStopping, PodDisrupted, PodEvicted, ContainerStopping); entry != nil {
			if leaving[workload] == nil {
				workloads = append(workloads, workload)
			}
			leaving[workload] = append(leaving[workload], moment{pod, entry.Time})
		}
	}
	byTime := func(a, b moment) int { return compareTimes(a.at, b.at) }
	for _, workload := range workloads {
		olds, news := leaving[workload], created[workload]
		slices.SortStableFunc(olds, byTime)
		slices.SortStableFunc(news, byTime)
		for _, old := range olds {
			for len(news) > 0 && (news[0].at.Before(old.at.Add(-sameMoment)) || news[0].pod == old.pod) {
				news = news[1:]
			}
			if len(news) > 0 && !old.at.IsZero() && news[0].at.Sub(old.at) <= replacementDelay {
				link(old.pod, ReplacedBy, news[0].pod, true)
				news = news[1:]
			}
		}
	}
}
