package access

import (
	"fmt"
	"slices"
	"strings"
	"time"

	rbac "k8s.io/api/rbac/v1"
	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

const (
	grantedBy  timeline.ClassID = "detail.granted-by"
	absentRole timeline.ClassID = "detail.absent-role"
)

// gap is what is lacking between a client and a rule.
type gap struct {
	object    timeline.Ref
	why       string // follows "may not …:"
	advice    string
	certainty analyzer.Certainty
	fields    []analyzer.FlawedField
	evidence  *timeline.Entry
}

func (d denial) flaw(lasting bool) *analyzer.Flaw {
	who := d.subject().String()
	if d.pod != nil && d.pod.Ref.Kind == timeline.KindPod && !d.pod.Ref.IsStandIn() {
		who = fmt.Sprintf("%s, which runs as %s,", d.pod.Workload().Ref, d.subject().Name)
	}
	found, basis := d.unexplained(), analyzer.Reported
	for _, find := range []func() *gap{d.lostGrant, d.absentRole, d.narrowBinding, d.wrongSubject, d.narrowRole, d.unboundRole} {
		if lacking := find(); lacking != nil {
			found, basis = lacking, analyzer.Misfit
			break
		}
	}
	flaw := &analyzer.Flaw{
		Object: found.object, Kind: "access", Summary: fmt.Sprintf("%s may not %s: %s.", who, d, found.why), Advice: found.advice,
		Certainty: found.certainty, Basis: basis, Lasting: lasting, Fields: found.fields,
		Evidence: kit.Cited(d.said, found.evidence),
	}
	if d.pod != nil {
		flaw.Fields = append(flaw.Fields, kit.TemplateFields(d.pod, "serviceAccountName")...)
	}
	return flaw
}

func (d denial) unexplained() *gap {
	means := "Role and RoleBinding"
	if d.namespace == "" {
		means = "ClusterRole and ClusterRoleBinding"
	}
	return &gap{
		object: d.subject(), why: "no role that is bound to it allows that", certainty: analyzer.Proven,
		advice: "Grant that with a " + means + ", or configure the client not to ask.",
	}
}

// lostGrant follows the binding that the audit log says had allowed the same request.
func (d denial) lostGrant() *gap {
	named := d.t.Match(grantedBy, d.said.Field("allowedBefore")).Captures
	if named == nil {
		return nil
	}
	binding := timeline.Ref{Kind: strings.ToLower(named.Get("kind")), Namespace: named.Get("namespace"), Name: named.Get("name")}
	role := roleRef(named.Get("roleKind"), binding.Namespace, named.Get("role"))
	lost := &gap{
		object: binding, why: fmt.Sprintf("%s allowed that through %s, and no longer does", binding, role),
		advice: "Put the subject back into the binding, or the rule back into the role.", certainty: analyzer.Proven,
		fields: []analyzer.FlawedField{{Object: binding, Path: "subjects"}, {Object: role, Path: "rules"}},
	}
	for _, ref := range []timeline.Ref{binding, role} {
		removal := d.removalOf(ref)
		if removal == nil && d.t.Missing(ref) == nil {
			continue
		}
		lost.object, lost.evidence, lost.fields = ref, removal, []analyzer.FlawedField{{Object: ref}}
		lost.why = fmt.Sprintf("%s, which allowed that, was deleted", ref)
		lost.advice = fmt.Sprintf("Create it again, so that %s is bound to %s.", d.subject(), role)
		if removal == nil {
			lost.certainty = analyzer.Likely // collectors leave out some roles and bindings
		}
		break
	}
	return lost
}

// removalOf returns the deletion of the object that bore the name when the request was first refused, or nil.
func (d denial) removalOf(ref timeline.Ref) *timeline.Entry {
	if object := d.t.At(ref, d.said.Time); object != nil {
		if removal := object.First(timeline.ObjectDeleting, timeline.ObjectRemoved); removal != nil &&
			removal.Time.Before(d.said.Time.Add(time.Second)) {
			return removal
		}
	}
	return nil
}

func roleRef(kind, namespace, name string) timeline.Ref {
	if kind = strings.ToLower(kind); timeline.ClusterScoped(kind) {
		namespace = ""
	}
	return timeline.Ref{Kind: kind, Namespace: namespace, Name: name}
}

// grants returns the edges to their roles of the bindings that name the client.
func (d denial) grants() []*timeline.Dependency {
	var grants []*timeline.Dependency
	for _, bound := range d.t.Dependencies(d.subject(), timeline.BoundBy) {
		if bound.To != nil && bound.To.Gone() == nil {
			grants = append(grants, bound.To.Dependencies(timeline.Grants)...)
		}
	}
	return grants
}

func (d denial) reaches(binding *timeline.Object) bool {
	return binding.Ref.Namespace == "" || binding.Ref.Namespace == d.namespace
}

func allows(role *timeline.Object, wanted rbac.PolicyRule) bool {
	var rules []rbac.PolicyRule
	if err := role.Body().At("rules").Decode(&rules); err != nil {
		return false
	}
	covered, _ := validation.Covers(rules, []rbac.PolicyRule{wanted})
	return covered
}

func (d denial) absentRole() *gap {
	absent := func(role timeline.Ref, binding string) *gap {
		return &gap{
			object: role, why: fmt.Sprintf("%s names %s, which does not exist", binding, role),
			advice: "Create the role, or bind one that exists.", fields: []analyzer.FlawedField{{Object: role}},
		}
	}
	if named := d.t.Match(absentRole, d.said.Field("message")+d.said.Text).Captures; named != nil {
		// The API server names any of the client's bindings that leads nowhere, so this one may not be the one meant.
		return absent(roleRef(named.Get("kind"), d.namespace, named.Get("name")), "one of its bindings")
	}
	for _, grant := range d.grants() {
		// Collectors take only some ClusterRoles.
		if role := grant.ToRef(); role.Namespace != "" && d.reaches(grant.From) && d.t.Missing(role) != nil {
			found := absent(role, grant.From.Ref.String())
			found.evidence = grant.Cite()
			return found
		}
	}
	return nil
}

func (d denial) narrowBinding() *gap {
	for _, grant := range d.grants() {
		if binding := grant.From.Ref; !d.reaches(grant.From) && allows(grant.To, d.rule()) {
			return &gap{
				object: binding, why: fmt.Sprintf("%s grants that only within %s", binding, binding.Namespace),
				certainty: analyzer.Proven, evidence: grant.Cite(),
				advice: fmt.Sprintf("Have the client keep to %s, or grant it where it asks.", binding.Namespace),
			}
		}
	}
	return nil
}

// wrongSubject finds a binding that would do, but names the service account in another namespace.
func (d denial) wrongSubject() *gap {
	account := d.subject()
	for _, binding := range slices.Concat(d.t.InNamespace("rolebinding", ""), d.t.InNamespace("rolebinding", d.namespace), d.t.OfKind("clusterrolebinding")) {
		for _, bound := range binding.Dependents(timeline.BoundBy) {
			named := bound.FromRef()
			if named.Kind != account.Kind || named.Name != account.Name || named.Namespace == account.Namespace || !d.reaches(binding) ||
				!slices.ContainsFunc(binding.Needs(timeline.Grants), func(role *timeline.Object) bool { return allows(role, d.rule()) }) {
				continue
			}
			return &gap{
				object: binding.Ref, evidence: bound.Cite(), fields: []analyzer.FlawedField{{Object: binding.Ref, Path: "subjects"}},
				why:    fmt.Sprintf("%s grants that to a service account of its name in %s, not in %s", binding.Ref, named.Namespace, account.Namespace),
				advice: "Correct the namespace of the binding's subject.",
			}
		}
	}
	return nil
}

// narrowRole finds a role of the client's that has the resource, but not with that verb or group.
func (d denial) narrowRole() *gap {
	wanted := d.rule()
	for _, grant := range d.grants() {
		if !d.reaches(grant.From) || allows(grant.To, wanted) {
			continue
		}
		for _, rule := range grant.To.Body().Items("rules") {
			if !slices.Contains(rule.Texts("resources"), wanted.Resources[0]) {
				continue
			}
			role := grant.To.Ref
			limit := "only to " + wording.ShortList(rule.Texts("verbs")) + " them"
			if groups := rule.Texts("apiGroups"); !slices.Contains(groups, wanted.APIGroups[0]) && !slices.Contains(groups, "*") {
				limit = fmt.Sprintf("only in the API groups %q", groups)
			} else if names := rule.Texts("resourceNames"); len(names) > 0 {
				limit += ", and only " + wording.ShortList(names)
			}
			return &gap{
				object: role, why: fmt.Sprintf("its role, %s, has a rule for %s, but %s", role, wanted.Resources[0], limit),
				advice: "Add that to the role's rules.", certainty: analyzer.Proven,
				fields: []analyzer.FlawedField{{Object: role, Path: "rules"}}, evidence: kit.CitePart(role, &rule, "its rule for "+wanted.Resources[0]),
			}
		}
	}
	return nil
}

// unboundRole finds a Role of the namespace that would allow the request, and that no binding uses.
func (d denial) unboundRole() *gap {
	if d.t.Listed(timeline.Ref{Kind: "rolebinding", Namespace: d.namespace}) == nil {
		return nil
	}
	for _, role := range d.t.InNamespace("role", d.namespace) {
		isBound := slices.ContainsFunc(role.NeededBy(timeline.Grants), kit.IsCollected)
		if kit.IsCollected(role) && !isBound && allows(role, d.rule()) {
			return &gap{
				object: role.Ref, why: fmt.Sprintf("%s would allow that, but no RoleBinding names that role", role.Ref),
				advice: fmt.Sprintf("Bind it to %s.", d.subject()), evidence: analyzer.CiteState(role, "allows it, and is not bound"),
			}
		}
	}
	return nil
}
