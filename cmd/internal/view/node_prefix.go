package view

import (
	"strings"

	"github.com/aftwake/aftwake/timeline"
)

// nodePrefix finds the cluster's ID at the start of its nodes' names. It leaves each name a word to be known by.
func nodePrefix(nodes []*timeline.Object) string {
	const worthIt = 16
	var names []string
	for _, node := range nodes {
		if node.State != nil {
			names = append(names, node.Ref.Name)
		}
	}
	if len(names) < 2 {
		return ""
	}
	prefix := names[0]
	for _, name := range names {
		for prefix != "" && (!strings.HasPrefix(name, prefix) || len(name) == len(prefix) || name[len(prefix)] < 'a') {
			prefix = prefix[:strings.LastIndexByte(prefix[:len(prefix)-1], '-')+1]
		}
	}
	if len(prefix) < worthIt {
		return ""
	}
	return prefix
}
