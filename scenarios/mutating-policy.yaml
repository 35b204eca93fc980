description: A policy adds fields to the operator's objects, and overrides one. The operator does not fight it.
before:
  - mutatingPolicy: true
steps:
  - wait: settled
  - mark: at rest
  - wait: 2m
  - expect:
      operatorWrites: 0
      objects:
        - {kind: Service, has: {spec: {ports: [{name: policy}, {name: valkey}]}}}
        - {kind: ConfigMap, name: demo-acl, has: {data: {policy: added}}}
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
