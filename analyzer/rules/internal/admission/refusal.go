package admission

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

// WhyRefused finds the flaw behind a workload whose pods the API refuses.
var WhyRefused = analyzer.Question{Rules: []string{"rollout-stuck"}, Ask: refusalFlaw}

// refusal is the API's answer to a controller.
type refusal struct {
	t        *timeline.Timeline
	f        *analyzer.Finding
	workload *timeline.Object
	said     *timeline.Entry
}

// checks are the steps of admission, each with the class of its refusals.
var checks = []struct {
	class   timeline.ClassID
	explain func(refusal, timeline.Fields) *analyzer.Flaw
}{
	{webhookDenial, refusal.byWebhook}, {policyDenial, refusal.byPolicy}, // first, as their reasons may say anything
	{quotaExceeded, refusal.byFullQuota}, {quotaDemands, refusal.byDemandingQuota}, {limitRange, refusal.byLimitRange},
	{podSecurity, refusal.byPodSecurity}, {noConstraint, refusal.byConstraints}, {invalidSpec, refusal.asInvalid},
}

const (
	webhookDenial    timeline.ClassID = "detail.webhook-denial"
	policyDenial     timeline.ClassID = "detail.policy-denial"
	quotaExceeded    timeline.ClassID = "detail.quota-exceeded"
	quotaDemands     timeline.ClassID = "detail.quota-demands"
	limitRange       timeline.ClassID = "detail.limit-range"
	podSecurity      timeline.ClassID = "detail.pod-security"
	noConstraint     timeline.ClassID = "detail.no-constraint"
	constraintBreach timeline.ClassID = "detail.constraint-breach"
	invalidSpec      timeline.ClassID = "detail.invalid-spec"
	webhookFailed    timeline.ClassID = "creation.webhook-failed"
)

func refusalFlaw(t *timeline.Timeline, f *analyzer.Finding) *analyzer.Flaw {
	r := refusal{t: t, f: f, workload: f.Object, said: analyzer.DetailOf[kit.StuckRollout](f).Refusal}
	switch {
	case r.said == nil || f.Class.ID == webhookFailed:
		return nil
	case kit.ErrorOf(r.said) == "" && f.Ongoing:
		return predictRefusal(t, f, r.workload)
	}
	for _, check := range checks {
		if match := t.Match(check.class, kit.ErrorOf(r.said)); match.Known() {
			return check.explain(r, match.Captures)
		}
	}
	if absent, found := kit.AbsentIn(t, r.workload, r.said); found {
		return absent.Flaw(t, f, "create pods")
	}
	return nil
}

// flaw begins one in the workload's template, whose reason follows "cannot create pods:".
func (r refusal) flaw(kind, format string, args ...any) *analyzer.Flaw {
	return &analyzer.Flaw{
		Object: r.workload.Ref, Kind: kind, Certainty: analyzer.Proven, Basis: analyzer.Misfit, Lasting: r.f.Ongoing,
		Summary:  fmt.Sprintf("%s %s create pods: %s.", r.workload.Ref, kit.Could(r.f), fmt.Sprintf(format, args...)),
		Evidence: []*timeline.Entry{r.said},
	}
}

func (r refusal) resourceFields() []analyzer.FlawedField {
	return kit.TemplateFields(r.workload, "containers.resources", "initContainers.resources")
}

func (r refusal) securityFields() []analyzer.FlawedField {
	return kit.TemplateFields(r.workload, "securityContext", "containers.securityContext", "initContainers.securityContext",
		"hostNetwork", "hostPID", "hostIPC", "volumes.hostPath", "containers.ports.hostPort")
}

func (r refusal) byLimitRange(named timeline.Fields) *analyzer.Flaw {
	ranges := inNamespace(r.t, "limitrange", r.workload.Ref.Namespace)
	name := "a LimitRange of its namespace"
	if len(ranges) == 1 {
		name = ranges[0].Ref.String()
	}
	flaw := r.flaw("limit range", "their resources are outside what %s allows: %s", name, kit.Quoted(named.Get("breach")))
	flaw.Advice = "Bring the requests and limits within the range, or widen it."
	flaw.Fields = r.resourceFields()
	for _, limits := range ranges {
		flaw.Fields = append(flaw.Fields, wholeAndPart(limits.Ref, "spec.limits")...)
	}
	return flaw
}

// parenthesis is how Pod Security follows each failed check with the fields that fail it.
var parenthesis = regexp.MustCompile(` \([^()]*\)`)

func (r refusal) byPodSecurity(named timeline.Fields) *analyzer.Flaw {
	const enforce = "pod-security.kubernetes.io/enforce"
	breach := ""
	if checks := parenthesis.ReplaceAllString(named.Get("breach"), ""); checks != "" {
		breach = ", which they break with " + kit.Quoted(checks)
	}
	flaw := r.flaw("security", "its namespace enforces the Pod Security level %s%s", named.Get("level"), breach)
	flaw.Advice = "Change the pod template as the error asks. Lowering the namespace's label " + enforce +
		" admits them too, and every other such pod."
	namespace := timeline.Ref{Kind: timeline.KindNamespace, Name: r.workload.Ref.Namespace}
	flaw.Fields = append(r.securityFields(), analyzer.FlawedField{Object: namespace, Path: "metadata.labels." + enforce})
	return flaw
}

func (r refusal) byConstraints(timeline.Fields) *analyzer.Flaw {
	const few = 2
	var breaches []string
	for _, match := range r.t.MatchAll(constraintBreach, kit.ErrorOf(r.said)) {
		field := match.Captures.Get("field")
		breach := fmt.Sprintf("%s is %s (%s)", field[strings.LastIndexByte(field, '.')+1:], match.Captures.Get("value"),
			match.Captures.Get("rule"))
		if !slices.Contains(breaches, breach) {
			breaches = append(breaches, breach)
		}
	}
	account := "their service account"
	if name := kit.SpecShowing(r.workload, "serviceAccountName").Get("serviceAccountName"); name != "" {
		account = "service account " + name
	}
	why := ""
	if shown := min(len(breaches), few); shown > 0 {
		why = ", as " + wording.List(breaches[:shown], len(breaches)-shown)
	}
	flaw := r.flaw("security", "no security context constraint (SCC) that %s may use admits them%s", account, why)
	flaw.Advice = "Take those settings out of the template, or let the service account use an SCC that allows them."
	flaw.Fields = append(r.securityFields(), kit.TemplateFields(r.workload, "serviceAccountName")...)
	return flaw
}

func (r refusal) byWebhook(named timeline.Fields) *analyzer.Flaw {
	flaw := r.denial("the admission webhook "+named.Get("name"), named.Get("reason"))
	for _, configuration := range r.t.OfKind("validatingwebhookconfiguration") {
		if configuration.State != nil && slices.ContainsFunc(configuration.State.Webhooks, func(hook timeline.Webhook) bool {
			return hook.Name == named.Get("name")
		}) {
			flaw.Fields = append(flaw.Fields, analyzer.FlawedField{Object: configuration.Ref})
		}
	}
	return flaw
}

func (r refusal) byPolicy(named timeline.Fields) *analyzer.Flaw {
	flaw := r.denial("the ValidatingAdmissionPolicy "+named.Get("name"), named.Get("reason"))
	flaw.Fields = wholeAndPart(timeline.Ref{Kind: "validatingadmissionpolicy", Name: named.Get("name")}, "spec")
	if name := named.Get("binding"); name != "" {
		binding := timeline.Ref{Kind: "validatingadmissionpolicybinding", Name: name}
		flaw.Fields = append(flaw.Fields, wholeAndPart(binding, "spec")...)
	}
	return flaw
}

func (r refusal) denial(by, reason string) *analyzer.Flaw {
	if reason != "" {
		reason = " with " + kit.Quoted(reason)
	}
	flaw := r.flaw("policy", "%s denies them%s", by, reason)
	flaw.Advice = "Change the template as the denial asks, or have the policy's owner exempt it."
	return flaw
}

func (r refusal) asInvalid(named timeline.Fields) *analyzer.Flaw {
	flaw := r.flaw("invalid", "the API finds their spec invalid: %s", kit.Quoted(named.Get("breach")))
	flaw.Advice = "Correct that field. If the template does not set it, a LimitRange's default or a mutating webhook does."
	return flaw
}

// wholeAndPart blames the write that created an object, or one that changed a part of it.
func wholeAndPart(ref timeline.Ref, path string) []analyzer.FlawedField {
	return []analyzer.FlawedField{{Object: ref}, {Object: ref, Path: path}}
}

// inNamespace returns the objects of a kind that a namespace has, or had by the end of the evidence.
func inNamespace(t *timeline.Timeline, kind, namespace string) []*timeline.Object {
	return slices.DeleteFunc(slices.Clone(t.InNamespace(kind, namespace)), func(object *timeline.Object) bool {
		return object.Gone() != nil || object.State == nil && len(object.Entries) == 0
	})
}
