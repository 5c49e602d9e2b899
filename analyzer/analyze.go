package analyzer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"sync"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/parallel"
)

// Options change what the rules flag.
type Options struct {
	Severities map[string]Severity // by rule, in place of the rule's own judgement
	Keep       func(*Finding) bool // selects the findings to report; nil keeps all
	Silences   []Silence
	Scope      Scope
}

// Silence takes known findings out of a report, which still counts them.
type Silence struct {
	Reason string
	Covers func(*Finding) bool
}

// Analyze runs the rules, several at once. When ctx ends it returns what it has.
func Analyze(ctx context.Context, t *timeline.Timeline, rules []Rule, options Options) *Report {
	a := analysis{
		Report: &Report{Timeline: t, Cluster: describeCluster(t), Problems: slices.Clone(t.Problems)},
		rules:  map[string]*Rule{},
	}
	for i := range rules {
		a.rules[rules[i].ID] = &rules[i]
	}
	for _, pass := range a.runAll(ctx, rules) {
		a.Findings, a.Problems = append(a.Findings, pass.findings...), append(a.Problems, pass.notes...)
		if pass.notChecked != nil {
			a.NotChecked = append(a.NotChecked, *pass.notChecked)
		}
	}
	parallel.SortStable(a.Findings, compareFindings)
	a.identify()
	a.linkCauses()
	a.conclude()
	a.promoteLasting()
	a.citeAlerts()
	a.noteLosses()
	a.Shortfall = a.shortfall(ctx, options.Scope)
	a.NotChecked = slices.DeleteFunc(a.NotChecked, func(rule NotChecked) bool { return !options.Scope.hasRule(rule.Rule) })
	a.judge(options)
	a.formIncidents()
	a.listVictims()
	if failed := a.failed(); len(failed) > 0 { // a question may have failed since the shortfall was judged
		a.Problems, a.Shortfall = append(a.Problems, failed...), cmp.Or(a.Shortfall, RuleFailed)
	}
	return a.Report
}

// analysis is a report in the making.
type analysis struct {
	*Report
	rules    map[string]*Rule
	failures sync.Map // of rules that panicked: each message is a key
}

// runAll runs the specific rules at once, and then the general ones in their order.
func (a *analysis) runAll(ctx context.Context, rules []Rule) []*Pass {
	var all, specific, general []*Pass
	for i := range rules {
		pass := &Pass{Timeline: a.Timeline, rule: &rules[i]}
		if all = append(all, pass); pass.rule.General {
			general = append(general, pass)
		} else {
			specific = append(specific, pass)
		}
	}
	parallel.Each(specific, func(pass *Pass) { a.run(ctx, pass) })
	claimed := newClaims()
	claimed.take(specific...)
	for _, pass := range general {
		pass.earlier = claimed
		a.run(ctx, pass)
		claimed.take(pass)
	}
	return all
}

func (a *analysis) run(ctx context.Context, pass *Pass) {
	rule := pass.rule
	if ctx.Err() != nil {
		pass.notChecked = &NotChecked{Rule: rule.ID, Missing: "time: the analysis was stopped"}
		return
	}
	a.guard(rule.ID, func() {
		rule.Run(pass)
		if need := rule.Needs; len(pass.findings) == 0 && need.Met != nil && !need.Met(a.Timeline) {
			if a.Cluster.Platform == openShift {
				need.Collect = cmp.Or(need.CollectOpenShift, need.Collect)
			}
			pass.notChecked = &NotChecked{rule.ID, need.Missing, need.Collect}
		}
	})
}

// conclude finishes each finding after its causes, whose words it may borrow.
func (a *analysis) conclude() {
	done := map[*Finding]bool{}
	var finish func([]*Finding)
	finish = func(findings []*Finding) {
		for _, finding := range findings {
			if done[finding] {
				continue
			}
			done[finding] = true
			finish(finding.Causes)
			if conclude := a.rules[finding.Rule].Conclude; conclude != nil {
				a.guard(finding.Rule, func() { conclude(a.Timeline, finding) })
			}
		}
	}
	finish(a.Findings)
}

// guard keeps one rule's panic from losing the others' findings.
func (a *analysis) guard(rule string, work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			a.failures.Store(fmt.Sprintf("rule %s failed, so its findings may be incomplete: %v", rule, cause), nil)
		}
	}()
	work()
}

// failed returns a problem for each way in which a rule has panicked so far.
func (a *analysis) failed() (problems []timeline.Problem) {
	for message := range a.failures.Range {
		problems = append(problems, timeline.Problem{Message: fmt.Sprint(message)})
	}
	slices.SortFunc(problems, func(x, y timeline.Problem) int { return cmp.Compare(x.Message, y.Message) })
	return problems
}

func compareFindings(a, b *Finding) int {
	if order := cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Rule, b.Rule)); order != 0 {
		return order // without building the names
	}
	return cmp.Or(cmp.Compare(a.Object.Ref.String(), b.Object.Ref.String()), cmp.Compare(a.Container, b.Container), cmp.Compare(a.Summary, b.Summary))
}

func (a *analysis) identify() {
	nextID := func(finding *Finding) {
		seed := fmt.Sprint(finding.Rule, finding.Object.Ref, finding.Container, finding.Start.Unix())
		sum := sha256.Sum256([]byte(seed + finding.ID))
		finding.ID = hex.EncodeToString(sum[:4])
	}
	parallel.Each(a.Findings, func(finding *Finding) {
		if finding.ID == "" {
			nextID(finding)
		}
	})
	// A like finding goes on from the last ID that the same first one led to.
	taken, ledTo := make(map[string]bool, len(a.Findings)), map[string]string{}
	for _, finding := range a.Findings {
		if first := finding.ID; taken[first] {
			finding.ID = cmp.Or(ledTo[first], first)
			for taken[finding.ID] {
				nextID(finding)
			}
			ledTo[first] = finding.ID
		}
		taken[finding.ID] = true
	}
}

// noteLosses says so in each finding that rests on a file of which a part was lost, or may be wrong.
func (a *analysis) noteLosses() {
	caveats := map[string]string{} // by file
	for _, problem := range a.Problems {
		if problem.Lost && caveats[problem.File] == "" {
			caveats[problem.File] = fmt.Sprintf(" Part of %s is missing or unreadable, so this may be incomplete.", problem.File)
		}
		damaged := fmt.Sprintf(" %s is damaged, so this may be wrong or incomplete.", problem.File)
		for _, member := range problem.Members {
			caveats[member] = damaged
		}
	}
	for _, finding := range a.Findings {
		if i := slices.IndexFunc(finding.Evidence, func(entry *timeline.Entry) bool { return caveats[entry.File] != "" }); i >= 0 {
			finding.Explanation += caveats[finding.Evidence[i].File]
		}
	}
}
