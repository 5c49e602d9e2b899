package logs

import (
	"bytes"
	"regexp"
	"time"

	"github.com/tidwall/gjson"
)

// frame is a line less its wrappers, and what they say. Its slices point into the line.
type frame struct {
	text           []byte
	outer          stamp
	pod, container []byte // from kubectl's --prefix
	host, ident    []byte // from a journal
	bootID         []byte
	unread         []byte // a time that gives no date
	uptime         []byte // the kernel's seconds since its boot
	journal        bool
	stderr         bool
	partial        bool // the next record of the stream continues it
}

const maxWrappers = 6

var colourCode = regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]")

// peel takes off every wrapper. In a container's log, lines that look like a journal's are its own text.
func (f *frame) peel(inContainer bool) {
	if bytes.IndexByte(f.text, 0x1b) >= 0 {
		f.text = colourCode.ReplaceAll(f.text, nil)
	}
	for range maxWrappers {
		if len(f.text) < 8 || f.partial || !f.peelOne(inContainer) && (inContainer || f.journal || f.outer.known || !f.peelOtherStamp()) {
			return
		}
	}
}

func (f *frame) peelOne(inContainer bool) bool {
	switch first := f.text[0]; {
	case !inContainer && !f.journal && f.peelDmesg():
		return true
	case isDigit(first):
		return f.peelTime(inContainer)
	case first == '[':
		return f.peelPrefix() || !inContainer && f.peelUptime()
	case first == '{':
		return f.peelDocker() || f.peelJournalJSON()
	case first == '<':
		return f.peelPriority()
	case f.text[3] == ' ' && first >= 'A' && first <= 'Z':
		return !inContainer && f.peelSyslog()
	case f.journal && first == 'm':
		return f.peelLogger()
	case first == 'k' || first == 'u':
		return !inContainer && !f.journal && f.peelTalosKernel()
	}
	return false
}

// note keeps the best time of several wrappers: the innermost, if it is as complete.
func (f *frame) note(s stamp) {
	if s.known && (!f.outer.known || s.lacks&^f.outer.lacks == 0 && s.precision >= min(f.outer.precision, 3)) {
		f.outer = s
	}
}

// peelTime takes off the stamp of a CRI file, of --timestamps, or of a journal with full dates.
func (f *frame) peelTime(inContainer bool) bool {
	s, rest := readTime(f.text)
	if !s.known || len(rest) > 0 && rest[0] != ' ' && rest[0] != '\t' {
		return false
	}
	column := len(rest) > 0 && rest[0] == '\t'
	rest = rest[min(1, len(rest)):]
	switch {
	case f.peelStream(rest):
	case !inContainer && f.peelJournalHeader(rest, startsWithKnownTag(rest)):
	case !column && !f.outer.known && len(f.text) > 10 && f.text[10] == 'T' && s.lacks == 0, readHeader(rest).syntax != plainSyntax:
		f.text = rest
	default:
		return false // the program's own stamp
	}
	f.note(s)
	return true
}

// startsWithKnownTag reports whether a text starts with "kubelet[pid]: " or the like. snap logs prints no host before it.
func startsWithKnownTag(text []byte) bool {
	const longest = 32
	ident, _, hasPID := bytes.Cut(text[:min(len(text), longest)], []byte("["))
	return hasPID && identSources[string(ident)] != ""
}

func (f *frame) peelStream(text []byte) bool {
	if len(text) < 8 || text[7] != 'F' && text[7] != 'P' || string(text[:7]) != "stderr " && string(text[:7]) != "stdout " {
		return false
	}
	f.stderr, f.partial = text[3] == 'e', text[7] == 'P'
	_, f.text, _ = bytes.Cut(text[7:], []byte(" "))
	return true
}

func (f *frame) peelSyslog() bool {
	text := f.text
	s, rest := readSyslogDate(text)
	if !s.known {
		s, rest = readDate(text[4:]) // short-full starts with the weekday
		if s.lacks != 0 && len(rest) > 0 {
			_, name, _ := bytes.Cut(rest[1:], []byte(" "))
			rest = rest[max(len(rest)-len(name)-1, 0):]
		}
	}
	if !s.known || len(rest) == 0 || rest[0] != ' ' {
		return false
	}
	if !f.peelJournalHeader(rest[1:], true) {
		f.text = rest[1:]
	}
	f.note(s)
	return true
}

// peelJournalHeader reads "HOST ident[pid]: ". Without a PID that may be any text, unless sure is set.
func (f *frame) peelJournalHeader(text []byte, sure bool) bool {
	host, rest, _ := bytes.Cut(text, []byte(" "))
	tag := host
	if sure && (bytes.HasSuffix(tag, []byte("]:")) || string(tag) == "kernel:") {
		host = nil // journalctl --no-hostname
	} else {
		tag, rest, _ = bytes.Cut(rest, []byte(" "))
	}
	tag, ok := bytes.CutSuffix(tag, []byte(":"))
	if !ok {
		return false
	}
	ident, _, hasPID := bytes.Cut(tag, []byte("["))
	if !sure && (levelOf(host) != "" || bytes.ContainsAny(host, "/:[]=") || !hasPID && identSources[string(ident)] == "") {
		return false
	}
	f.host, f.ident, f.text, f.journal = host, ident, rest, true
	return true
}

// peelLogger takes off the second name that the machine-config daemon gives its lines in the journal.
func (f *frame) peelLogger() bool {
	const name = "machine-config-daemon"
	if !bytes.HasPrefix(f.text, []byte(name+"[")) {
		return false
	}
	_, rest, ok := bytes.Cut(f.text, []byte("]: "))
	if ok {
		f.ident, f.text = f.text[:len(name)], rest
	}
	return ok
}

var rfc5424 = regexp.MustCompile(`^1 (\S+) (\S+) (\S+) \S+ \S+ (?:-|(?:\[[^\]]*\])+) ?`)

func (f *frame) peelPriority() bool {
	end := bytes.IndexByte(f.text[:5], '>')
	if end < 2 || !isDigit(f.text[1]) {
		return false
	}
	f.text = f.text[end+1:]
	if parts := rfc5424.FindSubmatch(f.text); parts != nil {
		s, _ := readDate(parts[1])
		f.note(s)
		f.host, f.ident, f.text, f.journal = parts[2], parts[3], f.text[len(parts[0]):], true
	}
	return true
}

// peelPrefix reads "[pod/NAME/CONTAINER] ".
func (f *frame) peelPrefix() bool {
	rest, ok := bytes.CutPrefix(f.text, []byte("[pod/"))
	if !ok {
		return false
	}
	names, rest, ok := bytes.Cut(rest, []byte("] "))
	if ok {
		f.pod, f.container, _ = bytes.Cut(names, []byte("/"))
		f.text = rest
	}
	return ok
}

// peelUptime reads the kernel's "[   12.345678] ", or what dmesg -T makes of it.
func (f *frame) peelUptime() bool {
	inside, rest, ok := bytes.Cut(f.text[1:], []byte("] "))
	if !ok || len(inside) < 8 || len(inside) > len(time.ANSIC) {
		return false
	}
	if inside[len(inside)-7] != '.' || len(bytes.Trim(inside, " .0123456789")) > 0 {
		if len(inside) < len(time.ANSIC) || inside[3] != ' ' {
			return false
		}
		at, err := time.Parse(time.ANSIC, string(inside))
		if err != nil {
			return false
		}
		s, _ := readDate(at.AppendFormat(nil, time.DateTime))
		f.note(s)
	} else {
		f.unread, f.uptime = inside, bytes.TrimSpace(inside)
	}
	f.text = rest
	if !f.journal {
		f.nameKernel()
	}
	return true
}

// dockerOpenings allow for a tool that has written the lines again, with blanks or in another order.
var dockerOpenings = keyList(`{"log":,{"stream":,{"time":`)

func (f *frame) peelDocker() bool {
	if !hasPrefix(f.text, dockerOpenings) || !bytes.Contains(f.text, []byte(`"log":`)) {
		return false
	}
	values := gjson.GetManyBytes(f.text, "log", "stream", "time")
	if values[0].Type != gjson.String || !values[1].Exists() {
		return false
	}
	s, _ := readDate([]byte(values[2].Str))
	f.note(s)
	text, whole := bytes.CutSuffix([]byte(values[0].Str), []byte("\n"))
	const dockerChunk = 16 << 10
	f.text, f.stderr, f.partial = bytes.TrimSuffix(text, []byte("\r")), values[1].Str == "stderr", !whole && len(text) >= dockerChunk/2
	return true
}

func (f *frame) peelJournalJSON() bool {
	if f.journal || !bytes.Contains(f.text, []byte(`"__REALTIME_TIMESTAMP"`)) {
		return false
	}
	var received, sent stamp
	var text, unit []byte
	gjson.ParseBytes(f.text).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "__REALTIME_TIMESTAMP":
			received, _ = readEpoch([]byte(value.String()))
		case "_SOURCE_REALTIME_TIMESTAMP":
			sent, _ = readEpoch([]byte(value.String()))
		case "_BOOT_ID":
			f.bootID = []byte(value.Str)
		case "_HOSTNAME":
			f.host = []byte(value.Str)
		case "SYSLOG_IDENTIFIER":
			f.ident = []byte(value.Str)
		case "_SYSTEMD_UNIT":
			unit = bytes.TrimSuffix([]byte(value.Str), []byte(".service"))
		case "MESSAGE":
			text = journalText(value)
		}
		return true
	})
	if !received.known {
		return false
	}
	f.note(received)
	f.note(sent)
	if len(f.ident) == 0 || identSources[string(f.ident)] == "" && identSources[string(unit)] != "" {
		f.ident = unit
	}
	f.text, f.journal = text, true
	return true
}

// journalText reads a field, which is a list of bytes if it holds control codes.
func journalText(value gjson.Result) []byte {
	text := []byte(value.Str)
	if value.IsArray() {
		for _, number := range value.Array() {
			text = append(text, byte(number.Uint()))
		}
		text = colourCode.ReplaceAll(text, nil)
	}
	return text
}
