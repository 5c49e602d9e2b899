package kubectl

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// generated holds the characters of which Kubernetes makes the ends of names.
const generated = `[bcdfghjklmnpqrstvwxz2456789]`

var (
	nameInProse = regexp.MustCompile(`[a-z\d]+(?:[.-][a-z\d]+)*`)
	replicaName = quick.New(`-` + generated + `{8,10}-` + generated + `{5}$`)
	nameSuffix  = regexp.MustCompile(`(?:-` + generated + `{6,10})?-` + generated + `{5}$|-\d+$`)
)

// workloadOf returns a pod's name without what its controller added.
func workloadOf(pod string) string { return nameSuffix.ReplaceAllString(pod, "") }

// podsAbove returns the pods that the paste has shown so far, each once and as it was last.
func (s *session) podsAbove() []*timeline.Snapshot {
	const nearest = 2000 // objects; nobody means one further up
	var pods []*timeline.Snapshot
	places := map[string]int{}
	for _, snapshot := range s.sheet.Snapshots[max(len(s.sheet.Snapshots)-nearest, 0):] {
		if i, seen := places[snapshot.Object.Name]; seen && snapshot.Pod != nil {
			pods[i] = snapshot
		} else if snapshot.Pod != nil {
			places[snapshot.Object.Name], pods = len(pods), append(pods, snapshot)
		}
	}
	return pods
}

// podInLead returns the one pod that the nearest sentence with any names, by its own name or its workload's.
// It also tells whether a sentence named any.
func (s *session) podInLead() (pod timeline.Ref, named bool) {
	if len(s.lead) == 0 {
		return pod, false
	}
	known := s.podsAbove()
	for _, sentence := range slices.Backward(s.lead) {
		var pods []timeline.Ref
		var peers []*timeline.Snapshot
		for _, word := range slices.Compact(slices.Sorted(slices.Values(nameInProse.FindAllString(sentence, -1)))) {
			if i := slices.IndexFunc(known, func(pod *timeline.Snapshot) bool { return pod.Object.Name == word }); i >= 0 {
				pods = append(pods, known[i].Object)
			} else if replicaName.MatchString(word) {
				pods = append(pods, timeline.PodRef("", word))
			}
			for _, other := range known {
				if strings.HasPrefix(other.Object.Name, word) && workloadOf(other.Object.Name) == word {
					peers = append(peers, other)
				}
			}
		}
		switch {
		case len(pods) == 1:
			return pods[0], true
		case len(pods) > 1:
			return pod, true
		case len(peers) == 1:
			return peers[0].Object, true
		case len(peers) > 1:
			return firstOfOneWorkload(slices.DeleteFunc(peers, isReady)), true
		}
	}
	return pod, false
}

// firstOfOneWorkload lets the first pod speak for its peers. It returns none if there are pods of two workloads.
func firstOfOneWorkload(pods []*timeline.Snapshot) timeline.Ref {
	if len(pods) == 0 {
		return timeline.Ref{}
	}
	first := pods[0].Object
	for _, pod := range pods {
		if pod.Object.Namespace != first.Namespace || workloadOf(pod.Object.Name) != workloadOf(first.Name) {
			return timeline.Ref{}
		}
	}
	return first
}

// firstByShortName returns the first pod that the last sentence calls by the end of its workload's name, as
// "the worker" for shop-worker, or none.
func firstByShortName(pods []*timeline.Snapshot, lead []string) timeline.Ref {
	if len(lead) == 0 {
		return timeline.Ref{}
	}
	for _, word := range nameInProse.FindAllString(strings.ToLower(lead[len(lead)-1]), -1) {
		called := slices.DeleteFunc(slices.Clone(pods), func(pod *timeline.Snapshot) bool {
			return !strings.HasSuffix(workloadOf(pod.Object.Name), "-"+word)
		})
		if len(called) > 0 {
			return firstOfOneWorkload(called)
		}
	}
	return timeline.Ref{}
}

func isReady(pod *timeline.Snapshot) bool {
	ready := pod.Condition("Ready")
	return pod.Phase == "Succeeded" || ready != nil && ready.Status == "True"
}

// hasCrashed tells a pod that is down and has run, so that it has a log which tells why.
func hasCrashed(pod *timeline.Snapshot) bool {
	hasRun := func(c timeline.ContainerState) bool { return c.Restarts > 0 || c.Waiting == "CrashLoopBackOff" }
	return !isReady(pod) && (pod.Pod.Reason == "Error" || slices.ContainsFunc(pod.Pod.Containers, hasRun))
}
