package admission

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

const (
	kindQuota   = "resourcequota"
	kindClaim   = "persistentvolumeclaim"
	kindService = "service"
)

// overrun is a resource of which a quota has less left than is asked.
type overrun struct{ resource, asked, used, hard string }

func (o overrun) String() string {
	return fmt.Sprintf("%s (%s asked, %s in use, %s allowed)", o.resource, o.asked, o.used, o.hard)
}

// fullQuota is a quota with no room for an object.
type fullQuota struct {
	ref      timeline.Ref
	overruns []overrun
	usage    *timeline.Entry // nil where no dump shows it
}

// flaw blames the quota. What failed opens the summary.
func (q fullQuota) flaw(failed string) *analyzer.Flaw {
	const few = 3
	flaw := &analyzer.Flaw{
		Object: q.ref, Kind: "full", Basis: analyzer.Misfit, Lasting: true, Evidence: kit.Cited(q.usage),
		Fields: []analyzer.FlawedField{{Object: q.ref}},
		Advice: "Raise the quota, ask for less, or free some of what the namespace uses.",
	}
	var lacks []string
	for _, o := range q.overruns {
		lacks = append(lacks, o.String())
		flaw.Fields = append(flaw.Fields, analyzer.FlawedField{Object: q.ref, Path: "spec.hard." + o.resource})
	}
	flaw.Summary = fmt.Sprintf("%s: %s has too little left of %s.", failed, q.ref, wording.ShortList(lacks[:min(len(lacks), few)]))
	if len(lacks) == 0 {
		flaw.Summary = fmt.Sprintf("%s: %s has no room left.", failed, q.ref)
		flaw.Fields = wholeAndPart(q.ref, "spec.hard")
	}
	return flaw
}

// quotaNamed allows for a pasted event, which may not say its namespace.
func (r refusal) quotaNamed(name string) timeline.Ref {
	ref := timeline.Ref{Kind: kindQuota, Namespace: r.workload.Ref.Namespace, Name: name}
	if named := r.t.Namesakes(kindQuota, name); ref.Namespace == "" && len(named) == 1 {
		ref.Namespace = named[0].Ref.Namespace
	}
	return ref
}

// amountIn reads one resource's amount from a list such as cpu=1,memory=1Gi.
func amountIn(list, name string) string {
	for pair := range strings.SplitSeq(list, ",") {
		if amount, found := strings.CutPrefix(pair, name+"="); found {
			return amount
		}
	}
	return "0"
}

func (r refusal) byFullQuota(named timeline.Fields) *analyzer.Flaw {
	quota := fullQuota{ref: r.quotaNamed(named.Get("name"))}
	quota.usage = analyzer.CiteState(kit.Collected(r.t, quota.ref), "as collected")
	for pair := range strings.SplitSeq(named.Get("limited"), ",") {
		if name, hard, found := strings.Cut(pair, "="); found {
			asked, used := amountIn(named.Get("requested"), name), amountIn(named.Get("used"), name)
			quota.overruns = append(quota.overruns, overrun{name, asked, used, hard})
		}
	}
	made := "pods"
	if slices.ContainsFunc(quota.overruns, func(o overrun) bool { return o.resource == "count/jobs.batch" }) {
		made = "Jobs"
	}
	flaw := quota.flaw(fmt.Sprintf("%s %s create %s", r.workload.Ref, kit.Could(r.f), made))
	flaw.Certainty, flaw.Lasting = analyzer.Proven, r.f.Ongoing
	flaw.Evidence = append([]*timeline.Entry{r.said}, flaw.Evidence...)
	flaw.Fields = append(flaw.Fields, r.resourceFields()...)
	flaw.Fields = append(flaw.Fields, analyzer.FlawedField{Object: r.workload.Ref, Path: "spec.replicas"})
	if state := r.workload.State; state != nil && state.Int("status.availableReplicas") >= max(state.Int("spec.replicas"), 1) {
		flaw.Advice = "Its old pods still serve, and a rolling update needs room for one more. " +
			"Raise the quota, or set maxSurge to 0 and maxUnavailable to 1, which takes a pod out of service first."
	}
	return flaw
}

func (r refusal) byDemandingQuota(named timeline.Fields) *analyzer.Flaw {
	// The list is "A,B" before Kubernetes 1.24, and "A for: C1,C2; B for: C1" since.
	var resources, containers []string
	for demand := range strings.SplitSeq(named.Get("what"), "; ") {
		names, within, found := strings.Cut(demand, " for: ")
		resources = append(resources, strings.Split(names, ",")...)
		if found {
			containers = append(containers, strings.Split(within, ",")...)
		}
	}
	slices.Sort(containers)
	who := "they do not"
	if containers = slices.Compact(containers); len(containers) > 0 {
		who = "this is not so in container " + wording.ShortList(containers)
	}
	quota := r.quotaNamed(named.Get("name"))
	flaw := r.flaw("resources", "%s counts %s, so every container must set that, and %s",
		quota, wording.ShortList(resources), who)
	flaw.Advice = "Set them in the template, or give the namespace a LimitRange with defaults. More quota would not help."
	flaw.Fields = slices.Concat(r.resourceFields(), wholeAndPart(quota, "spec.hard"))
	for _, limits := range r.t.InNamespace("limitrange", quota.Namespace) { // it may have given defaults
		flaw.Fields = append(flaw.Fields, wholeAndPart(limits.Ref, "spec.limits")...)
	}
	return flaw
}

// quotaAgainst returns a quota that, as collected, has no room for a new object. Its spec may be nil.
func quotaAgainst(t *timeline.Timeline, object timeline.Ref, spec *timeline.Value) (fullQuota, bool) {
	for _, quota := range inNamespace(t, kindQuota, object.Namespace) {
		body := quota.Body()
		hard := body.At("status.hard")
		if !kit.IsCollected(quota) || hard == nil || body.First("spec.scopes", "spec.scopeSelector") != nil {
			continue
		}
		full := fullQuota{ref: quota.Ref}
		for _, limit := range hard.Parts {
			used := body.At("status.used").Key(limit.Name)
			asked, total := charge(object.Kind, spec, limit.Name), quantityOf(used)
			total.Add(asked)
			if allowed, err := resource.ParseQuantity(limit.Text); err == nil && used != nil && !asked.IsZero() && total.Cmp(allowed) > 0 {
				full.overruns = append(full.overruns, overrun{limit.Name, asked.String(), used.Text, limit.Text})
				full.usage = kit.CitePart(quota.Ref, used, fmt.Sprintf("%s: %s of %s in use", limit.Name, used.Text, limit.Text))
			}
		}
		if len(full.overruns) > 0 {
			return full, true
		}
	}
	return fullQuota{}, false
}

// quantityOf takes what is absent or unreadable for none.
func quantityOf(value *timeline.Value) resource.Quantity {
	quantity, _ := resource.ParseQuantity(value.String())
	return quantity
}

func count(n int) resource.Quantity { return *resource.NewQuantity(int64(n), resource.DecimalSI) }

// charge returns how much of a quota's resource a new object takes.
func charge(kind string, spec *timeline.Value, name string) resource.Quantity {
	if class, rest, found := strings.Cut(name, ".storageclass.storage.k8s.io/"); found && class == spec.Get("storageClassName") {
		name = rest
	}
	plural, counted := strings.CutPrefix(name, "count/")
	serviceType := spec.Get("type")
	switch {
	case name == kind+"s", counted && timeline.KindOf(plural) == kind:
		return count(1)
	case kind == kindClaim && name == "requests.storage":
		return quantityOf(spec.At("resources.requests.storage"))
	case kind == kindService && name == "services.loadbalancers" && serviceType == "LoadBalancer":
		return count(1)
	case kind == kindService && name == "services.nodeports" &&
		(serviceType == "NodePort" || serviceType == "LoadBalancer" && spec.Get("allocateLoadBalancerNodePorts") != "false"):
		return count(len(spec.Items("ports")))
	case kind == timeline.KindPod:
		return podCharge(spec, name)
	}
	return count(0)
}

// podCharge is the least that a pod takes: defaults, sidecars and overhead can only add to it.
func podCharge(spec *timeline.Value, name string) resource.Quantity {
	name, isLimit := strings.CutPrefix(name, "limits.")
	name = strings.TrimPrefix(name, "requests.")
	amount := func(container *timeline.Value) resource.Quantity {
		if request := container.At("resources.requests").Key(name); request != nil && !isLimit {
			return quantityOf(request)
		}
		return quantityOf(container.At("resources.limits").Key(name))
	}
	var total resource.Quantity
	for _, container := range spec.Items("containers") {
		total.Add(amount(&container))
	}
	for _, container := range spec.Items("initContainers") {
		if own := amount(&container); own.Cmp(total) > 0 {
			total = own
		}
	}
	return total
}
