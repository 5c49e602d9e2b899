package kubectl

import (
	"cmp"
	"strings"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/objects"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

func (s *session) noteDescription(lines []textLine) {
	lines, data := cutData(lines)
	if s.excerpt {
		lines = restoreNesting(lines)
	}
	lines = restoreHeadings(lines)
	indentMessages(lines)
	s.noteZone(lines)
	described := &description{outline: outlineOf(lines), lines: lines, data: data}
	object := newDraft(lines[0].number)
	described.copyTo(object, [][2]string{{"Name", "metadata.name"}, {"Namespace", "metadata.namespace"}})
	addLabels(object, described.outline)
	isCustom := s.excerpt && cmp.Or(described.find("Status > Conditions").line, described.find("Status > State").line,
		described.find("Status > Phase").line) > 0
	switch {
	case described.find("API Version").value != "" || isCustom:
		addAnyKind(object, described)
	case s.excerpt && object.Get("metadata.name") == "" && s.answer.shown:
		addBuiltIn(object, described, "") // the command is of what stood above
	default:
		addBuiltIn(object, described, cmp.Or(s.command.kind, s.sheet.Origin.Kind))
	}
	if s.excerpt || s.elided || s.command.piped {
		described.shown = nil
	}
	events := described.find("Events")
	rows := events.rows()
	if object.Get("metadata.name") == "" && len(rows) == 0 && object.At("status") == nil {
		return // it was only a heading
	}
	if s.excerpt && object.Get("metadata.name") == "" {
		s.nameExcerpt(object, rows)
	} else if s.excerpt && object.Get("kind") == "" {
		object.set("kind", s.command.kind, object.Line)
	}
	s.note(object, objects.Carrier{Form: timeline.FormDescription, Sparse: s.excerpt, Shown: described.shown})
	s.noteLease(object.Get("metadata.name"), described.find("Lease"))

	if events.line == 0 || object.Get("kind") == "" {
		return
	}
	s.objects.ExpectEvents(objects.Carrier{Sparse: true})
	for _, r := range rows {
		event := r.event()
		for _, part := range [][2]string{
			{"apiVersion", "apiVersion"}, {"kind", "kind"}, {"namespace", "metadata.namespace"}, {"name", "metadata.name"}, {"uid", "metadata.uid"},
		} {
			event.set("involvedObject."+part[0], object.Get(part[1]), r.line)
		}
		s.note(event, objects.Carrier{Sparse: true})
	}
}

// noteZone notes the zone in which describe prints times. It is that of the user's machine, and often of the nodes.
func (s *session) noteZone(lines []textLine) {
	for _, line := range lines {
		text := strings.TrimSpace(line.text)
		if len(text) < len(time.RFC1123Z) || text[len(text)-len(time.RFC1123Z)+len("Mon")] != ',' {
			continue
		}
		if at, err := time.Parse(time.RFC1123Z, text[len(text)-len(time.RFC1123Z):]); err == nil {
			_, seconds := at.Zone()
			s.sheet.ZoneHint = time.Duration(seconds) * time.Second
			return
		}
	}
}

// noteLease notes a node's lease, whose renewal is the latest time in its description.
func (s *session) noteLease(node string, h heading) {
	if len(h.body) == 0 {
		return
	}
	lease := newDraft(h.line)
	lease.set("kind", timeline.KindLease, h.line)
	lease.set("metadata.namespace", "kube-node-lease", h.line)
	lease.set("metadata.name", node, h.line)
	outlineOf(h.body).copyTo(lease, [][2]string{{"HolderIdentity", "spec.holderIdentity"}, {"RenewTime", "spec.renewTime"}})
	s.note(lease, objects.Carrier{Form: timeline.FormRow, Sparse: true})
}

func addLabels(object draft, described outline) {
	for _, label := range described.find("Labels").values() {
		object.setLabels("metadata.labels", label.text, label.number)
	}
	h, open := described.find("Annotations"), false
	for _, line := range append([]textLine{{h.line, strings.Repeat(" ", h.column) + h.value}}, h.body...) {
		text, indent := strings.TrimSpace(line.text), indentOf(line.text)
		match := annotationLine.Submatches(text)
		switch {
		case match != nil && (indent == h.column || strings.Contains(match[1], "/") && indent != h.column+len("  ")):
			object.at("metadata.annotations", line.number).put(match[1], match[2], line.number)
			open = match[2] == ""
		case open: // a long value stands under its key
			parts := object.At("metadata.annotations").Parts
			last := &parts[len(parts)-1]
			last.Text = strings.TrimPrefix(last.Text+"\n"+text, "\n")
			open = len(last.Text) < longestMessage
		}
	}
}

var annotationLine = quick.New(`^([\w./-]+):(?: (.*))?$`)

// addAnyKind undoes the form for kinds that kubectl does not know: keys spaced out, and lists run together.
func addAnyKind(object draft, described *description) {
	if described.find("Events").line > 0 {
		described.show("", "metadata.labels metadata.annotations metadata.finalizers metadata.ownerReferences spec status")
	}
	for _, h := range described.outline {
		switch part := valueOf(h, 0); h.key {
		case "Metadata":
			metadata := object.setEmpty("metadata", h.line)
			metadata.Parts = append(metadata.Parts, part.Parts...)
		case "API Version", "Kind", "Spec", "Status", "Webhooks":
			object.Parts = append(object.Parts, part)
		}
	}
}

func valueOf(h heading, depth int) objects.Value {
	const deepest = 8
	first, rest, _ := strings.Cut(h.key, " ")
	if !strings.ContainsAny(first, "./") {
		first = strings.ToLower(first)
	}
	value := objects.Value{Name: first + strings.ReplaceAll(rest, " ", ""), Line: h.line}
	if h.value != "" || depth > deepest {
		value.Text, value.Type = typed(value.Name, h.text())
		return value
	}
	// Keys are sorted, so one that does not follow the last begins the next item of a list.
	var items []objects.Value
	previous := ""
	for _, inner := range outlineOf(h.body) {
		part := valueOf(inner, depth+1)
		if inner.key == "" {
			items, value.Type = append(items, part), timeline.ListValue
			continue
		}
		if previous == "" || part.Name <= previous && h.key != "Spec" && h.key != "Status" && h.key != "Metadata" {
			items = append(items, objects.Value{Line: part.Line, Type: timeline.MapValue})
		}
		items[len(items)-1].Parts, previous = append(items[len(items)-1].Parts, part), part.Name
	}
	if value.Type == timeline.ListValue || len(items) > 1 {
		value.Type, value.Parts = timeline.ListValue, items
	} else if len(items) == 1 {
		value.Type, value.Parts = timeline.MapValue, items[0].Parts
	}
	return value
}
