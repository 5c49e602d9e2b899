package parsers

import (
	"path"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/parsers/internal/bundle"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

// Whole bundles have a few empty files, holes and odd files. This file tells those from a loss by their scale.

// checkHoles notes the loss of a file that is in large part NUL bytes. A crash leaves only a few blocks of them.
func (r *reading) checkHoles(text *bundle.Text) {
	const leftByCrash, tolerated = 16 << 10, 25 // bytes, per cent
	inHoles, size := text.Holes()
	if inHoles <= leftByCrash || inHoles*100 <= size*tolerated {
		return
	}
	for _, stream := range r.sheet.Streams {
		stream.Partial = true
	}
	r.sheet.Lose(0, "%d%% of it is NUL bytes, so that much of its text is lost", inHoles*100/size)
}

// usuallyEmpty is how many files of each source may be empty in a whole bundle.
// A quiet program leaves an empty log, but even a dump of no objects has a few lines.
var usuallyEmpty = []struct {
	source         promise
	plural         string
	files, percent int
}{
	{promisesDump, "dumps of objects", 1, 10},
	{promisesAuditLog, "audit logs", 1, 90},
	{promisesNodeLog, "logs of nodes", 1, 90},
	{promisesContainerLog, "logs of containers", 9, 90},
}

var compressedName = quick.New(`\.(?:gz|zst|xz|bz2)$`)

// loseEmpty notes the loss of sources that are empty too often, as a full disk or a failed copy leaves them.
func loseEmpty(readings []*reading) {
	if !slices.ContainsFunc(readings, (*reading).isEmpty) {
		return
	}
	all, empty := map[promise]int{}, map[promise][]*reading{}
	for _, r := range readings {
		// Collectors save a previous log for each container, though few have one.
		if r.Link != "" || strings.Contains(path.Base(r.Path), "previous") {
			continue
		}
		source := r.promise
		all[source]++
		if !r.isEmpty() || source == promisesNothing {
			continue
		}
		empty[source] = append(empty[source], r)
		if r.Size == 0 && compressedName.MatchString(r.Path) {
			r.sheet.Lose(0, "this should be %s, but has no bytes, not even a compressor's header", source)
		}
	}
	for _, usual := range usuallyEmpty {
		files, total := empty[usual.source], all[usual.source]
		if len(files) > usual.files && len(files)*100 > total*usual.percent {
			files[0].sheet.Lose(0, "it is empty, as are %d of the %d %s", len(files), total, usual.plural)
		}
	}
}

func (r *reading) isEmpty() bool { return r.skipped == bundle.Empty }

// excuseOddFiles makes the losses of odd files minor, if together they are a small part of the input.
func excuseOddFiles(readings []*reading) {
	const smallPart = 20 // a twentieth
	var odd []*reading
	var oddSize, soundSize int64
	for _, r := range readings {
		switch isLost := slices.ContainsFunc(r.sheet.Problems, timeline.Problem.CastsDoubt); {
		case isLost && r.isOdd():
			odd, oddSize = append(odd, r), oddSize+r.Size
		case !isLost && r.skipped == "":
			soundSize += r.Size
		}
	}
	if oddSize*smallPart >= soundSize {
		return
	}
	for _, r := range odd {
		r.excuse()
	}
}

// sourceWord is in the name of a file or a folder that may hold evidence.
var sourceWord = quick.New(`(?i)audit|event|journal|kube|gather|inspect|dump|export|namespaces|cluster|` +
	`(?:^|[^a-z])(?:pods?|nodes?|logs?|syslog|messages|dmesg|jsonl|tar|tgz|zip)(?:[^a-z]|$)`)

// isOdd reports whether nothing marks the file as a source: not its name, its place, or what could be read of it.
// An archive, or what could not be opened, may hold anything.
func (r *reading) isOdd() bool {
	isFromCluster := func(object *timeline.Snapshot) bool { return object.Object.UID != "" }
	isLog := func(stream *timeline.Stream) bool { return stream.Source != timeline.SourceObject }
	switch {
	case r.Err != nil, r.promise != promisesNothing, sourceWord.MatchString(r.Name):
		return false
	case r.sheet.Format != "" && !r.isOneList():
		return false
	}
	return !slices.ContainsFunc(r.sheet.Snapshots, isFromCluster) && !slices.ContainsFunc(r.sheet.Streams, isLog)
}
