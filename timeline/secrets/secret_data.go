package secrets

import (
	"regexp"
	"strings"

	"github.com/aftwake/aftwake/timeline/quick"
)

var (
	dataKind = regexp.MustCompile(`\bkind[\\"': ]+(Secret|ConfigMap)|(Secret|ConfigMap)(?:\{| \\*"[^"]*" is invalid)`)
	// dataMap opens the data of an object as Go or Python prints it, or as a flow mapping of YAML.
	dataMap  = quick.New(`\b(?:[dD]ata|[sS]tringData)'?: ?(?:map\[string\](?:\[\]\w+|string)\{|map\[|\{)`)
	dataYAML = quick.New(`(?m)^[ -]*(data|stringData): *\r?$`)
)

// mayBeSecret reports whether the data that a text prints may be a Secret's. A ConfigMap has data too, and
// often speaks of secrets. Where a text names both kinds or none, it is safer to mask.
func (s setting) mayBeSecret(text string) bool {
	if kinds := strings.Join(dataKind.FindAllString(text, -1), ""); kinds != "" {
		return strings.Contains(kinds, "Secret") || strings.EqualFold(s.kind, "secret")
	}
	return strings.EqualFold(s.about(text).kind, "secret") || strings.Contains(text, "stringData")
}

// printedData finds the values of a Secret that is not in JSON.
func (s setting) printedData(text string) (found []stretch) {
	if !strings.Contains(text, "ata:") && !strings.Contains(text, "ata':") {
		return nil
	}
	maps, blocks := dataMap.FindAll(text, -1), dataYAML.FindAll(text, -1)
	if len(maps)+len(blocks) == 0 || !s.mayBeSecret(text) {
		return nil
	}
	done := 0
	for _, match := range maps {
		if match[0] < done {
			continue
		}
		done = closingBracket(text, match[1])
		if strings.Trim(text[match[1]:done], "_ \n") != "" { // else it was JSON, and is blanked out
			found = append(found, between(match[1], done))
		}
	}
	done = 0
	for _, match := range blocks {
		if match[2] < done {
			continue
		}
		if lines := blockUnder(text, match[2]); lines != nil {
			found, done = append(found, mappingValues(text, lines)...), lines[len(lines)-1].end
		}
	}
	return found
}

// mappingValues leaves out the keys of a mapping, which explain an incident.
func mappingValues(text string, lines []stretch) (values []stretch) {
	column := func(line stretch) int { return line.start - strings.LastIndexByte(text[:line.start], '\n') }
	for _, line := range lines {
		if column(line) == column(lines[0]) {
			line.start += len(mappingKey.FindString(line.of(text)))
		}
		if !blockSign.MatchString(line.of(text)) {
			values = append(values, line)
		}
	}
	return values
}

// closingBracket returns the end of what a bracket before the offset holds.
func closingBracket(text string, at int) int {
	for open := 1; at < len(text); at++ {
		switch text[at] {
		case '[', '{':
			open++
		case ']', '}':
			if open--; open == 0 {
				return at
			}
		}
	}
	return at
}

const invalidValue = `: Invalid value: "`

var rejectedField = regexp.MustCompile(`([\w.\[\]/-]+)` + invalidValue)

// rejectedValues finds the credentials that the API server quotes, after their fields, when it rejects an object.
func (s setting) rejectedValues(text string) (found []stretch) {
	kind := s.kind
	if s.mayBeSecret(text) {
		kind = "secret"
	}
	for _, match := range rejectedField.FindAllStringSubmatchIndex(text, -1) {
		field := text[match[2]:match[3]]
		path := strings.FieldsFunc(field, func(c rune) bool { return c == '.' || c == '[' || c == ']' })
		value, _ := valueAt(text, match[1]-1)
		isKey := strings.HasSuffix(field, "["+value.of(text)+"]")
		if !isKey && IsSecret(kind, path, value.of(text)) {
			found = append(found, value)
		}
	}
	return found
}
