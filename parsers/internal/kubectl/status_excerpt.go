package kubectl

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/aftwake/aftwake/parsers/internal/objects"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

const statusKeys = `conditions|(?:initC|c)ontainerStatuses|last(?:Transition|Probe|Heartbeat|Update)Time|lastState|containerID|` +
	`availableReplicas|observedGeneration`

var (
	// statusStart opens a part of an object's status beyond doubt, in YAML or JSON.
	statusStart = quick.New(`^(?:- |[\[{ ]*")?(?:` + statusKeys + `)"?:`)
	// likelyStatusStart may open one, or any other document.
	likelyStatusStart = quick.New(`^(?:- |")?(?:status|spec|state|phase|message|reason|type|waiting|terminated|image)"?:(?: |$)`)
	yamlGoesOn        = quick.New(`^(?:- |[\]{}\["]|[a-z]\w*:(?: |$))`)
	holdsStatus       = quick.New(`(?:lastTransitionTime|containerStatuses)"?:`)
)

func isBracket(text string) bool { return text != "" && strings.Trim(text, "[{ \t") == "" }

// takeStatus gathers a part of an object in YAML or JSON that has lost its top.
func (s *session) takeStatus(number int, line []byte) bool {
	const most = 20000 // lines
	content := bytes.TrimSpace(line)
	opens := func() bool {
		return statusStart.Match(content) || likelyStatusStart.Match(content) || len(content) < len("[ { ") && isBracket(string(content))
	}
	switch {
	case s.status == nil:
		if s.description != nil || s.inDump || s.writer != nil || s.command.showsLog() || s.isWithinLoose(line) || !opens() {
			return false
		}
		s.endPart()
	case len(content) == 0:
		return true
	case len(s.status) < len("[{ ") && isBracket(s.status[len(s.status)-1].text) && isBracket(s.status[0].text) && !opens():
		s.readAsDump()
		return false
	case len(s.status) == most || !s.statusGoesOn(content, indentOf(string(line))):
		s.endPart()
		return false
	}
	s.status = append(s.status, heldText{textLine{number, string(line)}, s.printed})
	return true
}

// isWithinLoose tells a line in the midst of other output, such as a value that a program prints over several lines.
func (s *session) isWithinLoose(line []byte) bool {
	return len(s.loose.lines) > 0 && !s.apart && !statusStart.Match(bytes.TrimSpace(line)) && string(line) != "status:"
}

func (s *session) statusGoesOn(content []byte, indent int) bool {
	margin := indentOf(s.status[0].text)
	return indent > margin || indent == margin && yamlGoesOn.Match(content) && (!s.apart || !dumpStart.Match(content))
}

// readAsDump hands the lines that were gathered to the reader of whole objects.
func (s *session) readAsDump() {
	s.inDump, s.margin = true, indentOf(s.status[0].text)
	for _, line := range s.status {
		s.objects.Line(line.number, []byte(line.text))
	}
	s.status = nil
}

func (s *session) endStatus() {
	lines := s.status
	if lines == nil {
		return
	}
	root, err := s.parseStatus(lines)
	if root.First("metadata", "apiVersion") != nil || slices.ContainsFunc(root.Items("items"), hasMetadata) {
		s.readAsDump()
		return
	}
	s.status = nil
	object := newDraft(lines[0].number)
	if object.place(root); object.At("status") != nil || object.At("spec") != nil && s.command.name != "" {
		s.nameFormat("objects")
		s.nameExcerpt(object, nil)
		s.note(object, objects.Carrier{Form: timeline.FormDescription, Sparse: true})
		s.command.name, s.answer.shown, s.answer.partial, s.lead = "", true, true, nil
		return
	}
	if err != nil && slices.ContainsFunc(lines, func(line heldText) bool { return holdsStatus.MatchString(line.text) }) {
		s.sheet.Lose(lines[0].number, "the status that starts here cannot be read: %v", err)
	}
	s.sheet.Understood -= len(lines)
	for _, line := range lines {
		s.holdLoose(line)
	}
}

func hasMetadata(item objects.Value) bool { return item.At("metadata") != nil }

// parseStatus also tries the first line further in, since a selection with the mouse often leaves out its indentation.
func (s *session) parseStatus(lines []heldText) (root objects.Value, err error) {
	const deepest = 8
	var rest strings.Builder
	for _, line := range lines[1:] {
		rest.WriteString("\n" + line.text)
	}
	first := lines[0].text
	for lost := 0; lost <= deepest; lost += 2 {
		text := "\n" + strings.Repeat(" ", lost) + first + strings.TrimSuffix(rest.String(), ",")
		switch strings.TrimSpace(first)[0] {
		case '-': // the keys that followed the list may be there too
			text = strings.Repeat(" ", lost+indentOf(first)) + "items:" + text
		case '"':
			text = "{" + text + "}"
		}
		node, failure := s.sheet.Limits.ParseYAML([]byte(text))
		if failure == nil && node != nil {
			return valueOfNode(node, lines), nil
		}
		err = cmp.Or(err, failure)
	}
	return root, err
}

// valueOfNode takes the lines from which the node was parsed, below one line of its own.
func valueOfNode(node *yaml.Node, lines []heldText) objects.Value {
	value := objects.Value{Line: lines[min(max(node.Line-2, 0), len(lines)-1)].number}
	switch node.Kind {
	case yaml.SequenceNode:
		value.Type = timeline.ListValue
		for _, item := range node.Content {
			value.Parts = append(value.Parts, valueOfNode(item, lines))
		}
	case yaml.MappingNode:
		value.Type = timeline.MapValue
		for pair := range slices.Chunk(node.Content, 2) {
			if pair[1].Tag != "!!null" {
				part := valueOfNode(pair[1], lines)
				part.Name = pair[0].Value
				value.Parts = append(value.Parts, part)
			}
		}
	default:
		if value.Text = node.Value; node.Tag == "!!int" || node.Tag == "!!bool" {
			value.Type = timeline.LiteralValue
		}
	}
	return value
}

// place puts a part where its keys show that it belongs in an object. What they show nothing of is left out.
func (d draft) place(part objects.Value) {
	isMap := func(key string) bool { return part.At(key) != nil && part.At(key).Type == timeline.MapValue }
	addItem := func(path string) { d.add(path, part.Line).adopt(part.Parts...) }
	switch {
	case part.Type == timeline.ListValue:
		for _, item := range part.Parts {
			d.place(item)
		}
	case part.At("items") != nil:
		d.place(*part.At("items"))
	case isMap("status") || isMap("spec"):
		d.adopt(part.Parts...)
	case part.Get("type") != "" && isStatus(part.Get("status")):
		addItem("status.conditions")
	case part.First("state.waiting", "state.terminated", "state.running", "lastState.terminated") != nil:
		addItem("status.containerStatuses")
	case isMap("waiting") || isMap("terminated"):
		d.add("status.containerStatuses", part.Line).at("state", part.Line).adopt(part.Parts...)
	case part.First("conditions", "containerStatuses", "initContainerStatuses", "phase") != nil:
		d.at("status", part.Line).adopt(part.Parts...)
	}
}

func (d draft) adopt(parts ...objects.Value) {
	d.Type, d.Parts = timeline.MapValue, append(d.Parts, parts...)
}
