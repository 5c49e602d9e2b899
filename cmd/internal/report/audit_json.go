package report

import (
	"fmt"
	"io"

	"github.com/aftwake/aftwake/cmd/internal/view"
)

func writeAuditJSON(w io.Writer, audit *view.Audit, _ Options) error {
	for record := range audit.Records() {
		if _, err := fmt.Fprintln(w, record); err != nil {
			return err
		}
	}
	return nil
}
