package model

import (
	"reflect"
	"runtime"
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
