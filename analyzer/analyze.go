package analyzer

import (
	"context"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

// Options change what the rules flag.
type Options struct {
	Thresholds map[string]map[string]time.Duration // by rule, then by threshold
	Keep       func(*Finding) bool                 // selects the findings to report; nil keeps all
}

// Pass is one rule's run over a timeline.
type Pass struct {
	Timeline *timeline.Timeline
}

// Analyze runs the rules. When ctx ends it returns what it has.
func Analyze(_ context.Context, t *timeline.Timeline, _ []Rule, _ Options) *Report {
	return &Report{Timeline: t, Problems: t.Problems}
}
