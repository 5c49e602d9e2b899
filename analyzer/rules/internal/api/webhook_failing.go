package api

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

var webhookWait = analyzer.Threshold{Name: "wait", Default: 5 * time.Second, Doc: "how long a call that succeeds must take"}

// WebhookFailing is the rule webhook-failing.
var WebhookFailing = analyzer.Rule{
	ID:     "webhook-failing",
	Object: timeline.KindWebhook,
	Doc: "An admission or conversion webhook failed, timed out or was slow. Failing open counts; " +
		"denying a request does not.",
	Seconds:    "the longest call",
	Noun:       analyzer.Noun{One: "failing webhook", Many: "failing webhooks", CountsObjects: true},
	Harm:       5,
	InUpdate:   analyzer.RoutineIfBegun,
	Thresholds: []analyzer.Threshold{webhookWait},
	Needs:      needsRequests,
	Causes: []analyzer.Cause{{
		Rules: []string{"certificate-invalid"}, Relation: "the same error", Suspects: kit.Itself,
	}, causedByItsService, causedByItsServer},
	Conclude: func(_ *timeline.Timeline, f *analyzer.Finding) {
		if len(f.Causes) > 0 {
			f.Advice = cmp.Or(f.Root().Advice, f.Advice)
		}
	},
	Undecided: "The pods and the log of the webhook's server would decide.",
	Questions: kit.Asking(slowWebhookFlaw),
	Run: func(p *analyzer.Pass) {
		for _, webhook := range p.Timeline.OfKind(timeline.KindWebhook) {
			calls := slices.DeleteFunc(webhook.With(timeline.WebhookFailed, timeline.WebhookSlow),
				func(call *timeline.Entry) bool {
					took, _ := call.Duration("took")
					return call.Signal == timeline.WebhookSlow && took <= p.Threshold(webhookWait) ||
						kit.WasCanceled(p.Timeline, call)
				})
			for _, episode := range kit.SplitAtPauses(calls, webhookPause) {
				p.Report(explainWebhook(p.Timeline, webhook, episode))
			}
		}
	},
}

const (
	noService      timeline.ClassID = "webhook.no-service"
	noEndpoints    timeline.ClassID = "webhook.no-endpoints"
	badCertificate timeline.ClassID = "webhook.bad-certificate"
	noAnswer       timeline.ClassID = "webhook.no-answer"
)

// failingWebhook is the detail of a finding.
type failingWebhook struct {
	service timeline.Ref // zero if it is not known
	setup   string       // the rest of a sentence about its configuration, for the findings that it caused
}

// webhookPause is longer than a controller's longest back-off.
const webhookPause = 20 * time.Minute

func explainWebhook(t *timeline.Timeline, webhook *timeline.Object, calls kit.Series) analyzer.Finding {
	f := calls.Finding(webhook)
	f.Start, _ = kit.WaitOf(calls[0])
	_, f.End = kit.WaitOf(kit.LastOf(calls))
	f.Ongoing = calls.GoesOn(t, 5*time.Minute) || slices.ContainsFunc(calls, func(call *timeline.Entry) bool {
		return stillShown(t, call)
	})
	for _, request := range calls.Values("request") {
		if lives := t.Named(timeline.ParseRef(request)); len(lives) > 0 {
			f.Related = append(f.Related, lives[len(lives)-1])
		}
	}
	failures := kit.Series(kit.Having(calls, timeline.WebhookFailed))
	setup := setupOf(t, webhook)
	open := kit.AnyField(failures, "open") != "" || setup.FailurePolicy == "Ignore"
	message := lastMessage(failures)
	f.Class = t.Classify("webhook", message)
	detail := failingWebhook{service: setup.Service}
	if detail.service.Name == "" {
		detail.service = serviceCalled(t, message)
	}
	harmless := open && f.Length == nil && f.Class.ID != noService && f.Class.ID != noEndpoints
	switch {
	case f.Ongoing && len(failures) > 0 && !open:
		f.Severity = analyzer.Error
	case f.Ongoing, !harmless, calls.Length() > time.Minute:
		f.Severity = analyzer.Warning
	}
	// Where a failure ends an excerpt of logs, nothing shows that it has passed.
	if f.Severity > analyzer.Info && kit.IsExcerpt(t) && !kit.IsCollected(webhook) && t.End.Sub(kit.LastOf(calls).Last()) < time.Second {
		f.Ongoing = true
	}

	var text kit.Sentences
	trouble := "was slow"
	if len(failures) == 0 {
		text.Say("It answered, but each request that it is called for waits for it.")
	} else {
		trouble = webhookTrouble(t, &f)
		tellWebhookFailure(message, open, &text)
	}
	f.Advice = cmp.Or(f.Class.Advice, setup.advise(failures))
	f.Summary, f.Brief = fmt.Sprintf("%s %s", webhook.Ref, trouble), webhook.Ref.Name+" "+trouble
	if f.Length != nil {
		f.Summary += ", holding a request" + kit.Lasting(f.Length)
	}
	if detail.setup = setup.describe(t, calls, detail.service, &f); detail.setup != "" {
		f.Facts["setup"] = analyzer.Text(detail.setup)
		text.Say("It %s", detail.setup)
	}
	f.Detail, f.Explanation = detail, text.String()
	return f
}

// stillShown reports whether a condition tells of the call, and the latest state of its object has not moved on.
func stillShown(t *timeline.Timeline, call *timeline.Entry) bool {
	shown := call.From(timeline.SourceObject)
	if shown == nil {
		return false
	}
	stopped := t.At(timeline.ParseRef(shown.Field("request")), shown.Time)
	return stopped != nil && stopped.State != nil &&
		slices.ContainsFunc(stopped.State.Conditions, func(condition timeline.Condition) bool {
			return strings.Contains(condition.Message, call.Object.Name)
		})
}

func lastMessage(entries []*timeline.Entry) string {
	for _, entry := range slices.Backward(entries) {
		if message := entry.Field("message"); message != "" {
			return message
		}
	}
	return ""
}

// serviceCalled returns the service whose address stands in the text, or the zero ref.
func serviceCalled(t *timeline.Timeline, text string) timeline.Ref {
	address := t.Match("trait.service-address", text)
	if !address.Known() {
		return timeline.Ref{}
	}
	return timeline.Ref{Kind: "service", Namespace: address.Captures.Get("namespace"), Name: address.Captures.Get("name")}
}

// webhookTrouble words a failure, to follow the webhook's name.
func webhookTrouble(t *timeline.Timeline, f *analyzer.Finding) string {
	has := "has"
	if !f.Ongoing && !f.End.IsZero() && t.End.Sub(f.End) > webhookPause/2 {
		has = "had"
	}
	switch class := f.Class; {
	case class.ID == noService:
		return has + " no service"
	case class.ID == noEndpoints:
		return has + " a service with no endpoints"
	case class.ID == badCertificate:
		return has + " a certificate that was rejected"
	case class.ID == noAnswer, !class.Known() && f.Length != nil:
		return "did not answer"
	}
	return "failed" + kit.Because(f.Class)
}

// webhookPreface is what stands around the reason in an error, and is not worth quoting.
var webhookPreface = regexp.MustCompile(`^.*https://\S+: |; reinitializing\.*$`)

func tellWebhookFailure(message string, open bool, text *kit.Sentences) {
	outcome := "which stopped the requests"
	if open {
		outcome = "and the requests went on without it"
	}
	if message == "" {
		text.Say("Calls to it failed, %s.", outcome)
		return
	}
	text.Say("Calls to it failed with %s, %s.", kit.Quoted(webhookPreface.ReplaceAllString(message, "")), outcome)
}

// webhookSetup is a webhook as a dump shows it. Its configuration is nil if none does.
type webhookSetup struct {
	timeline.Webhook
	configuration *timeline.Object
}

func setupOf(t *timeline.Timeline, webhook *timeline.Object) webhookSetup {
	for _, configuration := range slices.Concat(t.OfKind("mutatingwebhookconfiguration"),
		t.OfKind("validatingwebhookconfiguration")) {
		if configuration.State == nil {
			continue
		}
		for _, configured := range configuration.State.Webhooks {
			if configured.Name == webhook.Ref.Name {
				return webhookSetup{configured, configuration}
			}
		}
	}
	return webhookSetup{}
}

func (s webhookSetup) advise(failures kit.Series) string {
	if len(failures) == 0 {
		return "Find why the webhook's server is slow, or narrow its rules so that fewer requests wait for it."
	}
	if kit.AnyField(failures, "type") == "conversion" {
		return "Bring its server back: until then, objects of that kind cannot be read in another version."
	}
	removal := "delete the webhook"
	if s.configuration != nil {
		removal = "run " + kit.Command("delete", s.configuration)
	}
	return "Bring its server back, or " + removal + " if what it belonged to is gone. " + kit.WebhookRemovalCost
}

// describe returns the rest of a sentence about the webhook's configuration and service, and notes them as facts.
func (s webhookSetup) describe(t *timeline.Timeline, calls kit.Series, service timeline.Ref, f *analyzer.Finding) string {
	var parts []string
	configuration := kit.AnyField(calls, "configuration")
	if s.configuration != nil {
		configuration, f.Related = s.configuration.Ref.Name, append(f.Related, s.configuration)
		cited := analyzer.CiteState(s.configuration, fmt.Sprintf("webhook %s has failurePolicy %s", s.Name, s.FailurePolicy))
		cited.Line = cmp.Or(s.Line, cited.Line)
		f.Evidence = append(f.Evidence, cited)
	}
	if configuration != "" {
		f.Facts["configuration"], parts = analyzer.Text(configuration), append(parts, "belongs to configuration "+configuration)
	}
	if s.FailurePolicy == "" && kit.AnyField(calls, "open") != "" {
		s.FailurePolicy = "Ignore"
	}
	if s.FailurePolicy != "" {
		f.Facts["failurePolicy"], parts = analyzer.Text(s.FailurePolicy), append(parts, "has failure policy "+s.FailurePolicy)
	}
	if service.Name != "" {
		f.Facts["service"], f.Likeness = analyzer.Text(service.String()), "behind "+service.String()
		state := serviceState(t, service, f.Class.ID)
		if empty := emptyListing(t, service.Namespace); empty != nil && state == "" {
			f.Evidence = append(f.Evidence, empty)
			state = ", in a namespace that had no " + empty.Field("kind") + " left at collection"
		}
		parts = append(parts, "calls "+service.String()+state)
	}
	if parts == nil {
		return ""
	}
	return wording.ShortList(parts) + "."
}

// serviceState says what is wrong with a service, in words that follow its name.
func serviceState(t *timeline.Timeline, service timeline.Ref, class timeline.ClassID) string {
	if class == noService {
		return ", which is gone"
	}
	if class == noEndpoints {
		return ", which had no endpoints"
	}
	dumped, ready := false, 0
	for _, endpoints := range slices.Concat(t.InNamespace("endpoints", service.Namespace), t.InNamespace("endpointslice", service.Namespace)) {
		if state := endpoints.State; state != nil && state.Endpoints != nil && state.Endpoints.Service == service.Name {
			dumped, ready = true, ready+state.Endpoints.Ready
		}
	}
	switch {
	case dumped && ready == 0:
		return ", which had no ready endpoints at collection"
	case !dumped && !slices.ContainsFunc(t.Named(service), kit.IsCollected) &&
		slices.ContainsFunc(t.OfKind("service"), kit.IsCollected):
		return ", which is not among the services collected"
	}
	return ""
}
