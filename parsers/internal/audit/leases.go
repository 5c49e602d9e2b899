package audit

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

const (
	slowRenewal = 2 * time.Second
	nodeLeases  = "kube-node-lease"

	// Without bodies a lease's duration is not known, and is judged by the pace of its renewals.
	minLease     = 15 * time.Second
	defaultLease = 2 * time.Minute
)

// noteRenewal extends a run of renewals by one holder. Runs are joined into tenures once all files are read.
func (a *analysis) noteRenewal() {
	if len(a.Name) == 0 || a.DryRun() {
		return
	}
	holder, duration, renewed := a.leaseSpec()
	if string(a.Namespace) == nodeLeases && renewed != nil {
		a.noteClock(renewed.time())
	}
	lease := a.keys.object
	run := a.open[lease]
	switch {
	case run == nil || run.Fields.Get("holder") != string(holder) || !run.near(a.Received, run.longest):
		noted := a.noted
		run = a.add(timeline.LeaseHolder, a.target(), "held by "+string(holder), "holder", a.intern(holder))
		run.requests, run.longest, a.noted = nil, defaultLease, noted
		if duration > 0 {
			run.longest = duration
			run.set("duration", duration.String())
		}
		if len(holder) == 0 {
			run.Summary = "released" + a.by()
			run.set("released", "true")
		}
		a.open[lease] = run
	case a.Received.After(run.Last()) || a.Received.Before(run.Time): // else it is a copy
		a.extend(run)
		if duration == 0 && run.Count > 3 {
			run.longest = max(minLease, 4*run.LastTime.Sub(run.Time)/time.Duration(run.Count-1))
		}
	}
}

func (r *Record) leaseSpec() (holder []byte, duration time.Duration, renewed value) {
	spec := r.request.getLast("spec")
	if !r.does("patch") && spec != nil {
		holder = []byte{}
	} else if holder = r.actor(); r.object() != nil {
		spec = r.response.get("spec")
	}
	for name, member := range spec.members() {
		switch string(name) {
		case "holderIdentity":
			holder = member.text()
		case "leaseDurationSeconds":
			duration = time.Duration(member.number()) * time.Second
		case "renewTime":
			renewed = member
		}
	}
	return holder, duration, renewed
}

func (a *analysis) noteRenewalTrouble() {
	signal := timeline.LeaseRenewalSlow
	switch {
	case a.Code == http.StatusConflict || a.does("create"): // a rival lost the race, or a cache was stale
		return
	case !a.succeeded():
		signal = timeline.LeaseRenewalFailed
	case a.Took() <= slowRenewal:
		return
	}
	a.fold(a.burst(signal), shortPause, func() *note {
		holder, _, _ := a.leaseSpec()
		summary := "renewal" + a.by() + " was slow"
		if !a.succeeded() {
			summary = "renewal" + a.by() + " failed with " + a.code()
		}
		return a.add(signal, a.target(), summary, a.requestFields("holder", a.intern(holder))...)
	}).outlasts(a.Took())
}

// joinTenures joins one lease's runs, which rotation and other API servers break up. It drops the runs
// that it absorbs, and returns the pauses that remain.
func joinTenures(runs []*note, covered func(time.Time) bool) (gaps []*timeline.Entry) {
	slices.SortStableFunc(runs, func(a, b *note) int { return a.Time.Compare(b.Time) })
	tenure, end, limit := runs[0], lastOf(runs[0].Entry), runs[0].longest
	for _, run := range runs[1:] {
		holder, next := tenure.Fields.Get("holder"), run.Fields.Get("holder")
		if pause := run.Time.Sub(end.Time); pause > limit && holder != "" && covered(end.Time.Add(pause/2)) {
			gaps = append(gaps, &timeline.Entry{
				Place: end.Place, Time: end.Time, Object: tenure.Object, Signal: timeline.LeaseGap, Source: timeline.SourceAudit,
				Actor: tenure.Actor, Host: tenure.Host, Text: tenure.Text,
				Summary: "not renewed for " + pause.Round(time.Second).String() + " after this",
				Fields:  timeline.Fields{}.With("took", length(pause)).With("holder", holder).With("next", next),
			})
		}
		if run.Last().After(end.Time) {
			end, limit = lastOf(run.Entry), run.longest
		}
		if holder != next {
			run.set("previous", cmp.Or(holder, tenure.Fields.Get("previous")))
			tenure = run
			continue
		}
		count := tenure.Times() + run.Times()
		if !run.Time.After(tenure.Last()) {
			count = max(tenure.Times(), run.Times())
		}
		tenure.absorb(run, count)
	}
	return gaps
}

func lastOf(entry *timeline.Entry) timeline.Line {
	return timeline.Line{Place: timeline.Place{File: entry.File, Line: cmp.Or(entry.LastLine, entry.Line)}, Time: entry.Last()}
}
