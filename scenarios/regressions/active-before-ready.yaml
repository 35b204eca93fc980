description: A primary's pod turns ready late. The cluster is not Active until its name resolves.
traffic: {writesPerSecond: 40}
data: {keys: 300}
steps:
  - wait: {action: AssignSlots}
  - failProbes: primary of shard 1
  - wait: 10s
  - expect: {slotsServed: 16384, state: Creating}
  - heal: failProbes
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
spec: {imageRef: valkey, resources: {memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 2, replicasPerShard: 0, networking: {preferredEndpointType: Hostname}}
