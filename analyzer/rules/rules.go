// Package rules holds the built-in rules, one to a file.
package rules

import "github.com/aftwake/aftwake/analyzer"

// All returns the built-in rules.
func All() []analyzer.Rule {
	return []analyzer.Rule{
		evictionBlocked,
		evictionUnconfirmed,
		drainTimeout,
		drainSlow,

		shutdownSlow,
		shutdownKilled,
		shutdownLogTruncated,
		preStopSlow,

		podPending,
		startupSlow,

		nodeNotReady,
		nodeReboot,
	}
}
