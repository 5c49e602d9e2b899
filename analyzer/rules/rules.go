// Package rules holds the built-in rules, one to a file.
package rules

import "github.com/aftwake/aftwake/analyzer"

// All returns the built-in rules.
func All() []analyzer.Rule {
	return []analyzer.Rule{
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
}
