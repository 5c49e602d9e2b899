// Package systemctl reads the states of units from what systemctl status and systemctl list-units print.
// The journal lines below a status are left to the reader of logs.
package systemctl

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/aftwake/aftwake/timeline/quick"
)

// Unit is one unit as systemctl shows it. What the output leaves out is empty.
type Unit struct {
	Name string // without .service
	Line int    // of its state
	Text string // that line

	State, Detail string // "inactive" and "dead"
	Load, Enabled string
	Result, Exit  string
	Since, Zone   string // "2024-03-05 10:00:00" and "UTC"
	Age           time.Duration

	Host string // for the caller to fill in
}

// Reader takes a text's lines in order. The zero value is ready for use.
type Reader struct {
	units   []*Unit
	current *Unit // whose status is being read
}

const (
	// bullet is the mark before a name, whatever a terminal or a wrong encoding made of it.
	bullet   = `^\s*(?:[^\w\s#>$-]{1,3}\s+|[xo] )?`
	unitName = `([\w@:.\\-]+\.(?:service|mount))`
	states   = `(active|inactive|failed|activating|deactivating|reloading)`
)

var (
	title   = regexp.MustCompile(bullet + unitName + `(?: - .*|\s*)$`)
	row     = regexp.MustCompile(bullet + unitName + ` +(loaded|not-found|masked|bad-setting|error) +` + states + ` +([a-z-]+)`)
	field   = regexp.MustCompile(`^\s*(Loaded|Active|Process|Main PID|Drop-In|Docs|Tasks|Memory|Mem peak|CPU|CGroup|Duration|Invocation|TriggeredBy|Status|Condition|Cntrl PID|Control|IP|IO|Where|What): +(.*)`)
	branch  = quick.New("^(?:\\s*(?:[├└│]|[|`]-)| {8})")
	caption = quick.New(`^\s*(?:UNIT +LOAD +ACTIVE +SUB|(?:Legend: +)?(?:LOAD|ACTIVE|SUB) +[=→] |\d+ loaded units listed|To show all installed unit files)`)

	loaded = regexp.MustCompile(`^([a-z-]+)(?: \([^;)]*; ([a-z-]+))?`)
	active = regexp.MustCompile(`^` + states + `(?: \(([a-z-]+)\))?(?: \(Result: ([a-z-]+)\))?` +
		`(?: since \S+ ([\d-]{10} [\d:]{8})(?: ([\w+-]+))?(?:; (.*) ago)?)?`)
	badExit = quick.New(`\(code=\w+, ((?:status=[1-9]|signal=)[^)]*)\)`)
)

// Shows reports whether the line gives a unit's state.
func Shows(line []byte) bool {
	if value, found := bytes.CutPrefix(bytes.TrimSpace(line), []byte("Active: ")); found {
		return active.Match(value)
	}
	return namesUnit(line) && row.Match(line)
}

// IsCaption reports whether the line is the header or the legend of a list of units.
func IsCaption(line []byte) bool { return caption.Match(line) }

// namesUnit spares nearly every line of a log the regular expressions.
func namesUnit(line []byte) bool {
	const longest = 120
	start := line[:min(len(line), longest)]
	return bytes.Contains(start, []byte(".service")) || bytes.Contains(start, []byte(".mount"))
}

// Take tells whether the line is systemctl's own.
func (r *Reader) Take(number int, line []byte) bool {
	if r.current != nil && len(bytes.TrimSpace(line)) > 0 {
		if parts := field.FindSubmatch(line); parts != nil {
			r.current.set(number, string(parts[1]), string(parts[2]))
			return true
		}
		if branch.Match(line) && !title.Match(line) {
			return true
		}
		r.current = nil
	}
	if !namesUnit(line) {
		return false
	}
	if parts := title.FindSubmatch(line); parts != nil {
		r.current = r.add(parts[1])
		return true
	}
	parts := row.FindSubmatch(line)
	if parts == nil {
		return false
	}
	unit := r.add(parts[1])
	unit.Load, unit.State, unit.Detail = string(parts[2]), string(parts[3]), string(parts[4])
	unit.Line, unit.Text = number, strings.Join(strings.Fields(string(parts[0])), " ")
	return true
}

func (r *Reader) add(name []byte) *Unit {
	unit := &Unit{Name: strings.TrimSuffix(string(name), ".service")}
	r.units = append(r.units, unit)
	return unit
}

// Units returns the units that were named so far. One whose status is cut off above its state has none.
func (r *Reader) Units() []*Unit { return r.units }

func (u *Unit) set(number int, key, value string) {
	switch key {
	case "Loaded":
		if parts := loaded.FindStringSubmatch(value); parts != nil {
			u.Load, u.Enabled = parts[1], parts[2]
		}
	case "Active":
		if parts := active.FindStringSubmatch(value); parts != nil {
			u.State, u.Detail, u.Result = parts[1], parts[2], parts[3]
			u.Since, u.Zone, u.Age = parts[4], parts[5], parseSpan(parts[6])
			u.Line, u.Text = number, u.Name+": Active: "+parts[0]
		}
	case "Process", "Main PID":
		if parts := badExit.Submatches(value); parts != nil {
			u.Exit = parts[1]
		}
	}
}

const day = 24 * time.Hour

var (
	spanPart  = regexp.MustCompile(`(\d{1,3}) ?(year|month|week|day|h|min|ms|s)`)
	spanUnits = map[string]time.Duration{
		"year": 365 * day, "month": 30 * day, "week": 7 * day, "day": day,
		"h": time.Hour, "min": time.Minute, "s": time.Second, "ms": time.Millisecond,
	}
)

// parseSpan reads a length as systemd writes it, such as "1 day 2h" or "1min 30s".
func parseSpan(text string) (length time.Duration) {
	for _, parts := range spanPart.FindAllStringSubmatch(text, -1) {
		count, _ := strconv.Atoi(parts[1]) // it is three digits at most
		length += time.Duration(count) * spanUnits[parts[2]]
	}
	return length
}
