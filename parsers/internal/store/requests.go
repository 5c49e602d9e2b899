package store

import (
	"cmp"
	"slices"
	"sync"

	"github.com/aftwake/aftwake/timeline"
)

// Requests keeps audit requests in a spool. Once all files are closed and [Requests.Keep] is called, many
// goroutines may read it at once.
type Requests struct {
	spool *Spool

	mutex sync.Mutex
	files []*RequestFile
	names names
}

// NewRequests returns an empty store.
func NewRequests(spool *Spool) *Requests { return &Requests{spool: spool} }

// Open begins a file. Any number may be open at once.
func (s *Requests) Open(file string) *RequestFile { return &RequestFile{store: s, name: file} }

func (s *Requests) join(file *RequestFile) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.files = append(s.files, file)
}

// Keep ends the writing. It drops the files that are no evidence, such as copies.
func (s *Requests) Keep(isEvidence func(file string) bool) {
	s.files = slices.DeleteFunc(s.files, func(f *RequestFile) bool { return !isEvidence(f.name) })
	s.names = sortNames(s.spool, s.files)
}

// disputed stands for a group or a UID on which requests differ.
const disputed = "\x00"

func agreed(a, b string) string {
	if a != "" && b != "" && a != b {
		return disputed
	}
	return cmp.Or(a, b)
}

// Requested returns the objects that requests name and that keep selects, in order.
func (s *Requests) Requested(keep func(timeline.Ref) bool) []timeline.Ref {
	return s.named(false, keep)
}

// Written is [Requests.Requested] for the objects with a write that is not routine.
func (s *Requests) Written(keep func(timeline.Ref) bool) []timeline.Ref { return s.named(true, keep) }

func (s *Requests) named(writtenOnly bool, keep func(timeline.Ref) bool) (all []timeline.Ref) {
	for mentions := range s.names.all(writtenOnly) {
		ref := mentions[0].ref
		for _, m := range mentions {
			if m.ref.Group != ref.Group {
				ref.Group = ""
			}
			ref.UID = agreed(ref.UID, m.ref.UID)
		}
		if ref.UID == disputed {
			ref.UID = ""
		}
		if keep(ref) {
			all = append(all, ref)
		}
	}
	slices.SortFunc(all, func(a, b timeline.Ref) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return all
}

// Files returns the files that name any of the objects.
func (s *Requests) Files(names []timeline.Key) (files []string, err error) {
	for _, name := range names {
		mentions, err := s.names.of(name)
		if err != nil {
			return nil, err
		}
		for _, m := range mentions {
			files = append(files, s.files[m.file].name)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// Requests returns the requests for a name.
func (s *Requests) Requests(name timeline.Key) (found timeline.Requests, err error) {
	mentions, err := s.names.of(name)
	for _, m := range mentions {
		found.LacksRoutine = found.LacksRoutine || m.LacksRoutine
		file := s.files[m.file]
		for _, i := range m.blocks {
			requests, err := file.read(file.blocks[i], func(r *timeline.Request) bool {
				return timeline.KeyOf(r.Object) == name && r.Object.Group == m.ref.Group
			})
			if err != nil {
				return found, err
			}
			found.All = append(found.All, requests...)
		}
	}
	return found, err
}

// Writes returns the writes of the authors within a window, in no order.
func (s *Requests) Writes(window timeline.Window, authors []timeline.Author) (found []*timeline.Request, err error) {
	var wanted uint8
	for _, author := range authors {
		wanted |= 1 << author
	}
	for _, file := range s.files {
		for _, b := range file.blocks {
			if b.authors&wanted == 0 || !b.touches(window) {
				continue
			}
			requests, err := file.read(b, func(r *timeline.Request) bool {
				return r.Verb != "get" && slices.Contains(authors, r.Author) && window.Touches(r.Time, r.Time)
			})
			if err != nil {
				return found, err
			}
			found = append(found, requests...)
		}
	}
	return found, nil
}

func (b *block) touches(window timeline.Window) bool {
	return b.undated || window.Touches(b.first, b.last)
}
