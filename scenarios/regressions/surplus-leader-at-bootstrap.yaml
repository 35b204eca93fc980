description: An outdated member is first in line to lead a shard that has one too many. Nothing can sync before there are slots, so it must not wait for its successor to.
before:
  - quota: 3
data: {keys: 300}
steps:
  - wait: 5s
  - patch: {kind: ValkeyConfig, name: standard, spec: {resources: {cpu: 200m}}}
  - wait: 15s
  - patch: {spec: {replicasPerShard: 0}}
  - heal: quota
  - wait: {settled: true, within: 2m}
  - expect: {members: 2}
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
spec: {configRef: standard, shards: 2, replicasPerShard: 1}
