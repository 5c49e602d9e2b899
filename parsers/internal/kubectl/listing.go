package kubectl

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// allResources are those of "kubectl get all" in every cluster.
var allResources = strings.Fields("pods services replicationcontrollers deployments.apps replicasets.apps statefulsets.apps " +
	"daemonsets.apps jobs.batch cronjobs.batch horizontalpodautoscalers.autoscaling")

// listedBy returns the resources that a command's operands ask for without a name.
func listedBy(operands []string) []string {
	if end := slices.IndexFunc(operands, func(word string) bool { return strings.HasPrefix(word, "2>") || word == "#" }); end >= 0 {
		operands = operands[:end]
	}
	if len(operands) != 2 || operands[0] != "get" && operands[0] != "describe" {
		return nil
	}
	var resources []string
	for word := range strings.SplitSeq(operands[1], ",") {
		switch {
		case word == "all":
			resources = append(resources, allResources...)
		case literal(word) == "":
			return nil
		case timeline.KindOf(word) != kindEvent:
			resources = append(resources, word)
		}
	}
	return resources
}

// answer is what stands under a command, as far as it tells whether that lists everything.
type answer struct {
	line                int // of the command, or of the word that it found nothing
	snapshots, problems int // how many the sheet had before
	documents           int // and how many dumps had been read
	empty               bool
	namespace           string // the one that is said to be empty
	other               bool   // a line is no part of what kubectl lists, and may be a row that was not understood
	partial             bool   // some of it was left out, or refused
	shown               bool   // a table or a description has been read
	ended               bool   // by the next prompt
}

func (s *session) beginCommand(line int, next command) {
	s.command = next
	s.answer = answer{line: line, snapshots: len(s.sheet.Snapshots), problems: len(s.sheet.Problems), documents: s.objects.Lists()}
	s.objects.Prompted, s.objects.Live = next.isKubectl || next.piped || next.listed != nil, next.verb == "get"
}

// impliedCommand returns the one whose output a collector puts at the file's path.
func impliedCommand(origin intake.Origin) command {
	if origin.Lists == "" {
		return command{}
	}
	kind, _, _ := strings.Cut(origin.Lists, ".")
	return command{
		verb: "get", kind: kind, namespace: origin.ListsIn, allNamespaces: origin.ListsIn == "",
		listed: listedBy([]string{"get", origin.Lists}),
	}
}

var (
	emptyNamespace = regexp.MustCompile(`^No resources found in (\S+) namespace`)
	refusal        = quick.New(`^(?:[Ee]rror|The connection to the server|Unable to connect|E\d{4} )`)
)

func (a *answer) sayEmpty(line int, content []byte) {
	a.line, a.empty = line, true
	if match := emptyNamespace.FindSubmatch(content); match != nil {
		a.namespace = string(match[1])
	}
}

func (a *answer) sayOther(content []byte) {
	if !a.partial && string(content) != "---" {
		a.other, a.partial = true, refusal.Match(content)
	}
}

// noteListings notes the kinds that the command which has just ended has listed whole.
func (s *session) noteListings() {
	c, a := s.command, s.answer
	if len(c.listed) == 0 || a.partial || c.piped && !a.empty || len(s.sheet.Problems) > a.problems {
		return
	}
	found := s.sheet.Snapshots[a.snapshots:]
	// kubectl says that it found nothing on standard error, which scripts often drop, along with any error.
	silent := len(found) == 0 && !a.empty && s.objects.Lists() == a.documents
	if silent && (a.other || !a.ended) {
		return
	}
	holds := func(is func(*timeline.Snapshot) bool) bool { return slices.ContainsFunc(found, is) }
	if s.objects.Lists() == a.documents && holds(func(s *timeline.Snapshot) bool { return s.Form == timeline.FormWhole }) {
		return // the list was cut short
	}
	namespace := cmp.Or(c.namespace, a.namespace)
	if i := slices.IndexFunc(found, func(s *timeline.Snapshot) bool { return s.Form != timeline.FormRow }); i >= 0 {
		namespace = cmp.Or(namespace, found[i].Object.Namespace)
	}
	for _, resource := range c.listed {
		_, group, _ := strings.Cut(resource, ".")
		listing := timeline.Listing{
			Place: timeline.Place{File: s.sheet.File, Line: max(a.line, 1)}, Kind: timeline.KindOf(resource), Group: group,
			Probable: silent || a.other && !a.empty,
		}
		if listing.AllNamespaces = c.allNamespaces || timeline.ClusterScoped(listing.Kind); !listing.AllNamespaces {
			listing.Namespace = namespace
		}
		// Where it shows none of the kind, other lines may be the answer, or a file may not be what its name says.
		shown := holds(func(s *timeline.Snapshot) bool { return s.Object.Kind == listing.Kind })
		doubted := a.other && !a.empty || len(found) > 0 && len(c.listed) == 1
		if (shown || !doubted) && (listing.AllNamespaces || namespace != "") {
			s.sheet.Listings = append(s.sheet.Listings, listing)
		}
	}
}
