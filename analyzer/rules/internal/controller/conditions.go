package controller

import (
	"slices"

	"github.com/aftwake/aftwake/analyzer/rules/internal/kit"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

var (
	// badWhenTrue and goodWhenTrue sort the types of condition whose meaning convention settles.
	badWhenTrue  = quick.New(`(?:Degraded|Failed|Failing|Failure|Error|ErrorOccurred|Unhealthy|^Stalled)$`)
	goodWhenTrue = quick.New(`^(?:Ready|Available|Synced|Healthy|Installed|Released|Reconciled|Succeeded|Established)$`)
	// negated types, such as NoFailure, mean the opposite of their last word.
	negated = quick.New(`^Not?[A-Z]`)

	failureReason = quick.New(`Fail|Error|Invalid|Unhealthy|Exceeded|TimedOut|Timeout`)
	// restingReason is that of an object on its way somewhere, or told to wait.
	restingReason = quick.New(`^(?:Creating|Deleting|Init|Pending|Provisioning|Progressing|` +
		`Reconciling$|InProgress|Installing|Issuing|Updating|Upgrading|Awaiting|Waiting|` +
		`Inactive|Stopped|Scaled|Completed)|Paused|Suspended|Disabled`)
)

// otherRulesKinds have rules of their own that read their conditions.
var otherRulesKinds = []string{
	timeline.KindPod, timeline.KindNode, timeline.KindNamespace, timeline.KindPool, timeline.KindBudget,
	"deployment", "replicaset", "statefulset", "daemonset", "job", "replicationcontroller", "machineconfignode",
}

// failingConditions returns the conditions that show the object's controller to fail, the most telling first.
func failingConditions(t *timeline.Timeline, object *timeline.Object) []*timeline.Condition {
	state := object.State
	if state == nil || slices.Contains(otherRulesKinds, object.Ref.Kind) && !isCustom(object.Ref) {
		return nil
	}
	var failing []*timeline.Condition
	for i := range state.Conditions {
		if isFailing(object.Ref.Kind, &state.Conditions[i]) {
			failing = append(failing, &state.Conditions[i])
		}
	}
	field := state.Fields.Get
	if phase := field("status.operationState.phase"); phase == "Failed" || phase == "Error" {
		failing = append(failing, &timeline.Condition{Type: "sync", Status: phase, Reason: "SyncFailed",
			Message: field("status.operationState.message"), Since: timeOf(field("status.operationState.finishedAt"))})
	}
	if field("status.health.status") == "Degraded" {
		failing = append(failing,
			&timeline.Condition{Type: "health", Status: "Degraded", Message: field("status.health.message")})
	}
	if (object.Ref.Kind == "clusterserviceversion" || object.Ref.Kind == "machine") && state.Phase == "Failed" {
		failing = append(failing, &timeline.Condition{Type: "phase", Status: "Failed", Reason: field("status.reason"),
			Message: field("status.message")})
	}
	slices.SortStableFunc(failing, func(a, b *timeline.Condition) int {
		return vagueness(t, a.Message) - vagueness(t, b.Message)
	})
	return failing
}

// isUndated reports whether the input is only dumps that do not say when they were taken, so that the
// last evidence may lie long before that.
func isUndated(t *timeline.Timeline, object *timeline.Object) bool {
	return kit.IsCollected(object) && !t.IsDated(object.State)
}

// isCustom tells a custom resource from the built-in kind whose name it shares.
func isCustom(ref timeline.Ref) bool {
	return !slices.Contains([]string{"", "apps", "batch", "policy", "extensions", "machineconfiguration.openshift.io"}, ref.Group)
}

func isFailing(kind string, c *timeline.Condition) bool {
	switch {
	case kind == timeline.KindClusterOperator:
		return isOperatorFailing(c.Type, c.Status)
	case kind == timeline.KindClusterVersion:
		return c.Type == "Failing" && c.Status == "True" || c.Type == "ReleaseAccepted" && c.Status == "False"
	case negated.MatchString(c.Type):
		return false
	case badWhenTrue.MatchString(c.Type):
		return c.Status == "True"
	case c.Status != "False":
		return false
	case failureReason.MatchString(c.Reason):
		return !negated.MatchString(c.Reason)
	}
	return goodWhenTrue.MatchString(c.Type) && !restingReason.MatchString(c.Reason)
}

func isOperatorFailing(conditionType, status string) bool {
	return conditionType == "Degraded" && status == "True" || conditionType == "Available" && status == "False"
}

// vagueness is higher for an error that says less.
func vagueness(t *timeline.Timeline, message string) int {
	switch {
	case message == "":
		return 2
	case t.Match("trait.aftermath", message).Known():
		return 1
	}
	return 0
}
