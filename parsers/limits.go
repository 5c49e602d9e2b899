package parsers

import (
	"cmp"
	"fmt"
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
	Nesting        int64 // layers of archive and compression around one file; 12
	Files          int64 // in all folders and archives; 1,000,000
	TotalBytes     int64 // decompressed or spooled, in all; 256 GiB
}

// Set changes the limit that a setting such as "line-bytes=64Mi" names.
func (l *Limits) Set(setting string) error {
	name, text, _ := strings.Cut(setting, "=")
	limit := map[string]*int64{
		"line-bytes": &l.LineBytes, "document-bytes": &l.DocumentBytes, "document-values": &l.DocumentValues,
		"nesting": &l.Nesting, "files": &l.Files, "total-bytes": &l.TotalBytes,
	}[name]
	if limit == nil {
		return fmt.Errorf("no limit is named %q; there are line-bytes, document-bytes, document-values, nesting, files and total-bytes", name)
	}
	quantity, err := resource.ParseQuantity(strings.TrimSuffix(text, "B"))
	value, whole := quantity.AsInt64()
	if err != nil || !whole || value < 1 || value > 1<<60 {
		return fmt.Errorf("the limit %s needs a number above zero, such as 100 or 64Mi, not %q", name, text)
	}
	*limit = value
	return nil
}

func (l Limits) ofBundle() bundle.Limits {
	return bundle.Limits{Nesting: int(cmp.Or(l.Nesting, 12)), Files: int(cmp.Or(l.Files, 1_000_000)), Bytes: cmp.Or(l.TotalBytes, 256<<30)}
}

func (l Limits) ofFile() intake.Limits {
	return intake.Limits{Line: int(l.LineBytes), Document: int(l.DocumentBytes), Values: int(l.DocumentValues)}
}
