description: A shard is silent twice, and no operator sees it recover in between. The second outage is timed from its own start.
data: {keys: 5000}
steps:
  - wait: settled
  - hang: shard 2
    for: 45s
  - wait: 40s
  - operatorDown: true
    for: 4m
  - wait: 3m35s
  - hang: shard 2
    for: 100s
  - wait: 2m
  - wait: settled
  - expect: {dataLoss: false, lostWrites: 0}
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
