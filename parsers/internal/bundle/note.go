package bundle

import (
	"bytes"
	"cmp"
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
	Local     time.Time // the same by the node's wall clock, written as if in UTC
	Host      string    // the one node that they are from
}

// Notes holds the notes of a bundle by folder. The zero value holds none.
type Notes struct {
	own     map[string]Note
	inherit map[string]Note // what holds in each folder that was asked about
}

// Add joins a note to those of its folder.
func (n *Notes) Add(note Note) {
	if n.own == nil {
		n.own = map[string]Note{}
	}
	folder := note.Folder
	if folder == "/" || folder == "." {
		folder = ""
	}
	n.own[folder], n.inherit = note.or(n.own[folder]), nil
}

// For returns what the nearest notes say about a path, and what the names of the folders around it do.
func (n *Notes) For(file string) Note {
	folder := file[:max(strings.LastIndexByte(file, '/'), 0)] // not path.Dir, which would clean it again
	note, known := n.inherit[folder]
	if known {
		return note
	}
	if note = note.or(n.own[folder]).or(nameNote(folder)); folder != "" {
		note = note.or(n.For(folder))
	}
	if n.inherit == nil {
		n.inherit = map[string]Note{}
	}
	n.inherit[folder] = note
	return note
}

func (n Note) or(other Note) Note {
	return Note{
		Folder: n.Folder, Host: cmp.Or(n.Host, other.Host), Collected: cmp.Or(n.Collected, other.Collected),
		Around: cmp.Or(n.Around, other.Around), Local: cmp.Or(n.Local, other.Local),
	}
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
		if base != "date" {
			note.Local = time.Time{}
		}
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
			note.Around, note.Local = at, at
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

// nameNote reads the time of collection from the name of a folder or an archive.
func nameNote(folder string) Note {
	base := path.Base(folder)
	for _, dated := range datedNames {
		if !strings.HasPrefix(base, dated.prefix) || !strings.Contains(base, "-20") && !strings.Contains(base, "_20") {
			continue
		}
		at, err := time.Parse(dated.layout, dated.pattern.FindString(base))
		switch {
		case err != nil:
		case dated.exact:
			return Note{Folder: folder, Collected: at}
		default:
			return Note{Folder: folder, Around: at}
		}
	}
	return Note{}
}
