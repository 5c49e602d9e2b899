package main

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the golden files in the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"aftwake": main, "kubectl-aftwake": main})
}

// TestScripts runs testdata/*.txtar. Each starts in a folder that holds a copy of fixtures/.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			env.Setenv("TZ", "Pacific/Chatham")       // must change nothing
			env.Setenv("GORACE", "atexit_sleep_ms=0") // or else each run waits a second
			return os.CopyFS(filepath.Join(env.WorkDir, "fixtures"), os.DirFS(filepath.Join(root, "fixtures")))
		},
	})
}
