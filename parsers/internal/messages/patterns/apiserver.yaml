# The graceful termination of API servers, from their logs and from OpenShift's events.

- signal: server.started
  match: '\[graceful-termination\] waiting for shutdown to be initiated|Serving securely on '
  from: container
  where: {'@container': '^$|apiserver$'} # operators and controllers serve their metrics with the same words
  once: true
  summary: starts to serve
  samples: [{line: 'Serving securely on [::]:8443', container: kube-apiserver, want: {object: pod/shop/self}}]
  rejects: ['Serving securely on [::]:8443']

- signal: shutdown.delay
  match: 'FLAG: --shutdown-delay-duration="(?P<delay>\w+)"'
  fields: {delay: '{delay}'}
  summary: is set to keep serving for {delay:duration} after SIGTERM
  samples: [{line: 'FLAG: --shutdown-delay-duration="1m10s"', want: {delay: 1m10s}}]

- signal: container.sigterm
  match: &step '\[graceful-termination\] shutdown event(?: (?P<name>\w+))?$'
  where: {name: ^ShutdownInitiated$}
  summary: SIGTERM received
  samples: [{line: '"[graceful-termination] shutdown event" name="ShutdownInitiated"', want: {object: pod/shop/self}}]

- signal: shutdown.delay-over
  match: *step
  where: {name: ^AfterShutdownDelayDuration$}
  summary: the shutdown delay is over
  samples: [{line: '{"msg":"[graceful-termination] shutdown event","name":"AfterShutdownDelayDuration"}'}]

- signal: shutdown.step
  match: *step
  where: {name: ^InFlightRequestsDrained$}
  fields: &name {step: '{name}'}
  summary: in-flight requests drained
  samples: [{line: '"[graceful-termination] shutdown event" name="InFlightRequestsDrained"', want: {step: InFlightRequestsDrained}}]

- signal: shutdown.step
  match: *step
  where: {name: ^HTTPServerStoppedListening$}
  fields: *name
  summary: stops listening
  samples: [{line: '"[graceful-termination] shutdown event" name="HTTPServerStoppedListening"'}]

- signal: shutdown.step
  match: *step
  where: {name: ^NotAcceptingNewRequest$}
  fields: *name
  summary: accepts no new requests
  samples: [{line: '"[graceful-termination] shutdown event" name="NotAcceptingNewRequest"'}]

- signal: shutdown.step
  match: '\[graceful-termination\] (?:RunPreShutdownHooks has|pre-shutdown hooks) completed'
  fields: {step: PreShutdownHooksStopped}
  summary: pre-shutdown hooks done
  samples: [{line: '[graceful-termination] RunPreShutdownHooks has completed', want: {step: PreShutdownHooksStopped}}]

- signal: shutdown.step
  match:
    - *step
    - '\[graceful-termination\] (?P<name>.* (?:have drained|shutdown completed))'
  unless: {name: '^(?:ShutdownInitiated|AfterShutdownDelayDuration|HasBeenReady)$'}
  fields: *name
  summary: 'shutdown: {name}'
  samples:
    - {line: '"[graceful-termination] shutdown event" name="PreShutdownHooksStopped"'}
    - {line: '"[graceful-termination] active watch request(s) have drained" duration="1s"', want: {step: active watch request(s) have drained}}
  rejects: ['"[graceful-termination] shutdown event" name="ShutdownInitiated"', '[graceful-termination] waiting for shutdown to be initiated']

- signal: shutdown.finished
  match: '\[graceful-termination\] apiserver is exiting'
  summary: apiserver is exiting
  samples: [{line: '[graceful-termination] apiserver is exiting'}]

# watch-termination, the wrapper around OpenShift's kube-apiserver.
- signal: container.sigterm
  match: 'Received signal \w+\. Forwarding to sub-process'
  summary: SIGTERM received
  samples: [{line: 'Received signal terminated. Forwarding to sub-process "hyperkube".'}]

- signal: container.exited
  match: 'Termination finished with exit code (?P<code>-?\d+)'
  fields: {code: '{code}'}
  summary: exits with code {code}
  samples: [{line: Termination finished with exit code 0, want: {code: 0}}]

- signal: shutdown.ungraceful
  event: NonGracefulTermination
  logs: true
  match: 'Previous pod (?P<name>\S+) started at (?P<started>.*) did not terminate gracefully'
  object: pod/openshift-kube-apiserver/{name}
  fields: {startedAt: '{started:time}'}
  summary: the previous process did not finish its shutdown
  samples:
    - line: 'Previous pod kube-apiserver-n1 started at 2025-02-10 16:34:40.25 +0000 UTC did not terminate gracefully'
      want: {object: pod/openshift-kube-apiserver/kube-apiserver-n1, startedAt: '2025-02-10T16:34:40.25Z'}
    - {event: 'NonGracefulTermination pod/openshift-kube-apiserver/a Previous pod a started at 2025-02-10 16:34:40 +0000 UTC did not terminate gracefully'}

- signal: shutdown.step
  event: GracefulTerminationTimeout
  object: apiserver
  fields: &reason {step: '{reason}'}
  summary: has not terminated in the time allowed
  samples: [{event: GracefulTerminationTimeout pod/shop/a kube-apiserver did not terminate within 2m15s, want: {step: GracefulTerminationTimeout}}]

- signal: container.sigterm
  event: [TerminationStart, ShutdownInitiated]
  object: apiserver
  summary: SIGTERM received
  samples:
    - {event: TerminationStart pod/shop/a Received signal to terminate, want: {object: pod/shop/a}}
    - {event: ShutdownInitiated namespace/openshift-kube-apiserver Received signal to terminate, want: {object: pod/openshift-kube-apiserver/kube-apiserver-n1}}
    - line: 'Event(v1.ObjectReference{Kind:"Namespace", Namespace:"default", Name:"kube-system", UID:"", APIVersion:"v1", ResourceVersion:"", FieldPath:""}): type: ''Normal'' reason: ''TerminationStart'' Received signal'
      want: {object: pod/shop/self, reason: TerminationStart}
  rejects: [TerminationStart namespace/kube-system Received signal to terminate]

- signal: shutdown.delay-over
  event: [TerminationMinimalShutdownDurationFinished, AfterShutdownDelayDuration]
  match: '(?:The minimal shutdown duration of (?P<delay>\S+) )?'
  object: apiserver
  fields: {delay: '{delay}'}
  summary: 'the shutdown delay[ of {delay:duration}] is over'
  samples: [{event: AfterShutdownDelayDuration pod/shop/a The minimal shutdown duration of 1m10s finished, want: {delay: 1m10s}}]

- signal: shutdown.step
  event: TerminationPreShutdownHooksFinished
  object: apiserver
  fields: {step: PreShutdownHooksStopped}
  summary: pre-shutdown hooks done
  samples: [{event: TerminationPreShutdownHooksFinished pod/shop/a All pre-shutdown hooks have been finished}]

- signal: shutdown.step
  event: InFlightRequestsDrained
  object: apiserver
  fields: *reason
  summary: in-flight requests drained
  samples: [{event: InFlightRequestsDrained pod/shop/a All requests have drained}]

- signal: shutdown.step
  event: [TerminationStoppedServing, HTTPServerStoppedListening]
  object: apiserver
  fields: {step: HTTPServerStoppedListening}
  summary: stops listening
  samples: [{event: TerminationStoppedServing pod/shop/a Server has stopped listening}]

- signal: shutdown.finished
  event: TerminationGracefulTerminationFinished
  object: apiserver
  summary: apiserver is exiting
  samples: [{event: TerminationGracefulTerminationFinished pod/shop/a All pending requests processed}]
