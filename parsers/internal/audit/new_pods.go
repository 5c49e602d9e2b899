package audit

import (
	"time"

	"github.com/aftwake/aftwake/parsers/internal/objects"
	"github.com/aftwake/aftwake/timeline"
)

// unreadBodies are those of the pods that were created last. Such a body has no status to tell of, and the
// kubelet's first report takes its place within seconds, so most need never be decoded.
type unreadBodies struct {
	ring  [256]*unreadBody
	next  int
	byPod map[key]*unreadBody
}

type unreadBody struct {
	json    value // empty once it is read or superseded
	carrier objects.Carrier
}

func (a *analysis) noteNewPod(pod timeline.Ref) {
	const longest = 64 << 10
	a.catchUp(pod)
	body, u := a.body(), &a.unread
	if !body.isObject() || len(body) > longest || hasNews(body.getLast("status")) || u.byPod[refKey(pod)] != nil {
		a.noteBody(pod)
		return
	}
	if u.byPod == nil {
		u.byPod = map[key]*unreadBody{}
	}
	if u.ring[u.next] == nil {
		u.ring[u.next] = new(unreadBody)
	}
	oldest := u.ring[u.next]
	a.readNewPod(oldest)
	oldest.json, oldest.carrier = append(oldest.json, body...), a.carrier(pod)
	u.byPod[refKey(pod)], u.next = oldest, (u.next+1)%len(u.ring)
}

// hasNews reports whether a pod's status says more than the API server gives every new pod.
func hasNews(status value) bool {
	for name, member := range status.members() {
		if string(name) != "qosClass" && (string(name) != "phase" || !member.is("Pending")) {
			return true
		}
	}
	return false
}

// supersede drops a pod's body for one that is no older.
func (u *unreadBodies) supersede(pod key, at time.Time) {
	if body := u.byPod[pod]; body != nil && !at.Before(body.carrier.Time) {
		body.json = body.json[:0]
		delete(u.byPod, pod)
	}
}

func (a *analysis) readNewPod(body *unreadBody) {
	if body != nil && len(body.json) > 0 {
		pod := body.carrier.Object
		a.keepLatest(pod, a.decode(body.json, body.carrier).Snapshots)
		a.unread.supersede(refKey(pod), body.carrier.Time)
	}
}

func (a *analysis) readUnread() {
	for _, body := range a.unread.ring {
		a.readNewPod(body)
	}
}
