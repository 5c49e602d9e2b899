package timeline

// Signals about a client's view of the API. The object is the pod or node that called.
const (
	// APICallFailed is a call that got no answer from the API: failure (refused, timeout, unreachable,
	// dropped), and server (host and port). On an event, it is about the event's object.
	APICallFailed Signal = "api.call-failed"
	// ClientThrottled says that a client held a request back by its own rate limit: took, request.
	ClientThrottled Signal = "client.throttled"
)

// Signals from the API server's log.
const (
	// RequestAborted is about the object asked for. Either the server's time limit passed or the client hung up: verb.
	RequestAborted Signal = "request.aborted"
	// WebhookTimed is one call of a webhook in a trace: took, configuration, type, resource.
	WebhookTimed Signal = "webhook.timed"
)

// Signals about a lease, from the log of a pod that wants it, which is the entry's reporter.
const (
	LeaseSought   Signal = "lease.sought"
	LeaseAcquired Signal = "lease.acquired" // holder, from an event
	LeaseLost     Signal = "lease.lost"     // its leader gave up renewing it: message
	LeaseLeft     Signal = "lease.left"     // the event "stopped leading", which an orderly shutdown writes too: holder
	// LeadershipEnded is about the pod, which says that it lost an election and names no lease.
	LeadershipEnded Signal = "leadership.ended"
)

// Signals about etcd. The object is the member that logged it, or else whoever reports it.
const (
	EtcdSlow          Signal = "etcd.slow"           // over 1 s: took, operation (request, sync, heartbeat)
	EtcdLeaderElected Signal = "etcd.leader-elected" // leader, term
	EtcdLeaderMoving  Signal = "etcd.leader-moving"  // a leader hands over on purpose
	EtcdNoLeader      Signal = "etcd.no-leader"      // a member lost its leader, or a client was told that there is none
	EtcdRequestFailed Signal = "etcd.request-failed" // what a client of etcd was told: message
	// EtcdMemberUnhealthy has member (its name), or peer (its ID); and available and members, where they are counted.
	EtcdMemberUnhealthy Signal = "etcd.member-unhealthy"
	EtcdAlarm           Signal = "etcd.alarm" // it takes no more writes: alarm (NOSPACE, CORRUPT)
)

// CertificateRejected is about the pod or node that met the certificate, or the webhook that presented it:
// problem (expired, not yet valid, not trusted, for another name), limit (the time at which it ends or
// begins), server, and image when a pull met it.
const CertificateRejected Signal = "certificate.rejected"

// PhaseUnavailable is a stretch in which the API, as [APIService], served nobody or not everybody.
const PhaseUnavailable Phase = "unavailable"

// APIService names the service that stands for the API as a whole.
func APIService() Ref { return Ref{Kind: "service", Namespace: "default", Name: "kubernetes"} }
