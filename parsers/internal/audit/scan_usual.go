package audit

import "net/http"

// An API server writes the members of every event in one order, with no blanks. To expect each in turn is
// quicker than to read a key and look it up. Where an event differs, the general loop goes on.

const usualOpening = `{"kind":"Event","apiVersion":"audit.k8s.io/v1"`

// passes moves past a text, if that comes next and the event goes on after it.
func (c *cursor) passes(text string) bool {
	if end := c.at + len(text); c.at >= 0 && end < len(c.text) && string(c.text[c.at:end]) == text && c.text[end] > ' ' {
		c.at = end
		return true
	}
	return false
}

// scanUsualRequest reads the members that stand before the status.
func (s *scanner) scanUsualRequest(c *cursor) {
	if c.passes(`,"level":`) {
		c.takeText()
	}
	if c.passes(`,"auditID":`) {
		s.ID = c.takeText()
	}
	if c.passes(`,"stage":`) {
		s.Stage = c.takeText()
	}
	if c.passes(`,"requestURI":`) {
		s.uri = c.take()
	}
	if c.passes(`,"verb":`) {
		s.Verb = c.takeText()
	}
	if c.passes(`,"user":`) {
		s.User = scanUser(c)
	}
	if c.passes(`,"sourceIPs":`) {
		s.sourceIPs = c.take()
	}
	if c.passes(`,"userAgent":`) {
		s.Agent = c.takeText()
	}
	if c.passes(`,"objectRef":`) {
		s.scanObjectRef(c)
	}
}

// scanUsualAnswer reads the status and the members after it.
func (s *scanner) scanUsualAnswer(c *cursor) {
	if c.passes(`,"responseStatus":{"metadata":{},"code":200}`) {
		s.Code = http.StatusOK
	} else if c.passes(`,"responseStatus":`) {
		s.scanStatus(c)
	}
	if c.passes(`,"requestObject":`) {
		s.request = c.take()
	}
	if c.passes(`,"responseObject":`) {
		s.response = c.take()
	}
	if c.passes(`,"requestReceivedTimestamp":`) {
		s.Received = s.parseTime(c.takeText())
	}
	if c.passes(`,"stageTimestamp":`) {
		s.Staged = s.parseTime(c.takeText())
	}
	if c.passes(`,"annotations":`) {
		s.annotations = c.take()
	}
}

func (r *Record) scanUsualObjectRef(c *cursor) {
	if c.passes(`{"resource":`) {
		r.Resource = c.takeText()
	}
	if c.passes(`,"namespace":`) {
		r.Namespace = c.takeText()
	}
	if c.passes(`,"name":`) {
		r.Name = c.takeText()
	}
	if c.passes(`,"uid":`) {
		r.UID = c.takeText()
	}
	if c.passes(`,"apiGroup":`) {
		r.Group = c.takeText()
	}
	if c.passes(`,"apiVersion":`) {
		c.takeText()
	}
	if c.passes(`,"resourceVersion":`) {
		c.takeText()
	}
}
