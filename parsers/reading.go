package parsers

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/aftwake/aftwake/parsers/internal/bundle"
	"github.com/aftwake/aftwake/parsers/internal/collected"
	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/store"
	"github.com/aftwake/aftwake/timeline"
)

// reading is what came of one file.
type reading struct {
	bundle.File
	machine  string // see [bundle.Setting]
	sheet    *intake.Sheet
	note     *bundle.Note
	sum      uint64 // of its text
	skipped  string // why its sheet is no evidence
	original string // the file that it is a copy of, or a link to
	mayBeLog bool   // no format knew it, and it was read as a log only for its name
	promise  promise
	pasted   []byte // all its text, if it is small and may be hand-made
	paste    *timeline.Paste
	missing  promise // what it should have been, if it is garbage
}

// readFiles reads each file as the first of the formats that fits it, and returns the readings by name.
func readFiles(ctx context.Context, tree *bundle.Tree, formats []intake.Format, spool *store.Spool, options Options) ([]*reading, error) {
	var lock sync.Mutex
	var readings []*reading
	err := tree.Walk(ctx, bundle.Visitor{
		Workers: options.workers(), Progress: options.Progress,
		Visit: func(file bundle.File, text *bundle.Text) {
			sheet := &intake.Sheet{File: file.Name, Limits: options.Limits.ofFile(), Spool: spool}
			r := &reading{File: file, skipped: file.Reason, sheet: sheet}
			var setting bundle.Setting
			if file.Reason == "" { // half of a must-gather's files are copies of /proc and /sys
				setting = bundle.Locate(file)
				r.promise = promiseOf(file, setting.Origin)
			}
			if text != nil {
				r.read(text, setting, formats)
				r.packSettled()
			} else if file.Err != nil {
				r.lose(file.Err)
			}
			lock.Lock()
			defer lock.Unlock()
			if readings = append(readings, r); len(readings) > fewFiles {
				r.pasted = nil
			}
		},
	})
	slices.SortFunc(readings, func(a, b *reading) int { return cmp.Or(strings.Compare(a.Name, b.Name), a.Root-b.Root) })
	// A temporary file that cannot be written is no fault of the bundle's.
	for _, r := range readings {
		if failure, isSpool := errors.AsType[*store.SpoolError](r.Err); isSpool {
			return nil, failure
		}
	}
	if spool != nil && spool.Err() != nil {
		return nil, spool.Err()
	}
	return readings, err
}

func (r *reading) read(text *bundle.Text, setting bundle.Setting, formats []intake.Format) {
	defer func() {
		if failure := recover(); failure != nil {
			// What a parser left half written cannot be trusted.
			r.sheet = &intake.Sheet{File: r.Name}
			r.lose(faultError(failure))
		}
	}()
	r.machine, r.sheet.Origin = setting.Machine, setting.Origin
	r.sheet.Origin.ByHand = isByHand(r.File, setting)
	head := text.Head()
	if note, ok := bundle.ReadNote(r.File, head); ok {
		r.note, r.sheet.Format = &note, "collector's note"
		return
	}
	if r.sheet.Origin.ByHand && len(head) < intake.HeadSize {
		r.pasted = bytes.Clone(head)
	}
	format, reason := sniff(head, r.sheet.Origin, formats)
	if expected, isKnown := collected.At(r.Path); isKnown && slices.ContainsFunc(formats, collected.IsFormat) {
		format, reason = expected, ""
	}
	if reason == unrecognised && text.Err() == nil && isNamedAsLog(r.File, setting) {
		format, reason = sniff(head, intake.Origin{Log: true}, formats)
		r.mayBeLog = reason == ""
	}
	if text.AfterHole && len(head) == 0 { // as a crash or a failed copy leaves a file
		reason = bundle.BinaryData
	}
	if reason != "" {
		if text.Err() != nil {
			r.lose(text.Err())
		} else {
			r.skip(reason, head)
		}
		return
	}
	template := isTemplate(head) // reading overwrites the head
	r.sheet.Format, r.sheet.CoreIsIdle = format.Name, text.CoreIsIdle
	err := format.Read(r.sheet, text)
	r.sum = text.Sum()
	// A parser sees damage to the file only as bad syntax.
	if err = cmp.Or(text.Err(), err); err != nil {
		r.lose(err)
		return
	}
	r.checkHoles(text)
	r.checkAuditLog()
	if template {
		r.excuse()
	}
}

// packSettled packs the file's events and the summaries of its logs, unless a time in them may still change.
func (r *reading) packSettled() {
	if len(r.sheet.Unsettled) == 0 {
		r.sheet.Events.Pack()
		for _, stream := range r.sheet.Streams {
			stream.Pack()
		}
	}
}

func faultError(recovered any) error {
	return fmt.Errorf("a fault in aftwake lost this file; please report it: %v", recovered)
}

const unrecognised = "not a log, an object or kubectl's output"

func sniff(head []byte, origin intake.Origin, formats []intake.Format) (format intake.Format, skipped string) {
	if bytes.IndexByte(head, 0) >= 0 {
		head = bytes.ReplaceAll(head, []byte{0}, nil)
	}
	for _, format := range formats {
		if format.Claims != nil && format.Claims(head, origin) {
			return format, ""
		}
	}
	if reason := bundle.Foreign(head); reason != "" {
		return format, reason
	}
	for _, format := range formats {
		if format.Sniff(head, origin) {
			return format, ""
		}
	}
	return format, unrecognised
}

// lose notes why the file, or the rest of it, could not be read.
func (r *reading) lose(err error) {
	for _, stream := range r.sheet.Streams {
		stream.Partial = true
	}
	if r.sheet.Format == "" {
		r.skipped = err.Error()
	}
	if bundle.Interrupted(err) { // said once for the whole bundle
		return
	}
	// It goes first, since it may be the cause of all that the parser could not read.
	effects := r.sheet.Problems
	if r.sheet.Problems = nil; r.sheet.Lines > 0 {
		r.sheet.Lose(r.sheet.Lines, "%v; read up to here", err)
	} else {
		r.sheet.Lose(0, "%v", err)
	}
	r.sheet.Problems = append(r.sheet.Problems, effects...)
}

func sheetsOf(readings []*reading) []*intake.Sheet {
	sheets := make([]*intake.Sheet, len(readings))
	for i, r := range readings {
		sheets[i] = r.sheet
	}
	return sheets
}
