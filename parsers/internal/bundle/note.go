package bundle

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"time"
)

// Note is what a collector wrote down about the files in one folder.
type Note struct {
	Folder    string    // a [File.Path]
	Collected time.Time // when it finished
	Around    time.Time // the same in an unknown zone, or only its day
	Host      string    // the one node that they are from
}

// Covers reports whether the note is about the file at that path.
func (n Note) Covers(file string) bool {
	rest, ok := strings.CutPrefix(file, n.Folder)
	return ok && (rest == "" || rest[0] == '/' || n.Folder == "/")
}

// ReadNote reads a file in which a collector notes its time or host.
func ReadNote(file File, head []byte) (Note, bool) {
	folder, base := path.Split(file.Path)
	folder = path.Clean(folder)
	note := Note{Folder: folder}
	switch {
	case base == "timestamp":
		note.Collected = latestStamp(string(head))
	case base == "metadata.yaml":
		if match := harvesterTime.FindSubmatch(head); match != nil {
			note.Collected, _ = time.Parse(time.RFC3339, string(match[1])) // zero if it is none
		}
	case strings.HasSuffix(folder, "/sos_commands/date") && (base == "date" || base == "date_--utc"):
		note = dateNote(path.Dir(path.Dir(folder)), string(head))
	case strings.HasSuffix(file.Path, "/systeminfo/date"):
		note = dateNote(path.Dir(folder), string(head))
	case strings.HasSuffix(file.Path, "/sos_commands/host/hostname"):
		note = Note{Folder: path.Dir(path.Dir(folder)), Host: string(hostName.Find(bytes.TrimSpace(head)))}
	case strings.HasSuffix(file.Path, "/systeminfo/hostname"):
		note = Note{Folder: path.Dir(folder), Host: string(hostName.Find(bytes.TrimSpace(head)))}
	}
	return note, note != Note{Folder: note.Folder}
}

var (
	harvesterTime = regexp.MustCompile(`(?m)^bundlecreatedat: "?([\dTZ:+-]+)`)
	hostName      = regexp.MustCompile(`^[\w.-]+$`)
)

// latestStamp reads must-gather's timestamp file, to which each of its commands appends a start and an end.
func latestStamp(text string) (latest time.Time) {
	for line := range strings.Lines(text) {
		if fields := strings.Fields(line); len(fields) >= 3 {
			if at, err := time.Parse("2006-01-02 15:04:05 -0700", strings.Join(fields[:3], " ")); err == nil && at.After(latest) {
				latest = at.UTC()
			}
		}
	}
	return latest
}

var zoneWord = regexp.MustCompile(` ([A-Z]{3,5}|[+-]\d{2,4})\b`)

// dateNote reads the output of date. A zone's abbreviation says nothing for certain, unless it is UTC.
func dateNote(folder, text string) Note {
	note := Note{Folder: folder}
	text = strings.Join(strings.Fields(text), " ")
	zone := zoneWord.FindString(text)
	for _, layout := range []string{
		"Mon Jan 2 15:04:05 2006", "Mon Jan 2 03:04:05 PM 2006", "Mon 2 Jan 2006 03:04:05 PM", "Mon 2 Jan 15:04:05 2006", "Mon 2 Jan 2006 15:04:05",
	} {
		if at, err := time.Parse(layout, strings.Replace(text, zone, "", 1)); err == nil {
			note.Around = at
		}
	}
	if zone == " UTC" || zone == " GMT" {
		note.Collected = note.Around
	}
	return note
}

// datedNames are the names that collectors and consoles give to what they save.
var datedNames = []struct {
	prefix  string
	pattern *regexp.Regexp
	layout  string
	exact   bool // in UTC, and to the minute or better
}{
	{"insights-", regexp.MustCompile(`\d{4}-\d\d-\d\d-\d{6}`), "2006-01-02-150405", true},
	{"eks_", regexp.MustCompile(`\d{4}-\d\d-\d\d_\d{4}-UTC`), "2006-01-02_1504-UTC", true},
	{"sosreport-", regexp.MustCompile(`\d{4}-\d\d-\d\d`), time.DateOnly, false},
	{"support-bundle", regexp.MustCompile(`\d{4}-\d\d-\d\d`), time.DateOnly, false},
	{"supportbundle_", regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d-\d\d-\d\dZ`), "2006-01-02T15-04-05Z", true},
	{"", regexp.MustCompile(`-\d{4}-\d\d-\d\d_\d\d_\d\d_\d\d`), "-2006-01-02_15_04_05", false},
}

// NameNote reads the time of collection from the name of a folder or an archive.
func NameNote(folder string) (Note, bool) {
	base := path.Base(folder)
	for _, dated := range datedNames {
		if !strings.HasPrefix(base, dated.prefix) {
			continue
		}
		at, err := time.Parse(dated.layout, dated.pattern.FindString(base))
		switch {
		case err != nil:
		case dated.exact:
			return Note{Folder: folder, Collected: at}, true
		default:
			return Note{Folder: folder, Around: at}, true
		}
	}
	return Note{}, false
}
