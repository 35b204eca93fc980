description: A mistyped number of shards is undone while members are being added. No more are started, and none joins.
steps:
  - wait: settled
  - mark: the mistake
  - patch: {spec: {shards: 300}}
  - wait: 200ms
  - patch: {spec: {shards: 3}}
  - wait: {settled: true, within: 1m}
  - expect: {replacedPods: 0, operatorWrites: {max: 400}, actions: {AddMembers: 1, StartPods: 0, Meet: 0}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 3, replicasPerShard: 1}
