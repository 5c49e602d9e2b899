package intake

import (
	"cmp"
	"fmt"
)

// Limits bound what one file may ask of a parser. Zero means the default.
type Limits struct {
	Line     int // bytes in one line
	Document int // bytes in one YAML or JSON document, or one item of a list
	Values   int // keys and values in one of those
	Depth    int // levels of nesting in one document
	Aliased  int // values that the aliases of one YAML document add to it
}

// The defaults, well above what real bundles hold.
const (
	DefaultLineLimit     = 32 << 20
	DefaultDocumentLimit = 128 << 20
	DefaultValueLimit    = 1_000_000
	defaultDepthLimit    = 1_000
	defaultAliasLimit    = 10_000
)

// DeepestLimit is the nesting at which the JSON and YAML libraries give up.
const DeepestLimit = 10_000

// MaxLine returns the longest line that is read.
func (l Limits) MaxLine() int { return cmp.Or(l.Line, DefaultLineLimit) }

// MaxDocument returns the largest document that is read.
func (l Limits) MaxDocument() int { return cmp.Or(l.Document, DefaultDocumentLimit) }

// MaxValues returns the most values that a document may hold.
func (l Limits) MaxValues() int { return cmp.Or(l.Values, DefaultValueLimit) }

func (l Limits) maxDepth() int   { return cmp.Or(l.Depth, defaultDepthLimit) }
func (l Limits) maxAliased() int { return cmp.Or(l.Aliased, defaultAliasLimit) }

func (l Limits) depthError() error { return &LimitError{"document-depth", int64(l.maxDepth())} }

// ValuesError returns the error for a document of too many values.
func (l Limits) ValuesError() error { return &LimitError{"document-values", int64(l.MaxValues())} }

// LimitError says that input went past a limit.
type LimitError struct {
	Name string // as the flag --limit spells it
	Max  int64
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("over the limit %s=%d (raise it with --limit %s=N)", e.Name, e.Max, e.Name)
}

// LineError returns the error for a line that is too long.
func (l Limits) LineError() error { return &LimitError{"line-bytes", int64(l.MaxLine())} }

// DocumentError returns the error for a document that is too large.
func (l Limits) DocumentError() error { return &LimitError{"document-bytes", int64(l.MaxDocument())} }
