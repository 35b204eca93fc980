description: A certificate near its expiry is reported. Once it is renewed, the date passes and nothing happens.
before:
  - certificate: {secret: demo-tls, validFor: 5m}
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - expect:
      state: Active
      conditions:
        TLSReady: {reason: CertificateExpiring}
      events: [{type: Warning, reason: CertificateExpiring}]
  - mark: renewal
  - certificate: demo-tls
  - wait: 6m
  - expect:
      conditions: {Ready: true, TLSReady: {status: true, reason: Serving}}
      servesSecret: true
      replacedPods: 0
      lostWrites: 0
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec:
  repository: valkey/valkey
  tag: 9.1.0
  version: 9.1.0
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec:
  imageRef: valkey
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 2
  replicasPerShard: 1
  tls: {secretRef: demo-tls}
