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
	"time"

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

const (
	topRows = 20
	buckets = 20
)

// group is one row of --top. Its latencies, in seconds, leave out watches and other long-running requests.
type group struct {
	By        map[string]string `json:"by"`
	Count     int               `json:"count"`
	Share     float64           `json:"share"`
	Errors    int               `json:"errors"`
	ErrorRate float64           `json:"errorRate"`
	P50       *float64          `json:"p50,omitempty"`
	P99       *float64          `json:"p99,omitempty"`
	Max       *float64          `json:"max,omitempty"`
	Start     time.Time         `json:"start"`
	End       time.Time         `json:"end"`
	OverTime  [buckets]int      `json:"overTime"` // counts in equal parts of the time from Start to End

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

// Top writes the count and latency of each group of requests, largest first, and returns how many
// requests there were.
func Top(ctx context.Context, q Query, by Dimensions, o Output) (int, error) {
	groups, total, err := count(ctx, q, by)
	if err != nil {
		return 0, err
	}
	forPeople, all := !o.wantsJSON() && o.Format != formatCSV, len(groups)
	if !forPeople {
		return total, writeTable(ctx, o, append(slices.Clone(by), "count", "share", "errors", "errorRate", "p50", "p99", "max"), groups,
			func(g *group) []string {
				return append(strings.Split(g.key, separator), strconv.Itoa(g.Count), fmt.Sprintf("%.6f", g.Share), strconv.Itoa(g.Errors),
					fmt.Sprintf("%.6f", g.ErrorRate), o.length(g.P50), o.length(g.P99), o.length(g.Max))
			})
	}
	if total == 0 {
		return 0, nil
	}
	if !o.All {
		groups = groups[:min(all, topRows)]
	}
	err = writeTable(ctx, o, append([]string{"count", "share", "errors", "p50", "p99", "max", "over time"}, by...), groups,
		func(g *group) []string {
			return append([]string{strconv.Itoa(g.Count), percent(g.Share), percent(g.ErrorRate),
				o.length(g.P50), o.length(g.P99), o.length(g.Max), sparkline(g.OverTime)}, strings.Split(g.key, separator)...)
		})
	fmt.Fprintf(o.Writer, "\nRequests: %d, from %s to %s.", total,
		groups[0].Start.In(o.Zone).Format(time.DateTime), groups[0].End.In(o.Zone).Format(time.DateTime+" MST"))
	if all > len(groups) {
		fmt.Fprintf(o.Writer, " Rows not shown (--all): %d.", all-len(groups))
	}
	fmt.Fprintln(o.Writer)
	return total, err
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
		groups[number] = &group{key: key, Start: period.Since, End: period.Until}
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

func percent(share float64) string {
	if share > 0 && share < 0.0005 {
		return "<0.1%"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

// sparkline scales each row to its own peak. A dot is a time with no request at all.
func sparkline(counts [buckets]int) string {
	bars, peak := []rune("·▁▂▃▄▅▆▇█"), slices.Max(counts[:])
	var line strings.Builder
	for _, n := range counts {
		line.WriteRune(bars[(n*(len(bars)-1)+peak-1)/peak])
	}
	return line.String()
}
