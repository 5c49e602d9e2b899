package bundle

import (
	"bytes"
	"encoding/binary"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aftwake/aftwake/parsers/internal/index"
	"github.com/aftwake/aftwake/timeline/quick"
)

var (
	sourceExtensions = strings.Fields(".go .py .js .ts .tsx .java .rs .c .h .cc .cpp .rb .sh .tf .css .tmpl .tpl .txtar .rst .adoc")
	documentNames    = strings.Fields("readme changelog contributing license notice makefile dockerfile")
	collectorLogs    = strings.Fields("gather.logs must-gather.logs bundlegenerationerror.log")
)

// Unrelated says why a file's name rules it out as evidence, or returns "". Of what the user named, only an index is.
func Unrelated(file File) string {
	base := strings.ToLower(path.Base(file.Name))
	extension := path.Ext(base)
	name := "/" + file.Name
	switch {
	case index.IsFileName(base):
		return ownOutput
	case file.Given:
	case slices.Contains(sourceExtensions, extension), slices.Contains(documentNames, strings.TrimSuffix(base, extension)):
		return "source code or documentation"
	case strings.HasPrefix(base, "._"), strings.Contains(name, "/.git/"):
		return "metadata of a file system or a repository"
	case slices.Contains(collectorLogs, base), strings.Contains(name, "/sos_logs/"):
		return "the collector's own log, which is about the collection"
	case kernelState.MatchString(name):
		return "a copy of /proc or /sys"
	}
	return ""
}

var kernelState = quick.New(`/(?:proc/(?:\d+|irq|net|sys|self)|sys/(?:block|bus|class|devices|firmware|fs|kernel|module))/`)

// strangers are texts that may quote logs and objects, or look like them, and are no evidence.
var strangers = []struct {
	reason string
	start  *quick.Regexp
}{
	{ownOutput, quick.New(`^[\[{\s]*"(?:schemaVersion"\s*:\s*1\s*,|traceEvents"|displayTimeUnit")`)},
	{ownOutput, quick.New(`^(?:#+ aftwake: |(?:no|[\d,]+) incidents?(?:,[\d, ]+still going)?(?:, \d+ in the baseline)?(?: so far|, but [a-z ]+)?(?:\r?\n|$))`)},
	{ownOutput, quick.New(`^(?:[^\n]* · )?inconclusive: [a-z ]+(?:\r?\n|$)`)},
	{ownOutput, quick.New(`^\{\s*"items"\s*:\s*\[\s*\{[^{]*"source"\s*:\s*"Aftwake"`)},
	{ownOutput, quick.New(`^\d{4}-\S+  +\S+ +\S+  [a-z]+ +\S[^\n]*  by \S`)},      // the audit command's list
	{ownOutput, quick.New(`^(?:[\d-]+T\S+|no time)  \S[^\n│┊]* [│┊](?: |\r?\n)`)}, // logs
	{ownOutput, quick.New(`^[^\n]+:\d+\r?\n[> ] +\d+ │`)},                         // show
	{ownOutput, quick.New(`^State (?:of namespace \S+ )?at collection · `)},
	{"an empty list", quick.New(`^\{\s*"items"\s*:\s*\[\s*\]\s*\}$`)},
	{ownOutput, quick.New(`^(?:\{"run":"(?:[^"\\]|\\.)*","platform":|run,platform,cluster_version,)`)}, // export
	{"a Parquet file", quick.New(`^PAR1`)},
	{WebPage, quick.New(`^(?i)<(?:!doctype|html|\?xml|testsuite|svg)`)},
	{"metrics", quick.New(`^(?:#.*\n)*# (?:HELP|TYPE) \w`)},
	{"Linux auditd's log, not the Kubernetes audit log", quick.New(`^(?:\S+ )?type=[A-Z_]+ msg=audit\(`)},
	{"a script", quick.New(`^#!/`)},
	{"a binary journal; export it with journalctl --file", quick.New(`^LPKSHHRH`)},
}

// reportTitle is the first line of a text report: parts joined by dots, of which one is a time or a count.
var reportTitle = quick.New(`^[\w#][^"]* · (?:.*\d\d:\d\d(?:–| [A-Z+-])|\w+ incidents?\b|\d+ read\b)`)

const ownOutput = "aftwake's own output"

// What [Foreign] says of the texts that a failed copy or download leaves in a file's place.
const (
	Empty      = "empty"
	BinaryData = "binary data"
	WebPage    = "a web page or XML"
)

// Foreign says why a text's start rules it out as evidence, or returns "".
func Foreign(head []byte) string {
	const startSize = 512
	start := bytes.TrimSpace(head)
	if len(start) == 0 {
		return Empty
	}
	start = start[:min(len(start), startSize)]
	if title, _, _ := bytes.Cut(start, []byte{'\n'}); bytes.Contains(title, []byte(" · ")) && reportTitle.Match(title) {
		return ownOutput
	}
	text := string(start)
	for _, stranger := range strangers {
		if stranger.start.MatchString(text) {
			return stranger.reason
		}
	}
	if isBinary(head) {
		return BinaryData
	}
	return ""
}

// isBinary tolerates what logs do hold: colour codes, the NUL bytes of a crash, and a stray byte.
func isBinary(head []byte) bool {
	const sampleSize, tolerated = 8 << 10, 10 // per cent
	sample := head[:min(len(head), sampleSize)]
	odd, all := 0, 0
	for len(sample) > 0 {
		if len(sample) >= 8 && isPlain(binary.LittleEndian.Uint64(sample)) {
			sample, all = sample[8:], all+8
			continue
		}
		r, width := utf8.DecodeRune(sample)
		sample = sample[width:]
		if r == utf8.RuneError || r > 0 && r < ' ' && r != '\n' && r != '\t' && r != '\r' && r != '\x1b' {
			odd++
		}
		if r != 0 {
			all++
		}
	}
	return odd*100 > all*tolerated
}

// isPlain tells whether each of eight bytes is printable ASCII or a line feed.
func isPlain(word uint64) bool {
	const each, highBits = 0x0101010101010101, 0x8080808080808080
	printable, feeds := word+each*(0x80-' '), highBits-(word^each*'\n') // each in its byte's high bit
	return (printable|feeds)&^word&highBits == highBits
}
