description: With the default user off, the system users' own grants are enough to move slots that hold keys.
data: {keys: 10000}
traffic: {writesPerSecond: 100, user: app, password: example}
steps:
  - wait: settled
  - patch: {spec: {shards: 3}}
  - wait: {settled: true, within: 1m}
  - expect: {shards: 3, users: [app], lostWrites: 0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyRole
metadata: {name: read-write}
spec:
  categories: [{name: read, access: allow}, {name: write, access: allow}]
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
  shards: 2
  replicasPerShard: 1
  acl:
    - username: app
      passwordHashes: [50d858e0985ecc7f60418aaf0cc5ab587f42c2570a884095a9e8ccacd0f6545c] # of "example"
      permissions: [{roleRef: read-write, keys: [{pattern: "*"}]}]
