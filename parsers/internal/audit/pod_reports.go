package audit

import (
	"slices"

	"github.com/aftwake/aftwake/parsers/internal/objects"
	"github.com/aftwake/aftwake/timeline"
)

// podReports are the bodies of the latest writes to pods' statuses. They are decoded many at a time: alone among
// hundreds of other lines, one finds none of its code in the processor's cache.
type podReports struct {
	waiting []podReport
	text    []byte
	pods    map[key]bool // whether one of its bodies is the whole pod
}

type podReport struct {
	json    value
	carrier objects.Carrier
	host    string
}

func (a *analysis) notePodReport(pod timeline.Ref) {
	const room = 256 << 10
	body, carrier := a.bodyOf(pod)
	r := &a.reports
	if len(r.text)+len(body) > cap(r.text) {
		a.readReports()
		r.text = slices.Grow(r.text, max(room, len(body)))
	}
	if r.pods == nil {
		r.pods = map[key]bool{}
	}
	r.text = append(r.text, body...)
	r.waiting = append(r.waiting, podReport{r.text[len(r.text)-len(body):], carrier, a.Host})
	r.pods[refKey(pod)] = r.pods[refKey(pod)] || body.isObject() && !carrier.Patch
}

// catchUp must come before anything else reads or changes what bodies have shown of a pod.
func (a *analysis) catchUp(pod timeline.Ref) {
	if _, waits := a.reports.pods[refKey(pod)]; waits {
		a.readReports()
	}
}

// hasShown reports whether a body has shown the pod, even if it is not decoded yet.
func (a *analysis) hasShown(pod timeline.Ref) bool {
	if a.reports.pods[refKey(pod)] {
		return true
	}
	a.catchUp(pod)
	_, known := a.snapshots[refKey(pod)]
	return known || a.unread.byPod[refKey(pod)] != nil
}

func (a *analysis) readReports() {
	r := &a.reports
	for _, report := range r.waiting {
		a.takeBody(report.json, report.carrier, report.host)
	}
	r.waiting, r.text = r.waiting[:0], r.text[:0]
	clear(r.pods)
}
