# Drainers other than kubectl and the machine-config operator.

# cluster-autoscaler
- signal: drain.started
  match: 'Scale-down: removing node %{node},'
  object: node/{node}
  source: drain
  summary: the autoscaler starts to drain it
  samples: [{line: 'Scale-down: removing node n1, utilization: {0.1 0.2}, pods to reschedule: shop/a', want: {object: node/n1}}]
  rejects: ['Scale-down: removing empty node n1']

- signal: eviction.requested
  event: ScaleDown
  match: deleting pod for node scale down
  summary: the autoscaler asks to evict the pod
  samples: [{event: ScaleDown pod/shop/a deleting pod for node scale down}]

- signal: eviction.refused
  match: &unevicted '(?:.{0,200}?: \[?)?failed to evict pod %{pod} within allowed timeout \(last error: (?P<cause>.*?)\)(?:$|[\],])'
  where: {cause: disruption budget}
  notFrom: [kubelet]
  object: pod/{pod}
  source: drain
  once: true
  fields: {message: '{cause}'}
  summary: eviction refused by a disruption budget
  samples: [{line: 'failed to evict pod shop/a within allowed timeout (last error: Cannot evict pod as it would violate the pod''s disruption budget.)', want: {object: pod/shop/a}}]

- signal: eviction.failed
  match: *unevicted
  object: pod/{pod}
  source: drain
  once: true
  fields: {timeout: 'true', message: '{cause}'}
  summary: the attempt ends with the eviction not accepted
  samples: [{line: 'failed to evict pod shop/a within allowed timeout (last error: etcd is down)', want: {message: etcd is down}}]

- signal: drain.failed
  match: '(?:Scale-down: [^:]*: |Failed to delete \S+ )?Failed to drain node /%{node}[:,] (?P<cause>.*)'
  where: {cause: '^(?P<late>.*timeout)?'}
  object: node/{node}
  source: drain
  once: true
  fields: {timeout: '{late:true}', message: '{cause}'}
  summary: drain attempt fails
  samples: [{line: 'Failed to drain node /n1: pods remaining after timeout', want: {object: node/n1, timeout: 'true'}}]

- signal: drain.finished
  match: 'All pods removed from %{node}$'
  object: node/{node}
  source: drain
  summary: drained
  samples: [{line: All pods removed from n1, want: {object: node/n1}}]

# Karpenter
- signal: drain.started
  match: '(?:tainted|cordoned) node$'
  object: node/{Node|node}
  source: drain
  summary: Karpenter starts to drain it
  samples: [{line: '{"level":"INFO","message":"tainted node","Node":{"name":"n1"}}', want: {object: node/n1}}]

- signal: drain.finished
  match: 'deleted node$'
  where: {controller: termination}
  object: node/{Node|node}
  source: drain
  summary: Karpenter has drained and deleted it
  samples: [{line: '{"message":"deleted node","controller":"node.termination","Node":{"name":"n1"}}', want: {object: node/n1}}]

- signal: eviction.accepted
  event: Evicted
  match: Evicted pod
  summary: evicted by Karpenter
  samples: [{event: 'Evicted pod/shop/a Evicted pod: Underutilized'}]

- signal: eviction.refused
  event: FailedDraining
  match: 'Failed to drain node, evicting pod (?:%{pod} violates a PDB|violates a PDB \(Pod=%{pod}\))'
  object: pod/{pod}
  fields: {node: '{@name}'}
  summary: eviction refused by a disruption budget
  samples:
    - {event: 'FailedDraining node/n1 Failed to drain node, evicting pod shop/a violates a PDB', want: {object: pod/shop/a, node: n1}}
    - {event: 'FailedDraining node/n1 Failed to drain node, evicting pod violates a PDB (Pod=shop/a)', want: {object: pod/shop/a}}

- signal: drain.ongoing
  event: FailedDraining
  summary: Karpenter still waits for pods to go
  samples: [{event: 'FailedDraining node/n1 Failed to drain node, 3 pods are waiting to be evicted'}]

# Cluster API, which logs every pass of a drain alike.
- signal: drain.attempt
  match: 'Draining [Nn]ode$'
  where: &named {Node: '.'}
  object: node/{Node}
  source: drain
  summary: drain attempt starts
  samples: [{line: '"Draining node" controller="machine" Node="n1"', want: {object: node/n1}}]
  rejects: [Draining node]

- signal: eviction.confirmed
  match: '(?:Evicted|Deleted) pod from Node$'
  where: {Pod: '^(?P<namespace>[^/]+)/(?P<name>.+)'}
  object: pod/{namespace}/{name}
  source: drain
  summary: the drainer sees the pod gone
  samples: [{line: '"Evicted pod from Node" Node="n1" Pod="shop/a"', want: {object: pod/shop/a}}]

- signal: drain.ongoing
  match: ['Drain failed, retry in 20s', 'Drain not completed yet']
  where: *named
  object: node/{Node}
  source: drain
  fields: {message: '{error}'}
  summary: the drain goes on
  samples: [{line: 'I0101 10:00:00.000000 1 m.go:1] controller "msg"="Drain failed, retry in 20s" "error"="global timeout reached: 20s" "Node"="n1"', want: {object: node/n1}}]

- signal: drain.finished
  match: 'Drain (?:successful|completed)$'
  where: *named
  object: node/{Node}
  source: drain
  summary: drained
  samples: [{line: '"Drain completed" Node="n1"', want: {object: node/n1}}]

- signal: drain.finished
  event: SuccessfulDrainNode
  match: 'success draining Machine''s node "%{node}"'
  object: node/{node}
  summary: drained
  samples: [{event: 'SuccessfulDrainNode machine/prod/m1 success draining Machine''s node "n1"', want: {object: node/n1}}]

- signal: drain.failed
  event: FailedDrainNode
  match: 'error draining Machine''s node "%{node}"'
  object: node/{node}
  summary: drain attempt fails
  samples: [{event: 'FailedDrainNode machine/prod/m1 error draining Machine''s node "n1": cannot cordon', want: {object: node/n1}}]
