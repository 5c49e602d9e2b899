package parsers

import (
	"bytes"
	"hash/crc64"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/aftwake/aftwake/parsers/internal/bundle"
	"github.com/aftwake/aftwake/parsers/internal/intake"
	"github.com/aftwake/aftwake/parsers/internal/kubectl"
	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

var (
	logName = regexp.MustCompile(`(?:\.log|\.logs?\.txt|(?:^|/)logs/[^/]+\.txt)` + compressed)
	// outputName is a log's name that tells of no program in a pod.
	outputName = quick.New(`(?i)^(?:errors?|out(?:put)?|std(?:err|out)|terminal|console|install|upgrade|helm|kubeadm|ticket|paste)\.`)
)

// isByHand tells a file that a person may have pasted together: it lies near the top, in no collector's layout.
func isByHand(file bundle.File, setting bundle.Setting) bool {
	isNearTop := file.Given || strings.Count(file.Name, "/") <= 1
	return isNearTop && setting == bundle.Setting{} && (!logName.MatchString(file.Path) || outputName.MatchString(path.Base(file.Path)))
}

// isNamedAsLog tells a file whose name may give it to a pod, as frontend.log and logs/frontend.txt do.
func isNamedAsLog(file bundle.File, setting bundle.Setting) bool {
	return setting == bundle.Setting{} && logName.MatchString(file.Path) && promiseOf(file, setting.Origin) == promisesNothing
}

// skipStrayLogs gives up each file that is a log only by its name, unless the bundle has a pod of that name or workload.
func skipStrayLogs(readings []*reading) {
	var names map[string]bool
	for _, r := range readings {
		if !r.mayBeLog {
			continue
		}
		if names == nil {
			names = podsAndWorkloads(readings)
		}
		if stem, _, _ := strings.Cut(path.Base(r.Path), "."); !names[stem] {
			r.skipped, r.sheet = unrecognised, &intake.Sheet{File: r.Name, Problems: slices.DeleteFunc(r.sheet.Problems, isRemark)}
		}
	}
}

func isRemark(problem timeline.Problem) bool { return !problem.Lost }

// podsAndWorkloads returns the name of each pod, and each start of it that a hyphen follows.
func podsAndWorkloads(readings []*reading) map[string]bool {
	names := map[string]bool{}
	for _, r := range readings {
		for _, snapshot := range r.sheet.Snapshots {
			if snapshot.Pod == nil && !slices.Contains([]string{"deployment", "statefulset", "daemonset", "job"}, snapshot.Object.Kind) {
				continue
			}
			for name := snapshot.Object.Name; name != ""; name = name[:max(strings.LastIndex(name, "-"), 0)] {
				names[name] = true
			}
		}
	}
	return names
}

// fewFiles is the most that people put together by hand.
const fewFiles = 12

// notePastes notes what is left over in the hand-made files of a small input. A file that gave nothing counts
// after all if it quotes a failure, unless it only lies beside evidence, as a README does.
func notePastes(readings []*reading, set *messages.Set) {
	if len(readings) > fewFiles {
		return
	}
	hasEvidence := slices.ContainsFunc(readings, (*reading).holdsEvidence)
	for _, r := range readings {
		isStray := r.skipped == unrecognised && (r.Given || !hasEvidence)
		if r.pasted == nil || r.skipped != "" && !isStray || len(r.sheet.Checks) > 0 {
			continue
		}
		paste := kubectl.Leftovers(r.sheet, r.pasted, set)
		if paste == nil || !r.holdsEvidence() && !kubectl.QuotesFailure(paste, set) {
			continue
		}
		if !r.holdsEvidence() {
			r.skipped, r.sheet.Format, r.sheet.Understood = "", "pasted error", 1
			r.sheet.Lines, r.sum = bytes.Count(bytes.TrimSpace(r.pasted), []byte("\n"))+1, crc64.Checksum(r.pasted, crc64.MakeTable(crc64.ISO))
		}
		r.paste = paste
	}
}

func (r *reading) holdsEvidence() bool {
	s := r.sheet
	return r.skipped == "" && len(s.Entries)+len(s.Snapshots)+len(s.Streams)+len(s.Checks)+s.Understood > 0
}
