description: A primary and its replica are cut off in the middle of a hand-over, which the replica wins. It must be given up before a third member takes over, or it wins the slots back on its return.
zones: [{name: zone-a, nodes: 3}, {name: zone-b, nodes: 3}, {name: zone-c, nodes: 3}]
data: {keys: 500}
traffic: {writesPerSecond: 40}
steps:
  - wait: settled
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 0/now}}}
  - wait: {action: HandOver}
  - nodeIsolated: [replica, primary]
    for: 23s
  - wait: 25s
  - wait: settled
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
spec: {configRef: standard, shards: 1, replicasPerShard: 2}
