description: Clients hold every connection of a TLS cluster, and its probes fail. Nothing is replaced.
before:
  - certificate: demo-tls
data: {keys: 10000}
steps:
  - wait: settled
  - maxClients: all
  - failProbes: all
  - restartOperator: now
  - wait: 10m
  - expect: {message: maxclients, replacedPods: 0}
  - heal: all
  - wait: settled
  - mark: one shard alone is full
  - maxClients: shard 1
  - failProbes: shard 1
  - wait: 10m
  - expect: {message: maxclients}
  - heal: all
  - wait: settled
  - expect: {replacedPods: 0, failovers: 0, dataLoss: false, lostWrites: 0}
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
spec: {configRef: standard, shards: 3, replicasPerShard: 1, tls: {secretRef: demo-tls}}
