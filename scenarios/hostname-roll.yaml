description: A cluster goes from addresses to hostnames and back, and no client is sent where it cannot follow.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: to hostnames
  - patch: {spec: {networking: {preferredEndpointType: Hostname}}}
  - wait: settled
  - expect:
      objects: [{kind: Pod, of: all, has: {spec: {subdomain: demo}}}]
      failovers: 2
      lostWrites: 0
      stallAtMost: 500ms
  - mark: back to addresses
  - patch: {spec: {networking: {preferredEndpointType: IP}}}
  - wait: settled
  - expect:
      objects: [{kind: Pod, of: all, has: {spec: {subdomain: null}}}]
      failovers: 2
      lostWrites: 0
      stallAtMost: 500ms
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
