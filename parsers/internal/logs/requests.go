package logs

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/aftwake/aftwake/parsers/internal/messages"
	"github.com/aftwake/aftwake/timeline/quick"
)

// isRoundTrip tells whether the line is client-go's account of a request, as at kubectl -v=6 and above.
func isRoundTrip(p *payload) bool {
	header := p.text[:p.header.start]
	return p.header.syntax == klogSyntax && bytes.HasSuffix(header[:max(bytes.LastIndexByte(header, ':'), 0)], []byte("round_trippers.go"))
}

// requests are those that were sent and not yet answered. At -v=7 and 8 a response does not name its request.
type requests []request

type request struct {
	target string // verb and URL
	sent   stamp
}

var (
	requestLine  = quick.New(`^[A-Z]+ https?://\S+$`)
	responseLine = quick.New(`^Response Status: (.*) in (\d+) milliseconds`)
)

// complete returns a line's message. For a response of any version and level, that is the wording of
// -v=6 before Kubernetes 1.33: "VERB URL STATUS in N milliseconds".
func (r *requests) complete(line *messages.Line, at stamp) string {
	get := line.Values.Get
	target, status, milliseconds := get("verb")+" "+get("url"), get("status"), get("milliseconds")
	if parts := responseLine.Submatches(line.Message); parts != nil {
		status, milliseconds = parts[1], parts[2]
	} else if line.Message != "Response" {
		if line.Message != "Request" {
			target = line.Message
		}
		if requestLine.MatchString(target) {
			const maxOpen = 1024
			*r = append((*r)[max(len(*r)-maxOpen, 0):], request{target, at})
		}
		return line.Message
	}
	if get("url") == "" {
		length, _ := strconv.Atoi(milliseconds)
		if target = r.answer(at, time.Duration(length)*time.Millisecond); target == "" {
			return line.Message
		}
	}
	return fmt.Sprintf("%s %s in %s milliseconds", target, status, milliseconds)
}

// answer takes out the request that was sent the given time ago. It names none if two could be meant.
func (r *requests) answer(at stamp, took time.Duration) string {
	if len(*r) == 0 {
		return ""
	}
	miss := func(open request) time.Duration { return (at.since(open.sent) - took).Abs() }
	best := slices.MinFunc(*r, func(a, b request) int { return int(miss(a) - miss(b)) })
	i := slices.Index(*r, best)
	*r = slices.Delete(*r, i, i+1)
	const resolution = 2 * time.Millisecond
	doubtful := best.target == ""
	for i, rival := range *r {
		if rival.target != best.target && miss(rival)-miss(best) < resolution {
			(*r)[i].target, doubtful = "", true
		}
	}
	if doubtful {
		return ""
	}
	return best.target
}
