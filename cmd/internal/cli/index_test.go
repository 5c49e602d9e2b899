package cli

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aftwake/aftwake/cmd/internal/investigation"
	"github.com/aftwake/aftwake/cmd/internal/view"
)

// useCache gives the test a cache folder of its own, and returns where indexes go.
func useCache(t *testing.T) string {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	indexes, err := userIndexes()
	check(t, err)
	return string(indexes)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listIndexes(t *testing.T) []view.Index {
	var listed view.Indexes
	check(t, json.Unmarshal([]byte(run(t, "index", "--list", "-o", "json")), &listed))
	return listed.Indexes
}

// usesIndex reports whether both a search of logs and any other question do, which read different parts of it.
func usesIndex(t *testing.T, bundle string) bool {
	indexes, _ := userIndexes()
	for _, logs := range []*investigation.LogsQuestion{nil, {}} {
		inv, err := investigation.Open(t.Context(), investigation.Options{Paths: []string{bundle}, Indexes: indexes, OnlyLogs: logs})
		check(t, err)
		if check(t, inv.Close()); !inv.Indexed {
			return false
		}
	}
	return true
}

func TestASearchOfLogsIsTheSameFromAnIndex(t *testing.T) {
	for _, bundle := range []string{slowDrain, "testdata/planted.tar.zst"} {
		useCache(t)
		answers := func() map[string]string {
			found := map[string]string{}
			for _, flags := range []string{
				"", "--no-redact", "--grep password", "--grep password --no-redact", "--grep redacted", "--grep ERROR -i",
				"--grep pod.*delet -C 2", "--grep e -v", "--level warning", "--since 2m", "--grep pod --patterns",
			} {
				found[flags] = run(t, append([]string{"logs", bundle, "-o", "json"}, strings.Fields(flags)...)...)
			}
			return found
		}
		want := answers()
		run(t, "index", bundle)
		for flags, got := range answers() {
			if got != want[flags] {
				t.Errorf("logs %s %s differs with an index", bundle, flags)
			}
		}
	}
}

func TestEveryOutputIsTheSameFromAnIndex(t *testing.T) {
	for _, bundle := range []string{slowDrain, "testdata/planted.tar.zst"} {
		folder := useCache(t)
		objects := strings.Fields(run(t, "analyze", bundle, "--jq", ".findings | first, last | .object"))
		want := everyOutput(t, bundle, objects)
		if _, err := os.Stat(folder); !os.IsNotExist(err) {
			t.Errorf("the cache folder was made unasked: %v", err)
		}
		if run(t, "index", bundle); !usesIndex(t, bundle) {
			t.Fatalf("the index of %s is not used", bundle)
		}
		for command, got := range everyOutput(t, bundle, objects) {
			if got != want[command] {
				t.Errorf("%s differs with an index", command)
			}
		}
	}
}

const (
	yearlessJournal = `Mar 05 10:00:00 node-1 kubelet[7]: E0305 10:00:00.000000 7 kubelet.go:1] "Skipping pod synchronization" err="PLEG is not healthy: pleg was last seen active 3m5s ago; threshold is 3m0s"
Mar 05 10:00:09 node-1 kubelet[7]: I0305 10:00:09.000000 7 kubelet.go:1] widget is jammed
`
	jamPattern = `version: 1
messages:
  - {signal: widget.jammed, match: widget is jammed, object: 'node/{host}', summary: jammed, samples: [{line: widget is jammed}]}
`
)

func TestAnIndexNeverGivesAStaleAnswer(t *testing.T) {
	write := func(path, text string) { check(t, os.WriteFile(path, []byte(text), 0o600)) }
	flip := func(share float64) func(string) []string {
		return func(string) []string {
			file := listIndexes(t)[0].File
			data := []byte(readText(t, file))
			data[int(share*float64(len(data)-1))] ^= 1
			write(file, string(data))
			return nil
		}
	}
	for name, change := range map[string]func(bundle string) (flags []string){
		"an edit that keeps size and time": func(bundle string) []string {
			path := filepath.Join(bundle, "a.log")
			before, err := os.Stat(path)
			check(t, err)
			write(path, strings.ReplaceAll(yearlessJournal, "node-1", "node-3"))
			check(t, os.Chtimes(path, before.ModTime(), before.ModTime()))
			return nil
		},
		"an added file": func(bundle string) []string {
			write(filepath.Join(bundle, "c.log"), strings.ReplaceAll(yearlessJournal, "node-1", "node-4"))
			return nil
		},
		"a removed file": func(bundle string) []string { check(t, os.Remove(filepath.Join(bundle, "b.log"))); return nil },
		"a renamed file": func(bundle string) []string {
			check(t, os.Rename(filepath.Join(bundle, "b.log"), filepath.Join(bundle, "c.log")))
			return nil
		},
		"another year":  func(string) []string { return []string{"--year", "2019"} },
		"another zone":  func(string) []string { return []string{"--input-tz", "Asia/Tokyo"} },
		"another limit": func(string) []string { return []string{"--limit", "line-bytes=100"} },
		"other patterns": func(string) []string {
			path := filepath.Join(t.TempDir(), "config.yaml")
			write(path, jamPattern)
			return []string{"--config", path}
		},
		"another version": func(string) []string {
			program, err := os.Executable()
			check(t, err)
			check(t, os.Chtimes(program, time.Now(), time.Now()))
			return nil
		},
		"damage at the start": flip(0), "damage to the logs": flip(0.05), "damage in the middle": flip(0.5),
		"damage to the label": flip(0.98), "damage at the end": flip(1),
		"a cut index": func(string) []string { check(t, os.Truncate(listIndexes(t)[0].File, 100)); return nil },
	} {
		useCache(t)
		bundle := t.TempDir()
		write(filepath.Join(bundle, "a.log"), yearlessJournal)
		write(filepath.Join(bundle, "b.log"), strings.ReplaceAll(yearlessJournal, "node-1", "node-2"))
		run(t, "index", bundle)
		flags := change(bundle)
		if flags == nil && usesIndex(t, bundle) {
			t.Errorf("after %s, the index is still used", name)
		}
		answers := func() string {
			return run(t, append([]string{"timeline", bundle, "--since", "1h", "--all", "-o", "json"}, flags...)...) +
				run(t, append([]string{"logs", bundle, "-o", "json"}, flags...)...)
		}
		got := answers()
		if run(t, "index", "--remove", bundle); got != answers() {
			t.Errorf("after %s, the index changes the answer", name)
		}
	}
}

func TestIndexesMadeAtOnceLeaveOneThatIsWholeAndPrivate(t *testing.T) {
	folder := useCache(t)
	want := run(t, "analyze", slowDrain)
	var runs sync.WaitGroup
	for range 3 {
		runs.Go(func() { run(t, "index", slowDrain) })
		runs.Go(func() {
			if run(t, "analyze", slowDrain) != want {
				t.Error("the answer differs while an index is being made")
			}
		})
	}
	runs.Wait()
	listed := listIndexes(t)
	if len(listed) != 1 || !usesIndex(t, slowDrain) {
		t.Fatalf("the indexes are %v", listed)
	}
	for _, path := range []string{folder, listed[0].File} {
		if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("others can read %s (%v)", path, err)
		}
	}
}

func TestAnIndexWithinItsBundleIsNoEvidence(t *testing.T) {
	bundle := filepath.Dir(filepath.Dir(useCache(t)))
	check(t, os.WriteFile(filepath.Join(bundle, "a.log"), []byte(yearlessJournal), 0o600))
	want := run(t, "sources", bundle, "-o", "json")
	if run(t, "index", bundle); !usesIndex(t, bundle) {
		t.Error("the index is not used")
	}
	if got := run(t, "sources", bundle, "-o", "json", "--limit", "files=99"); got != want {
		t.Errorf("read again, the bundle has other sources: %s", got)
	}
}

func TestRemoveTakesEveryIndexThatHoldsThePath(t *testing.T) {
	useCache(t)
	one, other := filepath.Join(t.TempDir(), "a.log"), filepath.Join(t.TempDir(), "b.log")
	check(t, errors.Join(os.WriteFile(one, []byte(yearlessJournal), 0o600), os.WriteFile(other, []byte(yearlessJournal), 0o600)))
	for _, paths := range [][]string{{one}, {other}, {other, one}} {
		run(t, append([]string{"index"}, paths...)...)
	}
	run(t, "index", "--remove", one)
	if left := listIndexes(t); len(left) != 1 || !slices.Equal(left[0].Paths, []string{other}) {
		t.Errorf("left %+v", left)
	}
}
