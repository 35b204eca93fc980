description: Objects that have a cluster's names or labels, but another owner, are reported and left alone.
before:
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: demo}
      spec: {selector: {app: web}, ports: [{port: 80}]}
  - apply:
      apiVersion: valkey.gomomento.com/v1alpha1
      kind: ValkeyNode
      metadata:
        name: demo-fffff
        labels: {app.kubernetes.io/instance: demo}
      spec: {clusterName: demo, shardIndex: 0, image: "valkey/valkey:9.1.0"}
steps:
  - wait: 30s
  - expect:
      conditions:
        Progressing: {reason: Blocked, message: Service demo belongs to something else}
      objects: [{kind: Pod, name: demo-fffff, absent: true}]
  - delete: ValkeyCluster/demo
  - wait: 30s
  - expect:
      objects:
        - {kind: ValkeyCluster, absent: true}
        - {kind: Service, has: {spec: {selector: {app: web}, ports: [{port: 80}]}}}
        - {kind: ValkeyNode, name: demo-fffff}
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
  shards: 1
  replicasPerShard: 1
