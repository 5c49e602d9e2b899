package kit

import (
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

var plainOperand = quick.New(`^\w[\w.:@-]*$`)

// Operand returns a name for a command that people will paste, or the placeholder if a shell or kubectl could
// take it for more than a name. No real object has such a name.
func Operand(name, placeholder string) string {
	if plainOperand.MatchString(name) {
		return name
	}
	return placeholder
}

// What is lost by the remedies that several rules advise.
const (
	OutOfServiceCost   = "That deletes its pods by force and detaches their volumes, which can corrupt data if it still runs."
	WebhookRemovalCost = "That ends the checks and defaults of every webhook in the configuration."
)

// Command writes a kubectl command about the object. Advice with one that changes the cluster must say what is lost.
func Command(verb string, object *timeline.Object, flags ...string) string {
	kind, group := object.Ref.Kind, object.Ref.Group
	// An add-on's kind may have the name of another, as Crossplane's Role does.
	if strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io") && !strings.HasSuffix(group, ".openshift.io") {
		kind += "." + group
	}
	return kubectl(object, verb+" "+Operand(kind, "KIND"), flags)
}

// LogsCommand writes the command that shows a container's log.
func LogsCommand(f *analyzer.Finding, flags ...string) string {
	if f.Container != "" {
		flags = append([]string{"-c", Operand(f.Container, "CONTAINER")}, flags...)
	}
	return kubectl(f.Object, "logs", flags)
}

func kubectl(object *timeline.Object, verb string, flags []string) string {
	words := []string{"kubectl", verb, Operand(object.Ref.Name, "NAME")}
	if object.Ref.Namespace != "" {
		words = append(words, "-n", Operand(object.Ref.Namespace, "NAMESPACE"))
	}
	return "`" + strings.Join(append(words, flags...), " ") + "`"
}
