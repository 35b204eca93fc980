description: A certificate is renewed, and then its authority replaced through a bundle. No pod restarts.
before:
  - certificate: {secret: demo-tls, issuer: old-ca}
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: renewal
  - certificate: {secret: demo-tls, issuer: old-ca}
  - wait: {until: {servesSecret: true, conditions: {TLSReady: true}}, within: 30s}

  # Members that trust only the old authority would refuse this, so it is not applied.
  - certificate: {secret: demo-tls, issuer: new-ca}
  - wait: 30s
  - expect:
      state: Active
      conditions:
        TLSReady: {status: false, reason: SecretUntrusted}
      servesSecret: false

  # Trust both, switch, then drop the old one.
  - certificate: {secret: demo-tls, issuer: old-ca, trust: [old-ca, new-ca]}
  - wait: {until: {servesSecret: true}, within: 30s}
  - certificate: {secret: demo-tls, issuer: new-ca, trust: [old-ca, new-ca]}
  - wait: {until: {servesSecret: true}, within: 30s}
  - certificate: {secret: demo-tls, issuer: new-ca}
  - wait: {until: {servesSecret: true, conditions: {TLSReady: true}}, within: 30s}
  - expect: {replacedPods: 0, fullSyncs: 0, failovers: 0, lostWrites: 0}

  # A newcomer, which knows only the new authority, can join.
  - crash: replica of shard 0
  - wait: settled
  - expect: {replicasPerShard: 1, servesSecret: true}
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
  shards: 3
  replicasPerShard: 1
  tls: {secretRef: demo-tls}
