package requests

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/parsers"
)

var dimensions = map[string]func(parsers.Request) string{
	"user":       userOf,
	"verb":       parsers.Request.Verb,
	"resource":   resourceOf,
	"namespace":  parsers.Request.Namespace,
	"code":       func(r parsers.Request) string { return strconv.Itoa(r.Code()) },
	"user-agent": parsers.Request.Agent,
	"name":       parsers.Request.Name,
	"node":       parsers.Request.Host,
	"source-ip":  func(r parsers.Request) string { return strings.Join(r.SourceIPs(), " ") },
}

// DimensionNames lists what requests can be counted by.
func DimensionNames() []string { return slices.Sorted(maps.Keys(dimensions)) }

// Dimensions is a flag that names what requests are counted by.
type Dimensions []string

// Type implements pflag.Value.
func (*Dimensions) Type() string { return "fields" }

// String implements pflag.Value.
func (d *Dimensions) String() string { return strings.Join(*d, ",") }

// Set implements pflag.Value.
func (d *Dimensions) Set(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.TrimSpace(name); dimensions[name] == nil {
			return fmt.Errorf("use one or more of %s", strings.Join(DimensionNames(), ", "))
		}
		if !slices.Contains(*d, name) {
			*d = append(*d, name)
		}
	}
	return nil
}

// group is a row while it is counted.
type group struct {
	view.RequestGroup
	key       string
	latencies []int64
}

type member struct {
	group               int32
	failed, longRunning bool
}

// groupIndex numbers the groups as the workers come upon them.
type groupIndex struct {
	mutex   sync.RWMutex
	numbers map[string]int32
}

func (g *groupIndex) number(key string) int32 {
	g.mutex.RLock()
	number, known := g.numbers[key]
	g.mutex.RUnlock()
	if known {
		return number
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if number, known = g.numbers[key]; !known {
		number = int32(len(g.numbers))
		g.numbers[key] = number
	}
	return number
}

// Top gives the count and latency of each group of requests.
func Top(ctx context.Context, q Query, by Dimensions) (*view.Audit, error) {
	groups, total, err := count(ctx, q, by)
	if err != nil {
		return nil, err
	}
	top := &view.Top{Dimensions: slices.Clone(by), Total: total}
	for _, g := range groups {
		top.Groups = append(top.Groups, g.RequestGroup)
	}
	return view.NewTop(top, q.Scrubber), nil
}

func count(ctx context.Context, q Query, by Dimensions) (groups []*group, total int, err error) {
	index := groupIndex{numbers: map[string]int32{}}
	requests, period, err := read(ctx, q, func(r parsers.Request) member {
		key := make([]string, 0, 4)
		for _, name := range by {
			key = append(key, dimensions[name](r))
		}
		return member{index.number(strings.Join(key, separator)), r.Code() >= 400, r.LongRunning()}
	})
	if err != nil {
		return nil, 0, err
	}
	groups = make([]*group, len(index.numbers))
	for key, number := range index.numbers {
		groups[number] = &group{RequestGroup: view.RequestGroup{Start: period.Since, End: period.Until}, key: key}
	}
	start, length := period.Since.UnixMicro(), max(period.Until.Sub(period.Since).Microseconds(), 1)
	for request := range requests {
		g := groups[request.value.group]
		if g.Count++; request.value.failed {
			g.Errors++
		}
		if !request.value.longRunning && request.timed() {
			g.latencies = append(g.latencies, request.took)
		}
		buckets := int64(len(g.OverTime))
		// A long request may have come in before the period began.
		g.OverTime[min(max((request.received-start)*buckets/length, 0), buckets-1)]++
		total++
	}
	groups = slices.DeleteFunc(groups, func(g *group) bool { return g.Count == 0 })
	for _, g := range groups {
		g.finish(by, total)
	}
	slices.SortFunc(groups, func(a, b *group) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.key, b.key)) })
	return groups, total, nil
}

func (g *group) finish(by Dimensions, total int) {
	g.By = map[string]string{}
	for i, text := range strings.Split(g.key, separator) {
		g.By[by[i]] = text
	}
	g.Share, g.ErrorRate = float64(g.Count)/float64(total), float64(g.Errors)/float64(g.Count)
	if n := len(g.latencies); n > 0 {
		slices.Sort(g.latencies)
		nearestRank := func(percentile int) *float64 { return inSeconds(g.latencies[(n*percentile+99)/100-1]) }
		g.P50, g.P99, g.Max = nearestRank(50), nearestRank(99), nearestRank(100)
	}
}
