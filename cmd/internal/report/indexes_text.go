package report

import (
	"cmp"
	"io"
	"strings"

	"github.com/aftwake/aftwake/cmd/internal/scrub"
	"github.com/aftwake/aftwake/cmd/internal/view"
	"github.com/aftwake/aftwake/timeline/wording"
)

func writeIndexesText(w io.Writer, indexes *view.Indexes, options Options) error {
	p := newPage(w, options, view.Coverage{})
	folder := scrub.Printable(indexes.Folder)
	if len(indexes.Indexes) == 0 && len(indexes.Asked) > 0 {
		p.line("No index of " + scrub.Printable(strings.Join(indexes.Asked, ", ")) + " in " + folder)
	} else if len(indexes.Indexes) == 0 {
		p.line("No index in " + folder)
	}
	for _, index := range indexes.Indexes {
		bundle := scrub.Printable(cmp.Or(strings.Join(index.Paths, ", "), index.File+" (damaged or unfinished)"))
		if index.Remark != "" {
			bundle += " (unused: " + index.Remark + ")"
		}
		switch size := wording.Bytes(index.Bytes); {
		case indexes.Action == view.IndexesMade:
			p.line("Indexed " + bundle + ": " + size + " in " + folder)
			p.line("The index holds the bundle's text unmasked, until you remove it with --remove.")
		case indexes.Action == view.IndexesRemoved:
			p.line("Removed " + size + " for " + bundle)
		case index.Made.IsZero():
			p.line(padLeft(size, 8) + "  " + bundle)
		default:
			p.line(padLeft(size, 8) + "  " + index.Made.In(options.Zone).Format("2006-01-02 15:04 MST") + "  " + bundle)
		}
	}
	return p.err
}
