# Webhooks that failed or were slow, and certificates that were rejected.

# The timeout in the URL is how long a call lasted that ran into it.
- signal: webhook.failed
  match: 'Failed calling webhook, failing (?P<way>(?P<open>open)|closed)'
  where:
    text: &call 'failed calling (?:admission )?webhook \\*"(?P<hook>[^"\\]+)\\*": (?:failed to call webhook: )?(?P<why>(?:Post \S+?[?&]timeout=(?P<limit>\d+s)\\*"?: (?:context deadline exceeded|net/http: request canceled[^(]*\(Client\.Timeout))?[^\n]*)'
  object: webhook/{hook}
  once: true
  fold: true
  fields: {message: '{why:unquote}', took: '{limit}', open: '{open:true}'}
  summary: fails {way}
  samples:
    - line: 'Failed calling webhook, failing open a.example.com: failed calling webhook "a.example.com": Post https://a.b.svc:443/x?timeout=30s: context deadline exceeded'
      want: {object: webhook/a.example.com, open: 'true', took: 30s}
    - line: '"Failed calling webhook, failing closed" err="failed calling webhook \"a.example.com\": failed to call webhook: Post \"https://a.b.svc:443/x?timeout=10s\": service \"a\" not found"'
      want: {open: '', took: ''}

- signal: webhook.failed
  where: {text: *call}
  unless: {text: &hearsay 'Degraded: |clusteroperator/\S+ diff|is terminated: |\.go:\d+\] |^"?installer: |installer pod failed|^Trace\[|post-timeout'}
  object: webhook/{hook}
  once: true
  fold: true
  fields: {message: '{why:unquote}', took: '{limit}'}
  summary: fails
  samples:
    - line: 'Error from server (InternalError): Internal error occurred: failed calling webhook "a.example.com": failed to call webhook: Post "https://a.b.svc:443/x?timeout=5s": context deadline exceeded'
      want: {object: webhook/a.example.com, took: 5s}
  rejects: ['admission webhook "a.example.com" denied the request: no owner label']

- signal: webhook.failed
  event: '*'
  where: {message: *call}
  unless: {message: *hearsay}
  object: webhook/{hook}
  fields: {message: '{why}', took: '{limit}', request: '{@object}'}
  summary: fails, and stops a request for {@object}
  samples:
    - event: 'FailedCreate replicaset/shop/a Error creating: Internal error occurred: failed calling webhook "a.example.com": Post "https://a.b.svc:443/x?timeout=5s": EOF'
      want: {object: webhook/a.example.com, request: replicaset/shop/a}

- signal: webhook.failed
  dump: [object.condition, pod.unschedulable]
  where: {message: *call}
  object: webhook/{hook}
  fields: {message: '{why}', took: '{limit}', request: '{@object}'}
  summary: fails, and stops a request for {@object}
  samples:
    - dump: 'object.condition replicaset/shop/a Internal error occurred: failed calling webhook "a.example.com": failed to call webhook: no endpoints available'
      want: {object: webhook/a.example.com, request: replicaset/shop/a, message: no endpoints available}
  rejects: ['object.condition replicaset/shop/a admission webhook "a.example.com" denied the request: no owner label']

- signal: webhook.failed
  event: '*'
  logs: true
  where: {text: 'conversion webhook for (?P<group>[^/\s]+)/\S+, Kind=(?P<converted>\w+) failed: (?P<why>[^\n]*)'}
  unless: {text: *hearsay}
  object: webhook/{converted:lower}.{group}
  fold: true
  fields: {message: '{why:unquote}', type: conversion}
  summary: fails to convert
  samples:
    - line: 'failed to list shop.example.com/v1, Kind=Cart: conversion webhook for shop.example.com/v2, Kind=Cart failed: Post "https://a.b.svc:443/convert": EOF'
      want: {object: webhook/cart.shop.example.com, type: conversion}

# Within a request's trace, the figure beside a call runs to the end of the request. Its step has the true one.
- signal: webhook.slow
  match: 'Trace\[\d+\]: '
  each:
    message: '\["Call (?P<type>mutating|validating) webhook" configuration:(?P<configuration>[^,]+),webhook:(?P<hook>[^,]+),[^\n]*Resource=(?P<resource>\w+)[^\n]*\)\n[^\n]*---"Request completed" (?P<took>\d+ms)'
  over: {took: 1s}
  object: webhook/{hook}
  fields: &traced {took: '{took}', type: '{type}', configuration: '{configuration}', resource: '{resource}'}
  summary: is waited for {took:duration}
  samples:
    - line: "I0511 09:48:26.385331 1 trace.go:236] Trace[1]: \"Create\" url:/api/v1/pods (total time: 20002ms):\nTrace[1]: [\"Call mutating webhook\" configuration:c,webhook:a.example.com,resource:/v1, Resource=pods,operation:CREATE 20001ms (09:48:06.314)\nTrace[1]:  ---\"Request completed\" 12037ms (09:48:18.352)]"
      want: {object: webhook/a.example.com, took: 12037ms, configuration: c}

- signal: webhook.slow
  match: 'Trace\[\d+\]: "Call (?P<type>mutating|validating) webhook" configuration:(?P<configuration>[^,]+),webhook:(?P<hook>[^,]+),[^\n]*Resource=(?P<resource>\w+)[^\n]*\(total time: (?P<took>[\w.]+)\)'
  over: {took: 1s}
  object: webhook/{hook}
  fields: *traced
  summary: is waited for {took:duration}
  samples:
    - line: 'I0511 09:48:26.385331 1 trace.go:116] Trace[1]: "Call validating webhook" configuration:c,webhook:a.example.com,resource:/v1, Resource=pods,operation:CREATE (started: 2021-05-11) (total time: 30.0004s):'
      want: {took: 30.0004s, type: validating, resource: pods}

- signal: certificate.rejected
  event: '*'
  logs: true
  where:
    text: &x509 '(?:https://(?P<server>[^/\s"\\]+)\S*: (?:tls: failed to verify certificate: )?)?x509: (?P<problem>certificate has expired or is not yet valid|certificate signed by unknown authority|certificate is valid for [^"\\\n]*?, not [\w.-]*\w|certificate is not valid for any names)(?:: current time \S+ is (?P<side>before|after) (?P<limit>[\w:+-]+))?'
  each: {text: 'failed calling (?:admission )?webhook \\*"(?P<hook>[^"\\]+)'}
  unless: {text: *hearsay}
  object: webhook/{hook}
  once: true
  fold: true
  fields: &rejected {problem: '{problem}', side: '{side}', limit: '{limit:time}', server: '{server}', pull: '{pull:true}'}
  summary: 'its {problem}'
  samples:
    - line: 'failed calling webhook "a.example.com": Post "https://a.b.svc:443/x?timeout=5s": x509: certificate signed by unknown authority'
      want: {object: webhook/a.example.com, server: 'a.b.svc:443', problem: certificate signed by unknown authority}

- signal: certificate.rejected
  from: kubelet
  where: {text: *x509, pod: '.', error: '(?P<pull>ErrImagePull)|$'}
  unless: {text: 'ImagePullBackOff'}
  object: pod/{pod}
  fold: true
  fields: *rejected
  summary: &meets 'meets a bad certificate[ at {server}]: {problem}'
  samples:
    - line: '"Error syncing pod, skipping" err="ErrImagePull: Head \"https://r.example.com/v2/a\": x509: certificate has expired or is not yet valid: current time 2024-09-03T07:42:48Z is before 2024-09-03T08:09:00Z" pod="shop/a"'
      want: {object: pod/shop/a, side: before, limit: '2024-09-03T08:09:00Z', pull: 'true'}

- signal: certificate.rejected
  event: Failed
  where: {message: *x509}
  match: '(?P<pull>Failed to pull image)'
  fields: *rejected
  summary: *meets
  samples: [{event: 'Failed pod/shop/a Failed to pull image "a": x509: certificate signed by unknown authority', want: {object: pod/shop/a, pull: 'true'}}]

- signal: certificate.rejected
  match: '(?:(?P<pull>PullImage|Failed to pull|Error syncing pod.*ImagePull))?'
  where: {text: *x509}
  unless: {text: *hearsay}
  fold: true
  fields: *rejected
  summary: *meets
  samples:
    - line: '"Unable to authenticate the request" err="x509: certificate has expired or is not yet valid: current time 2024-09-03T07:42:48Z is after 2024-09-01T00:00:00Z"'
      want: {object: pod/shop/self, side: after}
    - {line: 'Get "https://db:5432/": x509: certificate is valid for a, b, not db', want: {problem: 'certificate is valid for a, b, not db'}}

- signal: certificate.rejected
  match: '[Pp]art of the existing bootstrap client certificate(?: in \S+)? is expired: (?P<limit>.*)'
  object: node
  source: kubelet
  fold: true
  fields: {problem: certificate has expired, side: after, limit: '{limit:time}'}
  summary: its kubelet's client certificate has expired
  samples:
    - line: 'part of the existing bootstrap client certificate in /etc/kubernetes/kubelet.conf is expired: 2024-05-01 09:00:00 +0000 UTC'
      want: {side: after, limit: '2024-05-01T09:00:00Z'}
