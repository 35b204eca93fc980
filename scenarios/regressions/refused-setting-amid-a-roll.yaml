description: The member that refused a live setting comes to need a successor, as an image edit is undone. That is no sign that it has taken the setting.
steps:
  - wait: settled
  - patch: {kind: ValkeyConfig, name: standard, spec: {imageRef: new}}
  - wait: {action: Retire}
  - patch: {kind: ValkeyConfig, name: standard, spec: {valkey: {loglevel: loud}}}
  - wait: 5s
  - patch: {kind: ValkeyConfig, name: standard, spec: {imageRef: old}}
  - wait: 10s
  - patch: {kind: ValkeyConfig, name: standard, spec: {valkey: {loglevel: warning}}}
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
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: old, liveSettings: true}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 3, replicasPerShard: 1}
