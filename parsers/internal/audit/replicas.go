package audit

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

const (
	// applyPause is a little over an hour, which is a common interval for a GitOps controller.
	applyPause = 70 * time.Minute
	// rescalePause is how soon an autoscaler answers a change of size. It looks every 15 s.
	rescalePause = 45 * time.Second
	// keptResizes bounds the writes that a file keeps of one workload. The latest stay.
	keptResizes = 1024
)

// resizes are the writes that set, or may have set, a workload's replicas. They are judged when the files
// are merged, since an autoscaler and its rival often talk to different API servers.
type resizes struct {
	object timeline.Ref
	writes []write
}

// resize is what a write tells beyond its client, where it may have set a workload's replicas.
type resize struct {
	scales           bool   // it went to /scale
	replicas         string // empty when no body shows them
	request          uint64
	file, host, text string
}

// noteResize keeps a write to /scale, or to the whole of a workload that can be scaled.
func (a *analysis) noteResize(object timeline.Ref) {
	scales := string(a.Subresource) == "scale"
	known := a.resizes[a.keys.object]
	scalable := known != nil || object.Group == "apps" && (object.Kind == "deployment" || object.Kind == "statefulset")
	if !scales && (!scalable || len(a.Subresource) > 0) {
		return
	}
	replicas := a.replicas(scales)
	if replicas == "" && (a.request != nil || a.object() != nil) {
		return
	}
	if known == nil {
		object.UID = ""
		known = &resizes{object: object}
		a.resizes[a.keys.object] = known
	}
	if len(known.writes) == keptResizes {
		known.writes = slices.Delete(known.writes, 0, keptResizes/2)
	}
	now := a.newWrite()
	now.resize = &resize{
		scales: scales, replicas: replicas, request: a.identity(), file: a.sheet.File, host: a.Host, text: a.internText(a.text()),
	}
	known.writes = append(known.writes, now)
}

// replicas returns the size at which the bodies say that the write left the workload, if they do.
func (a *analysis) replicas(scales bool) string {
	body := a.body()
	size := body.get("spec", "replicas")
	if body == nil {
		size, _ = patched(a.request, "spec", "replicas")
	}
	// A Scale leaves out a size of 0.
	if size == nil && (!scales || body == nil) || string(size) == "null" {
		return ""
	}
	return a.internText(strconv.Itoa(size.number()))
}

// settleReplicas returns an entry for each stretch in which two clients kept resetting a workload's size.
func settleReplicas(digests []*digest) (fights []*timeline.Entry) {
	workloads := map[key]*resizes{}
	for _, d := range digests {
		for workload, part := range d.resizes {
			if all := workloads[workload]; all != nil {
				all.writes = append(all.writes, part.writes...)
			} else {
				workloads[workload] = part
			}
		}
	}
	for _, all := range workloads {
		slices.SortStableFunc(all.writes, func(a, b write) int { return a.time.Compare(b.time) })
		all.writes = slices.CompactFunc(all.writes, func(a, b write) bool { return a.request == b.request })
		fights = append(fights, all.fights()...)
	}
	slices.SortFunc(fights, func(a, b *timeline.Entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Object.String(), b.Object.String()))
	})
	return fights
}

func (r *resizes) fights() (found []*timeline.Entry) {
	t := &turns{last: r.writes[0]}
	size := t.last.replicas
	var fight *timeline.Entry
	for _, now := range r.writes[1:] {
		if now.replicas != "" && now.replicas == size {
			continue
		}
		undone, pause := now.replicas != "" && size != "", applyPause
		size = now.replicas
		if now.sameClient(t.last) {
			// A client that writes with nothing to undo only happens to take turns with the autoscaler.
			if now.replicas == "" && !now.scales {
				t = &turns{last: now}
			}
			continue
		}
		if !undone && now.scales {
			pause = rescalePause
		}
		t.take(now, (now.scales || t.last.scales) && now.time.Sub(t.last.time) <= pause)
		if !t.isFight(undone) {
			continue
		}
		if fight == nil || fight.LastTime.Before(t.first.time) {
			fight = r.newFight(t, undone)
			found = append(found, fight)
		}
		fight.Count, fight.LastTime, fight.LastLine = t.count+2, now.time, 0
		if now.file == fight.File {
			fight.LastLine = now.line
		}
	}
	return found
}

func (r *resizes) newFight(t *turns, undone bool) *timeline.Entry {
	scaler, other := t.before, t.last
	if !scaler.scales {
		scaler, other = other, scaler
	}
	summary, writers := t.describe()
	n := note{Entry: &timeline.Entry{
		Place: timeline.Place{File: t.first.file, Line: t.first.line}, Time: t.first.time, Object: r.object,
		Signal: timeline.WritersAlternate, Source: timeline.SourceAudit, Actor: t.first.user, Host: t.first.host,
		Summary: summary, Text: t.first.text,
	}}
	n.set("writers", writers, "undone", flag(undone),
		"scaler", scaler.name(other), "scaledTo", scaler.replicas, "resetTo", other.replicas)
	if !other.scales {
		n.set("applier", other.name(scaler))
	}
	return n.Entry
}
