//go:build unix

package parsers

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestAPipeInAFolderIsNotOpened(t *testing.T) {
	root := folder{"kubelet.log": kubeletJournal}.write(t)
	check(syscall.Mkfifo(filepath.Join(root, "pipe"), 0o600))
	mentions(t, readPaths(t, Options{}, root).file("pipe").Skipped, "a pipe")
}

func TestAPipeIsGivenTimeToGetAWriter(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	check(syscall.Mkfifo(pipe, 0o600))
	time.AfterFunc(50*time.Millisecond, func() { check(os.WriteFile(pipe, []byte(kubeletJournal), 0)) })
	if readPaths(t, Options{}, pipe).file("pipe").Entries == 0 {
		t.Error("nothing was read from it")
	}
}

func TestAnUnreadableFileIsNamed(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root reads anything")
	}
	root := folder{"kubelet.log": kubeletJournal, "locked.log": containerLog}.write(t)
	check(os.Chmod(filepath.Join(root, "locked.log"), 0))
	mentions(t, readPaths(t, Options{}, root).problemText(), "locked.log: permission denied")
}
