description: A cluster that was deleted without its members is applied again, and takes them back with their keys.
data: {keys: 10000}
steps:
  - wait: settled
  - saveObjects: true
  - delete: {propagation: Orphan}
  - wait: {until: {objects: [{kind: ValkeyCluster, absent: true}]}, within: 30s}
  - restoreObjects: true
  - wait: {settled: true, within: 1m}
  - expect:
      members: 4
      replacedPods: 0
      lostWrites: 0
      dataLoss: false
      objects:
        - {kind: Service, has: {metadata: {ownerReferences: [{kind: ValkeyCluster}]}}}
        - {kind: ValkeyNode, of: all, has: {metadata: {ownerReferences: [{kind: ValkeyCluster}]}}}
  - delete: ValkeyCluster/demo
  - wait: {until: {gone: true}, within: 1m}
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
spec: {configRef: standard, shards: 2, replicasPerShard: 1}
