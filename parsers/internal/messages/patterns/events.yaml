# Events of the kubelet, the scheduler and the built-in controllers.

- signal: object.created
  event: SuccessfulCreate
  match: ['Created (?P<kind>pod|job):? (?P<name>[\w.-]+)$', '[Cc]reate (?P<kind>Pod) (?P<name>\S+) in StatefulSet \S+ successful']
  object: '{kind:kind}/{@namespace}/{name}'
  fields: &owner {owner: '{@object}'}
  summary: created by {@kind}/{@name}
  samples:
    - {event: 'SuccessfulCreate replicaset/shop/api-6f Created pod: api-6f-x1', want: {object: pod/shop/api-6f-x1, owner: replicaset/shop/api-6f}}
    - {event: SuccessfulCreate statefulset/shop/db create Pod db-0 in StatefulSet db successful, want: {object: pod/shop/db-0}}
    - line: '"Event occurred" object="shop/api-6f" kind="ReplicaSet" apiVersion="apps/v1" type="Normal" reason="SuccessfulCreate" message="Created pod: api-6f-x1"'
      want: {object: pod/shop/api-6f-x1, container: ''}
  rejects: [SuccessfulCreate statefulset/shop/db create Claim data-db-0 Pod db-0 in StatefulSet db success]

- signal: object.deleting
  event: SuccessfulDelete
  match: ['Deleted (?P<kind>pod|job):? (?P<name>[\w.-]+)$', '[Dd]elete (?P<kind>Pod) (?P<name>\S+) in StatefulSet \S+ successful']
  object: '{kind:kind}/{@namespace}/{name}'
  fields: *owner
  summary: deleted by {@kind}/{@name}
  samples: [{event: 'SuccessfulDelete daemonset/shop/agent Deleted pod: agent-x1', want: {object: pod/shop/agent-x1, owner: daemonset/shop/agent}}]

- signal: pod.scheduled
  event: Scheduled
  match: 'Successfully assigned \S+ to %{node}'
  fields: {node: '{node}'}
  summary: scheduled to {node}
  samples: [{event: Scheduled pod/shop/a Successfully assigned shop/a to n1, want: {object: pod/shop/a, node: n1}}]

- signal: pod.unschedulable
  event: FailedScheduling
  unless: {message: 'skip schedule deleting pod|^[Bb]inding rejected|is already assigned to node|is being deleted'}
  fold: true
  summary: no node fits it
  samples: [{event: 'FailedScheduling pod/shop/a 0/3 nodes are available: 3 Insufficient cpu.'}]
  rejects: ['FailedScheduling pod/shop/a skip schedule deleting pod: shop/a']

- signal: pod.disrupted
  event: [Preempted, Preempting]
  summary: preempted by a pod of higher priority
  samples: [{event: Preempted pod/shop/a Preempted by pod 1234 on node n1}]

- signal: pod.disrupted
  event: TaintManagerEviction
  match: Marking for deletion
  summary: marked for deletion over a taint of its node
  samples: [{event: TaintManagerEviction pod/shop/a Marking for deletion Pod shop/a}]
  rejects: [TaintManagerEviction pod/shop/a Cancelling deletion of Pod shop/a]

- signal: pod.disrupted
  event: NodeControllerEviction
  match: Marking for deletion
  summary: marked for deletion over its lost node
  samples: [{event: NodeControllerEviction pod/shop/a Marking for deletion Pod a from Node n1}]

- signal: pod.node-lost
  event: NodeNotReady
  where: {'@kind': ^pod$}
  summary: its node is not ready
  samples: [{event: NodeNotReady pod/shop/a Node is not ready}]

- signal: pod.failed
  event: [OutOfcpu, OutOfmemory, OutOfpods, OutOfephemeral-storage, UnexpectedAdmissionError, NodeAffinity, TopologyAffinityError, DeadlineExceeded]
  where: {'@kind': ^pod$}
  summary: its kubelet fails it ({reason})
  samples: [{event: "OutOfcpu pod/shop/a Node didn't have enough resource: cpu, requested: 500, used: 1900, capacity: 2000"}]
  rejects: ['DeadlineExceeded job/shop/a Job was active longer than specified deadline']

- signal: pod.evicted
  event: Evicted
  dump: pod.evicted
  where: {message: 'low on resource: (?P<lacking>[\w-]+)|had condition: \[?(?P<conditions>\w+(?: \w+Pressure)*)'}
  fields: {resource: '{lacking|conditions}'}
  summary: 'evicted by its kubelet[ for lack of {lacking}]'
  samples:
    - {event: 'Evicted pod/shop/a The node was low on resource: ephemeral-storage. Threshold quantity: 1Gi', want: {resource: ephemeral-storage}}
    - {event: 'Evicted pod/shop/a The node had condition: [DiskPressure].', want: {resource: DiskPressure}}
    - {dump: 'pod.evicted pod/shop/a Pod was rejected: The node had condition: [DiskPressure PIDPressure].', want: {resource: DiskPressure PIDPressure}}

- signal: pod.evicted
  event: Evicted
  unless: {message: ^Evicted pod}
  summary: evicted by its kubelet
  samples: [{event: 'Evicted pod/shop/a Usage of EmptyDir volume "tmp" exceeds the limit "1Gi".', want: {resource: ''}}]
  rejects: ['Evicted pod/shop/a Evicted pod: Underutilized']

- signal: container.created
  event: Created
  match: ['Created container:?(?: (?P<containerName>[\w.-]+))?$', Container created]
  summary: '{container|"a container"} is created'
  samples: [{event: 'Created pod/shop/a Created container: api', want: {container: api}}, {event: Created pod/shop/a Container created}]
  rejects: [Created certificate/shop/a Created new CertificateRequest]

- signal: container.started
  event: Started
  match: ['Started container:?(?: (?P<containerName>[\w.-]+))?$', Container started]
  summary: '{container|"a container"} starts'
  samples: [{event: Started pod/shop/a Started container api, want: {container: api}}]

- signal: container.stopping
  event: Killing
  match: ['Stopping container (?P<containerName>[\w.-]+)', 'Container (?P<containerName>\S+) definition changed', 'Killing container with id ']
  summary: 'the kubelet starts to stop {container|"a container"}'
  samples: [{event: Killing pod/shop/a Stopping container api, want: {container: api}}]
  rejects: [&probed 'Killing pod/shop/a Container api failed liveness probe, will be restarted']

- signal: probe.restart
  event: Killing
  match: '(?:Init c|C)ontainer (?P<containerName>\S+) failed (?P<probe>liveness|startup) probe'
  fields: {probe: '{probe}'}
  summary: '{container} failed its {probe} probe and is restarted'
  samples: [{event: *probed, want: {container: api, probe: liveness}}]

- signal: probe.failed
  event: Unhealthy
  match: '(?P<probe>Liveness|Readiness|Startup) probe (?:failed|errored)'
  fold: true
  fields: {probe: '{probe:lower}'}
  summary: '{probe} probe[ of {container}] fails'
  samples: [{event: 'Unhealthy pod/shop/a Readiness probe failed: refused', want: {probe: readiness}}]

- signal: prestop.failed
  event: FailedPreStopHook
  match: '(?:.* for Container "(?P<containerName>[^"]+)")?'
  summary: 'preStop hook[ of {container}] fails'
  samples:
    - {event: FailedPreStopHook pod/shop/a PreStopHook failed}
    - {event: 'FailedPreStopHook pod/shop/a Exec lifecycle hook ([/stop]) for Container "api" in Pod "a_shop(u-1)" failed', want: {container: api}}

- signal: container.back-off
  event: BackOff
  match: 'Back-off restarting failed container(?: (?P<containerName>\S+) in pod)?'
  fold: true
  summary: 'restart[ of {container}] is held back'
  samples: [{event: BackOff pod/shop/a Back-off restarting failed container api in pod a_shop(u-1), want: {container: api}}]
  rejects: [&pulling 'BackOff pod/shop/a Back-off pulling image "api:2"']

- signal: image.pulling
  event: Pulling
  match: '[Pp]ulling image "(?P<image>[^"]+)"'
  fields: {image: '{image}'}
  summary: pulls {image}
  samples: [{event: 'Pulling pod/shop/a Pulling image "api:2"', want: {image: 'api:2'}}]

- signal: image.pulled
  event: Pulled
  match: 'Successfully pulled image "(?P<image>[^"]+)"(?: in (?P<took>%{duration}))?'
  fields: {image: '{image}', took: '{took}'}
  summary: 'image[ of {container}] pulled[ in {took:duration}]'
  samples: [{event: 'Pulled pod/shop/a Successfully pulled image "api:2" in 1m2.5s (1m3s including waiting)', want: {took: 1m2.5s}}]

- signal: image.pulled
  event: Pulled
  match: 'Container image "(?P<image>[^"]+)" already present'
  fields: {image: '{image}'}
  summary: 'image[ of {container}] is already on the node'
  samples: [{event: 'Pulled pod/shop/a Container image "api:2" already present on machine'}]

- signal: image.pull-failed
  event: [Failed, BackOff, InspectFailed, ErrImageNeverPull]
  match:
    - '(?:Failed to (?:pull|inspect) image|Back-off pulling image|Failed to apply default image tag) "(?P<image>[^"]+)"'
    - 'Container image "(?P<image>[^"]+)" is not present'
    - 'Error: (?:ErrImagePull|ImagePullBackOff|ErrImageNeverPull|InvalidImageName|ImageInspectError)'
  fold: true
  fields: {image: '{image}'}
  summary: 'cannot pull {image|"its image"}'
  samples:
    - {event: *pulling, want: {image: 'api:2'}}
    - {event: 'Failed pod/shop/a Failed to pull image "api:2": not found'}
    - {event: 'Failed pod/shop/a Error: ErrImagePull'}
  rejects: ['Failed pod/shop/a Error: secret "db" not found']

- signal: container.create-failed
  event: Failed
  match: 'Error: (?P<cause>(?:secret|configmap) "[^"]+" not found.*|couldn.t find key .*|container has runAsNonRoot.*|failed to (?:create containerd|prepare subPath|generate container).*)'
  fold: true
  fields: {message: '{cause}'}
  summary: 'cannot be created: {cause}'
  samples: [{event: 'Failed pod/shop/a Error: secret "db" not found', want: {message: 'secret "db" not found'}}]
  rejects: ['Failed pod/shop/a Error: ErrImagePull']

- signal: sandbox.failed
  event: [FailedCreatePodSandBox, NetworkNotReady]
  fold: true
  fields: {operation: create}
  summary: cannot set up its sandbox
  samples: [{event: 'FailedCreatePodSandBox pod/shop/a Failed to create pod sandbox: no address', want: {operation: create}}]

- signal: sandbox.failed
  event: FailedKillPod
  where: {message: KillPodSandbox}
  fold: true
  fields: {operation: destroy}
  summary: cannot tear down its sandbox
  samples: [{event: 'FailedKillPod pod/shop/a error killing pod: failed to "KillPodSandbox" for "u-1"'}]
  rejects: ['FailedKillPod pod/shop/a error killing pod: failed to "KillContainer" for "api"']

- signal: volume.failed
  event: [FailedMount, FailedMapVolume]
  match: &volume '(?:.*?(?:for volume "|unmounted volumes=\[)(?P<volume>[^"\] ]+))?'
  fold: true
  fields: {volume: '{volume}', operation: mount}
  summary: 'cannot mount volume[ {volume}]'
  samples:
    - {event: 'FailedMount pod/shop/a MountVolume.SetUp failed for volume "certs" : not found', want: {volume: certs, operation: mount}}
    - {event: 'FailedMount pod/shop/a Unable to attach or mount volumes: unmounted volumes=[data], unattached volumes=[data x]', want: {volume: data}}

- signal: volume.failed
  event: FailedAttachVolume
  match: *volume
  fold: true
  fields: {volume: '{volume}', operation: attach}
  summary: 'cannot attach volume[ {volume}]'
  samples: [{event: 'FailedAttachVolume pod/shop/a Multi-Attach error for volume "pvc-1" Volume is already used', want: {volume: pvc-1}}]

- signal: volume.succeeded
  event: SuccessfulAttachVolume
  match: *volume
  fields: {volume: '{volume}', operation: attach}
  summary: 'volume[ {volume}] attached'
  samples: [{event: 'SuccessfulAttachVolume pod/shop/a AttachVolume.Attach succeeded for volume "pvc-1"', want: {volume: pvc-1}}]

- signal: node.not-ready
  event: NodeNotReady
  where: &node {'@kind': ^node$}
  summary: NotReady
  samples: [{event: 'NodeNotReady node/n1 Node n1 status is now: NodeNotReady'}]
  rejects: [NodeNotReady pod/shop/a Node is not ready]

- signal: node.ready
  event: NodeReady
  where: *node
  summary: Ready
  samples: [{event: 'NodeReady node/n1 Node n1 status is now: NodeReady'}]

- signal: node.cordoned
  event: [NodeNotSchedulable, Cordon]
  where: *node
  summary: cordoned
  samples: [{event: 'NodeNotSchedulable node/n1 Node n1 status is now: NodeNotSchedulable'}]

- signal: node.uncordoned
  event: [NodeSchedulable, Uncordon]
  where: *node
  summary: uncordoned
  samples: [{event: 'Uncordon node/n1 Update completed for config b and node has been uncordoned'}]

- signal: node.rebooted
  event: Rebooted
  match: 'Node \S+ has been rebooted, boot id: (?P<bootID>\S+)'
  fields: {bootID: '{bootID}'}
  summary: its kubelet finds that it has rebooted
  samples: [{event: 'Rebooted node/n1 Node n1 has been rebooted, boot id: b-2', want: {bootID: b-2}}]

- signal: node.rebooting
  event: Shutdown
  match: Shutdown manager detected shutdown event
  summary: its kubelet is told that the machine is shutting down
  samples: [{event: Shutdown node/n1 Shutdown manager detected shutdown event}]
  rejects: [Shutdown node/n1 Shutdown manager detected shutdown cancellation]

- signal: kubelet.started
  event: Starting
  match: Starting kubelet
  summary: kubelet starts
  samples: [{event: Starting node/n1 Starting kubelet.}]
  rejects: [Starting node/n1 Starting kube-proxy.]

- signal: container.oom
  event: SystemOOM
  match: '(?:.*victim process: (?P<process>[^,]+))?'
  fields: {process: '{process}', scope: node}
  summary: 'runs out of memory[, and the kernel kills {process}]'
  samples: [{event: 'SystemOOM node/n1 System OOM encountered, victim process: java, pid: 7', want: {object: node/n1, process: java}}]
