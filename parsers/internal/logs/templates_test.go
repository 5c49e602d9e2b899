package logs

import "testing"

func TestEverySyntaxGivesTheSameTemplate(t *testing.T) {
	for _, line := range []string{
		`E0301 10:00:00.000000       1 a.go:1] "Sync failed" err="open \"db\": try 7" pod="shop/a"`,
		`{"level":"error","ts":"2024-03-01T10:00:00Z","msg":"Sync failed","id":"x","error":"open \"db\": try 7"}`,
		`{"error": "open \"db\": try 7", "message": "Sync failed", "severity": "ERROR"}`,
		`time="2024-03-01T10:00:00Z" level=error msg="Sync failed" error="open \"db\": try 7"`,
		"2024-03-01T10:00:00Z\tERROR\tsetup\tSync failed\t" + `{"error": "open \"db\": try 7"}`,
		`2024-03-01 10:00:00 ERROR Sync failed: open "db": try 7`,
	} {
		found := read(t, podOrigin, line, line).Streams[0].Templates()
		if len(found) != 1 {
			t.Fatalf("%s: %d templates", line, len(found))
		}
		got := found[0]
		if !got.IsError() || got.Count != 2 || got.Last.Line != 2 || got.First.Text != `Sync failed: open "db": try 7` {
			t.Errorf("%s: %+v", line, got)
		}
	}
}

func TestALevelMayFollowAThreadsName(t *testing.T) {
	found := read(t, podOrigin, "2024-03-01 10:00:00 [main] WARN  shop.Pool - slow", "no error so far").Streams[0].Templates()
	if found[0].Level != "warning" || found[1].Level != "" {
		t.Errorf("levels %q and %q", found[0].Level, found[1].Level)
	}
}
