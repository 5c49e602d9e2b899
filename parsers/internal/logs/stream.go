package logs

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/timeline"
)

const (
	tailLines   = 200
	lineLength  = 300  // of a line in a stream's summary
	errorLength = 1200 // of one that may be an error, whose reason comes last
	maxSilences = 64
	minSilence  = 10 * time.Second
)

type streamKey struct {
	source timeline.Source // empty if only the lines can tell
	origin intake.Origin
}

// stream gathers a [timeline.Stream].
type stream struct {
	*timeline.Stream
	reporter *timeline.Ref
	guessed  bool // nothing has told its source yet
	noted    bool
	headed   bool // a line has klog's header, if not its time
	drainer  int  // the process whose line showed that it is a drainer's log

	first, last payload
	lastOuter   stamp
	tail        []payload // a ring, once it is full
	silences    []silence
	tally       tally

	host  *host
	boots int // of its host, at its last line
}

type silence struct {
	before, after payload
	length        time.Duration
	atBoot        bool
}

func newStream(key streamKey, partial bool) *stream {
	origin := key.origin
	s := &stream{guessed: key.source == "", Stream: &timeline.Stream{
		Source: cmp.Or(key.source, timeline.SourceContainer), Host: origin.Node, Container: origin.Container,
		ContainerID: origin.ContainerID, Previous: origin.Previous, Partial: partial,
	}}
	if origin.Pod != "" || origin.PodUID != "" {
		s.Pod = origin.PodRef()
		s.reporter = new(s.Pod)
	}
	return s
}

func (s *stream) ofNode() bool {
	return s.Source == timeline.SourceKubelet || s.Source == timeline.SourceRuntime || s.Source == timeline.SourceJournal
}

// recognize takes the source of a log that came with no context from the first line that tells it.
func (s *stream) recognize(source timeline.Source, process int) {
	if s.guessed && source != timeline.SourceContainer {
		s.Source, s.guessed = source, false
		if source == timeline.SourceDrain {
			s.drainer = process
		}
	}
}

// isOfAnother reports whether a process is not the drainer that the log was taken for: a ticket also quotes its pods.
func (s *stream) isOfAnother(process int) bool {
	return s.drainer != 0 && process != 0 && process != s.drainer
}

// keep copies as much of a line as [readable] needs, reusing the buffer.
func (kept *payload) keep(p *payload) {
	room := p.header.start + keptLength(p.header) + 1
	if p.header.syntax > klogSyntax {
		room += 2 * lineLength
	}
	kept.line, kept.at, kept.header = p.line, p.at, p.header
	kept.text = append(kept.text[:0], p.text[:min(len(p.text), room)]...)
}

func (s *stream) add(p *payload, outer stamp) {
	if len(p.text) == 0 && !p.at.known {
		return
	}
	if s.Source == timeline.SourceContainer || s.Source == timeline.SourceDrain {
		if len(s.tail) < tailLines {
			s.lengthenTail()
		}
		s.tail[s.Lines%tailLines].keep(p)
	}
	if s.Lines == 0 || p.at.known && !s.first.at.known {
		s.first.keep(p)
	}
	s.Lines++
	s.headed = s.headed || p.header.syntax == klogSyntax
	if !p.at.known {
		if !s.last.at.known {
			s.last.keep(p)
		}
		return
	}
	// A journal's own clock is the one that all its programs share.
	outer = cmp.Or(outer, p.at)
	if s.lastOuter.known && (s.guessed || s.ofNode()) {
		s.watchSilence(p, outer.since(s.lastOuter))
	}
	if s.host != nil {
		s.boots = s.host.boots
	}
	s.lastOuter = outer
	s.last.keep(p)
}

// spareTails hands one log's ring, with the buffers of its lines, on to the next.
var spareTails = sync.Pool{New: func() any { return new([]payload) }}

func (s *stream) lengthenTail() {
	if s.tail == nil {
		spare, _ := spareTails.Get().(*[]payload)
		s.tail = (*spare)[:0]
	}
	s.tail = slices.Grow(s.tail, 1)[:len(s.tail)+1]
}

func (s *stream) watchSilence(p *payload, length time.Duration) {
	atBoot := s.host != nil && s.host.boots != s.boots
	if !atBoot && length < minSilence {
		return
	}
	shortest, ordinary := -1, 0
	for i := range s.silences {
		if other := &s.silences[i]; !other.atBoot {
			if ordinary++; shortest < 0 || other.length < s.silences[shortest].length {
				shortest = i
			}
		}
	}
	if !atBoot && ordinary == maxSilences {
		if length <= s.silences[shortest].length {
			return
		}
		s.silences = slices.Delete(s.silences, shortest, shortest+1)
	}
	gap := silence{length: length, atBoot: atBoot}
	gap.before.keep(&s.last)
	gap.after.keep(p)
	s.silences = append(s.silences, gap)
}

// note puts the stream on the sheet, once.
func (s *stream) note(sheet *intake.Sheet) {
	// What is left of a journal when its own lines are taken out is a title or a prompt.
	if s.noted || s.Lines == 0 || s.guessed && !s.first.at.known && !s.headed && len(sheet.Entries)+len(sheet.Streams) > 0 {
		return
	}
	s.noted = true
	fill := func(line *timeline.Line, p *payload) {
		*line = timeline.Line{Place: timeline.Place{File: sheet.File, Line: p.line}, Time: p.at.time()}
		line.Text, line.Level = readable(string(p.text), p.header)
		sheet.Settle(&line.Time, p.at.lacks, p.line, s.Host)
	}
	fill(&s.First, &s.first)
	fill(&s.Last, &s.last)
	s.Summary = &timeline.LogSummary{Templates: s.tally.note(sheet, s.Host)}
	if s.ofNode() {
		s.Silences = make([]timeline.Silence, len(s.silences))
		for i := range s.silences {
			fill(&s.Silences[i].Before, &s.silences[i].before)
			fill(&s.Silences[i].After, &s.silences[i].after)
		}
	} else if s.Source != timeline.SourceClient {
		s.Summary.Tail = make([]timeline.Line, len(s.tail))
		for i := range s.tail {
			fill(&s.Summary.Tail[i], &s.tail[(s.Lines+i)%len(s.tail)])
		}
	}
	sheet.Streams = append(sheet.Streams, s.Stream)
	if s.tail != nil {
		spareTails.Put(new(s.tail))
		s.tail = nil
	}
}

// readable returns what a line says, without its header, and its level. It cuts at a blank, so that no credential
// is cut in two and then missed by the mask.
func readable(text string, h header) (string, timeline.Level) {
	said, level := text[h.start:], timeline.Level(h.level)
	if h.syntax > klogSyntax {
		var line messages.Line
		if parsePayload(text, h, &line); line.Message != "" {
			said, level = line.Message, timeline.Level(line.Level)
			if failure := cmp.Or(line.Values.Get("err"), line.Values.Get("error")); failure != "" && failure != said {
				said += ": " + failure
			}
			if len(text) > h.start+3*lineLength && len(said) <= lineLength && strings.HasSuffix(text, said[len(said)*3/4:]) {
				return intake.CutAtBlank(said), level // the line was kept only up to here
			}
		}
	}
	if length := keptLength(h); len(said) > length {
		return intake.CutAtBlank(said[:length]), level
	}
	return said, level
}

// keptLength returns how much of a line a stream's summary holds.
func keptLength(h header) int {
	if h.syntax <= klogSyntax && (h.level == "" || h.level == "error" || h.level == "fatal") {
		return errorLength
	}
	return lineLength
}
