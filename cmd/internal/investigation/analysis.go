package investigation

import (
	"context"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/compare"
	"github.com/aftwake/aftwake/analyzer/state"
	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// Analysis says what went wrong, and why.
type Analysis struct {
	Document *view.Analysis

	inv    *Investigation
	result *analyzer.Report
}

// Analyze runs the rules, and reports the findings that are selected.
func (inv *Investigation) Analyze(ctx context.Context, selection Selection) (*Analysis, error) {
	t, settings := inv.timeline, inv.options.Config
	if err := selection.Validate(settings); err != nil {
		return nil, err
	}
	window, err := selection.Period.Resolve(t.End, inv.options.Zone)
	if err != nil && !inv.partial { // what was read may not reach the window
		return nil, err
	}
	// A mistyped namespace or time must not read as a clean bill of health.
	if selection.Namespace != "" && !slices.ContainsFunc(t.Objects, selection.inNamespace) {
		inv.options.Warn("the input has nothing in namespace " + selection.Namespace)
	}
	if !inv.partial && !window.Touches(t.Start, t.End) {
		inv.options.Warn("the input holds nothing from the time that --since and --until select")
	}
	options := settings.Options
	options.Keep, options.Scope = selection.keep(window), selection.scope(window)
	result := inv.analyzeUntilStopped(ctx, options)
	if err := ctx.Err(); err != nil && !inv.options.AllowPartial {
		return nil, err
	}
	inv.warnOfLosses(result.Problems)
	var judging parallel.Group
	var atCollection *view.ClusterState
	judging.Go(func() {
		atCollection = view.NewClusterState(state.Judge(result, selection.Namespace), inv.options.Scrubber)
	})
	document := inv.document(result)
	judging.Wait()
	document.State = atCollection
	for _, file := range inv.bundle.Files {
		document.Files = append(document.Files, file.Name)
	}
	for _, rule := range settings.Rules {
		document.Checks = append(document.Checks, view.Check{Rule: rule.ID, Reported: selection.reports(rule.ID)})
	}
	return &Analysis{Document: document, inv: inv, result: result}, nil
}

// Saved returns what a comparison needs of the analysis.
func (a *Analysis) Saved() *compare.Saved { return view.NewSaved(a.result, a.inv.options.Scrubber) }

// SetBaseline marks what an earlier run also had, and lists the errors in the logs that it lacked.
func (a *Analysis) SetBaseline(baseline *compare.Saved) {
	a.Document.MarkKnown(baseline)
	a.Document.NewErrors = view.NewErrors(baseline.NewErrors(a.result.Timeline), a.inv.options.Scrubber)
}

// AddPage gives the document the data of the HTML report, once. That reads files again, so the
// investigation must still be open.
func (a *Analysis) AddPage(ctx context.Context) {
	if a.Document.Page == nil {
		annotations := a.inv.changesInCluster(ctx)
		a.Document.Page = view.NewPage(a.Document, a.inv.pageOptions(ctx, a.result, annotations))
	}
}

// analyze runs the rules as configured. keep may be nil.
func (inv *Investigation) analyze(ctx context.Context, keep func(*analyzer.Finding) bool) *analyzer.Report {
	options := inv.options.Config.Options
	options.Keep = keep
	return analyzer.Analyze(ctx, inv.timeline, inv.options.Config.Rules, options)
}

func (inv *Investigation) document(result *analyzer.Report) *view.Analysis {
	prefix := inv.options.Command("timeline") + " --object "
	command := func(ref timeline.Ref) string { return prefix + shellescape.Quote(ref.String()) }
	document := view.NewAnalysis(result, command, inv.options.Scrubber)
	if !inv.options.OnlyText {
		document.AddStatistics(result.Timeline, inv.options.Scrubber)
	}
	return document
}

func (inv *Investigation) pageOptions(ctx context.Context, result *analyzer.Report, annotations timeline.Annotations) view.PageOptions {
	return view.PageOptions{Report: result, Files: inv.bundle.Files, Scrubber: inv.options.Scrubber,
		Annotations: annotations, Command: inv.options.Command,
		Surroundings: func(places []timeline.Place, around int) (map[timeline.Place][]timeline.Line, error) {
			return inv.timeline.Surroundings(ctx, places, around)
		}}
}
