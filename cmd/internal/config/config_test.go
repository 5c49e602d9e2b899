package config_test

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/aftwake/aftwake/cmd/internal/cli"
	"github.com/aftwake/aftwake/cmd/internal/config"
)

func TestTheManualsExamplesRun(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := map[string]string{} // the last of each language
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(string(manual), -1) {
		if blocks[block[1]] = block[2]; block[1] == "yaml" {
			if _, err := config.Parse(t.Context(), "example", []byte(block[2])); err != nil {
				t.Error(err)
			}
		}
	}
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"backup.log": blocks["text"], ".aftwake.yaml": blocks["yaml"]} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	command, want, _ := strings.Cut(blocks["console"], "\n")
	var got bytes.Buffer
	root := cli.NewRoot("aftwake")
	root.SetArgs(strings.Fields(strings.ReplaceAll(command, "'", ""))[2:])
	root.SetOut(&got)
	if err := root.ExecuteContext(t.Context()); err != nil || got.String() != want {
		t.Errorf("%s gives %v and\n%s\nwant\n%s", command, err, &got, want)
	}
}

var mistakes = []struct{ text, want string }{
	{"", `f:1: the file needs a line "version: 1"`},
	{"version: 2\nfuture: x", `f:1: this program reads version 1, not "2"`},
	{"version: 1\n\tsilences: []", "f:2: not valid YAML"},
	{"version: 1\n---\nrules: []", "f:2: a second document"},
	{"version: 1\nsilence: []", `f:2: unknown key "silence" (did you mean silences?)`},
	{"version: 1\nrules: []\nrules: []", "f:3: rules is already set on line 2"},
	{"version: 1\nthresholds:\n  drain-slw: 1m", `f:3: there is no rule "drain-slw" (did you mean drain-slow?)`},
	{"version: 1\nthresholds:\n  drain-slow: 90", `f:3: "90" is not a length of time`},
	{"version: 1\nthresholds:\n  drain-slow:\n    limit: 1m", `f:4: unknown key "limit"`},
	{"version: 1\nthresholds:\n  object-deleted: 1m", "f:3: object-deleted has no thresholds"},
	{"version: 1\nseverities:\n  drain-slow: fatal", `f:3: unknown severity "fatal"`},
	{"version: 1\nsilences:\n  rule: drain-slow", "f:3: expected a list"},
	{"version: 1\nsilences:\n- rule: drain-slow", "f:3: a silence needs a reason"},
	{"version: 1\nsilences:\n- reason: all", "f:3: a silence needs a rule, an object, or both"},
	{"version: 1\nsilences:\n- reason: x\n  object: 'pod/[a'", `f:4: "pod/[a" is not a glob`},
	{"version: 1\nsilences:\n- reason: x\n  object: api-1", "f:4: write the object as the report does"},
	{"version: 1\nrules:\n- id: a\n  when: .signal ==", "f:4: when: unexpected EOF"},
	{"version: 1\nrules:\n- id: a\n  from: .a", "f:3: a rule needs either when, or from and to"},
	{"version: 1\nrules:\n- when: .a\n  id: drain-slow", "f:4: there is already a rule drain-slow"},
	{"version: 1\nrules:\n- when: .a", "f:3: a rule needs an id"},
	{"version: 1\nmessages:\n- signal: a\n  summary: b\n  match: '('\n- signal: c", "f:5: match: \nf:6: a pattern needs a summary"},
	{"version: 1\nseverities: {a-b: info}\nrules: 3\nx: y", "f:2: there is no rule\nf:3: expected a list\nf:4: unknown key"},
}

func TestMistakesNameTheirLines(t *testing.T) {
	for _, test := range mistakes {
		_, err := config.Parse(t.Context(), "f", []byte(test.text))
		if err == nil {
			t.Errorf("%q is accepted", test.text)
			continue
		}
		got, want := strings.Split(err.Error(), "\n"), strings.Split(test.want, "\n")
		for i := range want {
			if len(got) != len(want) || !strings.HasPrefix(got[i], want[i]) {
				t.Errorf("%q gives\n%v\nwant\n%s", test.text, err, test.want)
				break
			}
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const text = "# ours\r\n---\r\nversion: 1\r\nsilences:\r\nthresholds:\r\n  drain-slow: {over: 5m}\r\n"
	wide := "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
	for _, saved := range []string{text, "\xef\xbb\xbf" + text, wide} {
		c, err := config.Parse(t.Context(), "f", []byte(saved))
		if err != nil {
			t.Fatalf("%q gives %v", saved, err)
		}
		if rule, _ := c.Rule("drain-slow"); rule.Thresholds[0].Default.Minutes() != 5 {
			t.Errorf("%q gives %v", saved, rule.Thresholds)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, test := range mistakes {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := config.Parse(t.Context(), "f", []byte(text)); err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("the error names no place: %v", err)
		}
	})
}
