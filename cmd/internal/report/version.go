package report

import (
	"fmt"
	"io"

	"github.com/aftwake/aftwake/cmd/internal/view"
)

func writeVersionText(w io.Writer, version *view.Version, _ Options) error {
	commit := ""
	if version.Commit != "" {
		commit = "commit " + version.Commit
	}
	_, err := fmt.Fprintf(w, "aftwake %s (%s)\n", version.Version, joined(", ", commit, version.Go, version.Platform))
	return err
}
