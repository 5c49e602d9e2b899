package spans

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/model"
	"github.com/aftwake/aftwake/timeline/internal/signals"
	"github.com/aftwake/aftwake/timeline/intervals"
)

const (
	// retryPause is how long a client that cannot reach the API may stay silent.
	retryPause = 15 * time.Second
	// severalClients is how many must fail together before the API, not they, is at fault.
	severalClients = 3
	// persistence is how long a client must go on failing to show more than one dropped request.
	persistence = 4 * time.Second
)

// deriveOutages finds when the API was away, from its servers' stops, its clients' errors and its audit logs.
func deriveOutages(t *model.Timeline) {
	deriveServers(t, t.EtcdMembers(), model.EtcdContainer)
	servers := deriveServers(t, t.APIServers(), model.APIServerContainer)
	failing := failingClients(t, len(servers) > 1)
	clients := intervals.New(failing, func(c *failingClient) (start, end time.Time) { return c.first.Time, c.last.Time })
	var gaps []*model.Span
	// The input may know only some of the servers, so their word needs a second witness.
	for _, gap := range noneServing(servers) {
		if len(during(clients, gap)) > 0 || len(servers) == 1 && hasOneControlPlaneNode(t) {
			gaps = append(gaps, gap)
		}
	}
	outages := joinOutages(append(crowdedStretches(failing, clients), gaps...))
	for _, outage := range outages {
		if !hasServersEnds(outage, gaps) {
			outage.Bound = model.AtLeast
		}
	}
	for _, silence := range auditSilences(t) {
		outages = withSilence(outages, silence, clients)
	}

	known := len(t.Objects)
	for _, outage := range outages {
		for _, client := range during(clients, outage) {
			outage.Entries = append(outage.Entries, client.calls...)
		}
		slices.SortStableFunc(outage.Entries, model.CompareEntries)
		last := outage.End.Witness
		if last != nil && last.Signal == signals.APICallFailed && t.End.Sub(outage.End.Time) < retryPause/3 {
			outage.Open, outage.Bound = true, model.AtLeast
		}
		model.AddSpan(model.Ensure(t, model.APIService()), outage)
	}
	if len(t.With(signals.LeaseLost))+len(t.With(signals.LeaseGap)) >= severalClients {
		model.Ensure(t, model.APIService()) // leases that are lost together may show an outage that has no span
	}
	if len(t.Objects) > known {
		model.IndexKinds(t)
	}
}

// hasServersEnds reports whether the servers' own logs show both ends of an outage. Clients show only
// that it held when they called: it began before their first error, and outlasted their last.
func hasServersEnds(outage *model.Span, byServers []*model.Span) bool {
	return slices.ContainsFunc(byServers, func(s *model.Span) bool { return s.Start.Time.Sub(outage.Start.Time).Abs() <= model.SameMoment }) &&
		slices.ContainsFunc(byServers, func(s *model.Span) bool { return s.End.Time.Sub(outage.End.Time).Abs() <= model.SameMoment })
}

func hasOneControlPlaneNode(t *model.Timeline) bool {
	count := 0
	for _, node := range t.OfKind(model.KindNode) {
		if node.State == nil {
			continue
		}
		_, controlPlane := node.State.Labels["node-role.kubernetes.io/control-plane"]
		if _, master := node.State.Labels["node-role.kubernetes.io/master"]; master || controlPlane {
			count++
		}
	}
	return count == 1
}

// failingClient is one client's run of failed calls.
type failingClient struct {
	first, last model.Edge
	calls       []*model.Entry
}

func failingClients(t *model.Timeline, severalServers bool) (clients []*failingClient) {
	for _, client := range t.With(signals.APICallFailed) {
		running := map[string]*failingClient{} // the events about many clients stand on one object
		for _, call := range client.With(signals.APICallFailed) {
			if call.Time.IsZero() || severalServers && isLoopback(call.Field("server")) {
				continue
			}
			end := model.Edge{Time: call.Last(), Witness: call}
			if call.Source == model.SourceEvent && end.Time.Sub(call.Time) > time.Duration(call.Times())*retryPause {
				end.Time = call.Time // its repeats may belong to other outages
			}
			var caller string // a node's events about many pods tell of one kubelet's or plugin's calls
			if named := call.Field("client"); named != "" {
				caller = cmp.Or(call.Host, named)
			}
			run := running[caller]
			if run == nil || call.Time.Sub(run.last.Time) > retryPause {
				run = &failingClient{first: model.EdgeAt(call)}
				running[caller], clients = run, append(clients, run)
			}
			if run.calls = append(run.calls, call); end.Time.After(run.last.Time) {
				run.last = end
			}
		}
	}
	slices.SortStableFunc(clients, func(a, b *failingClient) int { return a.first.Time.Compare(b.first.Time) })
	return clients
}

// isLoopback reports whether a client calls the server on its own node, whose restart is no outage.
func isLoopback(server string) bool {
	return strings.HasPrefix(server, "localhost") || strings.HasPrefix(server, "127.") || strings.HasPrefix(server, "[::1]")
}

// clientIndex finds the clients that were failing at a time.
type clientIndex = intervals.Index[*failingClient]

func during(clients clientIndex, span *model.Span) []*failingClient {
	return slices.Collect(clients.During(span.Start.Time, span.End.Time))
}

// headcount is how many clients were failing from a moment on.
type headcount struct {
	at      time.Time
	clients int
}

// crowdedStretches returns when several clients were failing at once. Some client or other always is in
// a large cluster, so an outage is only that part of a stretch which has a third of its peak.
func crowdedStretches(failing []*failingClient, clients clientIndex) (outages []*model.Span) {
	var counts []headcount
	for _, s := range failing {
		counts = append(counts, headcount{s.first.Time, 1}, headcount{s.last.Time.Add(retryPause), -1})
	}
	slices.SortStableFunc(counts, func(a, b headcount) int { return a.at.Compare(b.at) })
	for i := 1; i < len(counts); i++ {
		counts[i].clients += counts[i-1].clients
	}
	for _, stretch := range reaching(counts, severalClients) {
		peak := slices.MaxFunc(stretch, func(a, b headcount) int { return cmp.Compare(a.clients, b.clients) })
		for _, crowded := range reaching(stretch, max(severalClients, peak.clients/3)) {
			if outage := witnessed(clients, crowded[0].at, crowded[len(crowded)-1].at); outage != nil {
				outages = append(outages, outage)
			}
		}
	}
	return outages
}

// reaching returns the runs of counts at or over the floor, each with the count that ends it.
func reaching(counts []headcount, floor int) (runs [][]headcount) {
	start := -1
	for i, count := range counts {
		if count.clients >= floor && start < 0 {
			start = i
		} else if count.clients < floor && start >= 0 {
			runs, start = append(runs, counts[start:i+1]), -1
		}
	}
	return runs
}

// witnessed returns the span from the first failed call to the last in a crowded stretch, or nil if
// its clients failed only once each.
func witnessed(clients clientIndex, from, until time.Time) *model.Span {
	outage := &model.Span{Phase: model.PhaseUnavailable}
	from, until = from.Add(-retryPause), until.Add(-retryPause/2)
	within := during(clients, &model.Span{Start: model.Edge{Time: from}, End: model.Edge{Time: until}})
	persistent := 0
	for _, s := range within {
		if s.last.Time.Sub(s.first.Time) >= persistence {
			persistent++
		}
		for _, call := range s.calls {
			for _, at := range []time.Time{call.Time, call.Last()} {
				if at.Before(from) || at.After(until) {
					continue
				}
				if outage.Start.Witness == nil || at.Before(outage.Start.Time) {
					outage.Start = model.Edge{Time: at, Witness: call}
				}
				if at.After(outage.End.Time) {
					outage.End = model.Edge{Time: at, Witness: call}
				}
			}
		}
	}
	if persistent < max(2, len(within)/4) || outage.Start.Witness == nil {
		return nil
	}
	return outage
}

func joinOutages(outages []*model.Span) (joined []*model.Span) {
	slices.SortStableFunc(outages, func(a, b *model.Span) int { return a.Start.Time.Compare(b.Start.Time) })
	for _, outage := range outages {
		if len(joined) == 0 || outage.Start.Time.Sub(joined[len(joined)-1].End.Time) > retryPause {
			joined = append(joined, outage)
			continue
		}
		last := joined[len(joined)-1]
		if outage.End.Time.After(last.End.Time) {
			last.End, last.Bound = outage.End, outage.Bound
		}
		if last.Parts == nil {
			last.Parts = outage.Parts
		}
	}
	return joined
}
