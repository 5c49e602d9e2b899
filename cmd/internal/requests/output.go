package requests

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/aftwake/aftwake/cmd/internal/jq"
	"github.com/aftwake/aftwake/cmd/internal/scrub"
)

// The values of --output.
const (
	formatText = "text"
	formatWide = "wide"
	formatJSON = "json"
	formatCSV  = "csv"
)

// Formats lists the values of [Output.Format]. The first is the default.
var Formats = []string{formatText, formatWide, formatJSON, formatCSV}

// Output says how to write an answer. Everything from a bundle passes through its scrubber.
type Output struct {
	Writer   *bufio.Writer
	Format   string
	JQ       *jq.Program // if set, it gets the JSON
	Scrubber scrub.Scrubber
	Zone     *time.Location
	All      bool // a table has every row, in text too
}

func (o Output) wantsJSON() bool { return o.JQ != nil || o.Format == formatJSON }

// json writes a document on one line.
func (o Output) json(ctx context.Context, document []byte) error {
	var compact bytes.Buffer
	if bytes.ContainsAny(document, "\r\n\t") && json.Compact(&compact, document) == nil {
		document = compact.Bytes()
	}
	masked := o.Scrubber.Mask(string(document))
	if o.JQ != nil {
		return o.JQ.Write(ctx, o.Writer, []byte(masked))
	}
	_, err := fmt.Fprintln(o.Writer, scrub.PrintableJSON(masked))
	return err
}

func (o Output) csv(cells []string) error {
	safe := make([]string, len(cells))
	for i, cell := range cells {
		safe[i] = scrub.NoFormula(o.Scrubber.Line(cell, 0))
	}
	var line bytes.Buffer
	if err := csv.NewWriter(&line).WriteAll([][]string{safe}); err != nil {
		return err
	}
	_, err := o.Writer.Write(line.Bytes())
	return err
}

// writeTable writes rows as JSON, one a line, or their cells as CSV or in columns.
func writeTable[Row any](ctx context.Context, o Output, header []string, rows []Row, cells func(Row) []string) error {
	if o.wantsJSON() {
		for _, row := range rows {
			document, err := json.Marshal(row)
			if err == nil {
				err = o.json(ctx, document)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	lines := [][]string{header}
	for _, row := range rows {
		lines = append(lines, cells(row))
	}
	columns := tabwriter.NewWriter(o.Writer, 0, 0, 2, ' ', 0)
	for i, line := range lines {
		if o.Format == formatCSV {
			if err := o.csv(line); err != nil {
				return err
			}
			continue
		}
		shown := make([]string, len(line))
		for j, cell := range line {
			if shown[j] = orDash(o.Scrubber.Line(cell, 0)); i == 0 {
				shown[j] = strings.ToUpper(cell)
			}
		}
		fmt.Fprintln(columns, strings.Join(shown, "\t"))
	}
	return columns.Flush()
}

func orDash(cell string) string {
	if cell == "" {
		return "-"
	}
	return cell
}

// length writes seconds in full for CSV, and briefly for people.
func (o Output) length(seconds *float64) string {
	switch {
	case seconds == nil:
		return ""
	case o.Format == formatCSV:
		return strconv.FormatFloat(*seconds, 'f', -1, 64)
	case *seconds < 0.00995:
		return fmt.Sprintf("%.1fms", *seconds*1000)
	case *seconds < 0.9995:
		return fmt.Sprintf("%.0fms", *seconds*1000)
	case *seconds < 120:
		return fmt.Sprintf("%.1fs", *seconds)
	}
	return (time.Duration(*seconds) * time.Second).String()
}

func inSeconds(micros int64) *float64 { return new(float64(micros) / 1e6) }
