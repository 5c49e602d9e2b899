// Package view turns results into documents: the JSON contract, and all that a renderer may read.
//
// Every constructor ends in seal, which scrubs each string that the document holds, so a new field is
// masked without anyone remembering to.
package view

import (
	"math"
	"time"
)

// SchemaVersion rises only when a field is renamed or dropped.
const SchemaVersion = 1

// each converts a list. The result is never nil, so that JSON shows [].
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func seconds(length time.Duration) float64 { return math.Round(length.Seconds()*1000) / 1000 }
