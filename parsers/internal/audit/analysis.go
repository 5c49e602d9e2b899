package audit

import (
	"net/http"
	"slices"
	"sync"
	"time"

	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/objects"
	"github.com/aftwake/aftwake/parsers/internal/store"
	"github.com/aftwake/aftwake/timeline"
)

// digest is what remains of one file until all are merged.
type digest struct {
	sheet     *intake.Sheet
	streams   []*timeline.Stream
	notes     []*note
	successes table[successes] // by access
	resizes   map[key]*resizes // by workload
}

// analysis turns the records of one file into its digest.
type analysis struct {
	*Record // the one at hand
	*digest
	collector *Collector
	bodies    *objects.Reader
	found     *intake.Sheet // where bodies writes

	kept *store.RequestFile // nil if the collector has no store
	*lookups

	keys      requestKeys  // of the record at hand
	noted     int          // how many notes the record at hand has gone into
	subject   timeline.Ref // what it wrote, once that was asked for
	sentBy    *sender      // who made it, once that was asked for
	senders   map[key]*sender
	coverage  []*coverage
	open      map[key]*note // the bursts that can still grow
	strings   intake.Strings
	kinds     map[string]string
	unfocused *[1 << unfocusedBits]key // some objects that are not in focus, each in the place that its key gives
	noteSlab  store.Slab[note]
	fields    [256]timeline.Fields // recent ones, each in the place that its key gives
	scratch   []byte

	unauthenticated bool          // some client was refused with 401
	refusals        map[key]*note // that have not ended, by access
	told            map[key]bool  // the facts that bodies need not give again
	states          map[key]string
	snapshots       map[key]int // indexes into the sheet's
	unread          unreadBodies
	reports         podReports
	deleting        map[key]struct{}
	clocks          map[key]*clock
	writers         map[key]*turns
	calls           map[string]webhookCall
}

// lookups are the large tables that no digest needs, so that one file's can serve the next.
type lookups struct {
	mentions table[*store.Mention]
	received table[int64] // the second at which each request that was not routine came in
}

var spareLookups = sync.Pool{New: func() any { return new(lookups) }}

func newAnalysis(collector *Collector, sheet *intake.Sheet) *analysis {
	found := &intake.Sheet{File: sheet.File, Limits: sheet.Limits, Spool: sheet.Spool}
	var kept *store.RequestFile
	if collector.Store != nil {
		kept = collector.Store.Open(sheet.File)
	}
	spare, _ := spareLookups.Get().(*lookups)
	return &analysis{
		lookups: spare,
		kept:    kept,
		found:   found, bodies: objects.NewReader(found, collector.messages),
		collector: collector, digest: &digest{sheet: sheet, resizes: map[key]*resizes{}},
		open:  map[key]*note{},
		kinds: map[string]string{}, senders: map[key]*sender{},
		refusals: map[key]*note{}, told: map[key]bool{}, states: map[key]string{}, snapshots: map[key]int{}, deleting: map[key]struct{}{},
		clocks: map[key]*clock{}, writers: map[key]*turns{}, calls: map[string]webhookCall{},
	}
}

// take looks at a few records ahead, so that their slots in the tables are fetched together.
func (a *analysis) take(records []Record) {
	var keys [32]requestKeys
	for some := range slices.Chunk(records, len(keys)) {
		for i := range some {
			keys[i] = keysOf(&some[i])
		}
		for _, next := range keys[:len(some)] {
			a.mentions.expect(next.object)
			a.successes.expect(next.access)
		}
		for i := range some {
			a.Record, a.keys = &some[i], keys[i]
			a.takeOne()
		}
	}
	a.detach()
}

func (a *analysis) takeOne() {
	a.noted, a.subject.Kind, a.sentBy = 0, "", nil
	a.cover()
	focused := a.inFocus()
	if a.atStage(auditv1.StageRequestReceived) || a.collector.FocusOnly && !focused {
		return
	}
	if a.kept != nil {
		a.keep()
	}
	if a.passedAccessControl() {
		a.noteSuccess()
	}
	renewal := a.isLease() && (a.does("update") || a.does("patch") || a.does("create"))
	if renewal && a.succeeded() {
		a.noteRenewal()
	}
	routine := a.routine(renewal)
	if a.collector.Observe != nil && (focused || !routine) {
		a.show(focused)
	}
	if routine && !focused || a.repeated() {
		return
	}
	if !routine {
		a.noteRequest(renewal)
	}
	if focused && a.noted == 0 {
		a.noteRoutine()
	}
}

// routine is the quick test that lets most requests go.
func (a *analysis) routine(renewal bool) bool {
	switch {
	case a.Code > http.StatusNotFound || !a.passedAccessControl():
		return false
	case a.Took() > slowRenewal && !a.LongRunning():
		return false
	case a.does("get"):
		return !a.pollsPod() && !a.missesDeleted() && !a.findsFinalized()
	}
	return !a.writes() || renewal && a.succeeded()
}

// repeated reports whether the request has been seen before, at another stage or in a copy of the line.
func (a *analysis) repeated() bool {
	second, isNew := a.received.put(key(a.identity()))
	before, now := *second, a.Received.Unix()
	*second = now
	return !isNew && (time.Duration(now-before)*time.Second).Abs() <= forwarding
}

func (a *analysis) noteRequest(renewal bool) {
	a.noteClient()
	if len(a.Resource) == 0 {
		return
	}
	a.noteOutcome(a.noteWebhooks())
	switch {
	case renewal:
		a.noteRenewalTrouble()
	case a.does("get"):
		a.notePoll()
	case !a.writes() || a.DryRun():
	case a.isCore("pods") && string(a.Subresource) == "eviction":
		a.noteEviction()
	case a.succeeded():
		a.noteWrite()
	case a.isCore("pods") && a.does("create") && len(a.Subresource) == 0:
		a.noteRefusedPod()
	}
}

func (a *analysis) close() {
	a.readReports()
	a.readUnread()
	a.mentions.empty()
	a.received.empty()
	spareLookups.Put(a.lookups)
	a.lookups = nil
	if a.kept != nil {
		a.kept.Close()
	}
	for _, covered := range a.coverage {
		a.streams = append(a.streams, covered.stream())
	}
	a.sheet.Streams = append(a.sheet.Streams, a.streams...)
	for _, stream := range a.streams {
		if stream.Last.Time.After(a.sheet.Dated) {
			a.sheet.Dated = stream.Last.Time
		}
	}
	a.collector.mutex.Lock()
	defer a.collector.mutex.Unlock()
	a.collector.digests[a.sheet] = append(a.collector.digests[a.sheet], a.digest)
}

func (a *analysis) noteRoutine() {
	describe := func(signal timeline.Signal) *note {
		n := a.add(signal, a.target(), a.summary(), a.requestFields()...)
		n.Fields = n.Fields.With("auditID", string(a.ID))
		return n
	}
	if a.writes() {
		written := describe(timeline.ObjectWritten)
		if a.DryRun() {
			written.set("dryRun", "true")
			written.Summary += ", as a dry run"
		}
		return
	}
	a.fold(a.burst(timeline.ObjectRead), longPause, func() *note { return describe(timeline.ObjectRead) })
}
