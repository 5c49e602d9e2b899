package scrub

import (
	"regexp"
	"slices"
	"strings"
)

// secretNames are the endings of keys, flags and variables whose values are credentials.
var secretNames = []string{
	"password", "passwd", "passphrase", "_pass", "requirepass", "masterauth", "secret_key_base", "pwd", "secret", "token", "credential", `auth"`, `auth\`,
	"apikey", "api_key", "api-key", "accesskey", "access_key", "access-key", "secretkey", "secret_key", "secret-key",
	"privatekey", "private_key", "private-key", "accountkey", "account_key", "account-key", "key-data",
	".dockerconfigjson", ".dockercfg", "&sig", "u0026sig", "?sig", "-signature",
}

// secretFlags are endings that name a credential only in a flag.
var secretFlags = []string{"-pass", "-creds"}

// secretInCapitals is an ending that names a credential only as a variable spells it.
const secretInCapitals = "_key"

var searchedNames = slices.Concat(secretNames, secretFlags, []string{secretInCapitals})

// colours are a terminal's codes, raw or in JSON, which loggers put around a key.
const colours = `(?:(?:\x1b|\\+u001b)\[[\d;]*m)*`

var (
	// assignment follows a name: as a key, as a variable of a pod's spec, or as a flag.
	assignment = regexp.MustCompile(`^` + colours + `(?:\\*",\s*\\*"value\\*":\s*|\s+value: |(?:\\*"|')?\s?[:=] ?|(\\*",\s*| +))` + colours)
	// nextFlag is what follows a flag that has no value.
	nextFlag = regexp.MustCompile(`^(?:--|-[a-z.-]*$|-\w$|-[\w.-]+=)`)
	// objectName is what a key named just "secret" or "pullSecret" usually holds.
	objectName = regexp.MustCompile(`^[a-z0-9]+([-./][a-z0-9]+)+$`)
	harmless   = []string{"true", "false", "*true", "*false", "null", "nil", "<nil>", "none", redacted}
)

// namedValues finds the values that follow one of the searchedNames.
func namedValues(text, lower string) []stretch {
	var found []stretch
	for _, name := range searchedNames {
		for from := 0; ; {
			i := strings.Index(lower[from:], name)
			if i < 0 {
				break
			}
			from += i + len(strings.TrimRight(name, `"\`))
			if value, ok := valueAfter(text, from, name); ok {
				found = append(found, value)
				from = value.end
			}
		}
	}
	return found
}

// valueAfter returns the credential that is assigned to the name which ends at offset at.
func valueAfter(text string, at int, name string) (stretch, bool) {
	if name == secretInCapitals && !strings.HasSuffix(text[:at], "_KEY") {
		return stretch{}, false
	}
	match := assignment.FindStringSubmatch(text[at:min(at+80, len(text))])
	if match == nil || (match[1] != "" || slices.Contains(secretFlags, name)) && !isFlag(text[:at]) {
		return stretch{}, false
	}
	sign, start := match[0], at+len(match[0])
	value, isQuoted := quotedAt(text, start)
	if isQuoted && !strings.Contains(sign, `"`) && strings.ContainsRune(",:}] \t\r\n", rune(text[value.start])) {
		return stretch{}, false // the quote closes a string that ends in "password="
	}
	if !isQuoted {
		if strings.Contains(sign, `"`) {
			return stretch{}, false // a JSON number, list or object
		}
		value = bareAt(text, start)
	}
	content := text[value.start:value.end]
	switch {
	case content == "" || slices.Contains(harmless, content) || content[0] == '$' && strings.ToUpper(content) == content:
		return value, false
	case match[1] != "" && nextFlag.MatchString(content):
		return value, false
	case (name == "pwd" || name == secretInCapitals) && content[0] == '/' && !strings.ContainsAny(content, "+="):
		return value, false // the working directory, or the file that holds a key
	case name == "secret" && objectName.MatchString(content) && !isClientSecret(text[:at]):
		return value, false
	case !isQuoted && sign == ": ":
		// This may be YAML, or prose: "failed to get token: context deadline exceeded".
		isLast := value.end == len(text) || strings.ContainsRune("\n\\\"", rune(text[value.end]))
		return value, isLast && strings.Contains(name, "pass") ||
			strings.ContainsAny(content, "0123456789") && (isLast || len(content) >= 12 || strings.Contains(name, "pass"))
	}
	return value, true
}

var variablePatch = regexp.MustCompile(`/env/\d+/value\\*",\s*\\*"value\\*":\s*`)

// patchedVariables finds what a JSON Patch sets variables to. It names them only by their number.
func patchedVariables(text string) (found []stretch) {
	for _, match := range variablePatch.FindAllStringIndex(text, -1) {
		if value, ok := quotedAt(text, match[1]); ok {
			found = append(found, value)
		}
	}
	return found
}

func isFlag(before string) bool {
	const inFlag = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_."
	start := len(strings.TrimRight(before, inFlag))
	// A flag may open a line of an escaped text.
	return strings.HasPrefix(before[start:], "-") || start > 0 && before[start-1] == '\\' && strings.HasPrefix(before[start+1:], "-")
}

// isClientSecret reports whether the key that ends in "secret" is one whose value is never a Secret's name.
func isClientSecret(before string) bool {
	key := before[max(len(before)-len("client_secret"), 0):]
	return strings.HasSuffix(key, "SECRET") || strings.Contains(strings.ToLower(key), "client")
}

// quotedAt returns the content of the string that opens at offset at. Its quotes may be escaped any number
// of times, as in JSON within JSON.
func quotedAt(text string, at int) (stretch, bool) {
	escapes := len(text[at:]) - len(strings.TrimLeft(text[at:], `\`))
	start := at + escapes + 1
	if start >= len(text) || text[start-1] != '"' {
		return stretch{}, false
	}
	// A quote that is not escaped as often as that of its key belongs to a string around them both.
	if key, isQuoted := strings.CutSuffix(strings.TrimRight(text[:at], ":=, \t\r\n"), `"`); isQuoted && len(key)-len(strings.TrimRight(key, `\`)) != escapes {
		return stretch{}, false
	}
	run := 0 // of backslashes
	for i := start; i < len(text); i++ {
		if text[i] == '\\' {
			run++
			continue
		}
		// A quote that is part of the content has been escaped once more than those around it.
		if period := 2 * (escapes + 1); text[i] == '"' && run%period != period-1 {
			return stretch{start, i - run%period}, true
		}
		run = 0
	}
	return stretch{start, len(text)}, true
}

// ampersand is one within a value, or with the group, one that begins the next value of a query.
var ampersand = regexp.MustCompile(`^(?:&|\\+u0026)([\w.-]+=)?`)

// innerQuote is a double quote that cannot be the end of a JSON string.
var innerQuote = regexp.MustCompile(`^\\*"\w`)

// bareAt returns the value that starts at offset at, and is not in double quotes.
func bareAt(text string, at int) stretch {
	stops, goesOn := " \t\r\n\"\\&", ampersand
	if strings.HasPrefix(text[at:], "'") {
		at, stops, goesOn = at+1, "'\r\n\"\\", innerQuote
	} else if at < len(text) && strings.ContainsRune("{[(,", rune(text[at])) {
		return stretch{at, at}
	}
	end := at
	for {
		length := strings.IndexAny(text[end:], stops)
		if length < 0 {
			end = len(text)
			break
		}
		end += length
		sign := goesOn.FindStringSubmatch(text[end:])
		if sign == nil || len(sign) > 1 && sign[1] != "" {
			break
		}
		end += len(sign[0])
	}
	return stretch{at, at + len(strings.TrimRight(text[at:end], ",;:)]}'”"))}
}
