package kubectl

import (
	"bytes"
	"strings"

	"github.com/aftwake/aftwake/parsers/internal/objects"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// updateInsight is a row under "= Update Health =" of oc adm upgrade status that restates a condition.
var updateInsight = quick.New(`^\S+\s+(?:Info|Warning|Error|Critical)\s+[A-Za-z ]+\sCluster (?:Operator|Version) (\S+) ` +
	`is (degraded|unavailable|failing to proceed with the update) \((\S*)\)$`)

var insightConditions = map[string]struct{ kind, condition, status string }{
	"degraded":                           {timeline.KindClusterOperator, "Degraded", "True"},
	"unavailable":                        {timeline.KindClusterOperator, "Available", "False"},
	"failing to proceed with the update": {"clusterversion", "Failing", "True"},
}

func isUpdateHealth(content []byte) bool { return string(content) == "= Update Health =" }

func (s *session) takeUpdateHealth(number int, content []byte) bool {
	if !bytes.HasSuffix(content, []byte(")")) || !bytes.Contains(content, []byte("Cluster ")) {
		return false
	}
	match := updateInsight.Submatches(string(content))
	if match == nil {
		return false
	}
	object, shows := newDraft(number), insightConditions[match[2]]
	object.setAll(number, "kind", shows.kind, "metadata.name", match[1])
	object.addCondition(shows.condition, shows.status, number).set("reason", match[3], number)
	s.objects.Note(object.Value, objects.Carrier{Form: timeline.FormRow, Sparse: true})
	return true
}

var (
	updateCondition = quick.New(`^(Failing|Upgradeable|ReleaseAccepted|Invalid)=(True|False|Unknown):?$`)
	conditionPart   = quick.New(`^\s+(Reason|Message): (.*)`)
)

// takeUpdateConditions notes the cluster version's conditions as oc adm upgrade prints them, and returns the other lines.
func (s *session) takeUpdateConditions(lines []heldText) (others []heldText) {
	var version draft
	for i := 0; i < len(lines); i++ {
		heading := updateCondition.Submatches(strings.TrimSpace(lines[i].text))
		if heading == nil || i+1 == len(lines) || !conditionPart.MatchString(lines[i+1].text) {
			others = append(others, lines[i])
			continue
		}
		number, margin := lines[i].number, indentOf(lines[i].text)
		if version.Value == nil {
			version = newDraft(number)
			version.setAll(number, "kind", "clusterversion", "metadata.name", "version")
		}
		var reason, message string
		for ; i+1 < len(lines) && indentOf(lines[i+1].text) > margin; i++ {
			switch part := conditionPart.Submatches(lines[i+1].text); {
			case part == nil:
				message += "\n" + strings.TrimSpace(lines[i+1].text)
			case part[1] == "Reason":
				reason = part[2]
			default:
				message = part[2]
			}
		}
		version.addCondition(heading[1], heading[2], number).setAll(number, "reason", reason, "message", message)
	}
	if version.Value != nil {
		s.objects.Note(version.Value, objects.Carrier{Form: timeline.FormRow, Sparse: true})
		s.sheet.Understood += len(lines) - len(others)
	}
	return others
}
