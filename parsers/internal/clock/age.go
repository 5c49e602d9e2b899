package clock

import (
	"cmp"
	"slices"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/intake"
)

// settleAges counts each file's ages back from the best "now" there is: when it was collected, when a
// fact that another file dates had that age, when the bundle was collected, or the latest time of all.
func (o *Outcome) settleAges(files []*File, year int) {
	aged := slices.DeleteFunc(slices.Clone(files), func(file *File) bool { return len(file.lacking(intake.NoNow)) == 0 })
	if len(aged) == 0 {
		return
	}
	dated := facts{}
	var newest time.Time
	for _, file := range files {
		newest = later(newest, later(file.newest(intake.NoNow), file.Collected))
		ages := file.pending(intake.NoNow)
		for _, entry := range file.Sheet.Entries {
			if key, ok := factOf(entry, file.Sheet.Origin.Node); ok && !ages[&entry.Time] && !entry.Approximate {
				dated.add(key, entry.Time)
			}
		}
	}
	var guessed []*File
	for _, file := range aged {
		now := file.Collected
		if now.IsZero() {
			now = cmp.Or(file.nowFrom(dated), o.Collected)
		}
		if now.IsZero() {
			guessed = append(guessed, file)
			now = cmp.Or(newest, inYear(intake.PlaceholderNow, cmp.Or(year, intake.PlaceholderYear)))
		}
		for _, age := range file.lacking(intake.NoNow) {
			*age.Time = now.Add(age.Time.Sub(intake.PlaceholderNow))
		}
	}
	if newest.IsZero() {
		o.YearUnknown = year == 0
		o.assume(guessed, "it gives only ages, and no input says when it was collected: the intervals are right, but the dates and times of day are made up (paste the output of date -u with it)")
	} else {
		o.assume(guessed, "it does not say when it was collected, so its ages are counted back from the latest time in the input")
	}
}

// nowFrom returns when the file was collected, if it gives the age of a fact that occurred only once.
func (f *File) nowFrom(dated facts) (now time.Time) {
	ages, earliest := f.pending(intake.NoNow), f.newest(intake.NoNow)
	precision := time.Minute // the coarsest age that will do
	for _, entry := range f.Sheet.Entries {
		key, _ := factOf(entry, f.Sheet.Origin.Node)
		if !ages[&entry.Time] || len(dated[key]) != 1 || entry.Times() > 1 || entry.Precision > precision {
			continue
		}
		candidate := dated[key][0].Add(intake.PlaceholderNow.Sub(entry.Time))
		if !candidate.Add(entry.Precision + time.Second).Before(earliest) {
			now, precision = later(candidate, earliest), entry.Precision
		}
	}
	return now
}
