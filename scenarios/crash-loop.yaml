description: New members keep dying as they start. Status quotes the server, and stays blocked between attempts.
steps:
  - wait: settled
  - patch: {kind: ValkeyConfig, name: standard, spec: {valkey: {loadmodule: /modules/absent.so}}}
  - wait: {until: {conditions: {Progressing: {reason: Blocked}}}, within: 1m}
  - wait: 1s
  - mark: blocked
  - wait: 20s
  - expect:
      conditions: {Progressing: {reason: Blocked, message: absent.so}}
      actions: {AddMembers: {min: 2}}
      events: [{reason: Blocked, count: 0}]
  - patch: {kind: ValkeyConfig, name: standard, spec: {valkey: null}}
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
spec: {configRef: standard, shards: 1, replicasPerShard: 1}
