package state

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

const (
	// settling is how long something may be on its way before it is taken for stuck.
	settling   = 5 * time.Minute
	collecting = timeline.Collecting
)

// cluster is what the areas are judged from.
type cluster struct {
	*timeline.Timeline
	report    *analyzer.Report
	namespace string
	troubled  map[*timeline.Object]bool
	openShift bool
}

func newCluster(report *analyzer.Report, namespace string) *cluster {
	c := &cluster{Timeline: report.Timeline, report: report, namespace: namespace,
		troubled: map[*timeline.Object]bool{}, openShift: report.Cluster.Platform == "OpenShift"}
	for _, finding := range report.Findings {
		if finding.Ongoing && finding.Severity >= analyzer.Warning {
			c.troubled[finding.Object] = true
		}
	}
	return c
}

// present returns the objects of the kinds that the latest collection holds, and that were not removed after it.
func (c *cluster) present(kinds ...string) (found []*timeline.Object) {
	for _, kind := range kinds {
		found = append(found, timeline.Remember(c.Timeline, presentOfKind(kind), func() []*timeline.Object { return present(c.Timeline, kind) })...)
	}
	return slices.DeleteFunc(found, func(object *timeline.Object) bool { return !c.selects(object.Ref) })
}

type presentOfKind string

func present(t *timeline.Timeline, kind string) []*timeline.Object {
	var newest time.Time
	dumped := make([]*timeline.Object, 0, len(t.OfKind(kind)))
	for _, object := range t.OfKind(kind) {
		if object.State == nil || object.State.Source != timeline.SourceObject {
			continue
		}
		if lives := t.Named(object.Ref); object != lives[len(lives)-1] && lives[len(lives)-1].Dumped {
			continue
		}
		seen := t.SeenAt(object.State)
		if seen.After(newest) {
			newest = seen
		}
		if removal := object.Last(timeline.ObjectRemoved); removal == nil || removal.Time.Before(seen) {
			dumped = append(dumped, object)
		}
	}
	return slices.DeleteFunc(dumped, func(o *timeline.Object) bool {
		return t.IsDated(o.State) && newest.Sub(t.SeenAt(o.State)) > collecting
	})
}

func (c *cluster) selects(ref timeline.Ref) bool {
	return c.namespace == "" || ref.Namespace == c.namespace
}

// survey is the way to judge an area that consists of objects.
type survey struct {
	area, noun string
	sound      string // what a fine one is: "ready"
	kinds      []string
	resources  string // as kubectl get takes them
	// judge returns an item with no health for an object that does not show how it is.
	judge func(*timeline.Object) Item
}

// survey judges the objects, and adds what a collector's checks say of others.
func (c *cluster) survey(s survey, objects []*timeline.Object, checked ...Item) *Area {
	area := &Area{Name: s.area, Total: len(checked)}
	area.Items = slices.DeleteFunc(checked, func(item Item) bool { return item.Health == Fine })
	namespaces := map[string]bool{}
	for _, object := range objects {
		item := s.judge(object)
		if item.Health == NotCollected {
			continue
		}
		area.Total++
		namespaces[object.Ref.Namespace] = true
		if item.Health != Fine {
			area.Items = append(area.Items, c.complete(item, object, s.noun))
		}
	}
	switch listedIn := c.namespacesListing(s.kinds); {
	case area.Total > 0:
		counted := share(area.Fine(), area.Total, s.noun)
		area.Health, area.Summary = Fine, counted+" "+s.sound+c.reach(s.kinds[0], namespaces)
		if area.Fine() > 0 {
			area.sound = counted
		}
	case len(objects) == 0 && c.listsAll(s.kinds):
		area.Health, area.Summary = Fine, "there are none"
	case len(objects) == 0 && c.namespace == "" && len(listedIn) > 0:
		area.Health, area.Summary = Fine, "there are none"+c.reach(s.kinds[0], listedIn)
	default:
		area.Collect = c.get(s.resources, s.kinds[0])
	}
	return area
}

func (c *cluster) complete(item Item, object *timeline.Object, noun string) Item {
	item.Object, item.Name, item.Noun = object.Ref, object.Ref.Name, cmp.Or(item.Noun, noun)
	item.Subject = object
	item.File, item.Line = cmp.Or(item.File, object.State.File), cmp.Or(item.Line, object.State.Line)
	if item.Health == Moving && c.troubled[object] {
		item.Health = Broken
	}
	return item
}

func (c *cluster) listsAll(kinds []string) bool { return c.lists(kinds, c.namespace) }

func (c *cluster) lists(kinds []string, namespace string) bool {
	return !slices.ContainsFunc(kinds, func(kind string) bool {
		listing := c.Listed(timeline.Ref{Kind: kind, Namespace: namespace})
		return listing == nil || listing.Probable
	})
}

// namespacesListing returns the namespaces in which all the kinds were listed whole.
func (c *cluster) namespacesListing(kinds []string) map[string]bool {
	listed := map[string]bool{}
	for _, namespace := range c.OfKind(timeline.KindNamespace) {
		if c.lists(kinds, namespace.Ref.Name) {
			listed[namespace.Ref.Name] = true
		}
	}
	return listed
}

// reach says which namespaces a count speaks for, unless that is all of them.
func (c *cluster) reach(kind string, namespaces map[string]bool) string {
	if c.namespace != "" || len(namespaces) == 0 || namespaces[""] || c.listsAll([]string{kind}) {
		return ""
	}
	for only := range namespaces {
		if len(namespaces) == 1 {
			return ", in namespace " + only
		}
	}
	return ", in " + count(len(namespaces), "namespace")
}

// get returns the command that lists some resources.
func (c *cluster) get(resources, kind string) string {
	command := "kubectl get " + resources
	if c.openShift {
		command = "oc get " + resources
	}
	switch {
	case timeline.ClusterScoped(kind):
	case isName(c.namespace):
		command += " -n " + c.namespace
	default:
		command += " -A"
	}
	return command + " -o yaml"
}

// isName reports whether a text is a namespace's name, and so safe in a command.
func isName(text string) bool {
	return text != "" && text[0] != '-' && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// ifAny leaves out an area that most clusters lack, unless the input has something of it.
func ifAny(area *Area) *Area {
	if area.Total == 0 {
		return nil
	}
	return area
}

// ifOpenShift leaves out an area that other platforms lack.
func (c *cluster) ifOpenShift(area *Area) *Area {
	if c.openShift {
		return area
	}
	return ifAny(area)
}

// waiting is moving for something that began a short while before its object was dumped, and broken after that.
func (c *cluster) waiting(object *timeline.Object, since time.Time, limit time.Duration) Health {
	if !since.IsZero() && c.SeenAt(object.State).Sub(since) > limit {
		return Broken
	}
	return Moving
}

// having returns the condition if it has that status.
func having(object *timeline.Object, conditionType, status string) *timeline.Condition {
	if condition := object.State.Condition(conditionType); condition != nil && condition.Status == status {
		return condition
	}
	return nil
}

// sign is a condition's status that tells against an object.
type sign struct {
	condition, status string
	health            Health
	verdict           string
}

// bySigns judges by the first sign that the object shows. One with no conditions shows nothing.
func bySigns(object *timeline.Object, signs ...sign) Item {
	for _, s := range signs {
		if condition := having(object, s.condition, s.status); condition != nil {
			return citing(condition, s.health, s.verdict)
		}
	}
	if len(object.State.Conditions) == 0 {
		return Item{}
	}
	return Item{Health: Fine}
}

func citing(condition *timeline.Condition, health Health, verdict string) Item {
	return Item{Place: timeline.Place{Line: condition.Line}, Health: health, Verdict: verdict,
		Detail: cmp.Or(condition.Message, condition.Reason), Since: condition.Since}
}

func count(n int, noun string) string { return wording.Count(n, noun) }

// share writes "3 nodes" where the part is the whole, and else "2 of 3 nodes".
func share(part, whole int, noun string) string {
	if part == whole {
		return count(whole, noun)
	}
	return wording.Number(part) + " of " + count(whole, noun)
}
