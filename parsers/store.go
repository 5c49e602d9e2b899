package parsers

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/aftwake/aftwake/parsers/internal/audit"
	"github.com/aftwake/aftwake/parsers/internal/bundle"
	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/store"
	"github.com/aftwake/aftwake/timeline"
)

// bundleStore is the [timeline.Store] of an open bundle.
type bundleStore struct {
	bundle   *Bundle
	requests *store.Requests

	logMutex sync.Mutex
	logFiles map[string]*logFile
}

func keepRequests(requests *store.Requests, usable []*reading) {
	isEvidence := make(map[string]bool, len(usable))
	for _, r := range usable {
		isEvidence[r.Name] = true
	}
	requests.Keep(func(file string) bool { return isEvidence[file] })
}

func (s *bundleStore) Requested(keep func(timeline.Ref) bool) []timeline.Ref {
	return s.requests.Requested(keep)
}

func (s *bundleStore) Written(keep func(timeline.Ref) bool) []timeline.Ref {
	return s.requests.Written(keep)
}

func (s *bundleStore) Requests(name timeline.Key) (timeline.Requests, error) {
	return s.requests.Requests(name)
}

func (s *bundleStore) Writes(window timeline.Window, authors []timeline.Author) ([]*timeline.Request, error) {
	return s.requests.Writes(window, authors)
}

func (s *bundleStore) Routine(ctx context.Context, names []timeline.Key) (map[timeline.Key]timeline.Requests, error) {
	found := make(map[timeline.Key]timeline.Requests, len(names))
	for _, name := range names {
		found[name] = timeline.Requests{}
	}
	collector := audit.NewCollector(s.bundle.options.Messages.patterns(), func(object timeline.Ref) bool {
		_, isWanted := found[timeline.KeyOf(audit.InScope(object))]
		return isWanted
	})
	collector.Store, collector.FocusOnly = store.NewRequests(&s.bundle.spool), true
	files, err := s.requests.Files(names)
	if err != nil {
		return found, err
	}
	sheets, err := s.readAudit(ctx, files, collector)
	collector.Store.Keep(func(string) bool { return true })

	entries := map[timeline.Key][]*timeline.Entry{}
	for _, sheet := range sheets {
		for _, entry := range sheet.Entries {
			if entry.Signal == timeline.ObjectRead || entry.Signal == timeline.ObjectWritten {
				entry.Object = audit.InScope(entry.Object)
				entries[timeline.KeyOf(entry.Object)] = append(entries[timeline.KeyOf(entry.Object)], entry)
			}
		}
	}
	for name := range found {
		kept, keptErr := s.requests.Requests(name)
		again, againErr := collector.Store.Requests(name)
		// A creation may name its object only in a body, and then was not in focus.
		creations := slices.DeleteFunc(kept.All, func(r *timeline.Request) bool { return r.Verb != "create" })
		found[name] = timeline.Requests{All: append(creations, again.All...), Entries: entries[name]}
		err = cmp.Or(err, keptErr, againErr)
	}
	return found, err
}

// readAudit reads the audit events in the files again, and returns their sheets by name.
func (s *bundleStore) readAudit(ctx context.Context, files []string, collector *audit.Collector) ([]*intake.Sheet, error) {
	formats := auditFormats(nil, collector, s.bundle.options.Zone)
	var mutex sync.Mutex
	var sheets []*intake.Sheet
	err := s.bundle.again(ctx, files, func(sheet *intake.Sheet, text *bundle.Text) {
		if format, skipped := sniff(text.Head(), sheet.Origin, formats); skipped == "" {
			sheet.CoreIsIdle = text.CoreIsIdle
			_ = format.Read(sheet, text) // the first reading has reported any damage
		}
		mutex.Lock()
		defer mutex.Unlock()
		sheets = append(sheets, sheet)
	})
	slices.SortFunc(sheets, func(a, b *intake.Sheet) int { return cmp.Compare(a.File, b.File) })
	collector.Merge(sheets)
	return sheets, err
}

func (s *bundleStore) Surroundings(ctx context.Context, places []timeline.Place, around int) (map[timeline.Place][]timeline.Line, error) {
	return s.bundle.Surroundings(ctx, places, around)
}
