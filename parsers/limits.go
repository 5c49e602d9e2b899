package parsers

import (
	"cmp"

	"github.com/aftwake/aftwake/parsers/internal/bundle"
	"github.com/aftwake/aftwake/parsers/internal/intake"
)

// Limits bound what input may cost. Zero means the default, which is well above what real bundles hold.
type Limits struct {
	LineBytes      int64 // of one line; 32 MiB
	DocumentBytes  int64 // of one YAML or JSON document, or one item of a list; 128 MiB
	DocumentValues int64 // keys and values in one of those; 1,000,000
	DocumentDepth  int64 // levels of nesting in one of those; 1,000, and at most 10,000
	AliasValues    int64 // that the aliases of one YAML document add to it; 10,000
	Nesting        int64 // layers of archive and compression around one file; 12
	WindowBytes    int64 // that a zstd or xz stream asks to be held in memory; 256 MiB
	Files          int64 // in all folders and archives; 500,000
	TotalBytes     int64 // decompressed or spooled, in all; 256 GiB
}

func (l Limits) ofBundle() bundle.Limits {
	return bundle.Limits{
		Nesting: int(cmp.Or(l.Nesting, 12)), Window: cmp.Or(l.WindowBytes, 256<<20),
		Files: int(cmp.Or(l.Files, 500_000)), Bytes: cmp.Or(l.TotalBytes, 256<<30),
	}
}

func (l Limits) ofFile() intake.Limits {
	return intake.Limits{
		Line: int(l.LineBytes), Document: int(l.DocumentBytes), Values: int(l.DocumentValues), Depth: int(min(l.DocumentDepth, intake.DeepestLimit)), Aliased: int(l.AliasValues),
	}
}
