description: A server that is no member joins the gossip. It is reported, and gets no data.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: stranger
  - stranger: primary of shard 0
  - wait:
      until:
        events: [{type: Warning, message: a stranger in the gossip}]
      within: 1m
  - heal: stranger
  - wait: settled
  - expect: {members: 4, slotsMoved: 0, fullSyncs: 0, lostWrites: 0}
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
