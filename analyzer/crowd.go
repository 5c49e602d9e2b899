package analyzer

import (
	"slices"
	"sort"
	"time"

	"github.com/aftwake/aftwake/timeline"
)

// crowdLimit is how many findings on one object, or on the pods of one node, workload or budget, are tried as
// causes of one effect. Where thousands of pods fail, each could explain each, and the links alone would be quadratic.
const crowdLimit = 100

// crowd is the findings of some rules on one object or its pods. Past crowdLimit they are in order of start.
type crowd struct {
	findings []*Finding
	lasting  []*Finding // for each, the one that lasts longest of those up to it
}

func newCrowd(members []*timeline.Object, rules []string, byObject map[*timeline.Object][]*Finding) crowd {
	var c crowd
	for _, member := range members {
		for _, finding := range byObject[member] {
			if slices.Contains(rules, finding.Rule) {
				c.findings = append(c.findings, finding)
			}
		}
	}
	if len(c.findings) <= crowdLimit {
		return c
	}
	slices.SortStableFunc(c.findings, func(x, y *Finding) int { return x.Start.Compare(y.Start) })
	longest := c.findings[0]
	for _, finding := range c.findings {
		if !longest.Ongoing && (finding.Ongoing || finding.End.After(longest.End)) {
			longest = finding
		}
		c.lasting = append(c.lasting, longest)
	}
	return c
}

// near returns the findings that began last before the effect ended, and the longest-lasting earlier one.
func (c crowd) near(effect *Finding) []*Finding {
	if len(c.findings) <= crowdLimit {
		return c.findings
	}
	end := len(c.findings)
	if !effect.Start.IsZero() {
		end = max(c.begunBy(effect.End.Add(clockSlack)), crowdLimit)
	}
	return append(slices.Clip(c.findings[end-crowdLimit:end]), c.lasting[max(end-crowdLimit-1, 0)])
}

func (c crowd) begunBy(at time.Time) int {
	return sort.Search(len(c.findings), func(i int) bool { return c.findings[i].Start.After(at) })
}
