description: The cluster's Service, ConfigMaps and budgets are put right when someone edits or deletes them.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - patch: {kind: Service, spec: {selector: {app.kubernetes.io/instance: other}}}
  - patch: {kind: PodDisruptionBudget, of: shard 0, spec: {minAvailable: 0}}
  - delete: {kind: PodDisruptionBudget, of: shard 1}
  - delete: ConfigMap/demo-acl
  - delete: {kind: ConfigMap, of: primary of shard 0}
  - wait:
      until:
        objects:
          - {kind: Service, has: {spec: {selector: {app.kubernetes.io/instance: demo}}}}
          - {kind: PodDisruptionBudget, of: shard 0, has: {spec: {minAvailable: 1}}}
          - {kind: PodDisruptionBudget, of: shard 1}
          - {kind: ConfigMap, name: demo-acl}
          - {kind: ConfigMap, of: all}
      within: 5s
  - delete: Service/demo
  - wait: {until: {objects: [{kind: Service, has: {spec: {clusterIP: None}}}]}, within: 5s}
  - wait: settled
  - expect: {replacedPods: 0, failovers: 0, lostWrites: 0}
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
