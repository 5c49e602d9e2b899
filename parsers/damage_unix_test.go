//go:build unix

package parsers

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAPipeInAFolderIsNotOpened(t *testing.T) {
	root := folder{"kubelet.log": kubeletJournal}.write(t)
	check(syscall.Mkfifo(filepath.Join(root, "pipe"), 0o600))
	mentions(t, readPaths(t, Options{}, root).file("pipe").Skipped, "a pipe")
}

func TestAnUnreadableFileIsNamed(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root reads anything")
	}
	root := folder{"kubelet.log": kubeletJournal, "locked.log": containerLog}.write(t)
	check(os.Chmod(filepath.Join(root, "locked.log"), 0))
	mentions(t, readPaths(t, Options{}, root).problemText(), "locked.log: permission denied")
}
