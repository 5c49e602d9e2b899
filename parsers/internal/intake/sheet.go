package intake

import (
	"fmt"
	"strings"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/store"
	"github.com/aftwake/aftwake/timeline"
)

// Lack says what a time is missing as its source wrote it. It is settled once all files are read.
type Lack uint8

// What a time can lack.
const (
	NoYear Lack = 1 << iota // it lies in [PlaceholderYear]
	NoZone                  // it is a wall-clock time, written as if in UTC
	NoNow                   // it is an age, counted back from [PlaceholderNow]
)

// PlaceholderYear is a leap year, so that it holds every day that a log can name.
const PlaceholderYear = 2000

// PlaceholderNow stands for the time of collection until that is known.
var PlaceholderNow = time.Date(PlaceholderYear, time.July, 1, 0, 0, 0, 0, time.UTC)

// Unsettled is a time on a sheet that still lacks something.
type Unsettled struct {
	Time  *time.Time
	Lacks Lack
	Line  int
	Host  string // whose clock it is, in a file that joins several
}

// Sheet holds what one file says. One goroutine writes it.
type Sheet struct {
	File   string // as evidence cites it
	Origin Origin
	Format string // what it was read as, in a few words; a parser may refine its family's name
	Limits Limits
	Spool  *store.Spool // keeps text for later questions; with nil, none is kept
	// CoreIsIdle may be nil; see [Sheet.HasIdleCore].
	CoreIsIdle func() bool
	// Logged, if set, is given each line of a log, in place of noting what it says.
	Logged func(*Logged)
	// Verbatim tells that the file is a log, and holds each of its lines as it reads, in one piece.
	Verbatim bool

	Lines, Understood int

	Entries   []*timeline.Entry
	Snapshots []*timeline.Snapshot
	Manifests []*timeline.Snapshot
	Events    timeline.EventList
	Streams   []*timeline.Stream
	Listings  []timeline.Listing
	Checks    []*timeline.Check
	Problems  []timeline.Problem
	Unsettled []Unsettled

	Dated     time.Time // the latest full date in the file, which anchors its lines that have no year
	Collected time.Time // when the file says that it was collected
	// Zones holds the offsets east of UTC that the file itself proves, by host; "" is for the whole file.
	Zones map[string]time.Duration
	// ZoneHint is an offset in which somebody near the cluster keeps time. It proves nothing about any line.
	ZoneHint time.Duration
}

// HasIdleCore tells whether a parser would gain by a second goroutine. Its answer must change no result.
func (s *Sheet) HasIdleCore() bool { return s.CoreIsIdle != nil && s.CoreIsIdle() }

// Add notes an entry that stands on entry.Line, and what its times lack.
func (s *Sheet) Add(entry *timeline.Entry, lacks Lack) {
	entry.File = s.File
	s.Entries = append(s.Entries, entry)
	s.Settle(&entry.Time, lacks, entry.Line, entry.Host)
	s.Settle(&entry.LastTime, lacks, max(entry.Line, entry.LastLine), entry.Host)
}

// Settle asks for a time to be completed in place, so it must not be copied or moved afterwards.
func (s *Sheet) Settle(at *time.Time, lacks Lack, line int, host string) {
	if lacks != 0 && !at.IsZero() {
		s.Unsettled = append(s.Unsettled, Unsettled{at, lacks, line, host})
	}
}

// Lose notes that something at a line could not be read, or is missing. The report then cannot vouch for the cluster.
func (s *Sheet) Lose(line int, format string, args ...any) {
	s.Problems = append(s.Problems, timeline.Problem{
		Place: timeline.Place{File: s.File, Line: line}, Message: fmt.Sprintf(format, args...), Lost: true,
	})
}

// LoseMinor is [Sheet.Lose] for what whole bundles lack too, so that it casts no doubt on the report.
func (s *Sheet) LoseMinor(line int, format string, args ...any) {
	s.Lose(line, format, args...)
	s.Problems[len(s.Problems)-1].Minor = true
}

// maxQuote bounds the memory that one entry's text takes. Outputs shorten it further, after masking.
const maxQuote = 2048

// Quote returns a copy of text to keep, cut at a blank if it is long.
func Quote[T string | []byte](text T) string {
	if len(text) <= maxQuote {
		var quote strings.Builder
		quote.Write([]byte(text)) // one copy, whichever type it is
		return quote.String()
	}
	return CutAtBlank(string(text[:maxQuote]))
}

// Shorten is [Quote] for a text that is no part of a longer one, and so needs no copy.
func Shorten(text string) string {
	if len(text) <= maxQuote {
		return text
	}
	return Quote(text)
}

// CutAtBlank ends a text that was cut short with its last whole word, so that no credential is left
// in part and then missed by the mask.
func CutAtBlank(text string) string {
	return text[:max(strings.LastIndexAny(text, " \t\n,"), 0)] + " …"
}
