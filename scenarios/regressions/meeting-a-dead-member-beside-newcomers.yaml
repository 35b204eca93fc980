description: A member dies as a newcomer is meeting it, and another cluster's pod gets its address. The meeting must be called off first, though other new pods do not answer yet.
seed: 182516161
zones:
  - {name: zone-a, nodes: 2, labels: {pool: cache}, podsPerNode: 500}
  - {name: zone-b, nodes: 2, labels: {pool: cache}, podsPerNode: 500}
data: {keys: 300}
steps:
  - wait: settled
  - patch: {metadata: {labels: {tier: dev}}, spec: {configRef: red}}
  - apply: {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyCluster, metadata: {labels: {tier: staging}, name: amber}, spec: {configRef: base, replicasPerShard: 0, shards: 1}}
  - apply: {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyCluster, metadata: {labels: {tier: staging}, name: ochre}, spec: {configRef: base, maintenanceWindow: {duration: 1m, schedule: '*/2 * * * *', timeZone: UTC}, replicasPerShard: 0, shards: 1}}
  - apply: {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyCluster, metadata: {labels: {tier: prod}, name: umber}, spec: {configRef: base, replicasPerShard: 1, shards: 1}}
  - patch: {kind: ValkeyConfig, name: base, spec: {liveSettings: false, rollout: {maxClusters: null, soak: '0', waves: [{selector: {matchLabels: {tier: dev}}}, {selector: {matchLabels: {tier: staging}}}]}}}
  - wait: settled
  - patch: {spec: {networking: {expose: {annotations: {valkey-sim/proxy-lag: 1s}, type: ClusterIP}}}}
  - wait: 10s
  - wait: 10s
  - patch: {kind: ValkeyImage, name: old, spec: {tag: nine}}
  - wait: 57.791s
  - patch: {kind: ValkeyImage, name: old, spec: {tag: 9.0.3}}
  - patch: {spec: {placement: {nodeSelector: {pool: missing}}}}
  - wait: {action: any, within: 10s}
  - wait: 110ms
  - addNodes: {name: zone-a, nodes: 1, labels: {pool: cache}, podsPerNode: 500}
  - removeNodes: zone-a-2
  - wait: 10s
  - wait: 10s
  - patch: {kind: ValkeyConfig, name: base, spec: {imageRef: new}}
  - patch: {metadata: {labels: {tier: prod}}}
  - wait: 20.259s
  - patch: {spec: {placement: {nodeSelector: null}}}
  - patch: {spec: {shards: 1}}
  - wait: {action: Meet, within: 10s}
  - patch: {spec: {shards: 2}}
  - wait: 64ms
  - reuseIPs: true
  - crash: [primary of shard 0, migrating member]
  - wait: 940ms
  - heal: all
  - wait: 3s
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: old}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: new}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: mistyped}
spec: {repository: valkey/valkey, tag: nine, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyRole
metadata: {name: app}
spec: {categories: [{access: allow, name: read}, {access: allow, name: write}]}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: base}
spec: {imageRef: old, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: red}
spec: {baseRef: base}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: red}
spec: {configRef: red, replicasPerShard: 1, shards: 1}
