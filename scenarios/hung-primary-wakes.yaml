description: A frozen primary wakes after its replica has taken over. It acknowledges the writes that waited in its sockets before it reads the news, and they are lost.
data: {keys: 1000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: hang
  - hang: primary of shard 1
    for: 20s
  - wait: {until: {failovers: 1}, within: 15s}
  - wait: 20s
  - wait: settled
  - expect: {lostWrites: {min: 1}, dataLoss: false, members: 6}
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
