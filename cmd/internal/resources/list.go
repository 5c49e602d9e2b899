// Package resources lists a bundle's objects in the tables that kubectl prints.
package resources

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/wording"
)

// Query says what to list, and how.
type Query struct {
	Targets    []Target
	Namespace  string // empty for all
	Selector   labels.Selector
	Unhealthy  bool
	At         time.Time // zero for what was collected
	Wide       bool
	ShowLabels bool
	Zone       *time.Location
	Scrubber   scrub.Scrubber
}

// List is the answer to a query.
type List struct {
	Tables []*Table // none is empty
	Notes  []string // what the tables do not show
}

type lister struct {
	Query
	t     *timeline.Timeline
	notes []string
	// partlyListed names the kinds that some namespaces have no list of.
	partlyListed []string
}

// errNotCollected marks a kind of which the input says nothing, unlike one that it shows to have no objects.
var errNotCollected = errors.New("not collected")

// Get lists objects. It fails if a kind or a name is unknown, or if none of the kinds was collected.
func Get(ctx context.Context, t *timeline.Timeline, q Query) (*List, error) {
	l := &lister{Query: q, t: t}
	list := new(List)
	var absent []string
	var lastErr error
	for _, target := range q.Targets {
		tables, err := l.tables(ctx, target)
		if errors.Is(err, errNotCollected) {
			absent, lastErr = append(absent, target.Kind), err
		} else if err != nil {
			return nil, err
		}
		list.Tables = append(list.Tables, tables...)
	}
	switch {
	case len(q.Targets) == 1 && lastErr != nil:
		return nil, lastErr
	case len(absent) == len(q.Targets):
		return nil, fmt.Errorf("%w%s: %s", errNotCollected, l.where(), strings.Join(absent, ", "))
	case len(absent) > 0:
		l.note("Not collected%s: %s.", l.where(), strings.Join(absent, ", "))
	}
	if len(l.partlyListed) > 0 {
		l.note("Listed for only some namespaces: %s.", strings.Join(l.partlyListed, ", "))
	}
	if len(q.Targets) > 1 || len(list.Tables) > 1 {
		for _, table := range list.Tables {
			table.qualifyNames()
		}
	}
	if len(list.Tables) == 0 {
		l.notes = slices.Insert(l.notes, 0, "No resources found"+l.where()+".")
	}
	list.Notes = l.notes
	return list, ctx.Err()
}

func (l *lister) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(l.notes, note) {
		l.notes = append(l.notes, note)
	}
}

func (l *lister) where() string {
	if l.Namespace == "" {
		return ""
	}
	return " in namespace " + l.Namespace
}

// tables gives one for each API group that has a kind of that name.
func (l *lister) tables(ctx context.Context, target Target) ([]*Table, error) {
	kinds, err := resolve(l.t, target.Kind)
	if err != nil {
		return nil, err
	}
	var found []*item
	for _, k := range kinds {
		items, err := l.items(ctx, k)
		if err != nil {
			return nil, err
		}
		found = append(found, items...)
	}
	if len(found) == 0 && !slices.ContainsFunc(kinds, l.isCollected) {
		return nil, l.notCollected(kinds[0])
	}
	if len(target.Names) == 0 {
		l.noteReach(kinds[0], found)
	} else if found, err = l.named(kinds[0], found, target.Names); err != nil {
		return nil, err
	}
	found = l.selected(found)
	var tables []*Table
	for _, k := range kinds {
		if own := slices.DeleteFunc(slices.Clone(found), func(i *item) bool { return i.kind != k }); len(own) > 0 {
			tables = append(tables, l.table(k, own))
		}
	}
	return tables, nil
}

func (l *lister) items(ctx context.Context, k *kind) ([]*item, error) {
	if k.isEvent() {
		return l.events(k), nil
	}
	if !l.At.IsZero() {
		return l.past(ctx, k)
	}
	var items []*item
	for _, object := range l.objects(k) {
		if !object.Dumped || l.isOutlived(object) {
			continue
		}
		if l.t.End.Sub(l.t.SeenAt(object.State)) > collection {
			l.note("Some rows are from a dump that was taken before the end of the input; -o json says which file each is from.")
		}
		if _, err := object.State.ReadBody(); err != nil {
			l.note("%s cannot be shown in full: %v", object.Ref, err)
		}
		items = append(items, l.dumped(k, object))
	}
	return items, nil
}

// collection is how long a collector may be at work.
const collection = 10 * time.Minute

// isOutlived reports whether an object was gone by the last dump of its kind, though an older one may hold it.
func (l *lister) isOutlived(object *timeline.Object) bool {
	if !object.Dumped {
		return l.t.Missing(object.Ref) != nil || l.isSucceeded(object)
	}
	listing, seen := l.t.Listed(object.Ref), l.t.SeenAt(object.State)
	return l.t.End.Sub(seen) > collection && l.isSucceeded(object) ||
		listing != nil && l.t.SeenAt(&timeline.Snapshot{Place: listing.Place}).Sub(seen) > collection
}

// isSucceeded reports whether a later object took its name.
func (l *lister) isSucceeded(object *timeline.Object) bool {
	lives := l.t.Named(object.Ref)
	return slices.ContainsFunc(lives[slices.Index(lives, object)+1:], func(later *timeline.Object) bool {
		return later.Ref.Group == object.Ref.Group
	})
}

// objects returns all of a kind that any source names in the namespace.
func (l *lister) objects(k *kind) []*timeline.Object {
	return slices.DeleteFunc(slices.Clone(l.t.Objects), func(object *timeline.Object) bool {
		return !k.has(object.Ref) || object.Ref.Name == "" || object.Ref.IsStandIn() || !l.inNamespace(object.Ref)
	})
}

// inNamespace keeps what has no namespace, as kubectl does, and what a paste does not say the namespace of.
func (l *lister) inNamespace(ref timeline.Ref) bool {
	return l.Namespace == "" || ref.Namespace == "" || ref.Namespace == l.Namespace
}

func (l *lister) selected(items []*item) []*item {
	unlabelled, unjudged := 0, 0
	items = slices.DeleteFunc(items, func(i *item) bool {
		if l.Selector != nil && !l.Selector.Empty() {
			if !i.shows("metadata.labels") {
				unlabelled++
				return true
			}
			if !l.Selector.Matches(i.labels()) {
				return true
			}
		}
		if !l.Unhealthy {
			return false
		}
		judged := healthOf(i)
		if judged == healthUnknown {
			unjudged++
		}
		return judged != unhealthy
	})
	if unlabelled > 0 {
		l.note("Left out, as the input does not show their labels: %s.", wording.Count(unlabelled, "object"))
	}
	if unjudged > 0 {
		l.note("Left out, as the input does not show their health: %s.", wording.Count(unjudged, "object"))
	}
	return items
}

// namespaces returns those that the query covers, as far as the input names them.
func (l *lister) namespaces() []string {
	if l.Namespace != "" {
		return []string{l.Namespace}
	}
	var names []string
	for _, object := range l.t.Objects {
		if ref := object.Ref; object.Dumped && ref.Kind == timeline.KindNamespace {
			names = append(names, ref.Name)
		} else if object.Dumped && ref.Namespace != "" {
			names = append(names, ref.Namespace)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (l *lister) isListed(k *kind, namespace string) bool {
	return l.t.Listed(timeline.Ref{Kind: k.name, Group: k.group, Namespace: namespace}) != nil
}

func (l *lister) isCollected(k *kind) bool {
	if slices.ContainsFunc(l.objects(k), func(object *timeline.Object) bool { return object.Dumped || !l.At.IsZero() }) {
		return true
	}
	if k.isEvent() && slices.ContainsFunc(l.t.Events(), func(event *timeline.Event) bool { return l.inNamespace(eventRef(event)) }) {
		return true
	}
	return slices.ContainsFunc(append(l.namespaces(), ""), func(namespace string) bool { return l.isListed(k, namespace) })
}

func (l *lister) notCollected(k *kind) error {
	err := fmt.Errorf("%s were %w%s, so the input does not say whether there were any", k.plural(), errNotCollected, l.where())
	if named := len(l.objects(k)); named > 0 {
		err = fmt.Errorf("%s were %w%s; other sources name %d, which --at TIME lists", k.plural(), errNotCollected, l.where(), named)
	}
	var elsewhere []string
	for _, object := range l.t.Objects {
		if object.Dumped && k.has(object.Ref) {
			elsewhere = append(elsewhere, object.Ref.Namespace)
		}
	}
	if elsewhere = slices.Compact(elsewhere); len(elsewhere) > 0 {
		return fmt.Errorf("%w\nThe nearest namespaces that have some:%s", err, wording.Column(nearest(l.Namespace, elsewhere)))
	}
	return err
}

// noteReach keeps a list of some namespaces from being taken for the cluster's.
func (l *lister) noteReach(k *kind, items []*item) {
	held := map[string]bool{}
	for _, i := range items {
		held[i.ref.Namespace] = true
	}
	if l.Namespace != "" || held[""] || k.isEvent() || timeline.ClusterScoped(k.name) {
		return
	}
	all := l.namespaces()
	unlisted := slices.DeleteFunc(slices.Clone(all), func(namespace string) bool { return held[namespace] || l.isListed(k, namespace) })
	if len(unlisted) > 0 {
		l.partlyListed = append(l.partlyListed, fmt.Sprintf("%s (%d of %d)", k.plural(), len(all)-len(unlisted), len(all)))
	}
}

// named returns the items with the names: each in full, or else as a glob or the start of a name.
func (l *lister) named(k *kind, items []*item, names []string) ([]*item, error) {
	var found []*item
	for _, name := range names {
		matches := matching(items, name)
		if len(matches) == 0 {
			return nil, l.notFound(k, items, name)
		}
		found = append(found, slices.DeleteFunc(matches, func(i *item) bool { return slices.Contains(found, i) })...)
	}
	return found, nil
}

func (l *lister) notFound(k *kind, items []*item, name string) error {
	for _, object := range l.objects(k) {
		if object.Ref.Name == name && l.At.IsZero() {
			return fmt.Errorf("no dump holds %s, but other sources name it: add --at TIME, or ask timeline", object.Ref)
		} else if object.Ref.Name == name {
			return fmt.Errorf("the input does not show %s to have existed at %s", object.Ref, l.moment(l.At))
		}
	}
	names := make([]string, len(items))
	for n, i := range items {
		names[n] = cmp.Or(i.ref.Name, unknown)
	}
	if len(names) == 0 {
		return fmt.Errorf("%s %q not found%s", k.plural(), name, l.where())
	}
	return fmt.Errorf("%s %q not found%s; the nearest names are:%s", k.plural(), name, l.where(), wording.Column(nearest(name, names)))
}

func (l *lister) moment(at time.Time) string {
	clock := wording.NewClock(l.t.Start, l.t.End, l.t.YearUnknown, l.Zone)
	if l.t.AgesOnly {
		clock = wording.NewAgeClock(l.t.End)
	}
	return clock.Including(at).Moment(at.Truncate(time.Second), false)
}
