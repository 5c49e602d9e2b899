package analyzer_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules"
	"github.com/aftwake/aftwake/parsers"
	"github.com/aftwake/aftwake/timeline"
)

// evictionRetried flags a pod whose eviction had to be asked for again and again.
var evictionRetried = analyzer.Rule{
	ID:  "eviction-retried",
	Doc: "An eviction was refused more than three times.",
	Run: func(p *analyzer.Pass) {
		for _, pod := range p.Timeline.With(timeline.EvictionRefused) {
			refusals, times := pod.With(timeline.EvictionRefused), 0
			for _, refusal := range refusals {
				times += refusal.Times() // repeats are folded into one entry
			}
			if times > 3 {
				p.Report(analyzer.Finding{Object: pod, Severity: analyzer.Warning, Evidence: refusals,
					Summary: fmt.Sprintf("%s was refused %d times", pod.Ref.Name, times)})
			}
		}
	},
}

// Read a bundle, follow one pod, and run the built-in rules with one more.
func Example() {
	ctx := context.Background()
	bundle, err := parsers.Read(ctx, []string{"../fixtures/slow-drain"}, parsers.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer bundle.Close()
	history := timeline.Correlate(bundle.Evidence)

	for _, pod := range history.Named(timeline.Ref{Kind: timeline.KindPod, Namespace: "openshift-apiserver", Name: "apiserver-6679c4cf97-xtjjv"}) {
		for _, entry := range pod.With(timeline.EvictionRefused, timeline.ContainerSigterm) {
			fmt.Println(entry.Time.Format(time.TimeOnly), entry.Signal, "in line", entry.Line)
		}
		for _, span := range pod.In(timeline.PhaseEvictionWait, timeline.PhaseShutdown) {
			fmt.Println(span.Phase, analyzer.LengthOf(span))
		}
	}

	report := analyzer.Analyze(ctx, history, append(rules.All(), evictionRetried), analyzer.Options{})
	for _, finding := range report.Findings {
		switch finding.Rule {
		case "eviction-blocked":
			fmt.Println(finding.Rule, "goes back to", finding.Root().Rule, "of", finding.Root().Object.Ref)
		case evictionRetried.ID:
			fmt.Println(finding.Summary)
		}
	}
	// Output:
	// 02:09:18 eviction.refused in line 9
	// 02:09:52 container.sigterm in line 3
	// eviction-wait 34s
	// shutdown ≤70s
	// eviction-blocked goes back to node-reboot of node/master-1
	// apiserver-6679c4cf97-xtjjv was refused 6 times
}
