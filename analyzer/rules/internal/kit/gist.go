package kit

import (
	"regexp"
	"strings"

	"github.com/aftwake/aftwake/timeline/quick"
)

// gistLength is how long an error may be and still be quoted whole.
const gistLength = 160

var (
	// complaint finds the words with which a link of a chain of errors says that something is wrong.
	complaint = quick.New(`(?i)err|exception|fail|fatal|panic|can(?:no|')t|n't\b|unable|refus|denied|forbid|` +
		`invalid|unknown|unauth|unavail|unreach|unsupp|unexpect|\bnot?\b|time(?:d )?out|exceed|expired|missing|must|` +
		`already|\btoo\b|\bbad\b|reset|x509|EOF`)
	// structured is a message of klog with its error, and perhaps more values after that.
	structured = quick.New(`^"([^"]+)" err="((?:[^"\\]|\\.)+)"`)
	// exitWord is what a wrapper adds after the reason.
	exitWord = quick.New(`\s*[:,] (?:exit (?:status|code):? \d+|unknown)\.?$`)
	// fieldName ends a text before a colon that opens one of a list of values, as in "…, client: 10.0.0.1".
	fieldName = regexp.MustCompile(`[,;{] ?[\w."-]+$`)
	// namesSecret finds a label by which the mask on the way out knows a credential, and which must stay with it.
	namesSecret = quick.New(`(?i)(?:pass\w*|pwd|token|secret|key|auth|authorization|credentials?|cookie)\W*$`)

	digest   = regexp.MustCompile(`\b(sha(?:256|512)[:-][0-9a-f]{8})[0-9a-f]{24,}`)
	deepPath = regexp.MustCompile(`((?:^|[\s"'(])/[\w.-]+)(?:/[\w.~-]+){3,}((?:/[\w.~-]+){2})`)
)

// Gist quotes the part of an error that matters.
func Gist(message string) string { return Quoted(Innermost(message, gistLength)) }

// Innermost returns the reason of a stack trace or a chain of wrapped errors, on one line. It keeps as many of the
// wrappers as fit the length, and shortens digests and paths before it gives one up.
func Innermost(message string, length int) string {
	if trace := traceIn(message); trace != nil {
		message = trace.reason()
	}
	message = strings.Join(strings.Fields(message), " ")
	if parts := structured.Submatches(message); parts != nil && len(message) > length {
		message = strings.TrimSuffix(parts[1], ".") + ": " + strings.ReplaceAll(parts[2], `\"`, `"`)
	}
	if _, inner, wrapped := strings.Cut(message, " desc = "); wrapped {
		message = inner
	}
	if len(message) <= length {
		return message
	}
	if spans := exitWord.Find(message); spans != nil {
		message = message[:spans[0]]
	}
	if strings.Contains(message, "sha") {
		message = digest.ReplaceAllString(message, "$1…")
	}
	if len(message) > length && strings.Count(message, "/") > 5 {
		message = deepPath.ReplaceAllString(message, "$1/…$2")
	}
	return unwrap(message, length)
}

// unwrap drops the outer errors of a long chain.
func unwrap(message string, length int) string {
	const shortestReason = 40
	joints := jointsOf(message)
	start := 0
	for _, joint := range joints {
		inner := message[joint:]
		if len(message)-start <= length || len(inner) < shortestReason || !complaint.MatchString(inner) {
			break
		}
		start = joint
	}
	kept := message[start:]
	if len(kept) > length+shortestReason && len(joints) > 0 {
		// The last link would be lost to the cut at the end of a quotation, so the middle goes.
		if last := joints[len(joints)-1]; last-start > length && len(message)-last < length {
			kept = FirstWords(kept, length-(len(message)-last)) + " " + message[last:]
		}
	}
	if start > 0 {
		return "… " + kept
	}
	return kept
}

// jointsOf returns the offsets at which the inner errors of a chain begin.
func jointsOf(message string) (joints []int) {
	const longestLabel = 64
	for end := 0; ; {
		next := strings.Index(message[end:], ": ")
		if next < 0 {
			return joints
		}
		label := message[max(end+next-longestLabel, 0) : end+next]
		end += next + len(": ")
		if namesSecret.MatchString(label) {
			return joints
		}
		if field := fieldName.FindString(label); field == "" || complaint.MatchString(field) {
			joints = append(joints, end)
		}
	}
}
