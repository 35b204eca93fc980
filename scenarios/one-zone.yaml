description: In a single zone each shard is spread over Nodes, and status warns of what a failure would cost.
zones: [{name: zone-a, nodes: 3}]
steps:
  - wait: settled
  - expect:
      nodesPerShard: 2
      conditions:
        ZoneResilient: {status: false, reason: ShardInOneZone}
  # With one Node left there is no way to spread, and status names the Node.
  - cordon: [zone-a-2, zone-a-3]
  - wait: settled
  - expect:
      conditions:
        ZoneResilient: {status: false, message: on Node zone-a-1}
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
