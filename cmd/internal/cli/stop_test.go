package cli

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/cobra"

	"github.com/aftwake/aftwake/analyzer"
	"github.com/aftwake/aftwake/analyzer/rules"
	"github.com/aftwake/aftwake/cmd/internal/view"
)

func TestAStoppedRunIsPartialInEveryFormat(t *testing.T) {
	for name, test := range map[string]struct {
		flags  []string
		signal bool
		exit   int
	}{
		"timeout":           {[]string{"--timeout", "10ms", "--since", "5m"}, false, exitOK},
		"timeout of a gate": {[]string{"--timeout", "10ms", "--fail-on", "error"}, false, exitFailure},
		"signal":            {nil, true, exitInterrupted},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		endless, input := io.Pipe()
		go func() {
			if _, _ = input.Write([]byte("\n")); test.signal {
				cancel()
			}
		}()
		folder, root := t.TempDir(), NewRoot("aftwake")
		root.SetIn(endless)
		root.SetOut(io.Discard)
		root.SetErr(io.Discard)
		root.SetArgs(append([]string{"analyze", "-", "--out-dir", folder}, test.flags...))
		if exit := exitCode(ctx, "aftwake", root.ExecuteContext(ctx), io.Discard); exit != test.exit {
			t.Errorf("%s: exit %d", name, exit)
		}
		for format, text := range artifacts(t, folder) {
			if !strings.Contains(text, view.PartialNotice) && !strings.Contains(text, `"partial": true`) {
				t.Errorf("%s: %s is not marked", name, format)
			}
		}
		cancel()
		endless.Close()
	}
}

func TestRulesStillRunOnWhatWasReadBeforeTheStop(t *testing.T) {
	stop, release := newStopper(t.Context(), 0)
	bundle, history, err := stop.read(&cobra.Command{}, &inputFlags{}, []string{slowDrain})
	if err != nil {
		t.Fatal(err)
	}
	defer bundle.Close()
	release()
	synctest.Test(t, func(t *testing.T) { // so that a slow machine does not use up the grace
		stop, release := newStopper(t.Context(), 0)
		release()
		if result := stop.analyze(history, rules.All(), analyzer.Options{}); len(result.Incidents) == 0 || stop.partial {
			t.Errorf("%d incidents, partial %v", len(result.Incidents), stop.partial)
		}
		endless := analyzer.Rule{ID: "endless", Run: func(*analyzer.Pass) { time.Sleep(time.Hour) }}
		began := time.Now()
		if result := stop.analyze(history, []analyzer.Rule{endless}, analyzer.Options{}); len(result.NotChecked) != 1 || !stop.partial || time.Since(began) > 2*grace {
			t.Errorf("after %v: %v, partial %v", time.Since(began), result.NotChecked, stop.partial)
		}
		time.Sleep(time.Hour)
	})
}

func TestTheStepSummaryStaysWithinItsLimit(t *testing.T) {
	for free, want := range map[int]string{100_000: "caused by", 600: "Drain of node/master-2", 10: ""} {
		path := filepath.Join(t.TempDir(), "summary")
		t.Setenv("GITHUB_STEP_SUMMARY", path)
		before := bytes.Repeat([]byte("x"), stepSummaryBytes-free)
		if err := os.WriteFile(path, before, 0o600); err != nil {
			t.Fatal(err)
		}
		printed := run(t, "analyze", slowDrain, "--github")
		after, _ := os.ReadFile(path)
		added, kept := bytes.CutPrefix(after, before)
		if !kept || len(added) > free || !bytes.Contains(added, []byte(want)) || (want == "") != strings.Contains(printed, "no step summary") {
			t.Errorf("%d bytes free: added %q", free, added)
		}
	}
}
