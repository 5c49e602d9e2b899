package parsers

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/bundle"
	"github.com/aftwake/aftwake/parsers/internal/clock"
	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/timeline"
)

// join settles what only the whole bundle can tell, and joins the sheets in the order of their names.
func (b *Bundle) join(readings, usable []*reading, notes *bundle.Notes) {
	loseEmpty(readings)
	excuseOddFiles(readings)
	nameMachines(usable, notes)
	settled := b.settleTimes(usable, notes)

	evidence := &b.Evidence
	evidence.Classifier = &b.classifier
	evidence.Collected, evidence.YearUnknown, evidence.AgesOnly = settled.Collected, settled.YearUnknown, settled.AgesOnly
	if b.Interrupted {
		evidence.Problems = append(evidence.Problems, timeline.Problem{Message: "interrupted before all files were read", Lost: true})
	}
	b.Files = make([]File, 0, len(readings))
	for _, r := range readings {
		b.Files = append(b.Files, r.account())
		r.doubtMembers(usable)
		evidence.Problems = append(evidence.Problems, r.sheet.Problems...)
	}
	evidence.Entries = joinAll(usable, func(s *intake.Sheet) []*timeline.Entry { return s.Entries })
	evidence.Snapshots = joinAll(usable, func(s *intake.Sheet) []*timeline.Snapshot { return s.Snapshots })
	for _, r := range usable {
		evidence.Events.Join(&r.sheet.Events)
		evidence.Manifests = append(evidence.Manifests, r.sheet.Manifests...)
		evidence.Listings = append(evidence.Listings, r.sheet.Listings...)
		for _, check := range r.sheet.Checks {
			check.Seen = notes.For(r.Path).Collected
		}
		evidence.Checks = append(evidence.Checks, r.sheet.Checks...)
		evidence.Streams = append(evidence.Streams, r.sheet.Streams...)
		if r.paste != nil {
			evidence.Pastes = append(evidence.Pastes, r.paste)
		}
	}
	evidence.Problems = append(evidence.Problems, settled.Problems...)
}

// joinAll makes one of the sheets' long lists. To grow it by steps would take five times the memory.
func joinAll[T any](readings []*reading, list func(*intake.Sheet) []T) []T {
	lists := make([][]T, len(readings))
	for i, r := range readings {
		lists[i] = list(r.sheet)
	}
	return slices.Concat(lists...)
}

// doubtMembers extends the loss of a damaged archive to the files in it: any of them may hold wrong bytes, or
// be only a part of a story whose rest was lost.
func (r *reading) doubtMembers(usable []*reading) {
	if r.Err == nil || len(r.sheet.Problems) == 0 {
		return
	}
	loss, inside := &r.sheet.Problems[0], r.Path+"/"
	for _, member := range usable {
		if strings.HasPrefix(member.Path, inside) {
			loss.Members = append(loss.Members, member.Name)
		}
	}
}

func notesOf(readings []*reading) *bundle.Notes {
	notes := new(bundle.Notes)
	for _, r := range readings {
		if r.note != nil {
			notes.Add(*r.note)
		}
	}
	return notes
}

func (r *reading) account() File {
	if r.skipped != "" {
		return File{Name: r.Name, Size: r.Size, Skipped: r.skipped, Original: r.original}
	}
	s := r.sheet
	return File{
		Name: r.Name, Size: r.Size, Format: s.Format, Lines: s.Lines, Understood: s.Understood, Meaningful: meaningful(s),
		Entries: len(s.Entries), Objects: len(s.Snapshots), Streams: s.Streams,
	}
}

func (b *Bundle) settleTimes(usable []*reading, notes *bundle.Notes) clock.Outcome {
	files := make([]*clock.File, len(usable))
	b.clocks = map[string]*clock.File{}
	for i, r := range usable {
		note := notes.For(r.Path)
		files[i] = &clock.File{Sheet: r.sheet, Collected: note.Collected, Around: note.Around, OfNode: r.machine != ""}
		if r.machine != "" && r.sheet.Origin.Container == "" && !note.Local.IsZero() && !note.Collected.IsZero() {
			files[i].Zone = time.FixedZone("", int(note.Local.Sub(note.Collected).Round(15*time.Minute).Seconds()))
		}
	}
	outcome := clock.Settle(files, clock.Given{Year: b.options.Year, Zone: b.options.Zone})
	for _, file := range files {
		// The clocks of logs outlive the sheets, whose entries correlation may drop.
		if sheet := file.Sheet; slices.ContainsFunc(sheet.Streams, hasLines) {
			file.Sheet = &intake.Sheet{File: sheet.File, Format: sheet.Format, Origin: sheet.Origin, Verbatim: sheet.Verbatim}
			b.clocks[sheet.File] = file
		}
	}
	return outcome
}

// nameMachines gives the files that were collected from one node its name: the one in the collector's
// note, or else the one that its journals give most lines.
func nameMachines(usable []*reading, notes *bundle.Notes) {
	type logged struct{ machine, host string }
	lines, hosts := map[logged]int{}, map[string]string{}
	for _, r := range usable {
		for _, stream := range r.sheet.Streams {
			if r.machine == "" || stream.Host == "" || stream.Host == "localhost" {
				continue
			}
			key := logged{r.machine, stream.Host}
			if lines[key] += stream.Lines; lines[key] > lines[logged{r.machine, hosts[r.machine]}] {
				hosts[r.machine] = stream.Host
			}
		}
	}
	for _, r := range usable {
		if r.machine == "" {
			continue
		}
		host := cmp.Or(notes.For(r.Path).Host, hosts[r.machine])
		r.sheet.Origin.Node = cmp.Or(r.sheet.Origin.Node, host)
		for _, stream := range r.sheet.Streams {
			stream.Host = cmp.Or(stream.Host, onNode(stream.Source, host))
		}
		for _, entry := range r.sheet.Entries {
			entry.Host = cmp.Or(entry.Host, onNode(entry.Source, host))
		}
	}
}

// onNode returns the host, unless the source speaks for the whole cluster wherever it was saved.
func onNode(source timeline.Source, host string) string {
	if source == timeline.SourceObject || source == timeline.SourceEvent {
		return ""
	}
	return host
}
