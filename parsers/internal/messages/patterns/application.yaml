# What any program says of its own end. "Shutting down" alone is not enough: every controller and worker
# within a process says so.

- signal: container.sigterm
  from: container
  match:
    - '(?i)(?:received|got|caught|handling) (?:an? )?(?:signal:? ?)?["'']?sigterm\b'
    - '(?i)(?:received|got|caught) (?:an? )?(?:os )?(?:termination|terminate|shutdown) signal'
    - '(?i)(?:received|got|caught) signal:? ?["''(]?(?:terminated|term|15)\b'
    - '(?i)(?:sigterm|termination signal|shutdown signal|signal 15 \(sigterm\)) (?:signal )?(?:received|caught)'
  # controller-runtime says this whenever its manager stops, as on a lost lease.
  unless: {signal: '(?i)int|hup', message: waiting for all workers to finish}
  once: true
  summary: SIGTERM received
  samples:
    - {line: 'Received SIGTERM or SIGINT signal, shutting down controller.', want: {object: pod/shop/self, container: main}}
    - {line: '2024-05-01 10:00:00,123 INFO SIGTERM received, draining connections'}
    - {line: 'level=warn ts=2024-05-01T10:00:00.000Z msg="Received SIGTERM, exiting gracefully..."'}
    - {line: '{"level":"info","msg":"Received signal: terminated"}'}
  rejects:
    - Shutting down worker of the sync controller
    - Shutdown signal received, waiting for all workers to finish
    - waiting until SIGTERM received
    - 'Received signal: hangup'
    - worker 3 received SIGTERM

- signal: container.sigterm
  from: container
  match: '(?i)(?:received|caught|got) signal\b'
  where: {signal: '(?i)^(?:terminated|sigterm|15)$'}
  once: true
  summary: SIGTERM received
  samples: [{line: '{"level":"info","msg":"received signal; shutting down","signal":"terminated"}'}]
  rejects: ['{"msg":"received signal","signal":"hangup"}']

- signal: shutdown.finished
  from: container
  match:
    - '(?i)(?:graceful |server |application )?shutdown (?:is )?(?:complete|completed|finished)(?:[,;] exiting)?[.!]*$'
    - '(?i)(?:exiting|exiting now|exiting gracefully|exited gracefully|graceful termination (?:is )?completed?)[.!]*$'
  summary: says that it is exiting
  samples: [{line: Shutdown complete}, {line: 'level=info msg="Exiting."'}]
  rejects: [shutdown complete for shard 3, Exiting the watch loop]

- signal: container.crashed
  from: container
  match: '(?:panic|fatal error): .*'
  fields: &said {message: '{text}'}
  summary: panics
  once: true
  samples: [{line: 'panic: runtime error: index out of range [3]', want: {message: 'panic: runtime error: index out of range [3]'}}]
  rejects: ['http: panic serving 10.0.0.1:1234: boom', 'Observed a panic: boom']

- signal: container.crashed
  from: container
  fatal: true
  fields: *said
  summary: logs a fatal error
  once: true
  samples:
    - {line: 'F0511 09:48:26.386304 1 main.go:115] leaderelection lost', want: {message: leaderelection lost}}
    - {line: '{"level":"fatal","msg":"cannot start","error":"no config"}', want: {message: 'cannot start: no config'}}
  rejects: ['E0511 09:48:26.386304 1 main.go:115] child said level=fatal']
