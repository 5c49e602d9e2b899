package investigation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/parsers"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

// Levels lists the levels of log lines, the least grave first.
var Levels = []string{"debug", "info", "warning", string(timeline.LevelError), string(timeline.LevelFatal)}

// LogsQuestion asks for the lines of containers, journals and pasted logs. The zero value asks for all of them.
// A line is selected together with those that continue it, such as a stack trace.
type LogsQuestion struct {
	Object    string // as [timeline.ParseQuery] reads it; its pods' logs, and the lines of their nodes that name them
	Namespace string
	Node      string // its journal, and its pods' logs
	Period    Period
	Level     string // one of [Levels]: only lines that are at least that grave
	Grep      Grep
	Context   int // lines of the same log to add on either side

	Patterns bool // count the lines under templates
	New      bool // as Patterns, but only those that were first seen in the period
}

// Validate finds what is wrong with the question without a bundle.
func (q LogsQuestion) Validate() error {
	switch {
	case q.Level != "" && !slices.Contains(Levels, q.Level):
		return fmt.Errorf("%q is no level; use one of %s", q.Level, strings.Join(Levels, ", "))
	case q.Context < 0:
		return errors.New("-C takes a number of lines, from 0 up")
	case q.Context > 0 && (q.Patterns || q.New):
		return errors.New("-C adds lines, so it does not go with --patterns or --new")
	case q.New && q.Period.Since.IsZero():
		return errors.New("--new needs --since, to say from when a pattern is new")
	}
	_, err := q.Grep.compile()
	return err
}

// IfEmpty is the sentence that stands for an answer with no line and no pattern.
func (q LogsQuestion) IfEmpty(document *view.Logs, zone *time.Location) string {
	sentence := "No line matches in "
	if q.New {
		sentence = "No pattern is new in "
	}
	sentence += wording.Count(document.Searched, "log") + "."
	if c := document.Coverage; !q.Period.IsZero() && !c.End.IsZero() {
		sentence += " The input covers " + c.Clock(zone).Stretch(c.Start, c.End) + "."
	}
	return sentence
}

// Logs answers with patterns, or with lines by time. Those are read anew each time that they are ranged over, and
// the caller may stop at any of them.
func (inv *Investigation) Logs(ctx context.Context, q LogsQuestion) (*view.Logs, error) {
	if err := q.Validate(); err != nil {
		return nil, err
	}
	grep, _ := q.Grep.compile() // it is valid
	window, err := q.Period.Resolve(inv.timeline.End, inv.options.Zone)
	if err != nil {
		return nil, err
	}
	logs, err := inv.chooseLogs(q)
	if err != nil {
		return nil, err
	}
	WarnOfLosses(inv.timeline.Problems, inv.options.Warn)
	search := parsers.Search{Window: window, Around: q.Context}
	if q.New {
		search.Window.Since = time.Time{}
	}
	writers, undated := map[*timeline.Stream]view.LogWriter{}, 0
	for _, log := range logs {
		writers[log.stream] = log.writer
		if !q.Period.IsZero() && log.stream.Last.Time.IsZero() {
			undated++
		} else if mayReach(log.stream, search.Window) {
			search.Logs = append(search.Logs, inv.searched(log, q, grep))
		}
	}
	if undated > 0 {
		inv.options.Warn("--since and --until leave out " + wording.Count(undated, "log") + " with no times")
	}
	passages := untilStopped(ctx, inv.bundle.Search(ctx, search))
	if q.Patterns || q.New {
		patterns, err := inv.patterns(passages, writers)
		if q.New {
			patterns = slices.DeleteFunc(patterns, func(pattern view.LogPattern) bool { return pattern.First.Before(window.Since) })
		}
		return view.NewLogPatterns(inv.timeline, len(logs), patterns, inv.options.Scrubber), err
	}
	matches := func(line parsers.PassageLine) bool { return grep == nil || q.Grep.Invert || grep.matches(line) }
	return view.NewLogLines(inv.timeline, writers, passages, matches, inv.options.Scrubber), nil
}

// mayReach allows for lines that are a little out of order, so that a log's ends do not bound them.
func mayReach(log *timeline.Stream, window timeline.Window) bool {
	const disorder = 10 * time.Minute
	first, last := log.First.Time, log.Last.Time
	return first.IsZero() || last.Before(first) || window.Touches(first.Add(-disorder), last.Add(disorder))
}

// searched says which passages of a log the question selects. The raw text only ever rules out what the masked
// text would too, so no answer depends on a masked value.
func (inv *Investigation) searched(log chosenLog, q LogsQuestion, grep *matcher) parsers.SearchedLog {
	searched := parsers.SearchedLog{Stream: log.stream, Needles: parsers.Needles{Texts: log.names}}
	if grep != nil && !q.Grep.Invert && grep.needles.Texts != nil {
		searched.Needles = grep.needles
	}
	if grep == nil && log.names == nil && q.Level == "" {
		return searched
	}
	isNaming := func(line parsers.PassageLine) bool { return log.names.areIn(line.Text) }
	mayMatch := func(line parsers.PassageLine) bool { return grep.needles.MayBeIn(line.Wrapper + line.Text) }
	isGrave := func(lines []parsers.PassageLine) bool {
		return slices.Index(Levels, string(parsers.LevelOf(lines[0].Text))) >= slices.Index(Levels, q.Level)
	}
	passes := func(lines []parsers.PassageLine) bool {
		return (q.Level == "" || isGrave(lines)) && (log.names == nil || slices.ContainsFunc(lines, isNaming))
	}
	searched.Selects = func(lines []parsers.PassageLine, areMasked bool) (masked []parsers.PassageLine, selected bool) {
		if !passes(lines) {
			return nil, false
		}
		if q.Grep.Invert && q.Level == "" && log.names == nil && !slices.ContainsFunc(lines, mayMatch) {
			return nil, true
		}
		if masked = lines; !areMasked {
			masked = view.MaskPassage(lines, inv.options.Scrubber)
		}
		return masked, passes(masked) && (grep == nil || slices.ContainsFunc(masked, grep.matches) != q.Grep.Invert)
	}
	return searched
}

func untilStopped(ctx context.Context, passages iter.Seq2[parsers.Passage, error]) iter.Seq2[parsers.Passage, error] {
	return func(yield func(parsers.Passage, error) bool) {
		for passage, err := range passages {
			if err = cmp.Or(err, ctx.Err()); !yield(passage, err) || err != nil {
				return
			}
		}
	}
}

// patterns counts the first line of each passage, the commonest first. Replicas, restarts and nodes are counted
// together, so that what a new pod says is not new for that alone.
func (inv *Investigation) patterns(passages iter.Seq2[parsers.Passage, error], writers map[*timeline.Stream]view.LogWriter) ([]view.LogPattern, error) {
	type program struct{ namespace, name string }
	var programs []program
	tallies := map[program]*parsers.Tally{}
	for passage, err := range view.MaskPassages(passages, inv.options.Scrubber) {
		if err != nil {
			return nil, err
		}
		said, level := parsers.Said(passage.Lines[0].Text)
		if strings.TrimSpace(said) == "" {
			continue
		}
		pod := passage.Log.Pod
		key := program{pod.Namespace, cmp.Or(passage.Log.Container, passage.Unit, pod.Name, string(passage.Log.Source))}
		if tallies[key] == nil {
			tallies[key], programs = new(parsers.Tally), append(programs, key)
		}
		tallies[key].Add(&passage, said, level)
	}
	var patterns []view.LogPattern
	for _, key := range programs {
		for template, log := range tallies[key].Templates() {
			writer := writers[log]
			writer.Unit = template.Unit
			patterns = append(patterns, view.NewLogPattern(template, writer))
		}
	}
	slices.SortStableFunc(patterns, func(a, b view.LogPattern) int { return cmp.Or(b.Count-a.Count, a.First.Compare(b.First)) })
	return patterns, nil
}
