package kubectl

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// command is what a prompt's line says about the output below it.
type command struct {
	prompt     string // what stood before it, if that is not always a prompt
	text       string // as typed
	program    string // without its path
	action     string // the program's first operand
	subject    string // the workload whose log it asks for
	isKubectl  bool
	verb       string // kubectl's, or the name of another program
	kind, name string
	namespace  string
	container  string
	typedOn    string // the node whose units, journal or kernel it reads
	previous   bool
	filtered   bool // by a selector
	piped      bool // into a program that may leave lines out

	listed        []string // the resources that it asks for without a name, as typed
	allNamespaces bool
}

const tools = `(?:sudo +)?(?:\S*[/\\])?(?:(?:microk8s|k3s|minikube)[ .])?(?:kubectl|oc|k|kubecolor|flux)(?:\.exe)? `

// otherTools are the programs besides kubectl that make or change a cluster.
const otherTools = `helm|helmfile|kubeadm|crictl|ctr|etcdctl|istioctl|eksctl|kops|talosctl|velero|argocd|clusterctl|openshift-install|minikube|k3d|` +
	`rpm-ostree|bootc|skopeo|nerdctl|kustomize|calicoctl|linkerd|operator-sdk|virtctl|k0sctl`

var (
	otherTool = quick.New(`^(?:` + otherTools + `)$`)
	// anyPrompt is a prompt beyond doubt, whatever follows it.
	anyPrompt = regexp.MustCompile(`^(?:\([\w.-]+\) )?(?:[$❯]|PS [^>]*>|[A-Z]:\\[^>]*>|\[?[\w.-]+@[\w.-]+[: ][^$#%]{0,120}[$#%]|(?:ba|z)?sh-[\d.]+[$#])(?: +|$)(.*)$`)
	// toolPrompt is anything like a prompt, or none at all, before a command that reads a cluster.
	toolPrompt = regexp.MustCompile(`^(?:(?:[^\s"{][^"]{0,120}?)??(?:[$#%>❯✗λ»] ?|➜ +)|\++ |➜ +\S+(?: git:\S+)? +)?((?:` +
		tools + `|(?:sudo +)?(?:` + otherTools + `) ).*)$`)
	toolName = regexp.MustCompile(`^` + tools)

	verbs = strings.Fields("get describe events logs drain cordon uncordon cluster-info adm rollout apply create delete top exec wait " +
		"patch scale port-forward install upgrade uninstall rollback init join reset pull start bootstrap")
	anyVerb     = quick.New(" (?:" + strings.Join(verbs, "|") + ")")
	valuedFlags = []string{
		"-n", "--namespace", "-c", "--container", "-o", "--output", "-l", "--selector", "--context", "--kubeconfig",
		"--sort-by", "--field-selector", "--tail", "--since", "--for", "-v", "-L", "--label-columns", "--request-timeout",
	}
)

func parsePrompt(line []byte) (command, bool) {
	const longestPrompt = 160
	start := line[:min(len(line), longestPrompt)]
	if bytes.ContainsAny(start, "$#%>") || bytes.ContainsRune(start, '❯') { // a set of ASCII alone is far quicker
		if match := anyPrompt.FindSubmatch(line); match != nil {
			return parseCommand(string(match[1])), true
		}
	}
	if anyVerb.Match(start) {
		if match := toolPrompt.FindSubmatch(line); match != nil {
			parsed := parseCommand(string(match[1]))
			parsed.prompt = string(line[:len(line)-len(match[1])])
			return parsed, slices.Contains(verbs, parsed.action) && !failsNext.Match(match[1])
		}
	}
	return command{}, false
}

// failsNext marks a sentence or a message that opens with a command's words.
var failsNext = quick.New(`^\S+ \S+ (?:fail(?:s|ed)|hangs|gives|returns|is|does)\b`)

// launchers stand before the program that does the work.
var launchers = regexp.MustCompile(`^\s*(?:(?:sudo(?: -\w)*|time|\w+=\S*) +)*`)

func parseCommand(typed string) command {
	typed, _, _ = strings.Cut(typed, " # ")
	typed = strings.TrimSpace(typed)
	text := typed[len(launchers.FindString(typed)):]
	text, filter, piped := strings.Cut(text, "|")
	tool := toolName.FindString(text)
	c := command{text: typed, isKubectl: tool != "", piped: piped && !keepsLines.MatchString(filter)}
	var operands []string
	for words := strings.Fields(text[len(tool):]); len(words) > 0; words = words[1:] {
		flag, value, joined := strings.Cut(words[0], "=")
		if !joined && slices.Contains(valuedFlags, flag) && len(words) > 1 {
			words = words[1:]
			value = words[0]
		}
		switch value = strings.Trim(value, `"'`); {
		case flag == "-n" || flag == "--namespace":
			c.namespace = literal(value)
		case strings.HasPrefix(flag, "-n"):
			c.namespace = literal(flag[len("-n"):])
		case flag == "-c" || flag == "--container":
			c.container = literal(value)
		case flag == "-p" || flag == "--previous":
			c.previous = value != "false"
		case flag == "-A" || flag == "--all-namespaces":
			c.allNamespaces = value != "false"
		case strings.HasPrefix(flag, "-l") || strings.HasSuffix(flag, "-selector"):
			c.filtered, c.subject = true, literal(value[strings.LastIndex(value, "=")+1:])
		case !strings.HasPrefix(flag, "-"):
			operands = append(operands, strings.Trim(flag, `"'`))
		}
	}
	if c.allNamespaces {
		c.namespace = ""
	}
	if c.isKubectl && !c.filtered {
		c.listed = listedBy(operands)
	}
	operands = append(operands, "", "", "")
	c.verb = operands[0]
	c.program, c.action = literal(c.verb[strings.LastIndexAny(c.verb, `/\`)+1:]), literal(operands[1])
	if c.isKubectl {
		c.program, c.action = cmp.Or(toolInPath.FindString(tool), "kubectl"), c.verb
	}
	kind, name, hasKind := strings.Cut(operands[1], "/")
	switch {
	case c.verb == "logs" && !hasKind:
		kind, name = timeline.KindPod, kind
	case !hasKind:
		name = operands[2]
	}
	if c.verb == "logs" {
		c.container = cmp.Or(c.container, literal(operands[2]))
	}
	if kind != "all" {
		c.kind, c.name = timeline.KindOf(literal(kind)), literal(name)
	}
	if c.verb == "logs" {
		c.subject = cmp.Or(c.name, c.subject)
	}
	return c
}

var toolInPath = regexp.MustCompile(`\b(?:oc|flux)\b`)

// label names the command without its arguments, which may hold credentials.
func (c command) label() string {
	if c.isOfCluster() || c.program == "systemctl" {
		return strings.TrimSpace(c.program + " " + c.action)
	}
	return c.program
}

func (c command) isOfCluster() bool { return c.isKubectl || otherTool.MatchString(c.program) }

// showsLog tells whether the output is a container's log.
func (c command) showsLog() bool { return c.action == "logs" }

// showsNode tells whether the output is a node's log, or the state of its units.
func (c command) showsNode() bool {
	return c.program == "journalctl" || c.program == "dmesg" || c.program == "systemctl" && c.action == "status"
}

// printsFile tells whether an error in the output is some other program's.
func (c command) printsFile() bool {
	return slices.Contains([]string{"cat", "tail", "head", "less", "grep"}, c.program)
}

var keepsLines = quick.New(`^\s*(?:tee|cat|less|more|sort|column)\b[^|]*$`)

var nameLike = quick.New(`^[A-Za-z0-9][A-Za-z0-9.-]*$`)

// literal drops a word that is no name, such as a shell's variable or a list.
func literal(word string) string {
	if nameLike.MatchString(word) {
		return word
	}
	return ""
}

// zoneOffsets holds the abbreviations that date prints and that mean only one thing.
var zoneOffsets = strings.NewReplacer(
	" UTC", " +0000", " GMT", " +0000", " CET", " +0100", " CEST", " +0200", " EET", " +0200", " EEST", " +0300",
	" EST", " -0500", " EDT", " -0400", " MST", " -0700", " MDT", " -0600", " PDT", " -0700", " PST", " -0800",
	" JST", " +0900", " KST", " +0900", " AEST", " +1000", " AEDT", " +1100")

var dateLayouts = []string{
	"Mon Jan 2 15:04:05 -0700 2006", "Mon Jan 2 15:04:05 -07 2006", "Mon Jan 2 03:04:05 PM -0700 2006",
	"Mon 2 Jan 2006 15:04:05 -0700", "Mon 2 Jan 2006 03:04:05 PM -0700", "Mon 2 Jan 15:04:05 -0700 2006",
	time.RFC1123Z, time.RFC3339, "2006-01-02 15:04:05Z07:00",
}

// parseDate reads the output of date, if it names its zone.
func parseDate(line string) (time.Time, bool) {
	line = zoneOffsets.Replace(strings.Join(strings.Fields(line), " "))
	for _, layout := range dateLayouts {
		if at, err := time.Parse(layout, line); err == nil {
			return at.UTC(), true
		}
	}
	return time.Time{}, false
}
