package parsers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/aftwake/aftwake/parsers/internal/bundle"
	"github.com/aftwake/aftwake/parsers/internal/intake"
)

// Limits bound what input may cost. Zero means the default, which is well above what real bundles hold.
type Limits struct {
	LineBytes      int64 // of one line; 32 MiB
	DocumentBytes  int64 // of one YAML or JSON document, or one item of a list; 128 MiB
	DocumentValues int64 // keys and values in one of those, in YAML; lines, in JSON; 1,000,000
	DocumentDepth  int64 // levels of nesting in one of those; 1,000, and at most 10,000
	AliasValues    int64 // that the aliases of one YAML document add to it; 10,000
	Nesting        int64 // layers of archive and compression around one file; 12
	WindowBytes    int64 // that a zstd or xz stream asks to be held in memory; 256 MiB
	Files          int64 // in all folders and archives; 1,000,000
	TotalBytes     int64 // decompressed or spooled, in all; 256 GiB
}

// Set changes the limit that a setting such as "line-bytes=64Mi" names.
func (l *Limits) Set(setting string) error {
	name, text, _ := strings.Cut(setting, "=")
	limits := map[string]*int64{
		"line-bytes": &l.LineBytes, "document-bytes": &l.DocumentBytes, "document-values": &l.DocumentValues,
		"document-depth": &l.DocumentDepth, "alias-values": &l.AliasValues,
		"nesting": &l.Nesting, "window-bytes": &l.WindowBytes, "files": &l.Files, "total-bytes": &l.TotalBytes,
	}
	if limits[name] == nil {
		return fmt.Errorf("no limit is named %q; there are %s", name, strings.Join(slices.Sorted(maps.Keys(limits)), ", "))
	}
	quantity, err := resource.ParseQuantity(strings.TrimSuffix(text, "B"))
	value, whole := quantity.AsInt64()
	switch {
	case err != nil || !whole || value < 1 || value > 1<<60:
		return fmt.Errorf("the limit %s needs a number above zero, such as 100 or 64Mi, not %q", name, text)
	case limits[name] == &l.DocumentDepth && value > intake.DeepestLimit:
		return fmt.Errorf("the limit %s can be at most %d", name, intake.DeepestLimit)
	}
	*limits[name] = value
	return nil
}

func (l Limits) ofBundle() bundle.Limits {
	return bundle.Limits{
		Nesting: int(cmp.Or(l.Nesting, 12)), Window: cmp.Or(l.WindowBytes, 256<<20),
		Files: int(cmp.Or(l.Files, 1_000_000)), Bytes: cmp.Or(l.TotalBytes, 256<<30),
	}
}

func (l Limits) ofFile() intake.Limits {
	return intake.Limits{
		Line: int(l.LineBytes), Document: int(l.DocumentBytes), Values: int(l.DocumentValues), Depth: int(l.DocumentDepth), Aliased: int(l.AliasValues),
	}
}
