package model

import (
	"math/bits"
	"slices"
	"sort"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/signals"
)

// longHistory is the number of entries from which they are listed by signal. A node's history is asked about once
// for each of its pods, and a webhook's once for each request.
const longHistory = 256

// entryIndex finds an object's entries by signal and time.
type entryIndex struct {
	count       int
	first, last *Entry
	signalBits  uint64                       // most questions are about a signal that the object lacks
	bySignal    map[signals.Signal][]posting // of a long history
}

// posting is an entry's position, with two times that never fall from one posting to the next.
type posting struct {
	at    int
	reach time.Time // when the entries up to this one last occurred
	floor time.Time // when the dated ones from this one on first occurred; zero if there is none
}

func (o *Object) indexEntries() {
	if len(o.Entries) == 0 {
		return
	}
	o.index = entryIndex{count: len(o.Entries), first: o.Entries[0], last: o.Entries[len(o.Entries)-1]}
	for _, entry := range o.Entries {
		o.index.signalBits |= bitOf(entry.Signal)
	}
	if len(o.Entries) < longHistory {
		return
	}
	o.index.bySignal = map[signals.Signal][]posting{}
	counts := map[signals.Signal]int{}
	for _, entry := range o.Entries {
		counts[entry.Signal]++
	}
	for signal, count := range counts {
		o.index.bySignal[signal] = make([]posting, 0, count)
	}
	for at, entry := range o.Entries {
		o.index.bySignal[entry.Signal] = append(o.index.bySignal[entry.Signal], posting{at: at})
	}
	for _, postings := range o.index.bySignal {
		var reach, floor time.Time
		for i := range postings {
			reach = Latest(reach, o.Entries[postings[i].at].Last())
			postings[i].reach = reach
		}
		for i := range slices.Backward(postings) {
			floor = Earliest(floor, o.Entries[postings[i].at].Time)
			postings[i].floor = floor
		}
	}
}

// MayRepeatSignal is false if each of the object's entries is known to have a signal of its own.
func MayRepeatSignal(o *Object) bool { return bits.OnesCount64(o.index.signalBits) != len(o.Entries) }

// bitOf is a hash that reads only a few bytes. Signals may share a bit.
func bitOf(signal signals.Signal) uint64 {
	if len(signal) < 4 {
		return 1
	}
	n := uint64(len(signal))
	const odd = 0x9e3779b97f4a7c15
	return 1 << ((n | uint64(signal[0])<<8 | uint64(signal[n/2])<<16 | uint64(signal[n-4])<<24) * odd >> 58)
}

// isIndexed is false again once a caller has put other entries in the place of those that were indexed.
func (o *Object) isIndexed() bool {
	return o.index.count > 0 && o.index.count == len(o.Entries) && o.index.first == o.Entries[0] && o.index.last == o.Entries[o.index.count-1]
}

// candidates returns, in their order, the entries that choose takes from those of each signal. It may return others too.
func (o *Object) candidates(signals []signals.Signal, choose func([]posting) []posting) []*Entry {
	if !o.isIndexed() {
		return o.Entries
	}
	var wanted uint64
	for _, signal := range signals {
		wanted |= bitOf(signal)
	}
	switch {
	case wanted&o.index.signalBits == 0:
		return nil
	case o.index.bySignal == nil:
		return o.Entries
	}
	var positions []int
	for _, signal := range signals {
		if postings := o.index.bySignal[signal]; postings != nil {
			for _, p := range choose(postings) {
				positions = append(positions, p.at)
			}
		}
	}
	slices.Sort(positions)
	found := make([]*Entry, 0, len(positions))
	for _, at := range slices.Compact(positions) {
		found = append(found, o.Entries[at])
	}
	return found
}

func allPostings(postings []posting) []posting { return postings }

func firstPosting(postings []posting) []posting { return postings[:1] }

func lastPosting(postings []posting) []posting { return postings[len(postings)-1:] }

func postingsBetween(postings []posting, start, end time.Time) []posting {
	if !start.After(time.Time{}) {
		return postings // entries without a time are asked for too
	}
	postings = postings[sort.Search(len(postings), func(i int) bool { return !postings[i].reach.Before(start) }):]
	return postings[:sort.Search(len(postings), func(i int) bool { return CompareTimes(postings[i].floor, end) > 0 })]
}
