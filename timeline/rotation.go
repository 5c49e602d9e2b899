package timeline

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"time"
)

// rotatedName matches the names that logrotate, the kubelet, the API server and must-gather give the older parts of a log.
var rotatedName = regexp.MustCompile(`(?s)^(.*?)(\.\d{1,3}|\.\d{8}-\d{6}|-\d{8}|-\d{4}-\d\d-\d\dT[\d.-]+(\.log))?(?:\.(?:gz|zst|xz|bz2))?$`)

// Log names the log that holds the entry: its file or, if that was rotated, the file in which the log goes on.
func (e *Entry) Log() string { return cmp.Or(e.log, e.File) }

// joinRotations makes one stream of the files that a log was rotated into, so that none of their ends is
// taken for the log's.
func joinRotations(evidence *Evidence) {
	type identity struct {
		file, host, container string
		pod                   Ref
		source                Source
	}
	streams := slices.Clone(evidence.Streams)
	slices.SortStableFunc(streams, func(a, b *Stream) int {
		return cmp.Or(a.First.Time.Compare(b.First.Time), a.Last.Time.Compare(b.Last.Time))
	})
	open := map[identity]*Stream{} // the logs whose latest part is a rotated one
	first := map[identity]*Stream{}
	replaced := map[*Stream]*Stream{}
	for _, part := range streams {
		if part.First.Time.IsZero() || part.Source == SourceEvent || part.Source == SourceObject {
			continue
		}
		name, rotated := unrotated(part.First.File)
		id := identity{file: name, host: part.Host, source: part.Source}
		if id.source == SourceDrain {
			id.source = SourceContainer
		}
		if part.Pod.Name != "" {
			id = identity{pod: part.Pod, container: part.Container}
		}
		log := part
		if older := open[id]; older != nil && older.leadsTo(part) {
			log = older.joined(part)
			replaced[first[id]], replaced[part] = log, nil
		} else {
			first[id] = part
		}
		if delete(open, id); rotated && !part.Previous {
			open[id] = log
		}
	}
	if len(replaced) > 0 {
		evidence.replaceStreams(replaced)
	}
}

func unrotated(file string) (name string, rotated bool) {
	folder, base := path.Split(file)
	match := rotatedName.FindStringSubmatch(base)
	return folder + match[1] + match[3], match[2] != ""
}

// leadsTo reports whether next begins where the stream ends, with no room for a part that is missing.
func (s *Stream) leadsTo(next *Stream) bool {
	gap := next.First.Time.Sub(s.Last.Time)
	pace := next.Last.Time.Sub(s.First.Time) / time.Duration(max(s.Lines+next.Lines, 1))
	return !s.Partial && gap >= -sameMoment && gap <= max(2*time.Minute, usualPauses*pace)
}

func (s *Stream) joined(next *Stream) *Stream {
	const notable = 10 * time.Second
	log := *next
	log.First, log.Lines, log.rotated = s.First, s.Lines+next.Lines, slices.Concat(s.rotated, []string{s.Last.File})
	if log.Source == SourceContainer {
		log.Source = s.Source // only some of a drainer's lines tell what it is
	}
	if len(next.Tail) == next.Lines {
		log.Tail = slices.Concat(s.Tail, next.Tail)
	}
	log.Silences = slices.Clone(s.Silences)
	if gap := (Silence{s.Last, next.First}); gap.Length() >= notable && len(log.Tail) == 0 {
		log.Silences = append(log.Silences, gap)
	}
	log.Silences = append(log.Silences, next.Silences...)
	return &log
}

// replaceStreams puts each joined log in the place of its first part, and drops the parts that map to nil.
func (e *Evidence) replaceStreams(replaced map[*Stream]*Stream) {
	var streams []*Stream
	goesOnIn := map[string]string{}
	for _, stream := range e.Streams {
		if log, ok := replaced[stream]; !ok {
			streams = append(streams, stream)
		} else if log != nil {
			streams = append(streams, log)
			for _, file := range log.rotated {
				goesOnIn[file] = log.Last.File
			}
		}
	}
	e.Streams = streams
	for _, entry := range e.Entries {
		entry.log = goesOnIn[entry.File]
	}
}

// Files returns the files that hold the stream, oldest first.
func (s *Stream) Files() []string {
	return append(slices.Clip(s.rotated), cmp.Or(s.Last.File, s.First.File))
}
