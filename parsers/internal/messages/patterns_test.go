package messages_test

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/logs"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/timeline"
)

type sample struct {
	Line      string
	Container string // whose line it is
	Event     string // REASON OBJECT MESSAGE
	Dump      string // SIGNAL OBJECT MESSAGE
	Want      map[string]string
}

// read returns the entries that a sample yields, as a line of the first source that its pattern allows.
func (s sample) read(set *messages.Set, from []string) []*timeline.Entry {
	if s.Event != "" {
		words := append(strings.SplitN(s.Event, " ", 3), "", "")
		return set.Event(timeline.Entry{
			Object: timeline.ParseRef(words[1]), Source: timeline.SourceEvent, Host: "n1",
			Fields: timeline.Fields{{Key: "reason", Value: words[0]}, {Key: "message", Value: words[2]}},
		})
	}
	if s.Dump != "" {
		words := strings.SplitN(s.Dump, " ", 3)
		shown := &timeline.Entry{
			Object: timeline.ParseRef(words[1]), Signal: timeline.Signal(words[0]), Summary: "as dumped", Text: words[2],
			Fields: timeline.Fields{{Key: "message", Value: words[2]}},
		}
		told := set.Dumped(shown)
		if len(shown.Fields) > 1 {
			told = append(told, shown)
		}
		return told
	}
	sheet := &intake.Sheet{Origin: intake.Origin{Namespace: "shop", Pod: "self", Container: cmp.Or(s.Container, "main")}}
	if len(from) > 0 && from[0] != "container" {
		sheet.Origin = intake.Origin{Unit: map[string]string{"kubelet": "kubelet", "runtime": "crio", "journal": "systemd"}[from[0]]}
	} else if len(s.Line) > 9 && s.Line[3] == ' ' && s.Line[9] == ':' || strings.HasPrefix(s.Line, "[  ") {
		sheet.Origin = intake.Origin{} // a journal's line
	}
	reader := logs.NewReader(sheet, set)
	reader.Read(logs.Record{Line: 1, Text: []byte(s.Line)})
	reader.Close()
	return sheet.Entries
}

// rejected reads a pattern's reject in the form of its own input.
func rejected(p messages.Examples, text string) sample {
	switch {
	case p.Logs:
		return sample{Line: text}
	case p.Dumps:
		return sample{Dump: text}
	}
	return sample{Event: text}
}

func only(signal timeline.Signal, entries []*timeline.Entry) []*timeline.Entry {
	return slices.DeleteFunc(entries, func(e *timeline.Entry) bool { return e.Signal != signal })
}

func (s sample) check(t *testing.T, entries []*timeline.Entry) {
	t.Helper()
	if len(entries) == 0 {
		t.Errorf("no match for %s", s.Line+s.Event+s.Dump)
		return
	}
	e := entries[0]
	known := map[string]string{
		"object": e.Object.String(), "uid": e.Object.UID, "container": e.Container, "containerID": e.ContainerID,
		"source": string(e.Source), "actor": e.Actor, "summary": e.Summary, "quote": e.Text,
		"entries": strconv.Itoa(len(entries)),
	}
	for key, want := range s.Want {
		got, ok := known[key]
		if !ok {
			got = e.Fields.Get(key)
		}
		if got != want {
			t.Errorf("%s\n%s = %q, want %q", s.Line+s.Event+s.Dump, key, got, want)
		}
	}
	if s.Want["entries"] == "" && len(entries) > 1 {
		t.Errorf("%s yields %d entries", s.Line+s.Event+s.Dump, len(entries))
	}
	if e.Summary == "" || e.Summary != strings.Join(strings.Fields(e.Summary), " ") {
		t.Errorf("%s has a gap in its summary %q", s.Line+s.Event+s.Dump, e.Summary)
	}
}

func TestPatternsHoldToTheirExamples(t *testing.T) {
	for _, p := range messages.Builtin().Examples() {
		t.Run(p.Place, func(t *testing.T) {
			if !p.Filtered {
				t.Error("every wording needs seven characters of fixed text in a row, or all lines are parsed")
			}
			var samples []sample
			if p.Samples == nil || p.Samples.Decode(&samples) != nil || len(samples) == 0 {
				t.Fatal("no readable samples")
			}
			for _, s := range samples {
				s.check(t, only(p.Signal, s.read(p.Alone, p.From)))
				if !t.Failed() { // no earlier pattern takes it away
					s.check(t, only(p.Signal, s.read(messages.Builtin(), p.From)))
				}
			}
			var rejects []string
			if p.Rejects != nil && p.Rejects.Decode(&rejects) != nil {
				t.Fatal("rejects are not a list of texts")
			}
			for _, text := range rejects {
				if len(only(p.Signal, rejected(p, text).read(p.Alone, p.From))) > 0 {
					t.Errorf("matches %s", text)
				}
			}
		})
	}
}
