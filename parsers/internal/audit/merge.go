package audit

import (
	"iter"
	"slices"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/intervals"
)

// Merge settles what depends on several files, and puts the entries on their sheets. It is called once,
// after every reader is closed. A request that several sheets hold stays on the first of them.
func (c *Collector) Merge(sheets []*intake.Sheet) {
	var digests []*digest
	files := map[string]*intake.Sheet{}
	for _, sheet := range sheets {
		digests = append(digests, c.digests[sheet]...)
		if c.digests[sheet] != nil {
			files[sheet.File] = sheet
		}
	}
	clear(c.digests)

	dropRepeats(digests)
	joinBursts(digests)
	c.settlePolls(digests)
	derived := append(settleLeases(digests), settleReplicas(digests)...)
	told := map[timeline.Place]bool{}
	for n := range notesOf(digests) {
		if n.access == 0 {
			continue
		}
		noteEarlierSuccess(n, digests)
		if allowed := laterSuccess(n, digests); allowed != nil && !told[allowed.Place] {
			told[allowed.Place] = true
			derived = append(derived, allowed)
		}
	}
	for _, entry := range derived {
		files[entry.File].Add(entry, 0)
	}
	for n := range notesOf(digests) {
		files[n.File].Add(n.Entry, 0)
	}
}

func (n *note) drop() { n.Entry = nil }

// notesOf yields the notes that have not been dropped.
func notesOf(digests []*digest) iter.Seq[*note] {
	return func(yield func(*note) bool) {
		for _, d := range digests {
			for _, n := range d.notes {
				if n.Entry != nil && !yield(n) {
					return
				}
			}
		}
	}
}

// absorb makes one note of two that tell of the same burst.
func (n *note) absorb(other *note, count int) {
	end := lastOf(n.Entry)
	if other.Last().After(end.Time) {
		end = lastOf(other.Entry)
	}
	if other.Time.Before(n.Time) && count > n.Times() {
		n.Place, n.Time, n.Text = other.Place, other.Time, other.Text
	}
	if count > 1 {
		n.Count, n.LastTime, n.LastLine = count, end.Time, 0
		if end.File == n.File {
			n.LastLine = end.Line
		}
	}
	if n.Signal != timeline.LeaseHolder {
		n.outlasts(other.longest)
	}
	other.drop()
}

// dropRepeats counts once the requests that several files hold. Only files that overlap in time can.
func dropRepeats(digests []*digest) {
	var overlapping []*digest
	for _, d := range digests {
		if slices.ContainsFunc(digests, func(other *digest) bool { return other != d && other.overlaps(d) }) {
			overlapping = append(overlapping, d)
		}
	}
	holders := map[key]*note{}
	for n := range notesOf(overlapping) {
		fact := key(0).andText(string(n.Signal), n.Object.Kind, n.Object.Namespace, n.Object.Name, n.Container)
		var earlier *note
		shared := 0
		for _, request := range n.requests {
			if holder := holders[fact.mix(request)]; holder != nil && holder.overlaps(n) {
				earlier = holder
				shared++
			}
		}
		keeper := n
		if earlier != nil {
			keeper = earlier
			earlier.absorb(n, earlier.Times()+len(n.requests)-shared)
		}
		for _, request := range n.requests {
			holders[fact.mix(request)] = keeper
		}
	}
}

// joinBursts makes one of a burst that goes on in its server's next file.
func joinBursts(digests []*digest) {
	var bursts []*note
	for n := range notesOf(digests) {
		switch n.Signal {
		case timeline.EvictionRefused, timeline.EvictionFailed, timeline.PodCreationFailed, timeline.RequestConflict,
			timeline.ObjectLingers, timeline.ObjectPolled, timeline.LeaseRenewalFailed, timeline.LeaseRenewalSlow:
			bursts = append(bursts, n)
		}
	}
	slices.SortStableFunc(bursts, func(a, b *note) int { return a.Time.Compare(b.Time) })
	latest := map[key]*note{}
	for _, n := range bursts {
		burst := n.burst.andText(n.Host)
		if earlier := latest[burst]; earlier != nil && earlier.File != n.File && n.pause > 0 && earlier.near(n.Time, n.pause) {
			earlier.absorb(n, earlier.Times()+n.Times())
		} else {
			latest[burst] = n
		}
	}
}

// clockSlack is how far the clocks of two API servers may differ.
const clockSlack = 5 * time.Second

func (n *note) overlaps(other *note) bool {
	return n.Time.Sub(other.Last()) <= clockSlack && other.Time.Sub(n.Last()) <= clockSlack
}

func (d *digest) overlaps(other *digest) bool {
	for _, a := range d.streams {
		for _, b := range other.streams {
			// The files of one server are rotated end to end, and then share nothing.
			slack := clockSlack
			if a.Host != "" && a.Host == b.Host && d.sheet.Origin.Unit == other.sheet.Origin.Unit {
				slack = 0
			}
			if a.First.Time.Sub(b.Last.Time) <= slack && b.First.Time.Sub(a.Last.Time) <= slack {
				return true
			}
		}
	}
	return false
}

// settlePolls keeps the reads of a pod that show how long it took to go. The others are routine.
func (c *Collector) settlePolls(digests []*digest) {
	name := func(n *note) key { return key(0).andText(n.Object.Kind, n.Object.Namespace, n.Object.Name) }
	ending, polled, missed := map[key]bool{}, map[key]bool{}, map[key]bool{}
	for n := range notesOf(digests) {
		switch n.Signal {
		case timeline.EvictionAccepted, timeline.ObjectDeleting, timeline.ObjectRemoved:
			ending[name(n)] = true
		case timeline.ObjectPolled:
			polled[name(n).andText(n.Actor)] = true
		case timeline.ObjectMissing:
			missed[name(n).andText(n.Actor)] = true
		}
	}
	for n := range notesOf(digests) {
		if n.Signal != timeline.ObjectPolled && n.Signal != timeline.ObjectMissing {
			continue
		}
		switch client := name(n).andText(n.Actor); {
		case ending[name(n)] || polled[client] && missed[client]:
		case c.focus != nil && c.focus(n.Object):
			n.Signal = timeline.ObjectRead
		default:
			n.drop()
		}
	}
}

// rotationPause is too short a time between two files of one server for a third to be missing.
const rotationPause = time.Minute

func settleLeases(digests []*digest) (gaps []*timeline.Entry) {
	var leases [][]*note
	index := map[key]int{}
	for n := range notesOf(digests) {
		if n.Signal != timeline.LeaseHolder {
			continue
		}
		lease := key(0).andText(n.Object.Namespace, n.Object.Name)
		if _, known := index[lease]; !known {
			index[lease], leases = len(leases), append(leases, nil)
		}
		leases[index[lease]] = append(leases[index[lease]], n)
	}
	covered := coveredBy(digests)
	for _, runs := range leases {
		gaps = append(gaps, joinTenures(runs, covered)...)
	}
	return gaps
}

// coveredBy returns a test for whether a time lies within a log, or in the pause of its rotation.
func coveredBy(digests []*digest) func(time.Time) bool {
	var streams []*timeline.Stream
	for _, d := range digests {
		streams = append(streams, d.streams...)
	}
	starts := intervals.New(streams, func(s *timeline.Stream) (start, end time.Time) { return s.First.Time, s.First.Time })
	reaches := intervals.New(streams, func(s *timeline.Stream) (start, end time.Time) {
		end = s.Last.Time
		for next := range starts.During(s.Last.Time.Add(-rotationPause), s.Last.Time.Add(rotationPause)) {
			if next.Host == s.Host && next.Last.Time.After(end) {
				end = next.Last.Time
			}
		}
		return s.First.Time.Add(1), end.Add(-1) // without the ends themselves
	})
	return func(at time.Time) bool {
		for range reaches.During(at, at) {
			return true
		}
		return false
	}
}
