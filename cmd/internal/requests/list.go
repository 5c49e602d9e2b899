package requests

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/aftwake/aftwake/cmd/internal/spool"
	"github.com/aftwake/aftwake/parsers"
)

// The columns of CSV. A spooled request is those from the code on.
var listHeader = []string{"time", "seconds", "code", "verb", "resource", "namespace", "name", "user",
	"node", "sourceIPs", "userAgent", "auditID", "uri", "file", "line"}

// separator is a byte that decoded JSON cannot hold.
const separator = "\xff"

// List writes one line for each request, and returns how many there were.
func List(ctx context.Context, q Query, o Output) (count int, err error) {
	var held spool.Spool
	defer func() { err = errors.Join(err, held.Close()) }()
	requests, period, err := read(ctx, q, func(r parsers.Request) spool.Extent {
		if o.wantsJSON() {
			return held.Put(r.JSON())
		}
		return held.Put([]byte(strings.Join(cellsOf(r, o.Format), separator)))
	})
	if err != nil {
		return 0, err
	}
	if o.Format == formatCSV && !o.wantsJSON() {
		if err := o.csv(listHeader); err != nil {
			return 0, err
		}
	}
	var data []byte
	var failures jqFailures
	for request := range requests {
		if data, err = held.Get(data, request.value); err != nil {
			return count, err
		}
		if count++; o.wantsJSON() {
			err = failures.tolerate(o, o.json(ctx, data))
		} else {
			err = o.request(request.timing, strings.Split(string(data), separator), period.InFlightAt)
		}
		if err != nil || ctx.Err() != nil {
			return count, errors.Join(err, ctx.Err())
		}
	}
	return count, failures.err(count)
}

func cellsOf(r parsers.Request, format string) []string {
	code := ""
	if r.Code() != 0 {
		code = strconv.Itoa(r.Code())
	}
	cells := []string{code, r.Verb(), resourceOf(r), r.Namespace(), r.Name(), userOf(r)}
	if format != formatCSV && r.DryRun() {
		cells[1] += " (dry run)"
	}
	if format == formatText {
		return cells
	}
	return append(cells, r.Host(), strings.Join(r.SourceIPs(), " "), r.Agent(), r.ID(), r.URI(),
		strings.ToValidUTF8(r.Place().File, "\uFFFD"), strconv.Itoa(r.Place().Line))
}

func (o Output) request(when timing, cells []string, inFlightAt time.Time) error {
	received, took := time.UnixMicro(when.received), ""
	if when.timed() {
		took = o.length(inSeconds(when.took))
	}
	if o.Format == formatCSV {
		return o.csv(append([]string{received.UTC().Format("2006-01-02T15:04:05.000000Z"), took}, cells...))
	}
	code, verb, resource, namespace, name, user := cells[0], cells[1], cells[2], cells[3], cells[4], cells[5]
	switch {
	case name == "" && namespace != "":
		resource += " in " + namespace
	case name != "" && namespace != "" && !strings.HasPrefix(resource+"/", "namespaces/"):
		resource += " " + namespace + "/" + name
	case name != "":
		resource += " " + name
	}
	line := fmt.Sprintf("%s  %3s %7s  %-6s %s  by %s", received.In(o.Zone).Format("2006-01-02T15:04:05.000Z07:00"),
		orDash(code), orDash(took), verb, resource, user)
	if !inFlightAt.IsZero() {
		line += "  open for " + o.length(new(inFlightAt.Sub(received).Seconds()))
	}
	if o.Format == formatWide {
		line += fmt.Sprintf("  on %s  from %s  %s  %s  %s:%s", orDash(cells[6]), orDash(cells[7]), orDash(cells[8]), cells[9], cells[11], cells[12])
	}
	_, err := fmt.Fprintln(o.Writer, o.Scrubber.Line(line, 0))
	return err
}

// jqFailures lets an expression fail on some events and go on with the rest, as jq does.
type jqFailures struct {
	first error
	count int
}

func (f *jqFailures) tolerate(o Output, err error) error {
	if err == nil {
		return nil
	}
	// A buffered writer keeps its error, which tells it from one of the expression.
	if _, writeErr := o.Writer.Write(nil); writeErr != nil {
		return writeErr
	}
	if f.count++; f.first == nil {
		f.first = err
	}
	return nil
}

func (f *jqFailures) err(total int) error {
	if f.first == nil {
		return nil
	}
	return fmt.Errorf("%w (it failed on %d of %d events)", f.first, f.count, total)
}
