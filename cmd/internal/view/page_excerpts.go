package view

import (
	"maps"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/timeline"
)

const (
	linesAround = 3
	// neighbourLength is what a line that is only context is cut to.
	neighbourLength = 300
)

// Excerpt is the lines of one file that the page cites, and those around them.
type Excerpt struct {
	File  string         `json:"file"`
	Lines map[int]string `json:"lines" max:"2000"` // by number
}

func (b *pageBuilder) addExcerpts(findings []*analyzer.Finding) {
	places := b.quotable(findings)
	wanted := places[:min(len(places), b.left.places)]
	// The line before the first one may name what the first holds as a credential.
	found, err := b.Surroundings(wanted, linesAround+1)
	if err != nil {
		b.page.LeftOut = append(b.page.LeftOut, Omission{What: "The surroundings of some quoted lines, which could not be read again: " + err.Error()})
	}
	files, done := map[string]map[int]string{}, 0
	for ; done < len(wanted) && b.left.excerptBytes > 0; done++ {
		place := wanted[done]
		if files[place.File] == nil {
			files[place.File] = map[int]string{}
		}
		for number, text := range b.masked(place, found[place]) {
			if known := files[place.File][number]; known == "" || number == place.Line {
				files[place.File][number] = text
				b.left.excerptBytes -= len(text) - len(known)
			}
		}
	}
	b.page.Excerpts = each(slices.Sorted(maps.Keys(files)), func(file string) Excerpt { return Excerpt{file, files[file]} })
	b.omit(len(places)-done, "quoted lines' surroundings", "timeline", "--object REF -o html")
}

// quotable returns the places that the page cites, the proof of findings first. A dump that holds a Secret
// is never quoted, since a few lines from its middle do not show that they are a Secret's data.
func (b *pageBuilder) quotable(findings []*analyzer.Finding) []timeline.Place {
	withSecrets := map[string]bool{}
	for _, secret := range b.Report.Timeline.OfKind("secret") {
		if secret.State != nil && secret.State.Source == timeline.SourceObject {
			withSecrets[secret.State.File] = true
		}
		for _, entry := range secret.Entries {
			for _, witness := range append([]*timeline.Entry{entry}, entry.Witnesses...) {
				withSecrets[witness.File] = withSecrets[witness.File] || witness.Source == timeline.SourceObject
			}
		}
	}
	var cited []*timeline.Entry
	for _, finding := range findings {
		cited = append(cited, finding.Evidence...)
	}
	cited = append(cited, b.told...)
	for _, entry := range b.told {
		cited = append(cited, entry.Witnesses...)
	}
	places := distinct(each(cited, func(entry *timeline.Entry) timeline.Place { return entry.Place }))
	return slices.DeleteFunc(places, func(place timeline.Place) bool {
		return place.Line == 0 || withSecrets[place.File] && !b.Scrubber.KeepSecrets
	})
}

// masked returns the lines around a place, masked as one text, since YAML gives a variable's name and its
// value a line each. Where one credential runs over several lines, it returns none.
func (b *pageBuilder) masked(place timeline.Place, lines []timeline.Line) map[int]string {
	joined := strings.Join(each(lines, func(line timeline.Line) string { return line.Text }), "\n")
	texts := strings.Split(b.Scrubber.Mask(joined), "\n")
	if len(texts) != len(lines) {
		return nil
	}
	kept := map[int]string{}
	for i, line := range lines {
		switch distance := max(line.Line-place.Line, place.Line-line.Line); {
		case distance == 0:
			kept[line.Line] = texts[i]
		case distance <= linesAround:
			kept[line.Line] = b.Scrubber.Line(texts[i], neighbourLength)
		}
	}
	return kept
}
