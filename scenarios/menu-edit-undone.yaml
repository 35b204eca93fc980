description: An edit of the menu is undone before the operator's cache has shown it. No roll starts.
steps:
  - wait: settled
  - mark: the edit
  - staleCache: 20s
  - patch: {kind: ValkeyConfig, name: standard, spec: {valkey: {timeout: "60"}}}
  - wait: 100ms
  - patch: {kind: ValkeyConfig, name: standard, spec: {valkey: null}}
  - wait: 1m
  - expect: {actions: {AddMembers: 0}}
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
