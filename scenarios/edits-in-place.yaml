description: Pod annotations, zoneSpread and a restart of the operator replace no pod.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: edits
  - patch:
      spec:
        podAnnotations: {example.com/team: null, example.com/tier: gold}
        placement: {zoneSpread: required}
  - restartOperator: now
  - wait: settled
  - expect:
      objects:
        - kind: Pod
          of: all
          has: {metadata: {annotations: {example.com/team: null, example.com/tier: gold}}}
      replacedPods: 0
      failovers: 0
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
  shards: 3
  replicasPerShard: 1
  podAnnotations: {example.com/team: search}
