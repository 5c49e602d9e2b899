// Package wording writes times, counts and places the same way in every output.
package wording

import (
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Number writes "1,200".
func Number(n int) string { return humanize.Comma(int64(n)) }

// Count writes "1 incident" or "1,200 incidents".
func Count(n int, noun string) string { return Number(n) + " " + english.PluralWord(n, noun, "") }

// List writes the names, and counts those that were left out: "a, b and 3 more".
func List(names []string, more int) string {
	if more == 0 {
		return strings.Join(names, ", ")
	}
	return strings.Join(names, ", ") + " and " + Number(more) + " more"
}

// Place writes "file:line", or the file alone for line 0.
func Place(file string, line int) string {
	if line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}
