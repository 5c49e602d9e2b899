package scheduling

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
)

// scheduler finds out why pods get no node.
type scheduler struct {
	t        *timeline.Timeline
	nodes    func() *nodeSet
	known    map[replicas]diagnosis
	attempts map[string]*attempt // by likeness
}

// replicas are pods that have one spec and got one answer.
type replicas struct {
	owner   *timeline.Object
	reasons string
	claims  string // a pod has its own where the template asks for that
}

func newScheduler(t *timeline.Timeline) scheduler {
	return scheduler{
		t: t, nodes: sync.OnceValue(func() *nodeSet { return newNodeSet(hostsOf(t)) }),
		known: map[replicas]diagnosis{}, attempts: map[string]*attempt{},
	}
}

// diagnose explains a wait, given the scheduler's message, which may be nil. Its flaw is nil where nothing decides.
func (s scheduler) diagnose(pending *timeline.Span, refusal *timeline.Entry) diagnosis {
	pod := pending.Object
	var said verdict
	if refusal != nil {
		said = readVerdict(s.t, refusal)
	}
	var found diagnosis
	if owner := pod.Owner(); pending.Open && refusal != nil && owner != nil && hasLikePods(owner) {
		key := replicas{owner, refusal.Field("message"), ""}
		for _, claim := range kit.ClaimsOf(pod) {
			key.claims += claim.ToRef().Name + " "
		}
		if _, known := s.known[key]; !known {
			s.known[key] = s.examine(pending, said)
		}
		found = s.known[key]
	} else {
		found = s.examine(pending, said)
	}
	if found.flaw != nil {
		own := *found.flaw
		own.Evidence = kit.Cited(append(slices.Clip(own.Evidence), refusal)...)
		found.flaw = &own
	}
	return found
}

// hasLikePods leaves out a StatefulSet, whose pods differ in their claims, and a DaemonSet, whose differ in affinity.
func hasLikePods(owner *timeline.Object) bool {
	return owner.Ref.Kind == "replicaset" || owner.Ref.Kind == "job"
}

func (s scheduler) examine(pending *timeline.Span, said verdict) diagnosis {
	pod := pending.Object
	if flaw := s.missingClaim(pending, said); flaw != nil {
		return diagnosis{flaw: flaw, because: "a volume claim that does not exist"}
	}
	if !pending.Open && said.entry == nil {
		return diagnosis{}
	}
	wants := demandsOf(s.t, pod)
	// The nodes are known as they were at collection, which says little of a wait that was over by then.
	if !pending.Open {
		return s.fromMessage(wants, said, nil)
	}
	if flaw := s.missingNode(wants, said); flaw != nil {
		return diagnosis{flaw: flaw, because: "a node that does not exist"}
	}
	around := neighbourhood{wants, s.t, s.nodes().all}
	tried := s.attemptOf(around, said)
	switch blamed := tried.blame; {
	case blamed == nil:
	case said.entry == nil && (wants.showsTaints() || blamed.filter != taint):
		return misfit{blamed, around, pod.Workload()}.diagnose()
	case blamed.borneOutBy(said) && len(around.hosts) >= said.nodes:
		found := misfit{blamed, around, pod.Workload()}.diagnose()
		if tried.accountsFor(said) {
			found.flaw.Certainty = analyzer.Proven
		}
		return found
	}
	return s.fromMessage(wants, said, tried.reserved)
}

func (s scheduler) missingClaim(pending *timeline.Span, said verdict) *analyzer.Flaw {
	pod, workload := pending.Object, pending.Object.Workload()
	flaw := &analyzer.Flaw{Kind: "absent", Basis: analyzer.Misfit}
	if i := slices.IndexFunc(said.reasons, func(r reason) bool { return r.class.ID == missingClaim }); i >= 0 {
		name := said.reasons[i].class.Captures.Get("name")
		flaw.Object = timeline.Ref{Kind: kit.KindClaim, Namespace: pod.Ref.Namespace, Name: name}
		flaw.Certainty = analyzer.Proven
	}
	for _, claim := range kit.ClaimsOf(pod) {
		isGone := said.entry == nil && pending.Open && !claim.Inferred && s.t.Missing(claim.ToRef()) != nil
		if isGone || claim.ToRef().Name == flaw.Object.Name {
			flaw.Object, flaw.Evidence = claim.ToRef(), kit.Cited(claim.Cite())
		}
	}
	// A claim that has come since is no longer what the pod waits for.
	if flaw.Object.Name == "" || pending.Open && kit.Collected(s.t, flaw.Object) != nil {
		return nil
	}
	verb := "does"
	if flaw.Lasting = pending.Open; !pending.Open {
		verb = "did"
	}
	flaw.Summary = fmt.Sprintf("%s mounts %s, which %s not exist.", workload.Ref, flaw.Object, verb)
	flaw.Advice = "Create the claim, or correct its name in the pod's volumes."
	flaw.Fields = append(kit.TemplateFields(workload, "volumes"),
		analyzer.FlawedField{Object: flaw.Object})
	return flaw
}

// missingNode finds that the one node which the pod names, as a DaemonSet's does, is not in the cluster.
func (s scheduler) missingNode(wants *demands, said verdict) *analyzer.Flaw {
	node := timeline.NodeRef(onlyNodeOf(wants.affinity))
	if _, isThere := s.nodes().byName[node.Name]; node.Name == "" || isThere {
		return nil
	}
	listing := s.t.Missing(node)
	if listing == nil || listing.Probable && len(s.nodes().all) < said.nodes {
		return nil
	}
	flaw := &analyzer.Flaw{
		Object: node, Kind: "absent", Basis: analyzer.Misfit, Certainty: analyzer.Proven,
		Summary:  fmt.Sprintf("A pod of %s may run only on %s, which does not exist.", wants.pod.Workload().Ref, node),
		Advice:   "Find out why the node is not registered. If it was removed for good, the pod is a leftover and needs no node.",
		Fields:   []analyzer.FlawedField{{Object: node}},
		Evidence: kit.Cited(kit.PodPart(wants.pod, affinityPath).Cite("requires " + node.String())),
	}
	if listing.Probable {
		flaw.Certainty = analyzer.Likely
	}
	return flaw
}

// fromMessage gives the weaker cause that the scheduler's message supports, where the filters cannot be run again.
func (s scheduler) fromMessage(wants *demands, said verdict, reserved map[filter]int) diagnosis {
	if said.entry == nil {
		return diagnosis{}
	}
	reasons := s.withoutReserved(said.reasons, reserved)
	main := slices.MinFunc(reasons, func(a, b reason) int {
		return cmp.Or(cmp.Compare(a.doubt(), b.doubt()), cmp.Compare(a.class.Rank, b.class.Rank))
	})
	workload := wants.pod.Workload()
	flaw := &analyzer.Flaw{Object: workload.Ref, Kind: string(main.class.ID), Basis: analyzer.Reported}
	if !main.class.Known() {
		flaw.Basis = analyzer.Quoted
		flaw.Summary = fmt.Sprintf("The scheduler refused %s: %s.", workload.Ref, kit.Quoted(main.text))
		return diagnosis{flaw: flaw}
	}
	// Any of the first filters may leave nodes out by design, and the message does not tell which.
	if main.doubt() == 0 {
		reasons = []reason{main}
	}
	var causes, texts []string
	for _, r := range reasons {
		if cause, _ := s.inWords(wants, r.class); cause != "" && !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
		texts = append(texts, r.text)
	}
	because := strings.Join(causes, " and ")
	flaw.Summary = fmt.Sprintf("No node fits %s, because of %s.", workload.Ref, because)
	if _, detail := s.inWords(wants, main.class); detail != "" {
		kit.AddIfRoom(flaw, detail)
	}
	if main.class.ID != wrongLabels || len(reasons) > 1 {
		kit.AddIfRoom(flaw, fmt.Sprintf("The scheduler says %s.", kit.Quoted(strings.Join(texts, ", "))))
	}
	return diagnosis{flaw: flaw, because: because}
}

// doubt is 0 for a reason that only the nodes meant for the pod can give, as they have passed its selector and
// their taints; and for an ailment, which no node has by design.
func (r reason) doubt() int {
	switch r.class.ID {
	case "":
		return 2
	case cordonedNodes, taintedNodes, wrongLabels:
		return 1
	}
	return 0
}

// withoutReserved leaves out the reasons that only the control plane's nodes gave, unless there is no other.
func (s scheduler) withoutReserved(reasons []reason, reserved map[filter]int) []reason {
	others := slices.DeleteFunc(slices.Clone(reasons), func(r reason) bool {
		named := s.t.Match("trait.control-plane-taint", r.text).Known()
		return named || r.doubt() == 1 && r.nodes > 0 && r.nodes <= reserved[filterOf[r.class.ID]]
	})
	if len(others) == 0 {
		return reasons
	}
	return others
}

// inWords returns what a class stands for, to follow "because of", and a sentence with what the pod's spec adds.
func (s scheduler) inWords(wants *demands, class timeline.Class) (cause, detail string) {
	cause = strings.TrimPrefix(class.Meaning, "of ")
	name := map[timeline.ClassID]corev1.ResourceName{
		tooLittleCPU: corev1.ResourceCPU, tooLittleMemory: corev1.ResourceMemory,
		tooLittleOther: corev1.ResourceName(class.Captures.Get("resource")),
	}[class.ID]
	if request, has := wants.requests[name]; has {
		return cause, fmt.Sprintf("Its pod requests %s.", amountOf(name, request))
	}
	switch class.ID {
	case wrongLabels:
		return labelsInWords(wants), ""
	case volumeElsewhere:
		return cause, s.volumeInWords(wants)
	}
	return cause, ""
}

func labelsInWords(wants *demands) string {
	hasSelector, showsAffinity := len(wants.selector) > 0, kit.PodPart(wants.pod, affinityPath).Known()
	switch {
	case hasSelector && wants.affinity != nil:
		return fmt.Sprintf("its node selector (%s) or its node affinity (%s)", wants.selector, termsInWords(wants.affinity))
	case hasSelector && showsAffinity:
		return fmt.Sprintf("its node selector (%s)", wants.selector)
	case hasSelector:
		return fmt.Sprintf("its node selector (%s), or a node affinity that the input does not show", wants.selector)
	case wants.affinity != nil:
		return fmt.Sprintf("its node affinity (%s)", termsInWords(wants.affinity))
	case kit.PodPart(wants.pod, selectorPath).Known():
		return "its node affinity"
	}
	return "its node selector or node affinity"
}

func (s scheduler) volumeInWords(wants *demands) string {
	if len(wants.volumes) == 1 {
		only := wants.volumes[0]
		return fmt.Sprintf("Its volume %s is tied to %s.", only.object.Ref.Name, termsInWords(only.nodes))
	}
	// Someone who pastes one volume beside the events has most likely picked the pod's.
	if volumes := s.t.OfKind(kit.KindVolume); len(volumes) == 1 && len(kit.ClaimsOf(wants.pod)) == 0 {
		if only := pin(volumes[0]); only.nodes != nil {
			return fmt.Sprintf("The one volume in the input is tied to %s.", termsInWords(only.nodes))
		}
	}
	return ""
}
