description: A shard is abandoned and wakes, so that its replicas are empty. Its new primary then hangs for a while. They must not be elected in its place.
seed: 213542174
zones:
  - {name: zone-a, nodes: 2}
  - {name: zone-b, nodes: 2}
  - {name: zone-c, nodes: 2}
before:
  - limitRange: 64Mi
data: {keys: 2000}
traffic:
  writesPerSecond: 40
steps:
  - wait: settled
  - patch: {spec: {networking: {expose: {annotations: {valkey-sim/proxy-lag: 1s}, type: ClusterIP}}}}
  - patch: {kind: ValkeyConfig, name: red, spec: {valkey: {timeout: "105"}}}
  - wait: 814ms
  - hang: shard 0
    for: 35.722s
  - wait: 34.722s
  - operatorDown: true
    for: 1m9.04s
  - wait: 1m9.037s
  - hang: shard 0
    for: 38.186s
  - wait: 11.75s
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
spec: {abandonShardAfter: 20s, imageRef: old, resources: {cpu: 100m}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: red}
spec: {baseRef: base}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: red}
spec: {configRef: red, replicasPerShard: 2, shards: 3}
