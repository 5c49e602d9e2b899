// Package rules holds the built-in rules, one to a file.
package rules

import (
	"slices"

	"github.com/aftwake/aftwake/analyzer"
)

// All returns copies of the built-in rules, which the caller may change.
func All() []analyzer.Rule {
	all := []analyzer.Rule{
		// Drains
		evictionBlocked,
		evictionUnconfirmed,
		drainTimeout,
		drainSlow,

		// Stopping
		shutdownSlow,
		shutdownKilled,
		shutdownLogTruncated,
		preStopSlow,

		// Starting and running
		podPending,
		startupSlow,
		imagePullFailed,
		volumeStuck,
		sandboxFailed,
		crashLoop,
		oomKilled,
		probeKilled,
		podFailed,
		rolloutStuck,

		// Nodes
		nodeNotReady,
		nodeReboot,
		nodePressure,
		nodeRemoved,
		plegUnhealthy,
		clockSkew,

		// The API and etcd
		webhookFailing,
		requestTimeout,
		requestThrottled,
		requestDenied,
		apiServerUnavailable,
		apiServerUngraceful,
		etcdSlow,
		etcdUnhealthy,
		leaderLost,
		certificateInvalid,

		// Controllers
		deletionStuck,
		objectDeleted,
		reconcileFailing,
		writeConflict,
		machineConfigDegraded,
	}
	for i := range all {
		rule := &all[i]
		rule.Thresholds, rule.Causes, rule.Accompanies = slices.Clone(rule.Thresholds), slices.Clone(rule.Causes), slices.Clone(rule.Accompanies)
	}
	return all
}
