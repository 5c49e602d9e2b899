package view

import (
	"slices"
	"time"

	"github.com/aftwake/aftwake/parsers"
)

// Indexes is what `aftwake index` made, listed or removed.
type Indexes struct {
	SchemaVersion int         `json:"schemaVersion"`
	Action        IndexAction `json:"action"`
	Folder        string      `json:"folder"`
	Indexes       []Index     `json:"indexes"`
	Asked         []string    `json:"-"` // the paths whose indexes were to be listed
}

// IndexAction is what was done with some indexes.
type IndexAction string

// The actions.
const (
	IndexesMade    IndexAction = "made"
	IndexesListed  IndexAction = "listed"
	IndexesRemoved IndexAction = "removed"
)

// Index is one file in the cache folder. It has no paths and no time if it is damaged or unfinished.
type Index struct {
	Paths  []string          `json:"paths,omitempty"`
	Made   time.Time         `json:"made,omitzero"`
	File   string            `json:"file"`
	Bytes  int64             `json:"bytes"`
	Stale  parsers.Staleness `json:"stale,omitempty"` // why a listed index will not be used again
	Remark string            `json:"-"`               // the same in words
}

// NewIndexes puts the newest first.
func NewIndexes(folder parsers.Indexes, action IndexAction, indexes ...parsers.Index) *Indexes {
	document := &Indexes{SchemaVersion: SchemaVersion, Action: action, Folder: string(folder), Indexes: []Index{}}
	for _, index := range indexes {
		document.Indexes = append(document.Indexes, Index{Paths: index.Paths, Made: index.Made.UTC().Truncate(time.Second), File: index.File, Bytes: index.Size})
	}
	slices.SortStableFunc(document.Indexes, func(a, b Index) int { return b.Made.Compare(a.Made) })
	return document
}

var staleRemarks = map[parsers.Staleness]string{
	parsers.BundleGone:    "the bundle is gone",
	parsers.BundleChanged: "its files have changed",
	parsers.OtherProgram:  "another aftwake made it",
}

// NoteStale says why the index in a file will not be used again, if there is a reason.
func (d *Indexes) NoteStale(file string, why parsers.Staleness) {
	index := &d.Indexes[slices.IndexFunc(d.Indexes, func(index Index) bool { return index.File == file })]
	index.Stale, index.Remark = why, staleRemarks[why]
}
