package audit

import (
	"cmp"
	"encoding/binary"
	"time"

	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
)

// Record is the part of an audit event that is read from every line. Its slices point into the text
// that was scanned, and are valid no longer than that.
type Record struct {
	JSON []byte
	Line int
	Host string // the API server's node

	ID, Stage, Verb, Agent   []byte
	User, Impersonated       []byte
	Group, Resource          []byte
	Subresource              []byte
	Namespace, Name, UID     []byte
	Code                     int
	Received, Staged         time.Time
	uri, sourceIPs           value
	outcome, reason, message value // of responseStatus
	details, annotations     value
	request, response        value
}

// scanner fills a record from the text of one event.
type scanner struct {
	Record
	// The last time read, up to its minute: neighbouring lines nearly always share that.
	minuteText [len("2006-01-02T15:04:")]byte
	minute     int64
}

// scan reads the object that text starts with, and returns the offset after it. In a list of events it
// stops before the first of them instead.
func (s *scanner) scan(text []byte) int {
	s.Record = Record{}
	var legacy time.Time
	c := cursor{text: text}
	if c.passes(usualOpening) {
		s.scanUsualRequest(&c)
		s.scanUsualAnswer(&c)
	}
	for c.next() {
		switch string(c.key) {
		case "auditID":
			s.ID = c.takeText()
		case "stage":
			s.Stage = c.takeText()
		case "requestURI":
			s.uri = c.take()
		case "verb":
			s.Verb = c.takeText()
		case "user":
			s.User = scanUser(&c)
		case "impersonatedUser":
			s.Impersonated = scanUser(&c)
		case "sourceIPs":
			s.sourceIPs = c.take()
		case "userAgent":
			s.Agent = c.takeText()
		case "objectRef":
			s.scanObjectRef(&c)
		case "responseStatus":
			s.scanStatus(&c)
		case "requestObject":
			s.request = c.take()
		case "responseObject":
			s.response = c.take()
		case "requestReceivedTimestamp":
			s.Received = s.parseTime(c.takeText())
		case "stageTimestamp":
			s.Staged = s.parseTime(c.takeText())
		case "timestamp":
			legacy = parseTime(c.takeText())
		case "annotations":
			s.annotations = c.take()
		case "items":
			if s.ID == nil && text[c.at] == '[' {
				return c.at + 1
			}
			c.take()
		default:
			c.take()
		}
	}
	if c.at >= 0 {
		s.JSON = text[:c.at]
	}
	if s.Received.IsZero() || s.Staged.IsZero() {
		s.Received = cmp.Or(s.Received, legacy, s.Staged)
		s.Staged = cmp.Or(s.Staged, s.Received)
	}
	return c.at
}

func scanUser(c *cursor) (name []byte) {
	if !c.enter() {
		return nil
	}
	if c.passes(`{"username":`) {
		name = c.takeText()
	}
	if c.passes(`,"groups":`) {
		c.take()
	}
	for c.next() {
		if string(c.key) == "username" {
			name = c.takeText()
		} else {
			c.take()
		}
	}
	return name
}

func (r *Record) scanObjectRef(c *cursor) {
	if !c.enter() {
		return
	}
	for r.scanUsualObjectRef(c); c.next(); {
		switch string(c.key) {
		case "resource":
			r.Resource = c.takeText()
		case "subresource":
			r.Subresource = c.takeText()
		case "namespace":
			r.Namespace = c.takeText()
		case "name":
			r.Name = c.takeText()
		case "uid":
			r.UID = c.takeText()
		case "apiGroup":
			r.Group = c.takeText()
		default:
			c.take()
		}
	}
}

func (r *Record) scanStatus(c *cursor) {
	for inside := c.enter(); inside && c.next(); {
		switch member := c.take(); string(c.key) {
		case "code":
			r.Code = member.number()
		case "status":
			r.outcome = member
		case "reason":
			r.reason = member
		case "message":
			r.message = member
		case "details":
			r.details = member
		}
	}
}

func (s *scanner) parseTime(text []byte) time.Time {
	const seconds = len(s.minuteText)
	if len(text) != seconds+len("05.000000Z") || text[seconds+2] != '.' || text[len(text)-1] != 'Z' {
		return parseTime(text)
	}
	// The seconds take the place of the point, to make eight digits.
	digits := binary.LittleEndian.Uint64(text[seconds+1:])&^0xffff | uint64(binary.LittleEndian.Uint16(text[seconds:]))
	micros, isNumber := eightDigits(digits)
	if !isNumber {
		return time.Time{}
	}
	if s.minuteText[0] == 0 || [seconds]byte(text) != s.minuteText {
		at := parseTime(text)
		if at.IsZero() {
			return at
		}
		copy(s.minuteText[:], text)
		s.minute = at.Unix() - int64(at.Second())
	}
	return time.Unix(s.minute+micros/1e6, micros%1e6*1e3).UTC()
}

// eightDigits reads them at once: each step joins neighbours into a number of twice the width.
func eightDigits(text uint64) (number int64, isNumber bool) {
	n := text - lowBits*'0'
	if (n|(text+lowBits*(0x7f-'9')))&highBits != 0 {
		return 0, false
	}
	n = (n*10 + n>>8) & 0x00ff00ff00ff00ff
	n = (n*100 + n>>16) & 0x0000ffff0000ffff
	return int64(uint32(n*10000 + n>>32)), true
}

// isEvent tells an audit event from other JSON. A filter may have removed some of its fields.
func (r *Record) isEvent() bool {
	return len(r.Verb) > 0 && !r.Received.IsZero() && (r.ID != nil || r.uri != nil || r.Resource != nil)
}

func (r *Record) atStage(stage auditv1.Stage) bool { return string(r.Stage) == string(stage) }
