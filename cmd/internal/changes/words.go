package changes

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aftwake/aftwake/cmd/internal/wording"
)

// describe puts a change in a few words. A long value is left out, as a part of one says little.
func (c Change) describe(name string, isItem bool) string {
	const longest = 80
	isLong := max(utf8.RuneCountInString(c.From), utf8.RuneCountInString(c.To)) > longest
	switch {
	case c.To == "":
		return name + " removed"
	case c.From == "" && !c.FromUnknown && (isItem || isLong):
		return name + " added"
	case c.From == "" && (isItem || isLong):
		return name + " set"
	case c.From == "":
		return name + " set to " + c.To
	case isLong || c.From == c.To:
		return name + " changed"
	}
	return name + " " + c.From + " → " + c.To
}

// own returns the changes that the request can have made.
func (w *Write) own() []Change {
	return slices.DeleteFunc(slices.Clone(w.Changes), func(c Change) bool { return c.Unattributed })
}

// Brief names the first few of the write's own changes.
func (w *Write) Brief() string {
	const most, room = 3, 90
	own := w.own()
	var phrases []string
	length := 0
	for i, change := range own {
		if length += len(change.phrase); i > 0 && (i == most || length > room || change.minor) {
			break
		}
		phrases = append(phrases, change.phrase)
	}
	return wording.List(phrases, len(own)-len(phrases))
}

// by reads like " by alice with kubectl". A controller's program adds nothing to its name.
func (r *request) by() string {
	program := programOf(r.agent)
	if program == "" || strings.Contains(r.client, program) || strings.HasPrefix(program, "kube-") {
		return " by " + r.client
	}
	return " by " + r.client + " with " + program
}

func programOf(agent string) string {
	program, _, _ := strings.Cut(agent, "/")
	program, _, _ = strings.Cut(program, " ")
	return strings.TrimSuffix(program, ".exe")
}
