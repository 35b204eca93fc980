description: Each fault of a TLS Secret is named. A primary that dies meanwhile is replaced, even by a restarted operator.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: 5s
  - expect: {state: Invalid, message: '"demo-tls" does not exist', members: 0}
  - certificate: demo-tls
  - wait: settled

  - certificate: {secret: demo-tls, names: [cache.example.com]}
  - wait: {until: {state: Invalid, message: do not cover demo.default.svc.cluster.local}, within: 30s}
  - certificate: {secret: demo-tls, usage: server}
  - wait: {until: {state: Invalid, message: lacks the client auth usage}, within: 30s}
  - certificate: {secret: demo-tls, wrongKey: true}
  - wait: {until: {state: Invalid, message: tls.key does not match}, within: 30s}

  # With two shards Valkey cannot elect a primary, so this is the operator's work.
  - restartOperator: now
  - crash: primary of shard 0
  - wait: {until: {failovers: 1, slotsServed: 16384, replicasPerShard: 1}, within: 30s}
  - expect: {state: Invalid}

  - certificate: demo-tls
  - wait: {until: {state: Active, servesSecret: true}, within: 30s}
  - expect: {replacedPods: 1, dataLoss: false}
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
