package scrub

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

const redacted = "[redacted]"

// stretch is a part of a text, by byte offsets.
type stretch struct{ start, end int }

// shape is a credential that can be told by its look. The pattern's group is what gets masked. No pattern
// takes a quote or a lone backslash, so that JSON stays valid.
type shape struct {
	hints   []string // in lower case; the pattern runs only on text that holds one
	pattern *regexp.Regexp
}

func newShape(hints, pattern string) shape {
	return shape{strings.Fields(hints), regexp.MustCompile(pattern)}
}

const (
	base64Text     = `[A-Za-z0-9+/=]`
	secretVariable = `(?:password|passwd|secret|token|_key)`
)

var shapes = []shape{
	newShape("-----begin", `-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?:[\w+/=\s:,]|\\+[nr/]|\b-\b)+)`),
	// In base64: a private key, a pull secret, a JWT.
	newShape("ls0tls1crudjti", `(LS0tLS1CRUdJTiB(?:SU0Eg|FQyB|QUklW|PUEVO|FTkNS|EU0Eg)`+base64Text+`*)`),
	newShape("eyjhdxrocy ewojimf1dghz ewogicjhdxrocy zxlkagjhy2", `\b((?:eyJhdXRocy|ewoJImF1dGhz|ewogICJhdXRocy|ZXlKaGJHY2)`+base64Text+`*)`),
	// In the data URL of a machine config's file.
	newShape("%22auth%22", `%22auth%22(?:%20)*(?:%3A|:)(?:%20)*%22((?:[\w+/=]|%2[BF]|%3D)+)`),
	newShape("private%20key", `BEGIN[A-Z%20]*PRIVATE%20KEY-----((?:[\w+/=]|%[0-9A-F]{2})+)`),
	newShape("eyj", `(eyJ(?:hbGci|0eXAi|raWQi)[\w.-]*|eyJ[\w-]{8,}\.eyJ[\w.-]*)`),
	newShape("sha256~ sha256%7e", `sha256(?:~|%7[Ee])([\w-]{8,})`),
	newShape("authorization", `(?i)authorization(?:[\\",\s]+value)?[\\"':=\[ ]+(?:bearer|basic|token|negotiate) +([\w.~+/=-]+)`),
	newShape("bearer", `(?i)\bbearer +([\w.~+/=-]{20,}|[a-z]*\d[\w.~+/=-]{5,}|[\w.~+/=-]{5,}\d[\w.~+/=-]*)`),
	newShape("@", `://[^\s/:"\\]*:([^\s/"\\]+)@`),
	newShape("@", `https?://([\w-]{20,})@`), // a token in the place of a user
	// A password may hold a slash, unless it then reads as a port and a path.
	newShape("@", `://[^\s/:@"\\[]*:(\d*[^\d\s/"\\?#][^\s"\\@]*)@`),
	newShape("@tcp( @unix(", `\w:([^\s:"\\]+)@(?:tcp|unix)\(`),
	newShape("curl", `\bcurl .*?(?:-u|--user)[ =]'?[^\s:"\\]+:([^\s"'\\]+)`),
	newShape("login mysql", `\b(?:login|mysql\w*) (?:[^"|;&]* )?-p ?([^\s"'\\-][^\s"'\\]*)`),
	newShape("akia asia", `\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`),
	newShape("aiza ya29.", `\b(AIza[\w-]{35}|ya29\.[\w.-]{20,})`),
	newShape("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox hvs.", `\b((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hvs\.)[\w-]{20,})`),
	newShape("hooks.slack.com", `hooks\.slack\.com/services/([\w/]+)`),
	// A variable whose value stands before its name.
	newShape(`{"value": {\"value\":`, `(?i)\{\\*"value\\*":\s*\\*"([^"\\]*)\\*",\s*\\*"name\\*":\s*\\*"\w*`+secretVariable+`\\*"`),
	// A variable as Go prints it, as when the kubelet cannot start a container.
	newShape("valuefrom:", `(?i)\{Name:\w*`+secretVariable+`[, ]Value:([^"\\]*?)[, ]ValueFrom:`),
	newShape("envvar{", `(?i)\{Name:\\*"\w*`+secretVariable+`\\*", Value:\\*"([^\s"\\,:}\]][^"\\]*)`),
	newShape("nil} nil>}", `(?i)\{\w*`+secretVariable+` ([^"\\{}]+) <?nil>?\}`),
}

func mask(text string) string {
	found := append(plainValues(text), encodedValues(text)...)
	if len(found) > 0 && json.Valid([]byte(text)) {
		found = withinStrings(text, found)
	}
	return replace(text, found)
}

func plainValues(text string) []stretch {
	lower := lowerASCII(text)
	found := slices.Concat(namedValues(text, lower), patchedVariables(text), secretData(text, lower), keyLines(text), lastKeyLines(text))
	for _, shape := range shapes {
		if slices.ContainsFunc(shape.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			for _, match := range shape.pattern.FindAllStringSubmatchIndex(text, -1) {
				found = append(found, stretch{match[2], match[3]})
			}
		}
	}
	return found
}

// replace masks the stretches, which may overlap.
func replace(text string, found []stretch) string {
	if len(found) == 0 {
		return text
	}
	slices.SortFunc(found, func(a, b stretch) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, secret := range found {
		if secret.start >= done && secret.end > secret.start {
			out.WriteString(text[done:secret.start] + redacted)
			done = secret.end
		} else if secret.start < done {
			done = max(done, secret.end)
		}
	}
	return out.String() + text[done:]
}

// lowerASCII keeps every byte at its offset, which [strings.ToLower] does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}
