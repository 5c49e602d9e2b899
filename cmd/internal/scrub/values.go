package scrub

import (
	"regexp"
	"slices"
	"strings"
)

// secretNames are the endings of keys, flags and variables whose values are credentials.
var secretNames = []string{
	"password", "passwd", "passphrase", "_pass", "pwd", "secret", "token", "credential", `auth"`, `auth\`,
	"apikey", "api_key", "api-key", "accesskey", "access_key", "access-key", "secretkey", "secret_key", "secret-key",
	"privatekey", "private_key", "private-key", "accountkey", "account_key", "account-key", "key-data",
	".dockerconfigjson", ".dockercfg", "&sig", "u0026sig", "?sig", "-signature",
}

// secretFlags are endings that name a credential only in a flag.
var secretFlags = []string{"-pass", "-creds"}

var (
	// assignment follows a name: as a key, as a variable of a pod's spec, or as a flag.
	assignment = regexp.MustCompile(`^(?:\\*",\s*\\*"value\\*":\s*|\s+value: |(?:\\*"|')?\s?[:=] ?|(\\*",\s*| +))`)
	// objectName is what a key named just "secret" or "pullSecret" usually holds.
	objectName = regexp.MustCompile(`^[a-z0-9]+([-./][a-z0-9]+)+$`)
	harmless   = []string{"true", "false", "*true", "*false", "null", "nil", "<nil>", "none", redacted}
)

// namedValues finds the values that follow one of the secretNames.
func namedValues(text, lower string) []stretch {
	var found []stretch
	for _, name := range slices.Concat(secretNames, secretFlags) {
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
	match := assignment.FindStringSubmatch(text[at:min(at+80, len(text))])
	if match == nil || (match[1] != "" || slices.Contains(secretFlags, name)) && !isFlag(text[:at]) {
		return stretch{}, false
	}
	sign, start := match[0], at+len(match[0])
	value, isQuoted := quotedAt(text, start)
	if isQuoted && !strings.Contains(sign, `"`) && strings.ContainsRune(",:}] \t\r\n", rune(text[value.start])) {
		return stretch{}, false // the quote closes a string that ends in "password="
	}
	if quote := strings.LastIndexByte(sign, '"'); isQuoted && quote >= 0 && !strings.HasSuffix(text[start:value.start], escapedQuote(sign[:quote+1])) {
		return stretch{}, false // the quote closes a string around the name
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
	case match[1] != "" && content[0] == '-':
		return value, false // the next flag
	case name == "pwd" && content[0] == '/':
		return value, false // the working directory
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

func isFlag(before string) bool {
	start := len(before)
	for start > 0 && (isBase64[before[start-1]] && before[start-1] > '/' || strings.IndexByte("-_.", before[start-1]) >= 0) {
		start--
	}
	// A flag may open a line of an escaped text.
	return strings.HasPrefix(before[start:], "-") || start > 0 && before[start-1] == '\\' && strings.HasPrefix(before[start+1:], "-")
}

// escapedQuote returns the quote that ends a text, with the backslashes before it.
func escapedQuote(text string) string { return text[len(strings.TrimRight(text[:len(text)-1], `\`)):] }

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

// bareAt returns the value that starts at offset at, and has no double quotes.
func bareAt(text string, at int) stretch {
	stops := " \t\r\n\"\\&"
	if strings.HasPrefix(text[at:], "'") {
		at, stops = at+1, "'\r\n\"\\"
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
		sign := ampersand.FindStringSubmatch(text[end:])
		if sign == nil || sign[1] != "" {
			break
		}
		end += len(sign[0])
	}
	return stretch{at, at + len(strings.TrimRight(text[at:end], ",;:)]}'”"))}
}

var (
	dataKind            = regexp.MustCompile(`kind[\\": ]+(?:Secret|ConfigMap)`)
	dataObject          = regexp.MustCompile(`"(?:data|stringData)\\*"\s*:\s*\{\s*`)
	dataPatch           = regexp.MustCompile(`"/(?:data|stringData)(?:/[^"]*|\\*)",\s*\\*"value\\*":\s*(\{\s*)?`)
	dataPatchValueFirst = regexp.MustCompile(`"value":\s*"((?:[^"\\]|\\.)*)",\s*(?:"op":\s*"\w+",\s*)?"path":\s*"/(?:data|stringData)/`)
	dataGoMap           = regexp.MustCompile(`\b(?:[dD]ata|[sS]tringData):\s?map\[(?:string\](?:\[\]\w+|string)\{([^}"\\]*)|([^\]"\\]*))`)
	dataYAML            = regexp.MustCompile(`(?m)^(?:data|stringData):\r?\n((?: +[^\n]*\n?)+)`)
	// dataKey is a key of a JSON object up to its value, with the end of the value before it.
	dataKey = regexp.MustCompile(`^(?:\\*"\s*,\s*|null\s*,\s*)?\\*"[^"\\]*\\*"\s*:\s*`)
)

// secretData finds the values of a Secret: in the object, in a patch to it, and as Go prints it.
func secretData(text, lower string) []stretch {
	if !strings.Contains(lower, "secret") || !strings.Contains(lower, "data") {
		return nil
	}
	// A ConfigMap has data too, and often speaks of secrets. Where no kind is given, it is safer to mask.
	if kinds := strings.Join(dataKind.FindAllString(text, -1), ""); kinds != "" && !strings.Contains(kinds, "Secret") {
		return nil
	}
	var found []stretch
	for _, match := range dataObject.FindAllStringIndex(text, -1) {
		found = append(found, objectValues(text, match[1])...)
	}
	for _, match := range dataPatch.FindAllStringSubmatchIndex(text, -1) {
		if match[2] >= 0 {
			found = append(found, objectValues(text, match[1])...)
		} else if value, ok := quotedAt(text, match[1]); ok {
			found = append(found, value)
		}
	}
	for _, match := range dataPatchValueFirst.FindAllStringSubmatchIndex(text, -1) {
		found = append(found, stretch{match[2], match[3]})
	}
	for _, match := range dataGoMap.FindAllStringSubmatchIndex(text, -1) {
		found = append(found, stretch{max(match[2], match[4]), match[1]})
	}
	for _, match := range dataYAML.FindAllStringSubmatchIndex(text, -1) {
		found = append(found, stretch{match[2], match[3]})
	}
	return found
}

// objectValues returns the string values of the JSON object whose first key is at offset at.
func objectValues(text string, at int) []stretch {
	var found []stretch
	for key := dataKey.FindString(text[at:]); key != ""; key = dataKey.FindString(text[at:]) {
		at += len(key)
		if value, ok := quotedAt(text, at); ok {
			found, at = append(found, value), value.end
		}
	}
	return found
}
