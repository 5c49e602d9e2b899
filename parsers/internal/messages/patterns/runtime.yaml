# CRI-O and containerd. Most of their lines name a container by its ID alone.

- signal: sandbox.created
  match:
    - 'Ran pod sandbox %{id} with infra container: %{pod}/'
    - 'RunPodSandbox for &PodSandboxMetadata\{Name:(?P<name>[^,]+),Uid:(?P<podUID>[^,]*),Namespace:(?P<namespace>[^,]+),.* returns sandbox id "%{id}"'
    - 'RunPodSandbox for name:"(?P<name>[^"]+)"\s+uid:"(?P<podUID>[^"]*)"\s+namespace:"(?P<namespace>[^"]+)".* returns sandbox id "%{id}"'
  object: 'pod/[{pod}][{namespace}/{name}]'
  source: runtime
  summary: sandbox is set up
  samples:
    - {line: 'level=info msg="Ran pod sandbox 5a4d with infra container: shop/a/POD" id=1', want: {object: pod/shop/a, containerID: 5a4d, source: runtime}}
    - line: 'level=info msg="RunPodSandbox for &PodSandboxMetadata{Name:a,Uid:u-1,Namespace:shop,Attempt:0,} returns sandbox id \"5a4d\""'
      want: {object: pod/shop/a, uid: u-1, containerID: 5a4d}
    - {line: 'RunPodSandbox for name:"a"  uid:"u-1" namespace:"shop" returns sandbox id "5a4d"', want: {object: pod/shop/a}}

- signal: sandbox.failed
  match:
    - 'RunPodSandbox for &PodSandboxMetadata\{Name:(?P<name>[^,]+),Uid:(?P<podUID>[^,]*),Namespace:(?P<namespace>[^,]+),.* failed, error'
    - 'RunPodSandbox for name:"(?P<name>[^"]+)"\s+uid:"(?P<podUID>[^"]*)"\s+namespace:"(?P<namespace>[^"]+)".* failed, error'
  object: pod/{namespace}/{name}
  source: runtime
  fields: {operation: create, message: '{error}'}
  summary: cannot set up its sandbox
  samples:
    - {line: 'level=error msg="RunPodSandbox for &PodSandboxMetadata{Name:a,Uid:u-1,Namespace:shop,Attempt:0,} failed, error" error="no address"', want: {message: no address}}

- signal: sandbox.stopped
  match: ['Stopped pod sandbox: %{id}', 'StopPodSandbox for "%{id}" returns successfully']
  object: pod
  source: runtime
  summary: sandbox is torn down
  samples: [{line: 'Stopped pod sandbox: 5a4d', want: {containerID: 5a4d}}, {line: 'StopPodSandbox for "5a4d" returns successfully'}]
  rejects: ['Stopped pod sandbox (already stopped): 5a4d']

- signal: container.created
  match:
    - 'Created container %{id}: %{pod}/(?P<containerName>[\w.-]+)'
    - 'CreateContainer within sandbox "(?P<sandbox>\w+)" for (?:&ContainerMetadata\{Name:|name:")(?P<containerName>[\w.-]+).* returns container id "%{id}"'
  object: pod/{pod}
  source: runtime
  fields: {sandbox: '{sandbox}'}
  summary: '{container} is created'
  samples:
    - {line: 'Created container c0ffee: shop/a/api', want: {object: pod/shop/a, container: api, containerID: c0ffee}}
    - {line: 'CreateContainer within sandbox "5a4d" for &ContainerMetadata{Name:api,Attempt:0,} returns container id "c0ffee"', want: {object: pod, container: api, sandbox: 5a4d}}
    - {line: 'CreateContainer within sandbox "5a4d" for name:"api" attempt:1 returns container id "c0ffee"', want: {container: api}}

- signal: container.started
  match: 'Started container$'
  where: {description: '^%{pod}/(?P<containerName>[\w.-]+)'}
  object: pod/{pod}
  source: runtime
  summary: '{container} starts'
  samples: [{line: 'level=info msg="Started container" PID=7 containerID=c0ffee description=shop/a/api', want: {object: pod/shop/a, containerID: c0ffee}}]

- signal: container.started
  match: ['Started container %{id}: %{pod}/(?P<containerName>[\w.-]+)', 'StartContainer for "%{id}" returns successfully']
  object: pod/{pod}
  source: runtime
  summary: '{container|"a container"} starts'
  samples:
    - {line: 'Started container c0ffee: shop/a/api', want: {container: api}}
    - {line: 'StartContainer for "c0ffee" returns successfully', want: {containerID: c0ffee}}
  rejects: ['StartContainer for "c0ffee"']

- signal: container.sigterm
  match:
    - 'Stopping container: %{id}(?: \(timeout: (?P<grace>\d+)s\))?'
    - 'StopContainer for "%{id}" with timeout (?P<grace>\d+) \(s\)'
    - 'Stop container "%{id}" with signal '
  unless: {grace: ^0$}
  object: pod
  source: runtime
  fields: {grace: '{grace}'}
  summary: 'SIGTERM sent[, {grace}s of grace]'
  samples:
    - {line: 'Stopping container: c0ffee (timeout: 30s)', want: {containerID: c0ffee, grace: 30}}
    - {line: 'StopContainer for "c0ffee" with timeout 45 (s)', want: {grace: 45}}
    - {line: 'Stop container "c0ffee" with signal terminated'}
  rejects: ['StopContainer for "c0ffee" with timeout 0 (s)']

- signal: container.sigkill
  match:
    - 'Stopping container %{id} with stop signal(?:\(\w+\))? timed out'
    - 'Stop(?:ping)? container "%{id}" timed out'
    - 'Kill container "%{id}"'
    - 'Container %{id} failed to exit within \d+ seconds of signal'
  object: pod
  source: runtime
  once: true
  summary: SIGKILL sent
  samples:
    - {line: 'level=warning msg="Stopping container c0ffee with stop signal timed out: timeout reached after 30 seconds"', want: {containerID: c0ffee}}
    - {line: 'Stopping container c0ffee with stop signal(15) timed out. Killing...'}
    - {line: 'level=info msg="Kill container \"c0ffee\""', want: {containerID: c0ffee}}

- signal: container.exited
  match: ['Stopped container %{id}: %{pod}/(?P<containerName>[\w.-]+)', 'StopContainer for "%{id}" returns successfully']
  object: pod/{pod}
  source: runtime
  fields: {noticed: 'true'}
  summary: '{container|"a container"} has stopped'
  samples:
    - {line: 'Stopped container c0ffee: shop/a/api', want: {object: pod/shop/a, container: api}}
    - {line: 'StopContainer for "c0ffee" returns successfully', want: {noticed: 'true'}}

- signal: container.exited
  match:
    - 'received (?:container )?exit event container_id:"%{id}"(?:.*exit_status:(?P<code>\d+))?'
    - '(?:TaskExit|received exit) event &TaskExit\{ContainerID:%{id},.*ExitStatus:(?P<code>\d+)'
  object: pod
  source: runtime
  fields: {code: '{code|"0"}'}
  summary: exits with code {code}
  samples:
    - {line: 'received exit event container_id:"c0ffee" id:"c0ffee" pid:7 exit_status:137 exited_at:{seconds:1}', want: {containerID: c0ffee, code: 137}}
    - {line: 'received container exit event container_id:"c0ffee"  id:"c0ffee" pid:7', want: {code: 0}}
    - {line: 'TaskExit event &TaskExit{ContainerID:c0ffee,ID:c0ffee,Pid:7,ExitStatus:1,}', want: {code: 1}}

- signal: container.exited
  match: 'shim (?:disconnected|reaped)$'
  object: pod
  containerID: '{id}'
  source: runtime
  summary: exits
  samples: [{line: 'level=info msg="shim disconnected" id=c0ffee namespace=k8s.io', want: {object: pod, containerID: c0ffee}}]
  rejects: ['level=warning msg="cleaning up after shim disconnected" id=c0ffee']

- signal: container.oom
  match: 'TaskOOM event (?:&TaskOOM\{ContainerID:|container_id:")%{id}'
  object: pod
  source: runtime
  summary: a process is killed for memory
  samples:
    - {line: 'TaskOOM event &TaskOOM{ContainerID:c0ffee,XXX_unrecognized:[],}', want: {containerID: c0ffee}}
    - {line: 'TaskOOM event container_id:"c0ffee"'}

- signal: container.removed
  match: ['Removed container %{id}: %{pod}/(?P<containerName>[\w.-]+)', 'RemoveContainer for "%{id}" returns successfully']
  object: pod/{pod}
  source: runtime
  summary: '{container|"a container"} is removed'
  samples: [{line: 'Removed container c0ffee: shop/a/api', want: {container: api}}, {line: 'RemoveContainer for "c0ffee" returns successfully'}]
