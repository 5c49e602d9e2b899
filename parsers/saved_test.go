package parsers

import (
	"encoding/json"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func utf16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(text)))
	}
}

func values(lines string) (raw []json.RawMessage) {
	for line := range strings.Lines(lines) {
		raw = append(raw, json.RawMessage(line))
	}
	return raw
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	forms := map[string]func(string) string{
		"CRLF":          crlf,
		"CR":            func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"prompts":       func(text string) string { return "[me@host ~]$ cat saved\n" + text + "[me@host ~]$ \n" },
		"BOM":           func(text string) string { return "\ufeff" + text },
		"UTF-16LE":      utf16(unicode.LittleEndian),
		"UTF-16BE":      utf16(unicode.BigEndian),
		"gzipped UTF16": func(text string) string { return gzipped(utf16(unicode.LittleEndian)(text)) },
		"title":         func(text string) string { return "Collected for ticket 4711\n\n" + text },
		"fence":         func(text string) string { return "Here it is:\n\n```\n" + text + "```\n" },
		"blank lines":   func(text string) string { return "\n\n" + text + "\n\n" },
		"no last break": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"NULs first":    func(text string) string { return strings.Repeat("\x00", 100_000) + text },
	}
	jsonForms := map[string]func(string) string{
		"array":        func(lines string) string { return asJSON(values(lines)) },
		"concatenated": func(lines string) string { return strings.ReplaceAll(lines, "\n", "") },
		"pretty": func(lines string) (text string) {
			for _, value := range values(lines) {
				text += asJSON(value) + "\n"
			}
			return text
		},
	}
	requests := blockedEviction()
	for family, sample := range map[string]string{
		"audit": plain(requests), "journal": kubeletJournal, "event": eventJSON + "\n",
		"YAML":        namespaceYAML("a") + "---\n" + strings.Replace(namespaceYAML("b"), "kube-system", "shop", 1),
		"JSON export": podWrappers["logcli jsonl"](requests), "CSV export": auditWrappers["Insights CSV"](requests),
		"text export": podWrappers["Grafana text"](requests), "YAML export": auditWrappers["GKE YAML"](requests),
		"table": "LAST SEEN   TYPE      REASON    OBJECT      MESSAGE\n3m51s       Warning   BackOff   pod/api-1   Back-off restarting failed container\n",
	} {
		try := func(forms map[string]func(string) string) {
			for form, save := range forms {
				t.Run(family+"/"+form, func(t *testing.T) {
					want := readPaths(t, Options{}, saved(t, "clean", sample))
					got := readPaths(t, Options{}, saved(t, "as saved (2).yaml.gz", save(sample)))
					same(t, unplaced(got), unplaced(want))
					same(t, strings.ReplaceAll(got.problemText(), "as saved (2).yaml.gz", "clean"), want.problemText())
				})
			}
		}
		if try(forms); strings.HasPrefix(sample, "{") {
			try(jsonForms)
		}
	}
}
