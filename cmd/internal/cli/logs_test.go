package cli

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const logFolder = "var/log/pods/shop_api-1_3fa9c1d2-0000-4000-8000-00000000aaaa/api"

// logBundle returns a bundle with these files of one container's log.
func logBundle(t testing.TB, files map[string]string) string {
	t.Helper()
	bundle := t.TempDir()
	if err := os.MkdirAll(filepath.Join(bundle, logFolder), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if strings.HasSuffix(name, ".gz") {
			var packed bytes.Buffer
			w := gzip.NewWriter(&packed)
			_, _ = io.WriteString(w, text) // a buffer takes all
			_ = w.Close()
			text = packed.String()
		}
		if err := os.WriteFile(filepath.Join(bundle, logFolder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return bundle
}

func servedRequests(count int) string {
	var log strings.Builder
	for i := range count {
		fmt.Fprintf(&log, "2024-03-05T10:00:%02d.%06[2]d000Z stderr F I0305 10:00:%02[1]d.%06d       1 server.go:88] \"Served\" path=\"/items/%[2]d\" status=200\n", i*60/count, i)
	}
	return log.String()
}

func TestLogsFindsAwkwardLines(t *testing.T) {
	const stamp = "2024-03-05T10:00:0%d.000000000Z stdout F "
	wide := strings.Repeat("wide ", 200_000) + "needle 4"
	bundle := logBundle(t, map[string]string{
		"0.log.20240305-100002.gz": fmt.Sprintf("needle 1\n"+stamp+"needle 2\n"+stamp+"needle 2\n", 1, 1),
		"0.log.20240305-100003":    fmt.Sprintf(stamp+"nee\x00dle 3\n", 2),
		"0.log":                    fmt.Sprintf(stamp+"%s\n"+stamp+"hay\n"+strings.Repeat("\x00", 4096)+stamp+"needle 5", 3, wide, 4, 5),
	})
	want := "needle 1\nneedle 2\nneedle 2\nneedle 3\n" + wide + "\nneedle 5\n"
	if got := run(t, "logs", bundle, "--grep", "needle", "--jq", ".text"); got != want {
		t.Errorf("got %q", strings.ReplaceAll(got, "wide ", ""))
	}
	if got := run(t, "show", "*.gz:1", "-f", bundle, "-C", "0", "--jq", ".lines[].text"); got != "needle 1\n" {
		t.Errorf("show: got %q", got)
	}
}

func TestANeedleIsFoundAtAnyOffset(t *testing.T) {
	for length := 64<<10 - 12; length < 64<<10+12; length++ {
		bundle := logBundle(t, map[string]string{"0.log": strings.Repeat("x", length) + "\nneedle\n"})
		if got := run(t, "logs", bundle, "--grep", "needle", "--jq", ".line"); got != "2\n" {
			t.Errorf("after %d bytes: got %q", length, got)
		}
	}
}

type goneReader struct{ writes int }

func (g *goneReader) Write([]byte) (int, error) {
	g.writes++
	return 0, syscall.EPIPE
}

func TestStreamsStopAtAClosedPipe(t *testing.T) {
	bundle := logBundle(t, map[string]string{"0.log": servedRequests(5000)})
	for _, args := range [][]string{
		{"logs", bundle}, {"logs", bundle, "-o", "json"}, {"logs", bundle, "--jq", "."}, {"audit", slowDrain, "--unsorted"},
	} {
		var stdout goneReader
		var stderr strings.Builder
		root := NewRoot("aftwake")
		root.SetOut(&stdout)
		root.SetErr(&stderr)
		root.SetArgs(args)
		if code := exitCode(t.Context(), "aftwake", root.ExecuteContext(t.Context()), &stderr); code != exitOK || stdout.writes != 1 || stderr.Len() > 0 {
			t.Errorf("%v: exit %d after %d writes, with %q", args, code, stdout.writes, stderr.String())
		}
	}
}

func TestAnUnwritableTMPDIRIsOneError(t *testing.T) {
	var dump, log strings.Builder
	for i := range 4000 {
		noise := make([]byte, 1500) // what is spooled is compressed
		_, _ = rand.NewChaCha8([32]byte{byte(i), byte(i >> 8)}).Read(noise)
		fmt.Fprintf(&dump, `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"c%d","uid":"%[1]d"},"data":{"a":"%x"}}`+"\n", i, noise)
		fmt.Fprintf(&log, "2024-03-05T10:00:00Z stdout F % x\n", noise)
	}
	objects := filepath.Join(t.TempDir(), "objects.json")
	if err := os.WriteFile(objects, []byte(dump.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	logs := logBundle(t, map[string]string{"0.log": log.String()})
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, filepath.Join(logs, "absent"))
	}
	for _, args := range [][]string{{"analyze", objects}, {"logs", logs}} {
		if got := outputOf(t, args); !strings.HasPrefix(got, "cannot write a temporary file in "+os.TempDir()) || strings.Count(got, "set TMPDIR") != 1 {
			t.Errorf("%s: got %.300q", args[0], got)
		}
	}
}

func TestLogsAndShowFitTheirSchemas(t *testing.T) {
	bundle := logBundle(t, map[string]string{"0.log": servedRequests(1)})
	for schema, args := range map[string][]string{
		"logs": {"logs", bundle}, "logs-patterns": {"logs", bundle, "--patterns"}, "show": {"show", "0.log:1", "-f", bundle},
	} {
		if err := published(t, schema)(run(t, append(args, "-o", "json")...)); err != nil {
			t.Errorf("%s: %v", schema, err)
		}
	}
}

func BenchmarkLogs(b *testing.B) {
	log := servedRequests(200_000)
	bundle := logBundle(b, map[string]string{"0.log": log})
	for name, flags := range map[string][]string{
		"all": nil, "rare": {"--grep", "/items/123456"}, "absent": {"--grep", "no leader"}, "patterns": {"--patterns"},
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(log)))
			b.ReportAllocs()
			for b.Loop() {
				root := NewRoot("aftwake")
				root.SetOut(io.Discard)
				root.SetErr(io.Discard)
				root.SetArgs(append([]string{"logs", bundle}, flags...))
				if err := root.ExecuteContext(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
