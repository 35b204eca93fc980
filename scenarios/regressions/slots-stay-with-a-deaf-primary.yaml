description: A replica is elected behind a cut, and dies before its primary hears of it. The slots never left that primary, so the checker must see no move when it next takes an epoch.
zones: [zone-a, zone-b]
data: {keys: 300}
steps:
  - wait: settled
  - nodeIsolated: zone-a
  - wait: {until: {failovers: 1}}
  - nodeDown: zone-a
  - heal: nodeIsolated
  - wait: 1m
  - heal: nodeDown
  - wait: settled
  - mark: scale-in
  - patch: {spec: {shards: 2}}
  - wait: settled
  - expect: {slotsMoved: {max: 5462}}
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
spec: {configRef: standard, shards: 3, replicasPerShard: 1}
