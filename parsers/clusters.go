package parsers

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// MixedClustersError says that the paths hold two clusters, whose evidence must not be read as one story.
type MixedClustersError struct{ Clusters [2]Cluster }

// Cluster is one of the clusters in a [MixedClustersError].
type Cluster struct {
	Path  string         // the folder, archive or file that holds it
	Sign  string         // what sets it apart, such as "namespace/kube-system has UID 3ad10e5c-…"
	Proof timeline.Place // where that stands
}

func (e *MixedClustersError) Error() string {
	var text strings.Builder
	text.WriteString("the input holds two clusters; give the path of one, or set them side by side with aftwake compare")
	for _, cluster := range e.Clusters {
		fmt.Fprintf(&text, "\n  %q: %s (%q, line %d)", cluster.Path, cluster.Sign, cluster.Proof.File, cluster.Proof.Line)
	}
	return text.String()
}

// dumped is an object in a dump, with its file.
type dumped struct {
	*timeline.Snapshot
	file *reading
}

// sign is an object that may tell its cluster from another.
type sign struct {
	dumped
	says string
}

// dumps is all the dumped objects of a bundle, in the order of their files' names.
type dumps []dumped

// checkOneCluster returns a [MixedClustersError] if the dumps cannot all be of one cluster.
func checkOneCluster(paths []string, usable []*reading) error {
	count := 0
	for _, r := range usable {
		count += len(r.sheet.Snapshots)
	}
	all := make(dumps, 0, count)
	for _, r := range usable {
		for _, snapshot := range r.sheet.Snapshots {
			// A request's body may have been copied from another cluster, as in a restore.
			if snapshot.Source == timeline.SourceObject {
				all = append(all, dumped{snapshot, r})
			}
		}
	}
	for _, find := range []func() []sign{
		all.differentIdentities, all.differentDistributions, all.differentBirths, all.clashingNames, all.builtTwice,
	} {
		if signs := find(); signs != nil {
			return mixedClusters(paths, signs[0], signs[1])
		}
	}
	return nil
}

func mixedClusters(paths []string, a, b sign) error {
	describe := func(own, other sign) Cluster {
		path := paths[own.file.Root]
		switch part := partOf(own.file, other.file); {
		case part.name == "" || own.file.Given:
		case len(paths) > 1:
			path = part.name // names start with their path
		default:
			path = strings.TrimSuffix(path, "/") + "/" + part.name
		}
		return Cluster{Path: path, Sign: own.says, Proof: own.Place}
	}
	return &MixedClustersError{[2]Cluster{describe(a, b), describe(b, a)}}
}

// part is a folder or a file within one of the given paths or, with no name, all of that path.
type part struct {
	root int
	name string
}

// partOf returns the widest part of the input that holds one file and not the other.
func partOf(file, other *reading) part {
	if file.Root != other.Root {
		return part{root: file.Root}
	}
	for i, c := range file.Name {
		if c == '/' && !strings.HasPrefix(other.Name, file.Name[:i+1]) {
			return part{file.Root, file.Name[:i]}
		}
	}
	return part{file.Root, file.Name}
}

func (p part) holds(file *reading) bool {
	return file.Root == p.root && (p.name == "" || file.Name == p.name || strings.HasPrefix(file.Name, p.name+"/"))
}

// around returns the objects in the part of the input that holds one object and not the other.
func (d dumps) around(own, other dumped) dumps {
	part := partOf(own.file, other.file)
	return slices.DeleteFunc(slices.Clone(d), func(object dumped) bool { return !part.holds(object.file) })
}

func (d dumps) sharesObjectWith(other dumps) bool {
	uids := map[string]bool{}
	for _, object := range d {
		uids[object.Object.UID] = true
	}
	return slices.ContainsFunc(other, func(object dumped) bool { return object.Object.UID != "" && uids[object.Object.UID] })
}

func (d dumped) isNode() bool { return d.Node != nil }

// isMachinery tells a node or a pool of nodes, which nobody carries over from another cluster.
func (d dumped) isMachinery() bool { return d.isNode() || d.Object.Kind == timeline.KindPool }

func (d dumped) isNamespace() bool {
	return d.Object.Group == "" && d.Object.Kind == timeline.KindNamespace
}

func (d dumped) isClusterVersion() bool {
	ref := d.Object
	return ref.Kind == timeline.KindClusterVersion && ref.Name == "version" && (ref.Group == "" || ref.Group == "config.openshift.io")
}

// lastsForLife tells the objects that a cluster makes at its birth and never replaces.
func (d dumped) lastsForLife() bool {
	switch ref := d.Object; {
	case d.isNamespace():
		return ref.Name == "kube-system" || ref.Name == "default"
	case ref.Group == "" && ref.Kind == "service":
		return ref.Namespace == "default" && ref.Name == "kubernetes"
	}
	return d.isClusterVersion()
}

func (d dumped) uidSign() sign {
	return sign{d, fmt.Sprintf("%s has UID %s", printable(d.Object.String()), printable(d.Object.UID))}
}

func (d dumped) birthSign() sign {
	return sign{d, fmt.Sprintf("%s was created on %s", printable(d.Object.String()), d.Created.Format(time.DateOnly))}
}

var unprintable = regexp.MustCompile(`[^\w./+:-]`)

// printable keeps a bundle's text from acting on the terminal that shows an error.
func printable(text string) string { return unprintable.ReplaceAllString(text, "?") }

// differentIdentities finds two of an object that a cluster has once, and for life.
func (d dumps) differentIdentities() []sign {
	first := map[string]dumped{}
	for _, object := range d {
		if !object.lastsForLife() {
			continue
		}
		seen, ok := first[object.Object.String()]
		if !ok || seen.identity() == "" {
			first[object.Object.String()] = object
			continue
		}
		switch id, seenID := object.clusterID(), seen.clusterID(); {
		case object.Object.UID != "" && object.Object.UID == seen.Object.UID: // its owner may change a cluster's ID
		case id != "" && seenID != "" && id != seenID:
			return []sign{{seen, "its cluster ID is " + printable(seenID)}, {object, "its cluster ID is " + printable(id)}}
		case object.Object.UID == "" || seen.Object.UID == "":
		// The API server makes its Service anew if somebody deletes it.
		case object.Object.Kind != "service" || !d.around(seen, object).sharesObjectWith(d.around(object, seen)):
			return []sign{seen.uidSign(), object.uidSign()}
		}
	}
	return nil
}

func (d dumped) clusterID() string { return d.Fields.Get("spec.clusterID") }
func (d dumped) identity() string  { return cmp.Or(d.Object.UID, d.clusterID()) }

// vendorMark is what a distribution adds to its kubelet's version: v1.33.4+k3s1, v1.30.4-eks-a737599.
var vendorMark = quick.New(`[+-](k3s|rke2|eks|gke)`)

func (d dumped) distribution() string {
	if d.isClusterVersion() {
		return "OpenShift"
	}
	if d.isNode() {
		if mark := vendorMark.Submatches(d.Node.KubeletVersion); mark != nil {
			return mark[1]
		}
	}
	return ""
}

// differentDistributions finds two makes of Kubernetes, which no upgrade turns into each other.
func (d dumps) differentDistributions() []sign {
	var signs []sign
	for _, object := range d {
		name := object.distribution()
		if name == "" || len(signs) > 0 && signs[0].distribution() == name {
			continue
		}
		if signs = append(signs, sign{object, "it runs " + name}); len(signs) == 2 {
			return signs
		}
	}
	return nil
}

// differentBirths finds a cluster that began well after a node, a pool or a lifelong object of another part was made.
func (d dumps) differentBirths() []sign {
	var oldest, youngest dumped
	for _, object := range d {
		if object.Created.IsZero() || object.Sparse || !object.isMachinery() && !object.lastsForLife() {
			continue
		}
		if oldest.file == nil || object.Created.Before(oldest.Created) {
			oldest = object
		}
		if object.lastsForLife() && (youngest.file == nil || object.Created.After(youngest.Created)) {
			youngest = object
		}
	}
	const longestInstall = 24 * time.Hour
	if youngest.file == nil || youngest.Created.Sub(oldest.Created) < longestInstall {
		return nil
	}
	// A wrong clock could do the same, so each part must also have nodes or pools of its own.
	older, younger := d.around(oldest, youngest), d.around(youngest, oldest)
	if !slices.ContainsFunc(older, dumped.isMachinery) || !slices.ContainsFunc(younger, dumped.isMachinery) ||
		older.sharesObjectWith(younger) {
		return nil
	}
	return []sign{oldest.birthSign(), youngest.birthSign()}
}

// clashingNames finds two parts with no object in common, whose objects of one name cannot have replaced each other:
// they existed at once, or they are several of the control plane's own.
func (d dumps) clashingNames() []sign {
	const several = 3
	listed := map[*reading]time.Time{} // a list was made no earlier than its youngest object
	for _, object := range d {
		if object.Created.After(listed[object.file]) {
			listed[object.file] = object.Created
		}
	}
	if len(listed) < 2 {
		return nil
	}
	first, system, related := make(map[timeline.Ref]dumped, len(d)), map[[2]part]int{}, map[[2]part]bool{}
	for _, object := range d {
		name := object.Object
		if name.UID == "" || object.Created.IsZero() {
			continue
		}
		name.UID = ""
		seen, ok := first[name]
		if !ok {
			first[name] = object
		}
		if !ok || seen.Object.UID == object.Object.UID || seen.file == object.file {
			continue
		}
		parts := [2]part{partOf(seen.file, object.file), partOf(object.file, seen.file)}
		if name.Namespace == "kube-system" && name.Kind != timeline.KindPod && name.Kind != timeline.KindLease {
			system[parts]++
		}
		atOnce := object.file.isOneList() && seen.file.isOneList() &&
			seen.Created.Before(listed[object.file]) && object.Created.Before(listed[seen.file])
		if related[parts] || !atOnce && system[parts] < several {
			continue
		}
		if related[parts] = d.around(seen, object).sharesObjectWith(d.around(object, seen)); !related[parts] {
			return []sign{seen.uidSign(), object.uidSign()}
		}
	}
	return nil
}

// builtTwice finds two clusters that were made from one plan: the names are the same, and nothing else.
// Replacing the nodes leaves the namespaces, and making a namespace anew leaves the nodes.
func (d dumps) builtTwice() []sign {
	nodes := d.madeAnew(dumped.isNode, 2)
	if nodes == nil || d.madeAnew(dumped.isNamespace, 1) == nil || d.repeatsLifelongObject() {
		return nil
	}
	return nodes
}

// madeAnew finds two parts with no object in common, in which at least so many names of a kind have two UIDs.
func (d dumps) madeAnew(isOfKind func(dumped) bool, least int) []sign {
	first, names := map[string]dumped{}, map[[2]part]int{}
	for _, object := range d {
		if !isOfKind(object) || object.Object.UID == "" {
			continue
		}
		seen, ok := first[object.Object.Name]
		if !ok {
			first[object.Object.Name] = object
		}
		if !ok || seen.Object.UID == object.Object.UID || seen.file == object.file {
			continue
		}
		parts := [2]part{partOf(seen.file, object.file), partOf(object.file, seen.file)}
		names[parts]++
		if names[parts] == least && !d.around(seen, object).sharesObjectWith(d.around(object, seen)) {
			return []sign{seen.uidSign(), object.uidSign()}
		}
	}
	return nil
}

// repeatsLifelongObject reports whether two dumps agree on an object that stands for the cluster itself.
func (d dumps) repeatsLifelongObject() bool {
	seen := map[string]bool{}
	for _, object := range d {
		if uid := object.Object.UID; uid != "" && object.lastsForLife() {
			if seen[uid] {
				return true
			}
			seen[uid] = true
		}
	}
	return false
}

// isOneList tells a dump from a terminal session, whose outputs may be hours apart.
func (r *reading) isOneList() bool { return r.sheet.Format == "objects" }
