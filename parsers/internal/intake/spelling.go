package intake

import (
	"strings"
	"time"
)

// zonedLayouts are the API's, and those of descriptions, Go programs, databases and spreadsheets.
var zonedLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z0700",
	"2006-01-02 15:04:05 -0700", "2006-01-02 15:04:05 -0700 MST", time.RFC1123Z,
}

// ParseTime reads a time that has a date and a zone, and returns it in UTC. It is zero for any other text.
func ParseTime(text string) time.Time {
	if len(text) < len("2006-01-02T15:04:05Z") {
		return time.Time{}
	}
	for _, layout := range zonedLayouts {
		if at, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			return at.UTC()
		}
	}
	return time.Time{}
}

// BareContainerID reads cri-o://ID, and the forms in which klog prints the kubelet's struct for it.
func BareContainerID(text string) string {
	text = strings.TrimRight(text, `"}`)
	return text[strings.LastIndexAny(text, `/:" `)+1:]
}
