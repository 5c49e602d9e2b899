package investigation

import (
	"context"
	"errors"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/parsers"
	"github.com/aftwake/aftwake/timeline"
)

// grace is how long each stage of a run may go on after a stop. GitHub Actions, the least patient, waits 7.5s.
const grace = time.Second

// Linger returns a context for one more stage of a run that is stopped when ctx ends. It ends a moment
// after the stop, or after now if that is later.
func Linger(ctx context.Context) context.Context { return linger(ctx, grace) }

func linger(stop context.Context, length time.Duration) context.Context {
	ctx, cancel := context.WithCancel(context.WithoutCancel(stop))
	context.AfterFunc(stop, func() { time.AfterFunc(length, cancel) })
	return ctx
}

// stage returns the result of work, unless work outlasts the stop by too long. Not all work can be
// interrupted: a read may hang on a network mount, and correlation runs to its end.
func stage[Result any](stop context.Context, work func() Result) (result Result, finished bool) {
	done := make(chan Result, 1)
	go func() { done <- work() }()
	select {
	case result = <-done:
		return result, true
	case <-linger(stop, 2*grace).Done():
		return result, false
	}
}

// readUntilStopped keeps as much of the bundle as there was time for, which may be nothing.
func (inv *Investigation) readUntilStopped(stop context.Context) error {
	type reading struct {
		bundle *parsers.Bundle
		err    error
	}
	options, finish := inv.parserOptions()
	read, finished := stage(stop, func() reading {
		defer finish()
		bundle, err := parsers.Read(stop, inv.options.Paths, options)
		return reading{bundle, err}
	})
	if !finished || errors.Is(read.err, context.Canceled) || errors.Is(read.err, context.DeadlineExceeded) {
		read.bundle = &parsers.Bundle{Interrupted: true}
	} else if read.err != nil {
		return read.err
	}
	inv.bundle = read.bundle
	inv.timeline, finished = stage(stop, read.bundle.Correlate)
	if !finished {
		inv.timeline = timeline.Correlate(timeline.Evidence{})
	}
	inv.partial = read.bundle.Interrupted || !finished
	return nil
}

// analyzeUntilStopped runs the rules that there is time for.
func (inv *Investigation) analyzeUntilStopped(stop context.Context, options analyzer.Options) *analyzer.Report {
	t, rules := inv.timeline, inv.options.Config.Rules
	if !inv.options.AllowPartial {
		return analyzer.Analyze(stop, t, rules, options)
	}
	ctx := Linger(stop)
	result, finished := stage(stop, func() *analyzer.Report { return analyzer.Analyze(ctx, t, rules, options) })
	if !finished {
		result = analyzer.Analyze(stop, t, rules, options)
	}
	if finished && !inv.partial {
		return result
	}
	for i, rule := range result.NotChecked {
		if rule.Collect != "" { // the bundle may well hold it
			result.NotChecked[i] = analyzer.NotChecked{Rule: rule.Rule, Missing: rule.Missing + " in what was read"}
		}
	}
	result.Shortfall = analyzer.Stopped // the analyzer knows only of a stop that reached the rules
	return result
}
