package logs

import (
	"bytes"
	"regexp"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline/quick"
)

// syntax is how a payload holds its message and values.
type syntax uint8

const (
	plainSyntax   syntax = iota // a message alone
	klogSyntax                  // a message, or one in quotes with key=value after it
	pairSyntax                  // logrus and logfmt
	jsonSyntax                  // klog's JSON, zap, etcd
	consoleSyntax               // zap's columns
)

var syntaxNames = [...]string{"text", "klog", "logrus", "JSON", "zap"}

// header is what can be told cheaply of every payload.
type header struct {
	inner  stamp
	syntax syntax
	level  string
	start  int // of what follows the header
}

func readHeader(text []byte) header {
	if len(text) < 8 {
		return header{}
	}
	if h, ok := readKlogHeader(text); ok {
		return h
	}
	switch {
	case text[0] == '{' && (text[1] == '"' || text[1] == ' '):
		return header{syntax: jsonSyntax, inner: findTime(text, jsonTimeKeys)}
	case text[0] == 'r' && bytes.HasPrefix(text, []byte("raft2")): // etcd 3.4 leaves no blank after this prefix
		h := readPlainHeader(text[len("raft"):])
		h.start += len("raft")
		return h
	case text[0] >= 'a' && text[0] <= 'z':
		if key, _, ok := bytes.Cut(text[:min(len(text), len("timestamp="))], []byte("=")); ok && firstPairKeys[string(key)] {
			return header{syntax: pairSyntax, inner: findTime(text[:min(len(text), 160)], pairTimeKeys)}
		}
	}
	if text[len(text)-1] == '}' {
		if h, ok := readSpacedConsole(text); ok {
			return h
		}
	}
	return readPlainHeader(text)
}

// readSpacedConsole reads zap's columns where a terminal or a browser has turned the tabs into blanks.
func readSpacedConsole(text []byte) (header, bool) {
	if bytes.IndexByte(text, '\t') >= 0 || !bytes.Contains(text, []byte(` {"`)) || !bytes.Contains(text, []byte(`": `)) {
		return header{}, false
	}
	columns := bytes.TrimLeft(text, " ")
	h := readPlainHeader(columns)
	h.syntax, h.start = consoleSyntax, h.start+len(text)-len(columns)
	return h, h.level != "" && spacedValues.Match(text[h.start:])
}

// spacedValues tells zap's values from a JSON text that a message quotes after a colon.
var spacedValues = quick.New(`^[^{]*[^{:= ] +\{"[\w.-]+": `)

// firstPairKeys are those with which a line in logfmt starts.
var firstPairKeys = map[string]bool{
	"time": true, "ts": true, "t": true, "timestamp": true, "level": true, "lvl": true, "severity": true, "msg": true,
	"logger": true, "caller": true, "component": true,
}

var klogLevels = [256]string{'I': "info", 'W': "warning", 'E': "error", 'F': "fatal"}

// undatedKlog is what remains of the header when somebody has cut the time out.
var undatedKlog = regexp.MustCompile(`^[IWEF] +[\w-]+\.go:\d+\] `)

// readKlogHeader reads "I1130 02:09:52.202768       1 file.go:355] ".
func readKlogHeader(text []byte) (header, bool) {
	if klogLevels[text[0]] != "" && text[1] == ' ' {
		end := len(undatedKlog.Find(text))
		return header{syntax: klogSyntax, level: klogLevels[text[0]], start: end}, end > 0
	}
	if klogLevels[text[0]] == "" || text[5] != ' ' {
		return header{}, false
	}
	s, rest := readClock(text[6:], intake.PlaceholderYear, twoDigits(text[1:]), twoDigits(text[3:]))
	end := bytes.IndexByte(rest, ']')
	if !s.known || end < 0 {
		return header{}, false
	}
	s.lacks |= intake.NoYear
	return header{s, klogSyntax, klogLevels[text[0]], min(len(text)-len(rest)+end+2, len(text))}, true
}

var (
	jsonTimeKeys = [][]byte{[]byte(`"ts":`), []byte(`"time":`), []byte(`"timestamp":`), []byte(`"@timestamp":`), []byte(`"$date":`), []byte(`"@t":`)}
	pairTimeKeys = [][]byte{[]byte("time="), []byte("ts="), []byte("timestamp="), []byte(" t="), []byte("t=")}
)

func findTime(text []byte, keys [][]byte) stamp {
	for _, key := range keys {
		if _, value, ok := bytes.Cut(text, key); ok {
			for len(value) > 0 && (value[0] == '"' || value[0] == ' ') {
				value = value[1:]
			}
			if s, _ := readTime(value); s.known {
				return s
			}
		}
	}
	return stamp{}
}

// readPlainHeader reads a time and a level in the ways that programs commonly put them first.
func readPlainHeader(text []byte) header {
	var h header
	s, rest := readTime(bytes.TrimPrefix(text, []byte("[")))
	switch {
	case !s.known:
		if h, ok := readApplicationHeader(text); ok {
			return h
		}
		rest = text
	case len(rest) > 0 && rest[0] == '\t' && bytes.IndexByte(rest[1:], '\t') > 0:
		level, columns, _ := bytes.Cut(rest[1:], []byte("\t"))
		if h.level = levelOf(level); h.level != "" {
			return header{s, consoleSyntax, h.level, len(text) - len(columns)}
		}
		fallthrough
	default:
		h.inner, rest = s, bytes.TrimLeft(rest, "]:| \t")
	}
	if len(rest) > 4 && string(rest[1:4]) == " | " { // etcd before 3.5: "W | etcdserver: text"
		h.level, rest = klogLevels[rest[0]], rest[4:]
		if _, message, ok := bytes.Cut(rest, []byte(": ")); ok {
			rest = message
		}
	} else if end := bytes.IndexAny(rest[:min(len(rest), 11)], " \t"); end >= 4 && (rest[0] == '[' || rest[1] < 'a') {
		if h.level = levelOf(bytes.Trim(rest[:end], "[]:")); h.level != "" {
			rest = bytes.TrimLeft(rest[end:], " \t-")
		}
	}
	h.start = len(text) - len(rest)
	return h
}

var levels = map[string]string{
	"trace": "debug", "debug": "debug", "info": "info", "notice": "info", "warn": "warning", "warning": "warning",
	"error": "error", "dpanic": "error", "fatal": "fatal", "panic": "fatal",
	"eror": "error", "severe": "error", "crit": "fatal", "emerg": "fatal",
}

func levelOf[T string | []byte](word T) string {
	var lower [7]byte
	if len(word) > len(lower) {
		return ""
	}
	for i := range len(word) {
		lower[i] = word[i] | 0x20
	}
	return levels[string(lower[:len(word)])]
}
