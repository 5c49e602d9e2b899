package identity

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"time"

	"github.com/aftwake/aftwake/timeline/internal/model"
)

// rotatedName matches the names that logrotate, the kubelet, the API server and must-gather give the older parts of a log.
var rotatedName = regexp.MustCompile(`(?s)^(.*?)(\.\d{1,3}|\.\d{8}-\d{6}|-\d{8}|-\d{4}-\d\d-\d\dT[\d.-]+(\.log))?(?:\.(?:gz|zst|xz|bz2))?$`)

// JoinRotations makes one stream of the files that a log was rotated into, so that none of their ends is
// taken for the log's.
func JoinRotations(evidence *model.Evidence) {
	type identity struct {
		file, host, container string
		pod                   model.Ref
		source                model.Source
	}
	streams := slices.Clone(evidence.Streams)
	slices.SortStableFunc(streams, func(a, b *model.Stream) int {
		return cmp.Or(a.First.Time.Compare(b.First.Time), a.Last.Time.Compare(b.Last.Time))
	})
	open := map[identity]*model.Stream{} // the logs whose latest part is a rotated one
	first := map[identity]*model.Stream{}
	replaced := map[*model.Stream]*model.Stream{}
	for _, part := range streams {
		if part.First.Time.IsZero() || part.Source == model.SourceEvent || part.Source == model.SourceObject {
			continue
		}
		name, rotated := unrotated(part.First.File)
		id := identity{file: name, host: part.Host, source: part.Source}
		if id.source == model.SourceDrain {
			id.source = model.SourceContainer
		}
		if part.Pod.Name != "" {
			id = identity{pod: part.Pod, container: part.Container}
		}
		log := part
		if older := open[id]; older != nil && leadsTo(older, part) {
			log = joined(older, part)
			replaced[first[id]], replaced[part] = log, nil
		} else {
			first[id] = part
		}
		if delete(open, id); rotated && !part.Previous {
			open[id] = log
		}
	}
	if len(replaced) > 0 {
		replaceStreams(evidence, replaced)
	}
}

func unrotated(file string) (name string, rotated bool) {
	folder, base := path.Split(file)
	match := rotatedName.FindStringSubmatch(base)
	return folder + match[1] + match[3], match[2] != ""
}

// leadsTo reports whether next begins where the stream ends, with no room for a part that is missing.
func leadsTo(s *model.Stream, next *model.Stream) bool {
	gap := next.First.Time.Sub(s.Last.Time)
	pace := next.Last.Time.Sub(s.First.Time) / time.Duration(max(s.Lines+next.Lines, 1))
	return !s.Partial && gap >= -model.SameMoment && gap <= max(2*time.Minute, model.UsualPauses*pace)
}

func joined(s *model.Stream, next *model.Stream) *model.Stream {
	const notable = 10 * time.Second
	log := *next
	log.First, log.Lines, log.Rotated = s.First, s.Lines+next.Lines, slices.Concat(s.Rotated, []string{s.Last.File})
	if log.Source == model.SourceContainer {
		log.Source = s.Source // only some of a drainer's lines tell what it is
	}
	log.Summary = &model.LogSummary{Tail: next.Tail(), Templates: model.JoinTemplates(s.Templates(), next.Templates())}
	if next.TailLength() == next.Lines {
		log.Summary.Tail = slices.Concat(s.Tail(), next.Tail())
	}
	log.Silences = slices.Clone(s.Silences)
	if gap := (model.Silence{Before: s.Last, After: next.First}); gap.Length() >= notable && log.TailLength() == 0 {
		log.Silences = append(log.Silences, gap)
	}
	log.Silences = append(log.Silences, next.Silences...)
	return &log
}

// replaceStreams puts each joined log in the place of its first part, and drops the parts that map to nil.
func replaceStreams(e *model.Evidence, replaced map[*model.Stream]*model.Stream) {
	var streams []*model.Stream
	goesOnIn := map[string]string{}
	for _, stream := range e.Streams {
		if log, ok := replaced[stream]; !ok {
			streams = append(streams, stream)
		} else if log != nil {
			streams = append(streams, log)
			for _, file := range log.Rotated {
				goesOnIn[file] = log.Last.File
			}
		}
	}
	e.Streams = streams
	for _, entry := range e.Entries {
		entry.RotatedTo = goesOnIn[entry.File]
	}
}
