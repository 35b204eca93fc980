description: With two zones, a Node is cordoned while the primary's successor syncs. The cordoned replica is the shard's only member in its zone.
zones: [zone-a, zone-b]
data: {keys: 300}
steps:
  - wait: settled
  - patch: {kind: ValkeyConfig, name: standard, spec: {resources: {cpu: 200m}}}
  - wait: {action: Retire}
  - wait: {action: Attach}
  - cordon: replica
  - wait: settled
  - expect: {zonesPerShard: 2}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 1, replicasPerShard: 1}
