package timeline

import "github.com/aftwake/aftwake/timeline/internal/model"

// Level is how grave a logger says that a line is.
type Level = model.Level

// The levels of a failure.
const (
	LevelError = model.LevelError
	LevelFatal = model.LevelFatal
)

// FloodLines is how many lines of one template make a flood.
const FloodLines = model.FloodLines
