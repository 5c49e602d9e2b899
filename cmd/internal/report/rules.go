package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/aftwake/aftwake/cmd/internal/view"
)

func writeRulesText(w io.Writer, rules *view.Rules, options Options) error {
	p := newPage(w, options, view.Coverage{})
	if !p.All {
		rows := [][]string{{"RULE", "FIRES WHEN"}}
		for _, rule := range rules.Rules {
			sentence, _, _ := strings.Cut(rule.Doc, ". ")
			rows = append(rows, []string{rule.ID, strings.TrimSuffix(sentence, ".") + "."})
		}
		p.table(rows)
		return p.err
	}
	for i, rule := range rules.Rules {
		if i > 0 {
			p.line()
		}
		p.line(p.paint(bold, rule.ID))
		p.hang("  ", plain, rule.Doc)
		p.line()
		for _, detail := range ruleDetails(rule, func(code string) string { return code }) {
			p.hang("  "+p.paint(faint, pad(detail.label, len("On OpenShift  "))), plain, detail.text)
		}
	}
	return p.err
}

func writeRulesMarkdown(w io.Writer, rules *view.Rules, options Options) error {
	p := newPage(w, options, view.Coverage{})
	p.line("# Rules\n\n<!-- Generated from the rules by `go generate ./...`. -->\n")
	p.hang("", plain, "A finding has one rule, one object and usually a length, which JSON gives as `seconds`. Its severity "+
		"is a judgement of the harm in that case. A rule that lacks what it needs is reported as not checked. "+
		"A finding names a cause only where both a relation and the times support the link.")
	for _, rule := range rules.Rules {
		p.line("\n## ", rule.ID, "\n")
		p.hang("", plain, rule.Doc)
		p.line()
		for _, detail := range ruleDetails(rule, func(code string) string { return "`" + code + "`" }) {
			p.line("- **", detail.label, ":** ", detail.text)
		}
	}
	return p.err
}

type ruleDetail struct{ label, text string }

// ruleDetails lists what there is to know about a rule. code marks what is to be typed.
func ruleDetails(rule view.Rule, code func(string) string) []ruleDetail {
	var details []ruleDetail
	add := func(label, text, marked string) {
		if text != "" {
			details = append(details, ruleDetail{label, marked})
		}
	}
	add("Object", rule.Object, rule.Object)
	add("Seconds", rule.Seconds, rule.Seconds)
	for _, threshold := range rule.Thresholds {
		add("Threshold", threshold.Name, fmt.Sprintf("%s, %s: %s", code(threshold.Name), duration(threshold.Seconds), threshold.Doc))
	}
	for _, cause := range rule.Causes {
		add("Caused by", cause.Relation, fmt.Sprintf("%s (%s)", code(strings.Join(cause.Rules, ", ")), cause.Relation))
	}
	add("Needs", rule.Needs, rule.Needs)
	add("Collect", rule.Collect, code(rule.Collect))
	add("On OpenShift", rule.CollectOpenShift, code(rule.CollectOpenShift))
	return details
}
