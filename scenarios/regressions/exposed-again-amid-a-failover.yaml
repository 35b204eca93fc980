description: An exposure is ended and asked for again just as a primary dies. The endpoint does not move back on gossip that is out of date.
data: {keys: 300}
traffic: {writesPerSecond: 40}
steps:
  - wait: settled
  - patch: {spec: {networking: {expose: null}}}
  - wait: {action: Tune}
  - patch: {spec: {networking: {expose: {type: ClusterIP}}}}
  - crash: primary of shard 0
  - wait: settled
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, replicasPerShard: 1, shards: 7, networking: {expose: {type: ClusterIP}}}
