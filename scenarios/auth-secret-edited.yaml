description: The Secret with the system passwords is edited, overwritten and deleted. The operator keeps its way in.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: meddling
  # An edit is a rotation to that password.
  - patch: {kind: Secret, name: demo-operator-auth, stringData: {repl-password: chosen-by-hand-for-replicas}}
  - wait: settled
  - expect: {actions: {FinishRotation: 1}}
  - apply:
      apiVersion: v1
      kind: Secret
      metadata: {name: demo-operator-auth}
      stringData: {operator-password: overwritten-for-the-operator, repl-password: overwritten-for-replicas}
  - wait: settled
  - delete: Secret/demo-operator-auth
  - wait: settled
  - expect: {conditions: {Ready: true, ACLApplied: true}, replacedPods: 0, fullSyncs: 0, lostWrites: 0}
  # With two shards, this failover needs the operator.
  - crash: primary of shard 0
  - wait: {settled: true, within: 30s}
  - expect: {failovers: 1, replicasPerShard: 1}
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
