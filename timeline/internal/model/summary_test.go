package model

import (
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"
)

func TestAPackedSummaryReadsAsItWas(t *testing.T) {
	at := time.Date(2024, time.March, 5, 10, 0, 0, 123, time.UTC)
	tail := []Line{
		{Place: Place{"0.log.1", 7}, Time: at, Text: "starting"},
		{Place: Place{"0.log", 1}, Text: "no time, and \xff"},
		{Place: Place{"0.log", 2}, Time: at.Add(time.Hour), Text: "failed", Level: LevelError},
	}
	quiet := &Template{Text: "starting", Level: "info", Count: FloodLines - 1, First: tail[0], Last: tail[0], Keys: []uint32{1 << 31}}
	flood := &Template{Text: "no time, and <*>", Count: FloodLines, First: tail[1], Last: tail[1], Keys: []uint32{2}}
	failure := &Template{Text: "failed", Unit: "api", Level: "error", Count: 2, First: tail[0], Last: tail[2], Keys: []uint32{3, 4},
		Step: time.Minute, Histogram: []Bucket{{-time.Second, 1}, {time.Hour, 1}}}
	log := &Stream{Summary: &LogSummary{Tail: tail, Templates: []*Template{quiet, flood, failure}}}
	for _, before := range []func(){func() {}, log.Pack, runtime.GC} {
		before()
		if !reflect.DeepEqual(log.Tail(), tail) || !reflect.DeepEqual(log.Templates(), []*Template{quiet, flood, failure}) ||
			!reflect.DeepEqual(log.LoudTemplates(), []*Template{flood, failure}) {
			t.Fatalf("got %v, %v and %v", log.Tail(), log.Templates(), log.LoudTemplates())
		}
	}
}

func TestPackedEventsKeepEveryField(t *testing.T) {
	event := &Event{Count: 3, First: time.Unix(1, 2).UTC(), Last: time.Unix(3, 4).UTC()}
	event.Line = 7
	var fill func(reflect.Value, string)
	fill = func(value reflect.Value, name string) {
		switch {
		case value.Kind() == reflect.String:
			value.SetString(name)
		case !value.IsZero() && value.Type() != reflect.TypeFor[Place]():
		case value.Kind() != reflect.Struct:
			t.Fatalf("%s is not set", name)
		default:
			for field, part := range value.Fields() {
				fill(part, name+field.Name)
			}
		}
	}
	for field, value := range reflect.ValueOf(event).Elem().Fields() {
		fill(value, field.Name)
	}
	events := slices.Repeat([]*Event{event, {}}, 600)
	var evidence Evidence
	for i, event := range events {
		evidence.Events.Add(event, i < 1100)
	}
	if got := New(&evidence).Events(); !reflect.DeepEqual(got, events) {
		t.Errorf("got %d events, the first %+v", len(got), got[0])
	}
}

func TestAnEventIsNotPackedWhileItsTimeMayChange(t *testing.T) {
	var evidence Evidence
	aged, settled := new(Event), time.Date(2024, time.March, 5, 10, 0, 0, 0, time.UTC)
	for range 2 * eventsPerPack {
		evidence.Events.Add(aged, false)
	}
	aged.First = settled
	if got := New(&evidence).Events()[0].First; !got.Equal(settled) {
		t.Errorf("got %v", got)
	}
}

func TestLinesThatWereReadBeforeTheClockWasKnownMoveOntoIt(t *testing.T) {
	at := time.Date(2024, time.March, 5, 10, 0, 0, 0, time.UTC)
	line := Line{Time: at, Text: "failed"}
	log := &Stream{Summary: &LogSummary{Tail: []Line{line}, Templates: []*Template{{Level: "error", First: line, Last: line}}}}
	log.Pack()
	log.Tail()
	log.Templates()
	log.LoudTemplates()
	SetClock(log, Clock{{Time: at, Fields: Fields{{"offset", "60s"}}}})
	for _, got := range []time.Time{log.Tail()[0].Time, log.Templates()[0].Last.Time, log.LoudTemplates()[0].First.Time} {
		if want := at.Add(-time.Minute); !got.Equal(want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
