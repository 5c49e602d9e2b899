package audit

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/objects"
	"github.com/aftwake/aftwake/timeline"
)

// How long like requests may pause and still be one burst.
const (
	shortPause = 30 * time.Second
	longPause  = 10 * time.Minute
)

// note is an entry that may still grow, or be dropped when the files are merged.
type note struct {
	*timeline.Entry
	requests []uint64      // their identities, by which repeats in other files are told
	first    [1]uint64     // room for the first of those
	longest  time.Duration // of the requests; for a lease, the pause that its renewals may make
	access   key           // of a refusal
	burst    key           // of one that folds like requests,
	pause    time.Duration // and how long they may pause
}

// add notes the request at hand. Fields are keys and values in turn; those with no value are left out.
func (a *analysis) add(signal timeline.Signal, object timeline.Ref, summary string, fields ...string) *note {
	n := a.newNote(&timeline.Entry{
		Place: timeline.Place{File: a.sheet.File, Line: a.Line}, Time: a.Received, Object: object,
		Signal: signal, Source: timeline.SourceAudit, Actor: a.client(), Host: a.Host,
		Summary: a.internText(summary), Text: a.text(),
	}, a.identity())
	if len(a.Impersonated) > 0 {
		fields = append(fields, "authenticatedAs", a.intern(a.User))
	}
	n.Fields = a.sharedFields(fields)
	a.noted++
	return n
}

func (a *analysis) newNote(entry *timeline.Entry, request uint64) *note {
	n := a.noteSlab.New(note{Entry: entry, first: [1]uint64{request}})
	n.requests, a.notes = n.first[:], append(a.notes, n)
	return n
}

// sharedFields returns one list for the many entries that have the same fields, such as an agent and a node.
func (a *analysis) sharedFields(pairs []string) timeline.Fields {
	fields := withPairs(make(timeline.Fields, 0, 16), pairs)
	known := &a.fields[key(0).andText(pairs...)>>56]
	if !slices.Equal(*known, fields) {
		*known = slices.Clip(slices.Clone(fields))
	}
	return *known
}

// addEffect is add for a change to the object, which a slow request made only as it ended.
func (a *analysis) addEffect(signal timeline.Signal, object timeline.Ref, summary string, fields ...string) *note {
	n := a.add(signal, object, summary, fields...)
	if a.Took() > time.Second {
		n.Time = a.Staged
	}
	return n
}

func (n *note) set(pairs ...string) {
	n.Fields = slices.Clone(withPairs(append(make(timeline.Fields, 0, 16), n.Fields...), pairs))
}

func withPairs(all timeline.Fields, pairs []string) timeline.Fields {
	for pair := range slices.Chunk(pairs, 2) {
		all = slices.DeleteFunc(all, func(field timeline.Field) bool { return field.Key == pair[0] })
		if pair[1] != "" {
			all = append(all, timeline.Field{Key: pair[0], Value: pair[1]})
		}
	}
	return all
}

// burst returns the key of like requests: one actor's, with one verb and outcome, on one object.
func (a *analysis) burst(signal timeline.Signal) key {
	return a.keys.object.and(a.Subresource, a.Verb, a.actor()).andText(string(signal)).mix(uint64(a.Code))
}

// fold counts the request at hand into the open burst, or else starts one.
func (a *analysis) fold(burst key, pause time.Duration, start func() *note) *note {
	n := a.open[burst]
	if n == nil || !n.near(a.Received, pause) {
		n = start()
		n.burst, n.pause = burst, pause
		a.open[burst] = n
		return n
	}
	n.requests = append(n.requests, a.identity())
	a.extend(n)
	a.noted++
	return n
}

func (n *note) near(at time.Time, pause time.Duration) bool {
	return at.Sub(n.Last()) <= pause && n.Time.Sub(at) <= pause
}

// extend counts the request at hand into a note. Lines are not in order of receipt, and exports run backwards.
func (a *analysis) extend(n *note) {
	if n.Count == 0 {
		n.LastTime, n.LastLine = n.Time, n.Line
	}
	n.Count = n.Times() + 1
	if a.Received.Before(n.Time) {
		n.Time, n.Line, n.Text = a.Received, a.Line, a.text()
	} else if !a.Received.Before(n.LastTime) {
		n.LastTime, n.LastLine = a.Received, a.Line
	}
}

// outlasts reports whether took is the longest in the note so far, and records it if so.
func (n *note) outlasts(took time.Duration) bool {
	if took <= n.longest {
		return false
	}
	n.longest = took
	n.set("took", length(took))
	return true
}

// target returns the object that the request names.
func (a *analysis) target() timeline.Ref { return a.targetIn(a.intern) }

func (a *analysis) targetIn(keep func([]byte) string) timeline.Ref {
	kind, known := a.kinds[string(a.Resource)]
	if !known {
		kind = timeline.KindOf(string(a.Resource))
		a.kinds[string(a.Resource)] = kind
	}
	object := timeline.Ref{Kind: kind, Group: keep(a.Group), Name: keep(a.Name), UID: keep(a.UID)}
	if object.Group != "" && (kind == timeline.KindNode || kind == timeline.KindPod) {
		object.Kind = objects.NewRef(object.Group+"/", kind).Kind
	}
	if !a.isCore("namespaces") {
		object.Namespace = keep(a.Namespace)
	}
	return object
}

// client names the actor, or one that failed to log in.
func (a *analysis) client() string {
	if len(a.actor()) == 0 {
		return a.internText("unauthenticated@" + string(a.address()))
	}
	return a.sender().actor
}

func (a *analysis) by() string {
	if len(a.actor()) == 0 {
		return " by " + a.client()
	}
	return " by " + a.sender().name
}

// summary reads like "patch status 200 by the kubelet".
func (a *analysis) summary() string {
	return strings.Join(strings.Fields(string(a.Verb)+" "+string(a.Subresource)+" "+a.code()), " ") + a.by()
}

func (a *analysis) text() string {
	a.scratch = a.appendText(a.scratch[:0])
	if message := a.statusMessage(); message != nil && !a.succeeded() {
		a.scratch = append(append(a.scratch, ": "...), message.text()...)
	}
	if len(a.Name) == 0 { // then many requests read alike
		return intake.Shorten(a.intern(a.scratch))
	}
	return intake.Quote(a.scratch)
}

func (a *analysis) requestFields(more ...string) []string {
	return append(more, "verb", a.intern(a.Verb), "subresource", a.intern(a.Subresource), "code", a.code(),
		"agent", a.sender().agent, "message", a.failure())
}

func (a *analysis) failure() string {
	if a.succeeded() {
		return ""
	}
	return a.internText(intake.Quote(a.statusMessage().text()))
}

func (a *analysis) code() string {
	if a.Code == 0 {
		return ""
	}
	return a.internText(strconv.Itoa(a.Code))
}

func (a *analysis) intern(text []byte) string { return a.strings.Of(text) }

func (a *analysis) internText(text string) string { return a.strings.Shared(text) }

func flag(on bool) string {
	if on {
		return "true"
	}
	return ""
}

func length(took time.Duration) string { return took.Round(time.Millisecond).String() }
