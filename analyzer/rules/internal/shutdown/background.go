package shutdown

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

var figures = regexp.MustCompile(`\d+`)

// recurring is one alarming message, whatever its figures, on both sides of a moment.
type recurring struct {
	first         timeline.Line
	before, after int
}

// concludeBackground clears the commonest error in the log of the finding's container, if it came just as often
// before the finding began. Whoever opens that log would otherwise take it for the cause.
func concludeBackground(t *timeline.Timeline, f *analyzer.Finding) {
	const (
		fewTimes  = 3
		habit     = time.Minute // a shorter run may be what set the trouble off
		quoteUpTo = 8
	)
	for _, log := range f.Object.Logs {
		if f.Start.IsZero() || log.Last.Time.Before(f.Start) ||
			f.Container != "" && log.Container != "" && log.Container != f.Container {
			continue
		}
		said := commonestError(t, log.Tail(), f.Start, f.End)
		if said == nil || said.before < fewTimes {
			continue
		}
		earlier := f.Start.Sub(said.first.Time)
		expected := float64(said.before) * f.End.Sub(f.Start).Seconds() / earlier.Seconds()
		if earlier < habit || float64(said.after) > 2*expected+1 {
			continue
		}
		message := opening(said.first.Message(), quoteUpTo)
		f.Facts["backgroundMessage"] = analyzer.Text(message)
		f.Explanation += fmt.Sprintf(" The message %s in its log is background: "+
			"it came %d times in the %s before, and no more often afterwards.",
			kit.Quoted(message), said.before, wording.Length(earlier.Round(time.Second)))
		return
	}
}

func commonestError(t *timeline.Timeline, lines []timeline.Line, start, end time.Time) (commonest *recurring) {
	byShape := map[string]*recurring{}
	for _, line := range lines {
		if line.Time.IsZero() || line.Time.After(end) || !kit.IsErrorLine(t, line.Text) {
			continue
		}
		shape := figures.ReplaceAllString(line.Text, "")
		if byShape[shape] == nil {
			byShape[shape] = &recurring{first: line}
		}
		said := byShape[shape]
		if !line.Time.Before(start) {
			said.after++
		} else if said.before++; commonest == nil || said.before > commonest.before {
			commonest = said
		}
	}
	return commonest
}

// opening returns the first words of a message.
func opening(message string, words int) string {
	if all := strings.Fields(message); len(all) > words {
		return strings.Join(all[:words], " ") + " …"
	}
	return message
}
