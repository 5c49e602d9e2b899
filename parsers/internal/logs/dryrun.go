package logs

import (
	"bytes"

	"github.com/aftwake/aftwake/timeline"
	"github.com/aftwake/aftwake/timeline/quick"
)

var (
	kubectlCommand = quick.New(`^(?:.{0,80}?[$#%>+❯] +)?(?:(?:sudo|time) )?(?:\S*/)?(?:kubectl|oc|k)(?:\.exe)? `)
	dryRunFlag     = []byte("--dry-run=server")
	dryRunNote     = []byte("(server dry run)")
)

// invocation follows one run of kubectl -v. A dry run is asked for in a request's body, so its URL and
// status look real. Only the command, and what kubectl prints beside the requests, tell it.
type invocation struct {
	process int
	writes  []*timeline.Entry
	dry     bool
	nextDry bool // the next request is of a dry run, whichever process makes it
}

// read takes a line that is no request.
func (v *invocation) read(text []byte) {
	switch {
	case bytes.HasSuffix(text, dryRunNote):
		if bytes.HasPrefix(text, []byte("evicting pod ")) {
			v.nextDry = true
		} else if bytes.Contains(text, []byte(`" deleted `)) {
			v.markDry()
		}
	case v.process == 0 && !v.nextDry && !bytes.Contains(text, dryRunFlag):
	case kubectlCommand.Match(text):
		*v = invocation{nextDry: bytes.Contains(text, dryRunFlag)}
	}
}

// request takes the entries that one line of a request yielded.
func (v *invocation) request(process int, entries []*timeline.Entry) {
	if process != v.process {
		*v = invocation{process: process, nextDry: v.nextDry}
	}
	for _, entry := range entries {
		if entry.Signal == timeline.EvictionAccepted || entry.Signal == timeline.ObjectDeleting {
			v.writes = append(v.writes, entry)
		}
	}
	if v.dry || v.nextDry {
		v.markDry()
	}
}

func (v *invocation) markDry() {
	for _, entry := range v.writes {
		entry.Signal, entry.Fields = timeline.ObjectWritten, entry.Fields.With("dryRun", "true")
		entry.Summary += ", as a dry run"
	}
	v.writes, v.dry, v.nextDry = nil, true, false
}
