package analyzer

import "github.com/aftwake/aftwake/timeline"

// claims is what the rules so far have accounted for, which general rules are shown.
type claims struct {
	places   map[timeline.Place]bool
	cited    map[timeline.Place]*timeline.Entry
	findings map[*timeline.Object][]*Finding
	all      []*Finding
}

func newClaims() *claims {
	return &claims{places: map[timeline.Place]bool{}, cited: map[timeline.Place]*timeline.Entry{}, findings: map[*timeline.Object][]*Finding{}}
}

func (c *claims) take(passes ...*Pass) {
	for _, pass := range passes {
		for _, entry := range pass.claimed {
			c.add(entry)
		}
		for _, finding := range pass.findings {
			c.findings[finding.Object] = append(c.findings[finding.Object], finding)
			for _, entry := range finding.Evidence {
				c.cite(entry)
			}
		}
		c.all = append(c.all, pass.findings...)
	}
}

func (c *claims) cite(entry *timeline.Entry) {
	for _, line := range entry.WithWitnesses() {
		c.cited[line.Place] = line
	}
}

func (c *claims) add(entry *timeline.Entry) {
	c.places[entry.Place] = true
	for _, other := range entry.Witnesses {
		c.places[other.Place] = true
	}
	for _, other := range entry.Repeats {
		c.places[other.Place] = true
	}
}

// Claim says that the running rule accounts for the entries, with a finding or as harmless, so that
// general rules stay silent about them.
func (p *Pass) Claim(entries ...*timeline.Entry) {
	for _, entry := range entries {
		if entry != nil {
			p.claimed = append(p.claimed, entry)
		}
	}
}

// Claimed tells a general rule whether an earlier one has claimed what stands at a place.
func (p *Pass) Claimed(place timeline.Place) bool { return p.earlier != nil && p.earlier.places[place] }

// Cited shows a general rule the entry at a place, if an earlier rule's finding has it as evidence, or as another source's first witness of that.
func (p *Pass) Cited(place timeline.Place) *timeline.Entry {
	if p.earlier == nil {
		return nil
	}
	return p.earlier.cited[place]
}

// AllFound shows a general rule all that the earlier ones found. It must not change them.
func (p *Pass) AllFound() []*Finding {
	if p.earlier == nil {
		return nil
	}
	return p.earlier.all
}

// Found shows a general rule what the earlier ones found on an object. It must not change them.
func (p *Pass) Found(object *timeline.Object) []*Finding {
	if p.earlier == nil {
		return nil
	}
	return p.earlier.findings[object]
}
