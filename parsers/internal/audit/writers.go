package audit

import (
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

// How many turns make a fight. Without bodies it takes more, since partners also write in turns.
const (
	turnsUndone = 4
	turnsUnseen = 12
)

// turns follows the last two clients that wrote an object.
type turns struct {
	last, before write
	count        int // of turns in a row that undid the other's write, or may have
	first        write
}

type write struct {
	user, agent string
	content     key // zero when no body shows it
	time        time.Time
	line        int
	*resize     // nil unless replicas are followed
}

func (a *analysis) newWrite() write {
	return write{user: a.client(), agent: a.sender().agent, time: a.Received, line: a.Line}
}

// take records a write by another client than the last. One that does not carry the fight on starts the count again.
func (t *turns) take(now write, fights bool) {
	if !fights || !now.sameClient(t.before) {
		t.count = 0
	} else if t.count++; t.count == 1 {
		t.first = t.before
	}
	t.before, t.last = t.last, now
}

func (t *turns) isFight(undone bool) bool {
	return t.count >= turnsUnseen || undone && t.count >= turnsUndone
}

// noteWriter watches for two clients that keep overwriting each other.
func (a *analysis) noteWriter(object timeline.Ref) {
	a.noteResize(object)
	if len(a.Subresource) > 0 || a.isCore("nodes") {
		return
	}
	now := a.newWrite()
	t := a.writers[a.keys.object]
	if t == nil {
		a.writers[a.keys.object] = &turns{last: now}
		return
	}
	if now.sameClient(t.last) {
		return
	}
	now.content = contentOf(a.body())
	restores := now.content == t.before.content && (now.content == 0 || now.content != t.last.content)
	t.take(now, restores && now.time.Sub(t.last.time).Abs() <= longPause)
	undone := now.content != 0
	if !t.isFight(undone) {
		return
	}
	a.fold(a.keys.object.andText(string(timeline.WritersAlternate)), longPause, func() *note {
		summary, writers := t.describe()
		n := a.add(timeline.WritersAlternate, object, summary, "writers", writers, "undone", flag(undone))
		if t.first.time.Before(n.Time) {
			n.Count, n.LastTime, n.LastLine = t.count+2, n.Time, n.Line
			n.Time, n.Line = t.first.time, t.first.line
		}
		return n
	})
}

func (t *turns) describe() (summary, writers string) {
	names := []string{t.before.name(t.last), t.last.name(t.before)}
	slices.Sort(names)
	return "written in turns by " + shortName(names[0]) + " and " + shortName(names[1]), strings.Join(names, ",")
}

func (w write) sameClient(other write) bool { return w.user == other.user && w.agent == other.agent }

// name adds the program when both clients are one user.
func (w write) name(other write) string {
	if w.user != other.user {
		return w.user
	}
	program, _, _ := strings.Cut(w.agent, " ")
	return w.user + " (" + program + ")"
}

// contentOf sums up an object without what the server changes on every write.
func contentOf(body value) (content key) {
	for name, member := range body.members() {
		switch string(name) {
		case "status":
		case "metadata":
			content = content.and(member.get("labels"), member.get("ownerReferences"), member.get("finalizers"))
			for annotation, text := range member.get("annotations").members() {
				if string(annotation) != "deployment.kubernetes.io/revision" {
					content = content.and(annotation, text)
				}
			}
		default:
			content = content.and(member)
		}
	}
	return content
}
