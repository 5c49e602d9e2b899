package scrub

import (
	"regexp"
	"strings"
)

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
	// The API server quotes a patch that it rejects, and does not say what kind it was for.
	if !strings.Contains(lower, "data") || !strings.Contains(lower, "secret") && !strings.Contains(lower, "patch: invalid value") {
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
