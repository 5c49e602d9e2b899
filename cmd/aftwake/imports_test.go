package main

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/aftwake/aftwake/"
	cobra  = "github.com/spf13/cobra"

	// The front of timeline, and the packages beside it that hold no model.
	model = "timeline timeline/quick timeline/intervals timeline/parallel timeline/secrets timeline/wording "
	// All that a user of the library can import.
	library = model + "parsers analyzer analyzer/* "
	text    = "cmd/internal/scrub timeline/wording "
)

// layer says what some packages may import of the project, and whether they may know cobra.
type layer struct{ packages, mayImport string }

// The first layer that matches a package counts.
var layers = []layer{
	{"timeline/secrets", "timeline/quick"},
	{"timeline/intervals timeline/parallel timeline/quick timeline/wording timeline/internal/signals timeline/internal/signals/*", ""},
	{"timeline/internal/changes", "timeline/parallel timeline/secrets"},
	{"timeline/internal/model", "timeline/internal/changes timeline/internal/signals timeline/parallel " +
		"timeline/quick timeline/secrets timeline/wording"},
	{"timeline/internal/details", "timeline/internal/changes timeline/internal/merge timeline/internal/model timeline/internal/signals"},
	{"timeline/internal/edits", "timeline/internal/changes timeline/internal/model timeline/internal/signals"},
	{"timeline/internal/*", "timeline/internal/model timeline/internal/signals timeline/intervals timeline/parallel timeline/quick timeline/secrets"},
	{"timeline", "timeline/internal/* timeline/parallel timeline/secrets"},

	{"parsers parsers/internal/*", model + "parsers/internal/*"},

	{"analyzer", model},
	{"analyzer/rules/internal/leftover", model + "analyzer analyzer/rules/internal/kit analyzer/state"},
	{"analyzer/rules/internal/*", model + "analyzer analyzer/rules/internal/kit"},
	{"analyzer/rules", "analyzer analyzer/rules/internal/*"},
	{"analyzer/*", model + "analyzer"},

	// A renderer that could reach the model could print text that was never masked.
	{text, "timeline/secrets"},
	{"cmd/internal/report cmd/internal/report/*", text + "cmd/internal/view cmd/internal/report/*"},

	{"cmd/internal/jq cmd/internal/resources", library + text},
	{"cmd/internal/config", library + text + "cmd/internal/jq"},
	{"cmd/internal/view", library + text + "cmd/internal/resources"},
	{"cmd/internal/export cmd/internal/requests", library + text + "cmd/internal/view"},
	{"cmd/internal/investigation", library + text + "cmd/internal/config " +
		"cmd/internal/export cmd/internal/jq cmd/internal/requests cmd/internal/resources cmd/internal/view"},
	{"cmd/internal/mcp", text + "cmd/internal/investigation cmd/internal/jq cmd/internal/report cmd/internal/requests cmd/internal/view"},
	{"cmd/internal/cli", library + "cmd/internal/* " + cobra},
	{"cmd/aftwake cmd/internal/manual", "cmd/internal/cli " + cobra},
}

func matchesAny(patterns, name string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // a malformed pattern allows nothing
		return matches
	})
}

func TestImportsGoOneWay(t *testing.T) {
	const format = `{{.ImportPath}} {{join .Imports " "}}`
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", format, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		names := strings.Fields(line)
		importer := strings.TrimPrefix(names[0], module)
		i := slices.IndexFunc(layers, func(l layer) bool { return matchesAny(l.packages, importer) })
		if i < 0 {
			t.Errorf("%s has no place in the layers", importer)
			continue
		}
		for _, imported := range names[1:] {
			name, isOurs := strings.CutPrefix(imported, module)
			if (isOurs || name == cobra) && !matchesAny(layers[i].mayImport, name) {
				t.Errorf("%s imports %s", importer, name)
			}
		}
	}
}
