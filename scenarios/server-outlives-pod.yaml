description: Servers run on after their pods were force-deleted. Each is shut out for good, whether it stayed in reach or comes back.
data: {keys: 10000}
zones: [zone-a, zone-b, {name: zone-c, nodes: 6}]
steps:
  - wait: settled
  - kubeletDown: replica of shard 0
  - delete: {kind: Pod, of: replica of shard 0, force: true}
  - wait: {action: ShutDown, within: 1m}
  - wait: settled
  - mark: one that is out of reach when it is replaced
  - kubeletDown: zone-b
  - nodeIsolated: zone-b
    for: 2m
  - wait: 2m
  - wait: {until: {empty: zone-b}, within: 2m}
  - wait: settled
  - expect: {dataLoss: false, events: [{reason: ShutDown, message: has come back}]}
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
