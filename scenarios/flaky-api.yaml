description: Requests fail, and writes take effect but time out, all through a rotation and a roll. No password shows in any error.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: errors
  - apiErrors: 5
  - lostReplies: 10
  # An invariant searches objects, Events and reasons for the system passwords.
  - patch: {metadata: {annotations: {valkey.gomomento.com/rotate-credentials: spring}}}
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: 9.1.0, version: 9.1.0}}
  - wait: {until: {image: 9.1.0}}
  - heal: all
  - wait: settled
  - expect:
      objects: [{has: {status: {rotateCredentials: {phase: Done}}}}]
      members: 4
      failovers: 2
      lostWrites: 0
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec:
  repository: valkey/valkey
  tag: 9.0.3
  version: 9.0.3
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
