description: A primary answers again before its pod is ready, so its name does not resolve. The cluster is not settled until it does.
traffic: {writesPerSecond: 40}
data: {keys: 300}
steps:
  - wait: settled
  - mark: fault
  - hang: primary of shard 0
  - failProbes: primary of shard 0
  - wait: 20s
  - heal: hang
  - wait: 5s
  - expect: {conditions: {Progressing: true}}
  - heal: failProbes
  - wait: settled
  - expect: {replacedPods: 0}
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
spec: {configRef: standard, shards: 3, replicasPerShard: 0, networking: {preferredEndpointType: Hostname}}
