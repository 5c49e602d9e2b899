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
	Paths []string  `json:"paths,omitempty"`
	Made  time.Time `json:"made,omitzero"`
	File  string    `json:"file"`
	Bytes int64     `json:"bytes"`
}

// NewIndexes puts the newest first.
func NewIndexes(folder parsers.Indexes, action IndexAction, indexes ...parsers.Index) *Indexes {
	document := &Indexes{SchemaVersion: SchemaVersion, Action: action, Folder: string(folder), Indexes: []Index{}}
	for _, index := range indexes {
		document.Indexes = append(document.Indexes, Index{index.Paths, index.Made.UTC().Truncate(time.Second), index.File, index.Size})
	}
	slices.SortStableFunc(document.Indexes, func(a, b Index) int { return b.Made.Compare(a.Made) })
	return document
}
